-- Drawing as scripts ask for it: `render`, and computed textures.
local native = require "native"
local bake = require "render.bake"
local buffers = require "scene.buffers"
local entry_points = require "shader.entry_points"
local errors = require "errors.messages"
local explain = require "errors.explain"
local frame = require "render.frame"
local limits = require "host.limits"
local material = require "scene.material"
local model_file = require "import.model.file"
local scene = require "scene.scene"
local spelling = require "errors.spelling"
local world = require "shader.world"

local render = {}

local OPTIONS = errors.set(
  "width",
  "height",
  "time",
  "frame",
  "samples",
  "threads",
  "engine",
  "isa",
  "fast",
  "properties",
  "mesh",
  "mouse",
  "fps",
  "alpha",
  "bake",
  "environment",
  table.unpack(scene.LOOK)
)
local ENGINES = errors.set("auto", "native", "lua")

--- On every processor "baseline" names the lowest, so that a script which asks for it runs anywhere.
---@type table<string, integer>
render.instruction_sets = { baseline = 0 }
for k, name in ipairs(native.instruction_sets) do
  render.instruction_sets[name] = k - 1
end

---@param project Project
---@param subject any
---@param shape Mesh?
---@param how table may have `bake`
---@return Scene
function render.scene_of(project, subject, shape, how)
  if not material.is(subject) and not scene.is(subject) then
    errors.raise("only a Material or a Scene can be drawn, but this is %s", errors.describe(subject))
  end
  if how.bake then return bake.scene(project, subject, shape) end
  return scene.is(subject) and subject or scene.preview(project, subject, shape)
end

--- Properties for a whole scene: each goes to every material that has it, and some material must.
---@param project Project
---@param shown Scene
---@param given table<string, any>
---@param convert fun(project: Project, used: Material, name: string, value: any): any
---@return (fun(used: Material): table?)? for FrameOptions
---@return string? problem
function render.overrides(project, shown, given, convert)
  local declared, converted = {}, setmetatable({}, { __mode = "k" })
  local function values_for(used)
    if converted[used] then return converted[used] end
    local values = {}
    for name in pairs(used.properties or {}) do
      declared[name] = true
      if given[name] ~= nil then values[name] = convert(project, used, name, given[name]) end
    end
    converted[used] = values
    return values
  end
  if next(given) == nil then return nil end
  local function visit(object)
    if material.is(object.material) then values_for(object.material) end
    local is_model = native.kind_of(object.mesh) == "mesh" and not object.material
    for _, part in ipairs(is_model and object.mesh.parts or {}) do
      if part.material then values_for(part.material) end
    end
    for _, used in pairs(type(object.materials) == "table" and object.materials or {}) do
      if material.is(used) then values_for(used) end
    end
  end
  for _, object in ipairs(scene.objects(shown)) do
    visit(object)
  end
  for _, buffer in pairs(buffers.by_texture) do
    if buffer.project == project then visit(buffer.fields) end
  end
  for _, name in ipairs(native.keys(given)) do
    if not declared[name] then
      return nil, ("no material has a property '%s'%s"):format(name, spelling.advice(name, spelling.names(declared)))
    end
  end
  return values_for
end

--- Gives the size of picture that the command line asks for.
---@param given CommandLine
---@return integer width
---@return integer height
function render.size(given)
  local size = given.size or { 1280, 720 }
  return size[1], size[2]
end

--- By field of scene.LOOK, the option that sets it.
---@type table<string, string>
render.LOOK_OPTIONS = {}
for _, name in ipairs(scene.LOOK) do
  render.LOOK_OPTIONS[name] = name:gsub("_", "-")
end

--- Gives the options that the command line asks for.
---@param given CommandLine
---@return FrameOptions
function render.options(given)
  local look = {}
  for name, option in pairs(render.LOOK_OPTIONS) do
    look[name] = given[option]
  end
  if look.environment_shadows then look.environment_shadows = look.environment_shadows == "on" end
  return {
    look = look,
    time = given.time or 0,
    samples = given.samples,
    engine = given.engine,
    isa = render.instruction_sets[given.isa],
    environment = given.environment,
    fps = given.fps,
    alpha = given.alpha,
  }
end

---@param check Checker
---@param defaults FrameOptions
---@return FrameOptions
local function frame_options(check, defaults)
  scene.read_look(check)
  for _, name in ipairs(scene.LOOK) do
    if check.table[name] ~= nil then defaults.look[name] = check.table[name] end
  end
  return {
    look = defaults.look,
    time = check:get("time", defaults.time, "number"),
    frame = check:integer("frame", 0, 0, math.maxinteger),
    fps = check:number("fps", 60, 0.001, 1e6),
    alpha = check:get("alpha", nil, "boolean"),
    environment = check:get("environment", defaults.environment, "texture", "string", "boolean"),
    samples = check.table.samples ~= nil and check:integer("samples", nil, 1, native.max_samples) or defaults.samples,
    threads = check:integer("threads", limits.threads, 1, native.max_threads),
    engine = check:option("engine", defaults.engine or "auto", ENGINES),
    isa = check.table.isa and check:option("isa", nil, render.instruction_sets) or defaults.isa,
    fast = check:get("fast", nil, "boolean"),
    mouse = check:get("mouse", nil, "float4"),
  }
