-- Light in flat bands, as in a cartoon: N.L is rounded up to the next of a few steps.
return Material {
  properties = {
    color = Color(0.35, 0.8, 0.62),
    steps = Range(1, 8, 3),
  },
  preview = { mesh = "knot", color_space = "gamma", ambient = Color(0.16, 0.18, 0.34) },

  surface = function(_, p) return { albedo = p.color.rgb } end,

  lighting = function(s, to_light, _, p)
    local steps = round(p.steps)
    return s.albedo * ceil(saturate(dot(s.normal, to_light)) * steps) / steps
  end,
}
