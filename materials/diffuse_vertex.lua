-- Lambert's law at each vertex, with the colours blended in between. It is cheap, and the mesh shows through.
return Material {
  properties = { color = Color(0.9, 0.42, 0.3) },
  preview = { mesh = Mesh.sphere { segments = 20 } },

  vertex = function(v, p)
    local to_light, light_color = world.lights[1]:at(object_to_world(v.position))
    local facing = saturate(dot(object_to_world_normal(v.normal), to_light))
    return { lit = world.ambient + light_color * p.color.rgb * facing }
  end,

  fragment = function(i) return i.lit end,
}
