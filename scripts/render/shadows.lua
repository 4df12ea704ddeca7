-- Plans the step that draws every light's shadow map; src/raster/shadows.c does the fitting and the drawing.
local camera = require "scene.camera"
local environment = require "render.environment"
local lookup = require "shader.shadow_lookup"

local LEAST_ROWS, MOST_ROWS = 360, 1440 -- Shadows get sharper with a picture whose height is between these.
local FULL_MAPS = 8 -- More lights than this share the memory of this many, and have softer shadows.
local LEAST_WIDTH = 128 -- A map's table of views must fit across it.

--- A slice that is full of shadows is up to 1.4 times the picture's diagonal across, and a map has room for a few.
---@param rows number
---@param aspect number
---@return float2
local function map_size(rows, aspect)
  return max(ceil(float2(1.4 * rows * length(float2(math.min(aspect, 3), 1)), 5 * rows)), LEAST_WIDTH)
end

---@param lamp Lamp
---@param map Target
---@return ShadowRequest
local function request_for(lamp, map)
  return {
    target = map.image,
    map = map.texture,
    position = lamp.position,
    direction = lamp.direction,
    is_directional = lamp.kind == "directional",
    spread = lamp.kind == "spot" and lamp.cone.x > 0 and math.tan(math.acos(lamp.cone.x)) or math.huge,
  }
end

--- An orthographic camera's depths are kept shallow while shadows are cast, as src/raster/shadows.h asks.
---@param eye Camera
---@param view float4x4
---@param aspect number
---@return table<string, any> changes to `world`
local function shallow_projection(eye, view, aspect)
  if not eye.ortho then return {} end
  local reach = distance(eye.position, eye.target)
  local shallow = setmetatable({ near = reach - eye.ortho / 2, far = reach + eye.ortho / 2 }, { __index = eye })
  local projection = camera.projection(shallow --[[@as Camera]], aspect)
  return { projection = projection, view_projection = mul(projection, view) }
end

--- Gives the step's fields, or nil if no light casts shadows.
---@param context FrameContext
---@return table?
return function(context)
  local lamps, now, eye, aspect = {}, context.world, context.setting.camera, context.size.x / context.size.y
  for _, lamp in ipairs(context.setting.lamps) do
    lamps[#lamps + 1] = lamp.map and lamp or nil
  end
  if #lamps == 0 then return nil end
  ---@type Casting
  local casting = {
    rows = clamp(context.size.y, LEAST_ROWS, MOST_ROWS) * math.sqrt(math.min(FULL_MAPS / #lamps, 1)),
    view = now.view,
    position = eye.position,
    is_orthographic = now.is_orthographic,
    half_size = 1 / float2(now.projection[1].x, now.projection[2].y),
    near = now.near,
    far = math.min(now.far, 1e30),
    distance = distance(eye.position, eye.target),
  }
  for k, lamp in ipairs(lamps) do
    casting[k] = request_for(lamp, context.renderer:target("depth", "shadow " .. k, map_size(casting.rows, aspect)))
  end
  local function finish()
    for k, lamp in ipairs(lamps) do
      lookup.equip(lamp, casting[k])
    end
  end
  local changes = shallow_projection(eye, now.view, aspect)
  changes.environment = environment.unlit(now.environment)
  return { casting = casting, casts = true, changes = changes, finish = finish }
end
