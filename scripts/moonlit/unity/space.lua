-- Between our right-handed space and Unity's left-handed one. View and clip space are the same in both.
local space = {}

local MIRROR = float4(1, 1, -1, 1)

--- A point or a direction, either way.
---@param v float3
---@return float3
function space.mirrored(v) return v * MIRROR.xyz end

--- A matrix that takes Unity's space where ours takes ours.
---@param m float4x4
---@return float4x4
function space.from_mirrored(m) return float4x4(m[1] * MIRROR, m[2] * MIRROR, m[3] * MIRROR, m[4] * MIRROR) end

--- One that gives Unity's space where ours gives ours.
---@param m float4x4
---@return float4x4
function space.to_mirrored(m) return float4x4(m[1], m[2], -m[3], m[4]) end

---@param m float4x4
---@param point float3|float4
---@return float4
function space.moved(m, point) return mul(m, float4(point.xyz, 1)) end

return space
