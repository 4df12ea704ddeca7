-- Shadows: the maps that src/raster/shadows.c draws, and the shader code that reads them.
local native = require "native"
local texture = require "core.texture"

local blocked_share = native.blocked_share

local shadows = {}

local MARGIN, CASCADES, CUBE_FACES = 3, 4, 6 -- as in src/raster/shadow_fit.h
local LEAST_ROWS, MOST_ROWS = 360, 1440 -- of a picture, between which its shadows get sharper with it
local TEXELS_PER_ROW, FULL_MAPS = 1.2, 8 -- with more lights than that, the maps share the memory of that many

---@class Shadowed: Lamp
---@field map Texture
---@field to_light float4x4
---@field views integer
---@field pitch integer
---@field crops any a float4x4, with a row for each cascade: its centre, and half its size
---@field densities float4
---@field nearness float2

---@param sheet Image
---@return Texture
local function texture_of(sheet) return texture.of_sheet(sheet, "clamp", "point", true) end

---@param place float2
---@param crop float4
---@return boolean
local function is_inside(place, crop)
  local away = abs(place - crop.xy)
  return away.x <= crop.z and away.y <= crop.w
end

---@param lamp Shadowed
---@param place float2
---@param nearness number
---@param crop float4
---@param density number
---@param view number from 0
---@return number
local function share_in(lamp, place, nearness, crop, density, view)
  if not is_inside(place, crop) then return 1.0 end
  local texel = (place - crop.xy) * density + (crop.zw * density + float2(MARGIN, MARGIN + view * lamp.pitch))
  return saturate(1 - blocked_share(lamp.map, float3(texel, nearness)))
end

---@param lamp Shadowed
---@param world_pos float3
---@return number share of the light that arrives, from 0 to 1
function shadows.directional(lamp, world_pos)
  local at = mul(lamp.to_light, float4(world_pos, 1))
  local crop, density, view = lamp.crops[1], lamp.densities.x, 0.0
  if lamp.views > 1 then
    for k = 2, CASCADES do
      if is_inside(at.xy, lamp.crops[k]) then
        crop, density, view = lamp.crops[k], lamp.densities[k], k - 1.0
      end
    end
  end
  return share_in(lamp, at.xy, max(at.z * lamp.nearness.x + lamp.nearness.y, 0), crop, density, view)
end

---@param at float3
---@return float3 turned so that its face of the cube is down -Z
---@return number face
local function on_cube(at)
  local reach, axis = abs(at), 2.0
  if reach.x >= reach.y and reach.x >= reach.z then
    at, axis = at.yzx, 0.0
  elseif reach.y >= reach.z then
    at, axis = at.zxy, 1.0
  end
  if at.z < 0 then return at, 2 * axis + 1 end
  return at * float3(-1, 1, -1), 2 * axis
end

---@param lamp Shadowed
---@param world_pos float3
---@return number share
function shadows.perspective(lamp, world_pos)
  local at, view = mul(lamp.to_light, float4(world_pos, 1)).xyz, 0.0
  local crop = lamp.crops[1]
  if lamp.views == CUBE_FACES then
    at, view = on_cube(at)
  end
  if not (at.z < 0) then return 1.0 end
  local closeness = -1 / at.z
  return share_in(lamp, at.xy * closeness * 0.999999, closeness * lamp.nearness.x, crop, lamp.densities.x, view)
end

--- What a light has before its map is drawn: a crop that holds nothing.
local BLANK = {
  map = texture_of(native.new_sheet "depth"),
  to_light = float4x4(float4(0), float4(0), float4(0), float4(0)),
  views = 0,
  pitch = 0,
  crops = float4x4(float4(-1), float4(-1), float4(-1), float4(-1)),
  densities = float4(0),
  nearness = float2(0),
}

---@param lamp Lamp
---@param found table? what was drawn
function shadows.equip(lamp, found)
  for name, blank in pairs(BLANK) do
    lamp[name] = found and found.views > 0 and found[name] or blank
  end
end

---@type { sheet: Image, map: Texture }[]
local maps = {}

--- For Drawing.casting: a request for each light that casts shadows, or nil if none does.
---@param now table world.frame
---@return table?
function shadows.casting(now)
  local casting = {}
  for _, lamp in ipairs(now.lights) do
    casting[#casting + 1] = lamp.map and { lamp = lamp } or nil
  end
  casting.rows = clamp(now.resolution.y, LEAST_ROWS, MOST_ROWS)
  local side = math.ceil(casting.rows * TEXELS_PER_ROW * math.sqrt(math.min(FULL_MAPS / #casting, 1)) / 64) * 64
  for k, request in ipairs(casting) do
    local sheet, lamp = maps[k] and maps[k].sheet or native.new_sheet "depth", request.lamp
    maps[k] = maps[k] or { sheet = sheet, map = texture_of(sheet) }
    native.size_sheet(sheet, side, side * CASCADES, false)
    request.sheet, request.map, request.position, request.direction = sheet, maps[k].map, lamp.position, lamp.direction
    request.is_directional = lamp.kind == "directional"
    request.spread = lamp.kind == "spot" and lamp.cone.x > 0 and math.tan(math.acos(lamp.cone.x)) or math.huge
  end
  casting.to_world, casting.is_orthographic = inverse(now.view), now.is_orthographic
  casting.half_size = 1 / float2(now.projection[1].x, now.projection[2].y)
  casting.near, casting.far = now.near, math.min(now.far, 1e30)
  return casting[1] and casting
end

return shadows
