-- Makes the panoramas in assets/. From the project's root: make assets
local noise = require "moonlit.noise"

---@param direction float3
---@param toward float3
---@param size float2 half its width and height, as tangents
---@return number share of a soft-edged rectangle
local function panel(direction, toward, size)
  toward = normalize(toward)
  local across = normalize(cross(float3(0, 1, 0), toward))
  local at = abs(float2(dot(direction, across), dot(direction, cross(toward, across))))
    / max(dot(direction, toward), 1e-6)
  local inside = smoothstep(size + 0.02, size - 0.02, at)
  return inside.x * inside.y * (1 - 0.35 * dot(at / size, at / size) / 2)
end

---@param direction float3
---@return float3
local function studio(direction)
  local wall = lerp(float3(0.075, 0.075, 0.08), float3(0.2, 0.21, 0.24), smoothstep(-0.05, 0.9, direction.y))
  local floor = float3(0.3, 0.28, 0.26) * smoothstep(0.05, -0.6, direction.y)
  return wall
    + floor * 0.6
    + panel(direction, float3(-0.6, 0.6, 0.65), float2(0.3, 0.22)) * float3(7, 6.7, 6.2)
    + panel(direction, float3(1, 0.15, 0.35), float2(0.09, 0.6)) * float3(2.6, 3, 3.6)
    + panel(direction, float3(0.25, 0.8, -0.75), float2(0.6, 0.1)) * float3(4)
end

---@class Weather
---@field sun float3 the way to it
---@field sunlight float3
---@field zenith float3
---@field horizon float3
---@field glow float3 round the sun
---@field cloud float3
---@field ground float3

---@param direction float3
---@param weather Weather
---@return float3
local function sky(direction, weather)
  local up, to_sun = max(direction.y, 0), saturate(dot(direction, normalize(weather.sun)))
  local glow = weather.glow * (0.25 * to_sun ^ 4 * (1 - up) ^ 3 + to_sun ^ 60)
  local clear = lerp(weather.zenith, weather.horizon, (1 - up) ^ 5)
    + glow
    + weather.sunlight * smoothstep(0.9992, 0.9996, to_sun)
  local cover = smoothstep(0.5, 0.68, noise.fbm(direction.xz / (up + 0.12) * float2(0.9, 1.5), 6))
    * smoothstep(0, 0.12, up)
  return lerp(clear, weather.cloud + glow, 0.85 * cover)
end

---@param weather Weather
---@return fun(direction: float3): float3
local function outdoors(weather)
  return function(direction)
    local color, around = sky(direction, weather), normalize(direction.xz)
    for ridge = 1, 3 do
      local height = (noise.fbm(around * (1.5 + ridge) + ridge * 7, 5) - 0.3) * 0.25 / ridge - 0.012 * ridge
      color = lerp(
        color,
        lerp(weather.horizon, weather.ground, 0.55 + 0.13 * ridge),
        smoothstep(0.003, -0.003, direction.y - height)
      )
    end
    local fields = weather.ground * (0.5 + noise.fbm(direction.xz / (0.03 - min(direction.y, 0)) * 0.8, 5))
    return lerp(color, fields, smoothstep(-0.03, -0.14, direction.y))
  end
end

for name, light in pairs {
  studio = studio,
  day = outdoors {
    sun = float3(-0.5, 0.6, 0.65),
    sunlight = float3(120, 112, 100),
    zenith = float3(0.1, 0.24, 0.62),
    horizon = float3(0.62, 0.74, 0.9),
    glow = float3(0.7, 0.65, 0.55),
    cloud = float3(0.95, 0.95, 1),
    ground = float3(0.12, 0.16, 0.07),
  },
  sunset = outdoors {
    sun = float3(0.55, 0.14, -0.8),
    sunlight = float3(160, 75, 25),
    zenith = float3(0.08, 0.12, 0.32),
    horizon = float3(0.85, 0.42, 0.3),
    glow = float3(2.6, 1.1, 0.25),
    cloud = float3(0.62, 0.3, 0.33),
    ground = float3(0.05, 0.04, 0.055),
  },
} do
  local function texel(uv)
    local longitude, latitude = (uv.x - 0.5) * 2 * math.pi, (uv.y - 0.5) * math.pi
    return light(float3(sin(longitude) * cos(latitude), sin(latitude), -cos(longitude) * cos(latitude)))
  end
  Image({ width = 1024, height = 512, texel = texel }):save("assets/" .. name .. ".hdr")
end
