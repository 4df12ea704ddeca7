-- A texture under a point light that the material brings itself. The light does not fade with distance.
return Material {
  properties = {
    main = Texture("moonlit:bricks.png", { tiling = float2(6, 1.5), offset = float2(0, 0) }),
    light_color = Color(1, 0.93, 0.8),
    light = float4(0, 1, 0, 1), -- its position, and its intensity
  },
  preview = {
    mesh = "torus",
    scale = 1.7,
    position = float3(0, -0.1, 0),
    camera = { position = float3(0, 1.9, 1.5), target = float3(0, -0.15, 0) },
  },

  fragment = function(i, p)
    local to_light = normalize(p.light.xyz - i.world_pos)
    local facing = saturate(dot(normalize(i.normal), to_light))
    return tex2D(p.main, transform_tex(i.uv, p.main)).rgb * p.light_color.rgb * p.light.w * facing
  end,
}
