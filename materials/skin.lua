-- Skin: light travels a little way under the surface, and red travels furthest, so shadows have a warm edge.
return Material {
  properties = { color = Color(0.88, 0.68, 0.58), scatter = Color(0.72, 0.42, 0.33), oil = Range(0, 0.5, 0.08) },

  surface = function(_, p) return { albedo = p.color.rgb } end,

  lighting = function(s, to_light, to_eye, p)
    local facing, wrap = dot(s.normal, to_light), p.scatter.rgb
    local diffuse = saturate((facing + wrap) / (1 + wrap)) ^ (1 + wrap)
    local highlight = saturate(dot(s.normal, normalize(to_light + to_eye))) ^ 30
    return s.albedo * diffuse + p.oil * highlight * saturate(facing)
  end,
}
