-- Colour spaces, palettes and tone curves. Colours are float3, and linear unless a name says otherwise.
local color = {}

local LUMINANCE = float3(0.2126, 0.7152, 0.0722) -- Rec. 709

-- Björn Ottosson's matrices: linear sRGB to cone responses, and their cube roots to Oklab.
local TO_CONES = float3x3(
  float3(0.4122214708, 0.5363325363, 0.0514459929),
  float3(0.2119034982, 0.6806995451, 0.1073969566),
  float3(0.0883024619, 0.2817188376, 0.6299787005)
)
local TO_OKLAB = float3x3(
  float3(0.2104542553, 0.7936177850, -0.0040720468),
  float3(1.9779984951, -2.4285922050, 0.4505937099),
  float3(0.0259040371, 0.7827717662, -0.8086757660)
)
local FROM_CONES, FROM_OKLAB = inverse(TO_CONES), inverse(TO_OKLAB)

---@param rgb float3
---@return number
function color.luminance(rgb) return dot(rgb.rgb, LUMINANCE) end

---@generic T: number|float3
---@param srgb T
---@return T
function color.to_linear(srgb)
  local curved = ((max(srgb, 0) + 0.055) / 1.055) ^ 2.4
  return lerp(curved, srgb / 12.92, step(srgb, 0.04045))
end

---@generic T: number|float3
---@param rgb T
---@return T
function color.to_srgb(rgb) return lerp(1.055 * max(rgb, 0) ^ (1 / 2.4) - 0.055, rgb * 12.92, step(rgb, 0.0031308)) end

---@param hsv float3 hue in turns, saturation and value
---@return float3
function color.from_hsv(hsv)
  local pure = saturate(abs(frac(hsv.x + float3(0, 2 / 3, 1 / 3)) * 6 - 3) - 1)
  return lerp(1, pure, hsv.y) * hsv.z
end

---@param rgb float3
---@return float3 hsv
function color.to_hsv(rgb)
  local r, g, b = rgb.r, rgb.g, rgb.b
  local value = max(r, max(g, b))
  local range = value - min(r, min(g, b))
  if range == 0 then return float3(0, 0, value) end
  local sixths = value == r and (g - b) / range or value == g and (b - r) / range + 2 or (r - g) / range + 4
  return float3(frac(sixths / 6), range / value, value)
end

---@param rgb float3
---@return float3 lab lightness, green to red, and blue to yellow
function color.to_oklab(rgb)
  local cones = mul(TO_CONES, rgb.rgb)
  return mul(TO_OKLAB, sign(cones) * abs(cones) ^ (1 / 3))
end

---@param lab float3
---@return float3
function color.from_oklab(lab) return mul(FROM_CONES, mul(FROM_OKLAB, lab) ^ 3) end

--- Like lerp, but in steps that look even.
---@param a float3
---@param b float3
---@param t number
---@return float3
function color.mix(a, b, t) return color.from_oklab(lerp(color.to_oklab(a), color.to_oklab(b), t)) end

--- Goes through a list of colours, evenly spaced, as t goes from 0 to 1.
---@param colors (float3|float4)[]
---@param t number
---@return float3
function color.ramp(colors, t)
  local result = colors[1].rgb
  for k = 2, #colors do
    result = lerp(result, colors[k].rgb, saturate(t * (#colors - 1) - (k - 2)))
  end
  return result
end

--- Brings any brightness under 1, and leaves the darkest as they are.
---@param rgb float3
---@return float3
function color.reinhard(rgb) return rgb / (1 + rgb) end

--- Krzysztof Narkowicz's fit to the ACES film curve, which adds contrast.
---@param rgb float3
---@return float3
function color.aces(rgb)
  local x = clamp(rgb * 0.6, 0, 100)
  return saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14))
end

return color
