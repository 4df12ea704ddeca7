return Material {
  properties = { color = Color(1, 1, 1), blades = Texture "../textures/grass.png" },
  cull = "off",
  fragment = function(i, p)
    local cell = frac(i.uv * 3) - 0.5
    clip(0.24 - abs(cell.x) - cell.y * cell.y)
    local to_light, light_color = world.lights[1]:at(i.world_pos)
    return tex2D(p.blades, i.uv).rgb * p.color.rgb * (world.ambient + light_color * abs(dot(normalize(i.normal), to_light)))
  end,
}
