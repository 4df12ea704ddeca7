-- Unity's ways to keep normals and precise numbers in the channels of a texture.
local packing = {}

local PLACES = float4(1, 255, 255 ^ 2, 255 ^ 3)
local STEREOGRAPHIC_SCALE = 1.7777

--- x is in red or in alpha, whichever is not 1.
---@param texel float4
---@param scale number
---@return float3
function packing.UnpackScaleNormal(texel, scale)
  local xy = (2 * float2(texel.r * texel.a, texel.g) - 1) * scale
  return float3(xy, sqrt(1 - saturate(dot(xy, xy))))
end

---@param texel float4
---@return float3
function packing.UnpackNormal(texel) return packing.UnpackScaleNormal(texel, 1) end

---@param value number from 0 to below 1
---@return float4
function packing.EncodeFloatRGBA(value)
  local digits = frac(value * PLACES)
  return digits - digits.yzww / 255
end

---@param digits float4
---@return number
function packing.DecodeFloatRGBA(digits) return dot(digits, 1 / PLACES) end

---@param value number from 0 to below 1
---@return float2
function packing.EncodeFloatRG(value)
  local digits = frac(value * PLACES.xy)
  return float2(digits.x - digits.y / 255, digits.y)
end

---@param digits float2
---@return number
function packing.DecodeFloatRG(digits) return dot(digits, 1 / PLACES.xy) end

---@param normal float3
---@return float2
function packing.EncodeViewNormalStereo(normal) return normal.xy / (2 * STEREOGRAPHIC_SCALE * (normal.z + 1)) + 0.5 end

---@param texel float4
---@return float3
function packing.DecodeViewNormalStereo(texel)
  local xy = (2 * texel.xy - 1) * STEREOGRAPHIC_SCALE
  local scale = 2 / (1 + dot(xy, xy))
  return float3(xy * scale, scale - 1)
end

---@param depth number
---@param normal float3
---@return float4
function packing.EncodeDepthNormal(depth, normal)
  return float4(packing.EncodeViewNormalStereo(normal), packing.EncodeFloatRG(depth))
end

---@param texel float4
---@return number depth
---@return float3 normal
function packing.DecodeDepthNormal(texel)
  local depth = packing.DecodeFloatRG(texel.zw)
  return depth, packing.DecodeViewNormalStereo(texel)
end

return packing
