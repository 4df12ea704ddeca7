-- Signed distances, negative inside, to shapes at the origin; and the means to join and draw them.
local sdf = {}

local MAX_STEPS, NEAR_ENOUGH, NORMAL_STEP = 128, 5e-4, 1e-3

---@alias Distance fun(q: float3): number

---@param q float3
---@param radius number
---@return number
function sdf.sphere(q, radius) return length(q) - radius end

---@param q float3
---@param half_size float3|number
---@return number
function sdf.box(q, half_size)
  local beyond = abs(q) - half_size
  return length(max(beyond, 0)) + min(max(beyond.x, max(beyond.y, beyond.z)), 0)
end

--- It lies round the Y axis.
---@param q float3
---@param radius number
---@param thickness number the tube's radius
---@return number
function sdf.torus(q, radius, thickness) return length(float2(length(q.xz) - radius, q.y)) - thickness end

---@param q float3
---@param from float3
---@param to float3
---@param radius number
---@return number
function sdf.capsule(q, from, to, radius)
  local axis = to - from
  return distance(q, from + axis * saturate(dot(q - from, axis) / max(dot(axis, axis), 1e-20))) - radius
end

--- The union of two shapes, melted together where their distances are within `width`.
---@param a number
---@param b number
---@param width number
---@return number
function sdf.blend(a, b, width) return min(a, b) - max(width - abs(a - b), 0) ^ 2 / max(4 * width, 1e-20) end

---@param shape Distance
---@param q float3
---@return float3
function sdf.normal(shape, q)
  local function slope(x, y, z)
    local along = float3(x, y, z) * NORMAL_STEP
    return shape(q + along) - shape(q - along)
  end
  return normalize(float3(slope(1, 0, 0), slope(0, 1, 0), slope(0, 0, 1)))
end

---@param shape Distance
---@param origin float3
---@param direction float3 unit
---@param far number
---@return number? distance to the first surface, or nil if there is none within `far`
function sdf.march(shape, origin, direction, far)
  local travelled = 0.0
  for _ = 1, MAX_STEPS do
    local clear = shape(origin + direction * travelled)
    if clear < NEAR_ENOUGH * max(travelled, 1) then break end
    travelled = travelled + clear
    if travelled > far then return nil end
  end
  return travelled -- a ray that runs out of steps is grazing something
end

return sdf
