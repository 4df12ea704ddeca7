-- Marble: stripes through the solid, pushed about by noise. It needs no uv, so it has no seams.
local lighting, noise = require "moonlit.lighting", require "moonlit.noise"

return Material {
  properties = {
    stone = Color(0.93, 0.91, 0.87),
    vein = Color(0.16, 0.22, 0.27),
    stripes = Range(1, 30, 9),
    turbulence = Range(0, 40, 12),
  },
  preview = { ambient = Color(0.4, 0.41, 0.46) },

  surface = function(i, p)
    local phase = dot(i.object_pos, float3(0.7, 0.7, 0.2)) * p.stripes + noise.fbm(i.object_pos * 3) * p.turbulence
    return { albedo = lerp(p.vein.rgb, p.stone.rgb, abs(sin(phase)) ^ 0.45), roughness = 0.25 }
  end,

  lighting = lighting.ggx,
}
