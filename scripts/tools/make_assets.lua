-- Makes the textures in assets/. From the project's root: make assets

---@param x integer
---@param y integer
---@return number
local function hash(x, y)
  local h = (x * 0x3c6ef35f + y * 0x7feb352d + 0x68e31da4) & 0xffffffff
  h = ((h ~ h >> 16) * 0x45d9f3b) & 0xffffffff
  h = ((h ~ h >> 15) * 0x119de1f3) & 0xffffffff
  return ((h ~ h >> 16) & 0xffffff) / 0x1000000
end

--- Repeats every `cells` cells, so that a texture tiles.
---@param uv float2
---@param cells integer
---@param seed integer
---@return number
local function noise(uv, cells, seed)
  local q = uv * cells
  local x, y, f = math.floor(q.x), math.floor(q.y), frac(q)
  local w = f * f * f * (f * (f * 6 - 15) + 10)
  local function corner(i, j)
    local angle = 2 * math.pi * hash((x + i) % cells + seed * 1000, (y + j) % cells)
    return dot(float2(cos(angle), sin(angle)), f - float2(i, j))
  end
  return 0.5 + 0.8 * lerp(lerp(corner(0, 0), corner(1, 0), w.x), lerp(corner(0, 1), corner(1, 1), w.x), w.y)
end

---@param uv float2
---@param cells integer
---@param octaves integer
---@param seed integer
---@return number
local function fbm(uv, cells, octaves, seed)
  local sum = 0.5
  for octave = 0, octaves - 1 do
    sum = sum + (noise(uv, cells << octave, seed + octave) - 0.5) * 0.55 ^ octave * 0.7
  end
  return sum
end

---@param uv float2
---@return number edge how far inside its brick
---@return number shade of that brick
local function brick_at(uv)
  local row = math.floor(uv.y * 8)
  local q = float2(uv.x * 4 + row % 2 / 2, uv.y * 8)
  local inside = (0.5 - abs(frac(q) - 0.5)) * float2(2, 1)
  return min(inside.x, inside.y) + (fbm(uv, 24, 3, 1) - 0.5) * 0.07, hash(math.floor(q.x) % 4, row % 8)
end

---@param uv float2
---@return number
local function brick_height(uv)
  local edge, shade = brick_at(frac(uv))
  return smoothstep(0.03, 0.15, edge) * (0.72 + 0.16 * shade) + 0.12 * fbm(frac(uv), 12, 4, 5)
end

---@param uv float2
---@return float4 a normal, and a height
local function brick_normals(uv)
  local e = float2(1 / 512, 0)
  local fall =
    float2(brick_height(uv - e.xy) - brick_height(uv + e.xy), brick_height(uv - e.yx) - brick_height(uv + e.yx))
  return float4(normalize(float3(fall * 4, 1)) / 2 + 0.5, brick_height(uv))
end

---@param uv float2
---@return float3
local function bricks(uv)
  local edge, shade = brick_at(uv)
  local clay = lerp(float3(0.58, 0.25, 0.17), float3(0.82, 0.48, 0.3), shade) * (0.7 + 0.6 * fbm(uv, 12, 4, 5))
  local mortar = float3(0.78, 0.75, 0.69) * (0.75 + 0.35 * fbm(uv, 48, 2, 9))
  return lerp(mortar, clay * (0.72 + 0.28 * smoothstep(0.06, 0.16, edge)), smoothstep(0.05, 0.08, edge))
end

---@param dark float3
---@param light float3
---@param cells integer
---@param seed integer
---@return fun(uv: float2): float3
local function ground(dark, light, cells, seed)
  return function(uv)
    local grain = (noise(uv, 96, seed) - 0.5) * 0.5
    return lerp(dark, light, saturate(fbm(uv, cells, 4, seed) + grain))
  end
end

---@param uv float2
---@return float4 four patterns, one in each channel
local function masks(uv)
  local warped = uv + (float2(fbm(uv, 4, 3, 40), fbm(uv, 4, 3, 44)) - 0.5) * 0.1
  return float4(
    smoothstep(0.4, 0.6, 0.5 + 0.5 * sin(warped.y * 8 * math.pi)),
    1 - smoothstep(0.25, 0.33, length(frac(uv * 4) - 0.5)),
    smoothstep(0.3, 0.7, fbm(uv, 2, 5, 50)),
    smoothstep(0.47, 0.56, fbm(uv, 5, 5, 30))
  )
end

---@param uv float2
---@return number from 0 to 1
local function height(uv)
  local ridges = 1 - abs(2 * fbm(uv, 3, 3, 74) - 1)
  local massif = smoothstep(0.58, 0.02, distance(uv, float2(0.5, 0.52)) + (noise(uv, 4, 80) - 0.5) * 0.16)
  return saturate(
    0.03 + 0.07 * fbm(uv, 5, 3, 90) + massif ^ 1.5 * (0.1 + 0.85 * ridges ^ 2 + 0.2 * (fbm(uv, 12, 3, 70) - 0.5))
  )
end

---@param uv float2
---@return float2
local function slope(uv)
  local e = float2(1 / 256, 0)
  return float2(height(uv + e.xy) - height(uv - e.xy), height(uv + e.yx) - height(uv - e.yx)) / (2 * e.x)
end

---@param uv float2
---@return float4 the shares of sand, grass, rock and snow
local function splat(uv)
  local level, steep = height(uv) + (fbm(uv, 16, 3, 60) - 0.5) * 0.12, length(slope(uv))
  local sand = 1 - smoothstep(0.05, 0.1, level)
  local snow = smoothstep(0.6, 0.68, level - 0.02 * steep)
  local rock = smoothstep(0.42, 0.56, level + 0.07 * steep) * (1 - snow) * (1 - sand)
  return float4(sand, saturate(1 - sand - rock - snow), rock, snow)
end

for name, texel in pairs {
  bricks = bricks,
  brick_normals = brick_normals,
  grass = ground(float3(0.16, 0.3, 0.1), float3(0.5, 0.64, 0.24), 6, 10),
  rock = ground(float3(0.27, 0.25, 0.25), float3(0.64, 0.6, 0.55), 4, 15),
  sand = ground(float3(0.72, 0.62, 0.43), float3(0.9, 0.83, 0.64), 8, 20),
  snow = ground(float3(0.84, 0.88, 0.95), float3(1), 6, 25),
  masks = masks,
  splat = splat,
  relief = function(uv) return float4(slope(uv) / 16 + 0.5, height(uv), 1) end,
} do
  Image { width = name:find "brick" and 512 or 256, texel = texel }:save("assets/" .. name .. ".png")
end
