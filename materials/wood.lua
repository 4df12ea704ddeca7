-- Wood: rings round a tilted trunk, bent by slow noise, with fibres from noise that is stretched along it.
local lighting, noise = require "moonlit.lighting", require "moonlit.noise"

return Material {
  properties = {
    early = Color(0.85, 0.62, 0.36),
    late = Color(0.45, 0.24, 0.11),
    rings = Range(1, 40, 16),
  },
  preview = { ambient = Color(0.4, 0.4, 0.42) },

  surface = function(i, p)
    local across = i.object_pos.xz + i.object_pos.y * float2(0.3, 0.5) + float2(0.2, -0.3)
    local year = frac(length(across) * p.rings + noise.gradient(i.object_pos * 3) * 2)
    local fibre = noise.value(float3(across * 160, i.object_pos.y * 6))
    local lateness = smoothstep(0.3, 0.9, year) * smoothstep(1, 0.9, year)
    return { albedo = lerp(p.early.rgb, p.late.rgb, 0.7 * lateness + 0.3 * fibre), roughness = 0.4 }
  end,

  lighting = lighting.ggx,
}
