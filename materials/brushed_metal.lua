-- Brushed metal: rougher across its grooves than along them, which stretches the highlight into a streak.
local noise = require "moonlit.noise"

return Material {
  properties = { color = Color(0.8, 0.82, 0.86), along = Range(0.02, 1, 0.14), across = Range(0.02, 1, 0.7) },
  preview = { environment = "studio", sky = false },

  surface = function(i, p)
    local grooves = 0.7 + 0.3 * noise.value(float2(0, i.uv.y * 500))
    return { albedo = p.color.rgb * grooves, metallic = 1, roughness = 0.4, tangent = normalize(i.tangent.xyz) }
  end,

  lighting = function(s, to_light, to_eye, p)
    local half = normalize(to_light + to_eye)
    local tilt = float2(dot(half, s.tangent) / p.along, dot(half, cross(s.normal, s.tangent)) / p.across)
    local streak = exp(-dot(tilt, tilt) / max(dot(half, s.normal) ^ 2, 1e-4))
    return s.albedo * streak * saturate(dot(s.normal, to_light))
  end,
}
