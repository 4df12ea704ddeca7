-- Moonlit's own globals, as each script gets them.
local native = require "native"
local buffers = require "scene.buffers"
local color = require "shader.color"
local errors = require "errors.messages"
local image = require "scene.image"
local lights = require "scene.lights"
local material = require "scene.material"
local mesh = require "scene.mesh"
local model_file = require "import.model.file"
local properties = require "scene.properties"
local render = require "render.render"
local scene = require "scene.scene"
local spelling = require "errors.spelling"
local support = require "shader.stand_ins"
local texture = require "scene.texture"
local world = require "shader.world"

local api = {}

local IMAGE_FIELDS = errors.set("width", "height", "texel", "color_space")

--- Called through C, so that even a tail call leaves the user's line on the stack.
---@param name string
---@param f function
---@return function
local function entry(name, f)
  local through = native.through_c(f)
  support.stand_ins[through] = ("it calls %s; do that outside the function"):format(name)
  return through
end

---@param name string
---@param construct function?
---@param functions table<string, function>
---@return table
local function class(name, construct, functions)
  local members = {}
  for key, f in pairs(functions) do
    members[key] = entry(name .. "." .. key, f)
  end
  return setmetatable(members, {
    __call = construct and entry(name, function(_, ...) return construct(...) end),
    __index = world.raiser(
      function(_, key)
        errors.raise("there is no %s.%s%s", name, tostring(key), spelling.advice(key, spelling.names(functions)))
      end
    ),
    __metatable = name,
  })
end

---@param globals table
---@param project Project
function api.install(globals, project)
  for name, f in pairs(native.intrinsics) do
    globals[name] = f
  end
  for name, f in pairs(world.functions) do
    globals[name] = f
  end
  globals.world, globals.Color = world.new(), color.new
  globals.Range, globals.Choice = entry("Range", properties.range), entry("Choice", properties.choice)
  local function bound(f)
    return function(...) return f(project, ...) end
  end
  local function giving_image(f)
    return function(...) return image.give(project, f(...)) end
  end
  local texels = bound(render.texels)
  local function new_texture(source, options)
    if type(source) == "table" and source[1] == nil then return texture.computed(source, texels) end
    return texture.from(source, options, nil, project)
  end
  globals.Texture, globals.Buffer = entry("Texture", new_texture), entry("Buffer", bound(buffers.new))
  globals.render = entry("render", giving_image(bound(render.render)))
  globals.Material = class(
    "Material",
    function(fields) return material.new(fields, project) end,
    { load = bound(project.load_material) }
  )
  globals.Scene =
    class("Scene", function(fields) return scene.new(project, fields) end, { load = bound(project.load_scene) })
  local makers = { load = bound(model_file.load) }
  for name, make in pairs(mesh.shapes) do
    makers[name] = make
  end
  globals.Mesh = class("Mesh", mesh.new, makers)
  globals.Light = class("Light", nil, lights.constructors)
  globals.Image = class(
    "Image",
    giving_image(function(spec) return texture.texels(spec, IMAGE_FIELDS, texels) end),
    { load = giving_image(function(path) return image.load(project, path) end) }
  )
  globals.kernel_counts = native.kernel_counts
  globals.require = entry("require", bound(project.require))
  globals.dofile = entry("dofile", function(path) return project:chunk(path)() end)
  globals.loadfile = entry("loadfile", function(path, _, environment)
    local done, result = pcall(project.chunk, project, path, environment)
    if done then return result end
    if tostring(result):find "%-%-trust" then error(result, 0) end
    return nil, result
  end)
end

return api
