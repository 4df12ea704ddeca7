-- A material as a Lua module for LÖVE 11. There y runs down, and a canvas is drawn upside down.
local native = require "native"
local File = require "export.glsl.file"
local Source = require "export.source"
local notes = require "export.notes"
local pictures = require "export.glsl.pictures"
local reserved = require "export.reserved"
local spellings = require "export.spellings"
local state = require "scene.state"
local texture = require "scene.texture"

local paragraphs = Source.paragraphs

local UPWARD = "-love_ScreenSize.z" -- 1 in the window, and -1 on a canvas

---@param terms Terms
---@param name string
---@param arguments Term[]
---@param subject Subject
---@return Term
local function sample(terms, name, arguments, subject)
  local texel, uniform = pictures.sample(
    terms,
    name,
    arguments,
    function(uv) return terms:make("external", "float2", "from_top", uv) end
  )
  local source = texture.sources[uniform.value]
  local is_color = uniform.kind == "world" and uniform.name == "screen"
    or uniform.kind ~= "world" and subject.setting.linear and source and source.is_srgb
  return is_color and terms:make("external", "float4", "to_working", texel) or texel
end

---@param is_screen boolean
---@return Dialect
local function dialect(is_screen)
  return {
    spellings = spellings.variant(spellings.glsl, reserved.love, { ddy = "(dFdy($1) * " .. UPWARD .. ")" }),
    names = {
      "model",
      "view",
      "projection",
      "ambient",
      "from_top",
      "to_working",
      "to_target",
      "panorama_uv",
      "eye_depth",
    },
    pixel = "vec2(love_PixelCoord.x, love_ScreenSize.y - love_PixelCoord.y)",
    attributes = {
      position = "VertexPosition.xyz",
      normal = "VertexNormal",
      tangent = "VertexTangent",
      uv = "VertexTexCoord.xy",
      uv2 = "VertexTexCoord2",
      color = "VertexColor",
    },
    world = {
      model = "model",
      view = "view",
      projection = "projection",
      ambient = "ambient",
      model_inverse = { definition = "inverse(model)" },
      normal_matrix = { definition = "transpose(inverse(mat3(model)))" },
      view_projection = { definition = "projection * view" },
      camera_pos = { definition = "-(view[3].xyz * mat3(view))" },
      is_orthographic = "(projection[3][3] == 1.0)",
      near = { definition = "eye_depth(vec4(0.0)).x" },
      far = { definition = "eye_depth(vec4(1.0)).x" },
      resolution = "love_ScreenSize.xy",
      screen = is_screen and "MainTex" or nil,
      ["environment texture"] = "MainTex",
    },
    sample = sample,
  }
end

-- With gammacorrect, LÖVE decodes pictures and encodes the frame. Either way the shader works in the material's space.
local CONVERSION = [[
vec4 %s(vec4 color) {
#if%s LOVE_GAMMA_CORRECT
    color.rgb = %sPrecise(max(color.rgb, 0.0));
#endif
    return color;
}]]

---@param linear boolean
---@return Supplies
local function supplies(linear)
  local test, decode, encode = linear and "ndef" or "def", "gammaToLinear", "linearToGamma"
  return {
    { name = "model", "uniform mat4 model;" },
    { name = "view", "uniform mat4 view;" },
    { name = "projection", "uniform mat4 projection;" },
    { name = "ambient", "uniform vec3 ambient;" },
    { name = "VertexNormal", "attribute vec3 VertexNormal;" },
    { name = "VertexTangent", "attribute vec4 VertexTangent;" },
    { name = "VertexTexCoord2", "attribute vec2 VertexTexCoord2;" },
    { name = "diffuse_light", "vec3 diffuse_light(vec3 normal) { return ambient; }" },
    { name = "reflected_light", "vec3 reflected_light(vec3 way, float roughness) { return ambient; }" },
    { name = "from_top", "vec2 from_top(vec2 uv) { return vec2(uv.x, 1.0 - uv.y); }" },
    { name = "to_working", CONVERSION:format("to_working", test, linear and decode or encode) },
    { name = "to_target", CONVERSION:format("to_target", test, linear and encode or decode) },
    pictures.PANORAMA_UV,
    { name = "eye_depth", (pictures.EYE_DEPTH:gsub("PROJECTION", "projection")) },
  }
end

