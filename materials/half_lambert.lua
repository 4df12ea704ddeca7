-- Half-Lambert moves N.L from -1..1 to 0..1, so the far side keeps its shape.
-- Tutorials often remap the clamped, coloured result instead, which washes the colour out: try `remap`.
return Material {
  properties = {
    color = Color(0.95, 0.62, 0.25),
    remap = Choice { "cosine", "result" },
  },
  preview = { mesh = "knot", color_space = "gamma", ambient = Color(0.05, 0.03, 0.08) },

  fragment = function(i, p)
    local to_light, light_color = world.lights[1]:at(i.world_pos)
    local cosine = dot(normalize(i.normal), to_light)
    local color = light_color * p.color.rgb
    if p.remap == "result" then return world.ambient + color * max(cosine, 0) / 2 + 0.5 end
    return world.ambient + color * (cosine / 2 + 0.5)
  end,
}
