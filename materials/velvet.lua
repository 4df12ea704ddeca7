-- Velvet: its fibres stand upright, so it is dark from the front and shines where the surface turns away.
return Material {
  properties = { color = Color(0.3, 0.02, 0.16), sheen = Color(1, 0.5, 0.7), tightness = Range(1, 8, 2.5) },
  preview = { mesh = "knot" },

  surface = function(_, p) return { albedo = p.color.rgb } end,

  lighting = function(s, to_light, to_eye, p)
    local facing = dot(s.normal, to_light)
    local grazing = (1 - saturate(dot(s.normal, to_eye))) ^ p.tightness
    return s.albedo * saturate(facing) + p.sheen.rgb * grazing * saturate(facing * 0.6 + 0.4)
  end,
}
