-- Parallax: the eye's ray steps down through a height map until it meets it, so that a flat face has depth.
local STEPS = 12

return Material {
  properties = {
    main = Texture("moonlit:bricks.png", { tiling = 0.5 }),
    relief = Texture("moonlit:brick_normals.png", { srgb = false }), -- its alpha is the height
    depth = Range(0, 0.08, 0.035),
  },
  preview = { mesh = "cube", rotation = float3(22, 38, 0), scale = 0.72, ambient = Color(0.35, 0.36, 0.42) },

  surface = function(i, p)
    local normal, tangent = normalize(i.normal), normalize(i.tangent.xyz)
    local frame = float3x3(tangent, cross(normal, tangent) * i.tangent.w, normal)
    local to_eye = mul(frame, normalize(world.camera_pos - i.world_pos))
    local start, slant = transform_tex(i.uv, p.main), -to_eye.xy / max(to_eye.z, 0.2) * p.depth
    local sunk = 0
    for _ = 1, STEPS do
      local clearance = 1 - sunk - tex2Dlod(p.relief, start + slant * sunk, 0).a
      sunk = sunk + clamp(clearance * 0.6, -0.5 / STEPS, 1.3 / STEPS)
    end
    local uv = start + slant * sunk
    local albedo = tex2Dgrad(p.main, uv, ddx(start), ddy(start)).rgb * (1 - 0.6 * sunk)
    return { albedo = albedo, normal = mul(tex2Dgrad(p.relief, uv, ddx(start), ddy(start)).xyz * 2 - 1, frame) }
  end,
}
