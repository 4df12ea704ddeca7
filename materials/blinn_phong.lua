-- Lambert completed: ambient light, a highlight, and every light in the scene, whatever its kind.
return Material {
  properties = {
    color = Color(0.8, 0.2, 0.22),
    specular = Color(0.85, 0.85, 0.85),
    shininess = Range(1, 256, 90),
  },
  preview = {
    mesh = "knot",
    lights = {
      Light.directional { direction = float3(0.5, -0.6, -0.65), color = Color(1, 0.96, 0.9) },
      Light.point { position = float3(1.4, -0.5, 0.3), color = Color(0.5, 0.7, 1), intensity = 1.2 },
      Light.spot { position = float3(0.6, 1.6, -1), direction = float3(-0.6, -1.6, 1), angle = 50, intensity = 3 },
    },
  },

  fragment = function(i, p)
    local normal, to_eye = normalize(i.normal), normalize(world.camera_pos - i.world_pos)
    local sum = world.ambient * p.color.rgb
    for _, light in ipairs(world.lights) do
      local to_light, light_color = light:at(i.world_pos) -- the colour has faded with distance
      local facing = saturate(dot(normal, to_light))
      local highlight = saturate(dot(normal, normalize(to_light + to_eye))) ^ p.shininess
      sum = sum + light_color * facing * (p.color.rgb + p.specular.rgb * highlight)
    end
    return sum
  end,
}
