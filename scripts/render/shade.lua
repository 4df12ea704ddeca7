-- `material:shade`, which runs a material's first pass in plain Lua on inputs made by hand.
local native = require "native"
local Renderer = require "render.renderer"
local color = require "shader.color"
local environment = require "render.environment"
local errors = require "errors.messages"
local explain = require "errors.explain"
local frame = require "render.frame"
local lights = require "scene.lights"
local material = require "scene.material"
local render = require "render.render"
local scene = require "scene.scene"
local texture = require "scene.texture"
local world = require "shader.world"

local shade = {}

local ONE_SAMPLE = { samples = 1 }
local IDENTITY = float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)

--- Checks `inputs.world`, and adds the fields that follow from it.
---@param overrides table
---@param setting Setting
---@param now table<string, any> what `world` shows
---@return table<string, any> changes to that
local function read_overrides(overrides, setting, now)
  local check, changes, linear = errors.checker(overrides, "inputs.world"), {}, setting.linear
  for name, value in pairs(overrides) do
    if name == "environment" then
      if value and not texture.sources[value] then check:reject(name, "a panorama") end
      changes[name] = value and environment.of(value, setting, ONE_SAMPLE) or nil
    elseif name == "lights" then
      changes[name] = lights.lamps(check, check:list(name, nil), linear)
    elseif name == "ambient" then
      changes[name] = color.working(check:get(name, nil, "float4", "float3", "number"), linear)
    else
      changes[name] = check:get(name, nil, name == "previous" and "texture" or native.kind_of(world.world[name]))
    end
  end
  changes.view_projection = changes.view_projection
    or mul(changes.projection or now.projection, changes.view or now.view)
  changes.light = changes.light or lights.copy_of_main(changes.lights or now.lights)
  changes.model = changes.model or IDENTITY
  changes.model_inverse = changes.model_inverse or inverse(changes.model)
  changes.normal_matrix = changes.normal_matrix or transpose(float3x3(changes.model_inverse))
  return changes
end

--- The vertex function runs first, on a vertex made of the inputs, so that what it adds is there.
---@param program Program
---@param inputs table
---@param p table
---@return float4
function shade.point(program, inputs, p)
  local v = {
    position = inputs.object_pos or inputs.world_pos or float3(0),
    normal = inputs.normal or float3(0, 0, 1),
    tangent = inputs.tangent or float4(1, 0, 0, 1),
    color = inputs.color or float4(1),
    uv = native.kind_of(inputs.uv) == "float2" and inputs.uv or float2(0.5),
    uv2 = inputs.uv2 or float2(0.5),
    index = 1.0,
  }
  local plain, i = {}, { pixel = v.uv * world.world.resolution, front = true }
  for name, value in pairs(v) do
    plain[name] = value
  end
  for name, value in pairs(select(2, program.vertex(v, p))) do
    i[name] = value
  end
  for name, value in pairs(inputs) do
    local replaced = plain[name] == value and name ~= "normal" and name ~= "tangent" and i[name] ~= nil
    if name ~= "world" and not replaced then i[name] = value end
  end
  return float4(program.fragment(i, p)) -- a plain one, if it is a Color
end

local SHADE_INPUTS = errors.set(
  "world_pos",
  "object_pos",
  "normal",
  "tangent",
  "uv",
  "uv2",
  "color",
  "pixel",
  "screen_uv",
  "depth",
  "front",
  "world"
)

--- The colour of the first pass for hand-made inputs, or nil if it discards.
---@param project Project
---@param self Material
---@param inputs table?
---@param given table<string, any>? properties
---@return float4?
function shade.material(project, self, inputs, given)
  if not material.is(self) then errors.raise "call it with a colon, as in material:shade { uv = float2(0.5) }" end
  local program, changes = select(2, material.passes(self))[1], {}
  inputs = errors
    .checker(inputs == nil and {} or inputs, "what shade is given")
    :only(program.given.vertex and inputs or SHADE_INPUTS).table
  for name, value in pairs(errors.checker(given == nil and {} or given, "shade's properties").table) do
    changes[name] = material.coerce(project, self, name, value)
  end
  local setting, overrides = scene.read(scene.preview(project, self), { project = project }), inputs.world or {}
  if overrides.color_space then setting.linear = overrides.color_space == "linear" end
  if overrides.environment == false then setting.panorama = nil end
  local values = frame.world(setting, float2(render.size(project.given)), ONE_SAMPLE)
  values.screen, values.depth = Renderer.BLANK.screen, Renderer.BLANK.depth
  local _ <close> = world.changed(nil)
  world.show(values)
  local _ <close> = world.changed(read_overrides(overrides, setting, values))
  local how = { linear = setting.linear, is_shader = true, is_lane = true, handler = explain.handler }
  return native.shade(how, shade.point, program, inputs, material.values(self, changes))
end

return shade
