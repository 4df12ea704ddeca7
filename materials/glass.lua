-- Glass: what was drawn before it, seen along a bent ray, under a reflection that grows towards the edge.
return Material {
  properties = {
    tint = Color(0.82, 0.96, 0.95),
    index = Range(1, 2, 1.5),
    thickness = Range(0, 3, 1.6),
    dispersion = Range(0, 0.1, 0.02),
  },
  preview = { mesh = "knot", environment = "day", camera = { position = float3(0, -0.25, 1.8) } },

  fragment = function(i, p)
    local normal, ray = normalize(i.normal), normalize(i.world_pos - world.camera_pos)
    local function through(index)
      local behind = mul(world.view_projection, float4(i.world_pos + refract(ray, normal, 1 / index) * p.thickness, 1))
      return tex2D(world.screen, behind.xy / behind.w / 2 + 0.5)
    end
    local seen = float3(through(p.index - p.dispersion).r, through(p.index).g, through(p.index + p.dispersion).b)
    local mirrored = world.environment and world.environment:specular(reflect(ray, normal), 0) or world.ambient
    local head_on = ((p.index - 1) / (p.index + 1)) ^ 2
    return lerp(seen * p.tint.rgb, mirrored, lerp(head_on, 1, (1 - saturate(-dot(ray, normal))) ^ 5))
  end,
}