--- In brackets that nothing in it closes.
---@param text string
---@return string
local function bracketed(text)
  local level = ""
  while text:find("]" .. level .. "]", 1, true) do
    level = level .. "="
  end
  return ("[%s[\n%s\n]%s]"):format(level, text, level)
end

---@param file GlslFile
---@param stage Stage
---@param varyings table[]
---@param head string
---@return string
local function stage_text(file, stage, varyings, head)
  local code = File.code(stage, head)
  local supplied = Source.supplied(supplies(file.subject.setting.linear), code)
  local opening = "#pragma language glsl3\nprecision highp float;\nprecision highp int;"
  return bracketed(
    paragraphs(opening, file:uniform_lines(stage.source), file:declared("varying ", varyings), supplied, code)
  )
end

--- A screen material keeps LÖVE's own vertex shader, so it shades whatever is drawn.
---@param file GlslFile
---@param number integer
---@return string
local function new_shader(file, number)
  local subject = file.subject
  if subject.states[number].each_light then subject:refuse "LÖVE has no lights to draw a pass for; try --to glsl" end
  local options = subject.programs[number].given.surface and { environment = false } or nil
  local listed = subject:list_as_previewed(number, options)
  local varyings = file:admit(listed)
  local keeps_alpha = subject.states[number].color or listed.fragment.result[4] == 1 -- LÖVE blends by default
  local ending = keeps_alpha and "return to_target(%s);" or "return to_target(vec4((%s).rgb, 1.0));"
  local fragment = file:fragment(number, listed.fragment, varyings, ending)
  local read = file:read_by(fragment.source, varyings)
  local stages = { stage_text(file, fragment, read, "vec4 effect(vec4 Tint, Image Drawn, vec2 Uv, vec2 Place)") }
  if not subject.material.screen then
    local vertex = file:vertex(number, listed.vertex, read, "return (%s) * vec4(1.0, " .. UPWARD .. ", 1.0, 1.0);")
    stages[2] = stage_text(file, vertex, read, "vec4 position(mat4 Transform, vec4 Place)")
  end
  return ("love.graphics.newShader(%s)"):format(table.concat(stages, ", "))
end

local LOADER = [[
local function picture(base64, float_size, is_linear, wrap_u, wrap_v, filter, between_levels)
  local bytes = love.data.decode("data", "base64", base64)
  local data = float_size and love.image.newImageData(float_size[1], float_size[2], "rgba32f", bytes)
    or love.image.newImageData(bytes)
  local image = love.graphics.newImage(data, { mipmaps = true, linear = is_linear })
  image:setWrap(wrap_u, wrap_v)
  image:setFilter(filter)
  image:setMipmapFilter(between_levels)
  return image
end]]

-- A shader has only the uniforms that it uses.
local SENDER = [[
for _, shader in ipairs(shaders) do
  for name, value in pairs(defaults) do
    if shader:hasUniform(name) then shader:send(name, value) end
  end
end]]

local WRAPS = { ["repeat"] = "repeat", clamp = "clamp", mirror = "mirroredrepeat" }
local FILTERS = { trilinear = '"linear", "linear"', bilinear = '"linear", "nearest"', point = '"nearest", "nearest"' }

---@param value any a boolean, a number, a vector or a matrix
---@return string
local function literal(value)
  if type(value) == "boolean" then return tostring(value) end
  return (
    notes.numbers(value):gsub("[()]", { ["("] = "{ ", [")"] = " }" }):gsub("inf", "1 / 0"):gsub("%-?nan", "0 / 0")
  )
end

---@param subject Subject
---@param uniform Uniform
---@return string
local function default(subject, uniform)
  if native.kind_of(uniform.value) ~= "texture" then return literal(subject:default(uniform)) end
  if uniform.kind == "world" then return "nil" end
  local carried = pictures.carried(subject, uniform.value)
  local size = carried.is_floats and ("{ %d, %d }"):format(carried.width, carried.height) or "nil"
  local wraps = ('"%s", "%s"'):format(WRAPS[carried.wrap[1]], WRAPS[carried.wrap[2]])
  return ('picture("%s", %s, %s, %s, %s)'):format(
    carried.data,
    size,
    not carried.is_srgb,
    wraps,
    FILTERS[carried.filter]
  )
end

