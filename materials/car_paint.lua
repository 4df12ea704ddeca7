-- Car paint in two layers: tilted metal flakes in the colour, under a smooth clear coat.
local noise = require "moonlit.noise"

return Material {
  properties = { color = Color(0.05, 0.35, 0.8), flakes = Range(0, 0.5, 0.16), flake_count = Range(50, 800, 350) },
  preview = { mesh = "knot", environment = "studio", sky = false },

  surface = function(i, p)
    local cell = i.object_pos * p.flake_count
    local tilt = float3(noise.hash(cell), noise.hash(cell + 31), noise.hash(cell + 67)) * 2 - 1
    return { albedo = p.color.rgb, roughness = 0, flake = normalize(normalize(i.normal) + tilt * p.flakes) }
  end,

  lighting = function(s, to_light, to_eye)
    local half = normalize(to_light + to_eye)
    local glitter, coat = saturate(dot(s.flake, half)) ^ 24, saturate(dot(s.normal, half)) ^ 500
    return (s.albedo * (0.25 + 2 * glitter) + 2 * coat) * saturate(dot(s.normal, to_light))
  end,
}
