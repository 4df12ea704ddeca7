-- Lambert's law at each pixel: a surface is as bright as it faces the light.
return Material {
  properties = { color = Color(0.3, 0.6, 0.9) },

  fragment = function(i, p)
    local to_light, light_color = world.lights[1]:at(i.world_pos)
    local normal = normalize(i.normal) -- interpolating has shortened it
    local facing = saturate(dot(normal, to_light))
    return world.ambient + light_color * p.color.rgb * facing
  end,
}
