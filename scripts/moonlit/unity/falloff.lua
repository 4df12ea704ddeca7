-- How a light fades in Unity: by its curve where the light has a range, and as in moonlit where it has none.
local space = require "moonlit.unity.space"

local falloff = {}

local NOMINAL_RANGE = 1000.0 -- scales the space of a light that has none

---@param light Lamp
---@return number
function falloff.range(light) return light.range < math.huge and light.range or NOMINAL_RANGE end

---@param light Lamp
---@param square number of the distance over the range
---@return number
function falloff.by_distance(light, square)
  if light.range == math.huge then return 1 / (square * NOMINAL_RANGE ^ 2) end
  return saturate((1 - square) / 0.36) / (1 + 25 * square)
end

---@param light Lamp
---@param cosine number of the angle from a spot light's axis
---@return number
function falloff.by_angle(light, cosine) return smoothstep(light.cone.x, light.cone.y, cosine) end

--- Without shadows.
---@param light Lamp
---@param world_pos float3 in Unity's space
---@return number
function falloff.at(light, world_pos)
  if light.kind == "directional" then return 1.0 end
  local offset = space.mirrored(world_pos) - light.position
  local faded = falloff.by_distance(light, dot(offset, offset) / falloff.range(light) ^ 2)
  if light.kind == "point" then return faded end
  return faded * falloff.by_angle(light, dot(normalize(offset), light.direction))
end

return falloff
