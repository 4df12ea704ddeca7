-- A thin film: light from its two sides interferes, so its thickness and the angle decide which colours it reflects.
local noise = require "moonlit.noise"

local WAVELENGTHS = float3(640, 540, 450) -- in nanometres

return Material {
  properties = { thickness = Range(100, 1000, 380), swirl = Range(0, 600, 320) },
  preview = { environment = "studio", sky = false },
  blend = "add",
  cull = "off",

  fragment = function(i, p)
    local normal, ray = normalize(i.normal), normalize(i.world_pos - world.camera_pos)
    local cosine = abs(dot(normal, ray))
    local drift = noise.gradient(i.object_pos * 3 + noise.gradient(i.object_pos * 2.5 + world.time * 0.2) * 3)
    local detour = 2 * (p.thickness + p.swirl * (drift - 0.5 - i.object_pos.y)) * sqrt(1.33 ^ 2 - 1 + cosine ^ 2)
    local around = world.environment and world.environment:specular(reflect(ray, normal), 0.15) or world.ambient
    return around * sin(math.pi * detour / WAVELENGTHS) ^ 2 * lerp(0.2, 1.5, (1 - cosine) ^ 2)
  end,
}
