-- An outline in a pass of its own: the mesh is swollen, and only its back faces are drawn.
local lighting = require "moonlit.lighting"

return Material {
  properties = { color = Color(1, 0.75, 0.25), ink = Color(0.2, 0.08, 0.1), width = Range(0, 0.05, 0.014) },
  preview = { mesh = "knot", background = Color(0.55, 0.72, 0.8), ambient = Color(0.45, 0.3, 0.35) },

  passes = {
    { surface = function(_, p) return { albedo = p.color.rgb } end, lighting = lighting.toon },
    {
      cull = "front",
      vertex = function(v, p) return { position = v.position + v.normal * p.width } end,
      fragment = function(_, p) return p.ink end,
    },
  },
}