--- The camera is the preview's, fitted to the window.
---@param file GlslFile
---@param code string
---@return string[]
local function defaults(file, code)
  local subject, lines, now = file.subject, { "local defaults = {" }, file.subject:world()
  local focus = notes.numbers(now.projection[2].y) .. " * love.graphics.getHeight() / love.graphics.getWidth()"
  for _, row in ipairs {
    { "model", literal(float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)) },
    { "view", literal(now.view) },
    { "projection", (literal(now.projection):gsub("^{ { [^,]*", "{ { " .. focus)) },
    { "ambient", literal(now.ambient) },
  } do
    lines[#lines + 1] = code:find("uniform %w+ " .. row[1] .. ";") and ("  %s = %s,"):format(row[1], row[2]) or nil
  end
  for _, uniform in ipairs(file:settings()) do
    local remark, key = notes.remark(subject, uniform), uniform.spelled
    key = load("local " .. key) and key or ('["%s"]'):format(key)
    lines[#lines + 1] = ("  %s = %s,%s"):format(key, default(subject, uniform), remark and " -- " .. remark or "")
  end
  lines[#lines + 1] = "}"
  return lines
end

local BLEND_MODES = {
  ["src_alpha one_minus_src_alpha add"] = '"alpha"',
  ["one one_minus_src_alpha add"] = '"alpha", "premultiplied"',
  ["one one add"] = '"add", "premultiplied"',
  ["src_alpha one add"] = '"add"',
  ["dst_color zero add"] = '"multiply", "premultiplied"',
  ["one one_minus_src_color add"] = '"screen", "premultiplied"',
}

--- The calls that set a pass's state; what they cannot say is put in OpenGL's words.
---@param pass State
---@return string[]
local function state_calls(pass)
  local cull, mode = state.names.cull[pass.cull], pass.color and BLEND_MODES[notes.blend(pass.color)]
  local lines = {
    ('//   love.graphics.setMeshCullMode("%s")'):format(cull == "off" and "none" or cull),
    ('//   love.graphics.setDepthMode("%s", %s)'):format(state.names.test[pass.depth_test], pass.depth_write),
    mode and ("//   love.graphics.setBlendMode(%s)"):format(mode) or nil,
  }
  local is_more = pass.color and not mode or pass.stencil or pass.channels ~= 15 or pass.slope_offset ~= 0
  lines[#lines + 1] = (is_more or pass.depth_offset ~= 0) and "// In full, its state is: " .. notes.state(pass) or nil
  return lines
end

---@param subject Subject
---@param code string
---@return string[]
local function header(subject, code)
  local is_screen, is_list = subject.material.screen, subject.states[2] ~= nil
  local gives = is_list and "a list of shaders, one for each pass," or "a shader"
  local lines =
    { ("%s for LÖVE 11. Requiring it gives %s with its defaults sent."):format(notes.title(subject), gives) }
  if is_screen then
    lines[2] = "// It shades whatever is drawn, by its place on the screen; world.screen is the image that is drawn."
  else
    local attributes = "VertexPosition, VertexNormal and VertexTexCoord, with v going up"
    lines[2] = ("// Send it model, view and projection, as OpenGL has them. A mesh needs\n// %s%s."):format(
      attributes,
      code:find "attribute vec4 VertexTangent" and ", and VertexTangent" or ""
    )
  end
  for k, pass in ipairs(subject.states) do
    if not is_screen or pass.color then
      lines[#lines + 1] = is_list and ("// Before pass %d:"):format(k) or "// Before drawing:"
      lines[#lines + 1] = table.concat(state_calls(pass), "\n")
    end
  end
  lines[#lines + 1] = subject.setting.panorama and "// LÖVE has no environment, so `ambient` stands in for it." or nil
  return lines
end

---@param subject Subject
---@return string
return function(subject)
  local file, shaders = File.new(subject, dialect(subject.material.screen == true)), {}
  for number in ipairs(subject.states) do
    shaders[number] = ("shaders[%d] = %s"):format(number, new_shader(file, number))
  end
  local code = table.concat(shaders, "\n\n")
  local settings = table.concat(defaults(file, code), "\n")
  local opening = ("\n" .. paragraphs(header(subject, code), subject:other_comments())):gsub("\n//", "\n--"):sub(2)
  return paragraphs(
    opening,
    "local shaders = {}",
    code,
    settings:find " = picture%(" and LOADER or "",
    settings,
    SENDER,
    shaders[2] and "return shaders" or "return shaders[1]"
  ) .. "\n"
end
