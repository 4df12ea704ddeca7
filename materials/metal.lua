-- Physically based metal: it has no colour but its reflections', so it needs an environment to show.
local lighting = require "moonlit.lighting"

return Material {
  properties = { color = Color(1, 0.8, 0.45), roughness = Range(0, 1, 0.25), metallic = Range(0, 1, 1) },
  preview = { mesh = "knot", environment = "studio", sky = false },
  surface = function(_, p) return { albedo = p.color.rgb, roughness = p.roughness, metallic = p.metallic } end,
  lighting = lighting.ggx,
}
