-- Draws one frame of a scene as it stands: fills in `world`, and answers what src/api asks while it draws.
local native = require "native"
local camera = require "core.camera"
local errors = require "core.errors"
local explain = require "core.explain"
local limits = require "core.limits"
local material = require "core.material"
local scene = require "core.scene"
local spelling = require "core.spelling"
local support = require "core.models"
local world = require "core.world"

local frame = {}

---@class FrameOptions
---@field time number?
---@field frame integer?
---@field samples integer?
---@field threads integer?
---@field engine "auto"|"native"|"lua"|nil
---@field isa integer? as src/base/cpu.h numbers them
---@field fast boolean? takes longer over compiling, for kernels that run faster
---@field mouse float4?
---@field camera (fun(camera: Camera): Camera)? moves the scene's camera
---@field lamps (fun(lamps: Lamp[]))? changes the scene's lights
---@field properties (fun(material: Material): table?)? gives values that hold for all that material's objects
---@field view View?
---@field keeps_alpha boolean?
---@field spec table? for native.draw to start from, and to leave its findings in

local OBJECT_FIELDS = { "mesh", "material", "position", "rotation", "scale", "properties", "children" }
local OTHER_WORDS = {
  size = "scale",
  translation = "position",
  location = "position",
  angles = "rotation",
  props = "properties",
  shader = "material",
  materials = "material",
  model = "mesh",
  geometry = "mesh",
}

---@param setting Setting
---@param width integer
---@param height integer
---@param options FrameOptions
function frame.fill_world(setting, width, height, options)
  local eye = options.camera and options.camera(setting.camera) or setting.camera
  if options.lamps then options.lamps(setting.lamps) end
  local now = world.frame
  now.time, now.frame = (options.time or 0) + 0.0, options.frame or 0
  now.resolution, now.mouse = float2(width, height), options.mouse or float4(0)
  now.color_space, now.ambient, now.lights = setting.linear and "linear" or "gamma", setting.ambient, setting.lamps
  now.camera_pos, now.is_orthographic = eye.position, eye.ortho ~= nil
  now.view, now.projection = camera.view(eye), camera.projection(eye, width / height)
  now.view_projection = mul(now.projection, now.view)
end

---@param path integer[]
---@return string
local function object_name(path)
  local shown = #path > 4 and { path[1], "...", path[#path] } or path
  return "objects[" .. table.concat(shown, "].children[") .. "]"
end

--- The functions that src/api/flatten.c calls, each with the path of the object in hand.
---@param spec table
---@param place Place?
---@param options FrameOptions
local function add_answers(spec, place, options)
  function spec.reject(path, field, value, wanted)
    local name = object_name(path) .. (field and "." .. field or "")
    errors.raise_at(errors.field_place(place, field), "%s is %s, but must be %s", name, errors.describe(value), wanted)
  end
  function spec.check_key(path, key)
    local meant = OTHER_WORDS[key] or spelling.nearest(key, OBJECT_FIELDS)
    if not meant then return end
    errors.raise_at(
      errors.field_place(place, key),
      "%s has no field '%s'; did you mean '%s'?",
      object_name(path),
      key,
      meant
    )
  end
  function spec.plan(path, used)
    if used ~= nil and not material.is(used) then
      spec.reject(path, "material", used, "a Material, or one from Material.load")
    end
    used = used or scene.plain
    return material.plan(used, options.properties and options.properties(used), options.view)
  end
  function spec.coerce(_, used, name, value) return material.coerce(used or scene.plain, name, value, place) end
end

--- Where a report points, or failing that where its function or material is.
---@param report table
---@return Place?
function frame.place_of(report)
  if report.source then return { source = report.source, line = report.line } end
  local owner = material.owners[report.shaders]
  local given = owner.program.given
  local f = report.stage == "vertex" and given.vertex or given.fragment or given.surface
  return f and errors.definition(f) or material.places[owner.material]
end

---@param report table
---@return string
local function failure_message(report)
  local where = report.stage == "vertex" and ("\n  at vertex %d of object %d"):format(report.vertex, report.object)
    or ("\n  at pixel (%d, %d)"):format(report.x, report.y)
  if report.thread then return explain.error(report.error, report.thread, frame.place_of(report), where) end
  return errors.prefix(frame.place_of(report)) .. (report.message or "the shader failed") .. where
end

--- Draws into `image`, or raises.
---@param shown Scene
---@param image Image
---@param options FrameOptions
---@return string[] notices one for each function that the Lua engine ran because it cannot be compiled
function frame.draw(shown, image, options)
  if native.in_shader() then
    errors.raise "a shader cannot draw a picture; do that at the top of the file or in update"
  end
  local setting, notices = scene.read(shown), {}
  frame.fill_world(setting, image.width, image.height, options)
  local spec = options.spec or {}
  spec.objects, spec.image, spec.support = setting.objects, image, support
  spec.eye, spec.forward = world.frame.camera_pos, -world.frame.view[3].xyz
  spec.linear, spec.hdr, spec.background = setting.linear, setting.hdr, float4(setting.background, 1)
  spec.samples, spec.threads = options.samples or 4, options.threads or native.cores
  spec.isa, spec.fast = options.isa or #native.instruction_sets - 1, options.fast
  spec.uses_lua, spec.keeps_alpha = options.engine == "lua", options.keeps_alpha
  add_answers(spec, scene.places[shown], options)
  function spec.fell_back(report)
    local notice = ("%sthe %s function cannot be compiled, because %s"):format(
      errors.prefix(frame.place_of(report)),
      report.stage,
      report.message
    )
    if options.engine == "native" then error(notice, 0) end
    notices[#notices + 1] = notice .. "; it runs in the Lua engine, which is far slower"
  end
  local report = limits.run(nil, native.draw, spec)
  if report then error(failure_message(report), 0) end
  return notices
end

---@param options FrameOptions
---@param changes FrameOptions
---@return FrameOptions
function frame.with(options, changes) return setmetatable(changes, { __index = options }) end

--- Runs the scene's `update`.
---@param shown Scene
---@param time number
function frame.update(shown, time)
  if type(shown.update) ~= "function" then return end
  world.frame.time = time + 0.0
  limits.run("update", shown.update, shown, time + 0.0)
end

frame.fill_world(scene.read(scene.preview(scene.plain)), 1280, 720, {})

return frame