end

--- Checks the arguments of `render`, whose defaults are the command line's, and updates the scene.
---@param project Project
---@param subject Material|Scene
---@param asked table?
---@return Scene, Image, FrameOptions
function render.prepare(project, subject, asked)
  local check, given = errors.checker(asked == nil and {} or asked, "what render is given"):only(OPTIONS), project.given
  local shape = check:get("mesh", given.mesh, "mesh", "string")
  local options = frame_options(check, render.options(given))
  local how = { bake = check:get("bake", false, "boolean") }
  if type(shape) == "string" then shape = model_file.named(project, shape) end
  local shown = render.scene_of(project, subject, shape, how)
  local width, height = render.size(given)
  width, height = check:integer("width", width, 1, native.max_side), check:integer("height", height, 1, native.max_side)
  options.samples = options.samples or scene.samples(shown)
  frame.update(shown, options.time)
  local overrides, problem = render.overrides(project, shown, check:get("properties", {}, "table"), material.coerce)
  if problem then errors.raise("%s", problem) end
  options.project, options.properties = project, overrides
  return shown, native.new_image(width, height, true), options
end

--- Gives what is known against any of the pictures that were read.
---@param project Project
---@param reads table<Image, true>
---@return string?
local function inherited(project, reads)
  for picture in pairs(reads) do
    local known = project.renderer.non_finite[picture]
    if known then return "in a texture that it reads, " .. known end
  end
end

--- In a test, it also notes what is not finite.
---@param shown Scene
---@param image Image
---@param options FrameOptions with a project
---@param is_baked boolean?
local function draw_watched(shown, image, options, is_baked)
  local project, draw = assert(options.project), is_baked and bake.draw or frame.draw
  local explain_pixel = project.explain_non_finite
  local findings = draw(shown, image, frame.with(options, { finds_non_finite = explain_pixel ~= nil }))
  if not explain_pixel then return end
  local pixel = findings.non_finite_pixel
  project.renderer.non_finite[image] = pixel and explain_pixel(shown, image, options, pixel)
    or findings.non_finite
    or inherited(project, findings.reads)
end

---@param project Project
---@param subject Material|Scene
---@param asked table?
---@return Image
function render.render(project, subject, asked)
  local shown, image, options = render.prepare(project, subject, asked)
  draw_watched(shown, image, options, asked and asked.bake)
  return image
end

--- In a fixed order, as the function may draw on math.random.
---@param project Project
---@param texel fun(uv: float2): any
---@param width integer
---@param height integer
---@param is_linear boolean
---@return Image
local function texels_in_lua(project, texel, width, height, is_linear)
  local numbers, finding = {}, nil
  local function fill()
    for k = 0, width * height - 1 do
      local x, y = k % width, k // width
      local rgba = float4(entry_points.rgba(texel(float2((x + 0.5) / width, 1 - (y + 0.5) / height))))
      table.move({ rgba.r, rgba.g, rgba.b, rgba.a }, 1, 4, 4 * k + 1, numbers)
      if not finding and not all(isfinite(rgba)) then
        finding = ("%spixel (%d, %d) is %s"):format(errors.prefix(errors.definition(texel)), x, y, rgba)
      end
    end
  end
  native.take_reads()
  native.shade({ linear = is_linear, handler = explain.keeping_values }, fill)
  local image = native.image_of_floats(width, height, numbers, is_linear)
  project.renderer.non_finite[image] = finding or inherited(project, native.take_reads())
  return image
end

--- Natively if it can be.
---@param project Project
---@param texel fun(uv: float2): any
---@param width integer
---@param height integer
---@param color_space "linear"|"gamma"
---@return Image
function render.texels(project, texel, width, height, color_space)
  local image = native.new_image(width, height, true)
  local shown = scene.preview(project, material.new {
    screen = true,
    preview = { hdr = true, color_space = color_space },
    fragment = function(i) return texel(i.uv) end,
  })
  local options = { project = project, samples = 1, engine = "native", keeps_alpha = true }
  local _ <close> = world.changed(nil)
  if pcall(draw_watched, shown, image, options) then return image end
  world.show(frame.world(scene.read(shown, options), float2(width, height), options))
  return texels_in_lua(project, texel, width, height, color_space == "linear")
end

return render
