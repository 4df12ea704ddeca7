-- Water: waves tilt the normal, and the depth of what lies under it says how much light is lost, and where foam is.
local sand = Material {
  properties = { grains = Texture "moonlit:sand.png" },
  surface = function(i, p) return { albedo = tex2D(p.grains, i.world_pos.xz).rgb } end,
}

return Material {
  properties = { color = Color(0.02, 0.25, 0.36), clarity = Range(0.05, 2, 0.45), waves = Range(0, 0.2, 0.045) },
  preview = {
    mesh = "plane",
    scale = 60,
    environment = "day",
    camera = { position = float3(0, 0.75, 2.2), target = float3(0, 0.1, 0) },
    scenery = {
      { mesh = Mesh.sphere(), material = sand, position = float3(0, -1.17, 0), scale = float3(4, 2.5, 3.4) },
    },
  },

  fragment = function(i, p)
    local slope = float2(0)
    for k = 1, 6 do
      local wave = float2(cos(k * 2.4), sin(k * 2.4)) * (4 * 1.45 ^ k)
      slope = slope
        + normalize(wave) * cos(dot(wave, i.world_pos.xz) + world.time * sqrt(length(wave)) + 9 * slope.x) * p.waves
    end
    local normal, ray =
      normalize(float3(slope.x, 1 + i.depth * 0.15, slope.y)), normalize(i.world_pos - world.camera_pos)
    local under = tex2D(world.depth, i.screen_uv).r - i.depth
    local bed = tex2D(world.screen, i.screen_uv + slope * 0.15 * saturate(under)).rgb
    local body = lerp(p.color.rgb, bed, exp(-under / p.clarity * float3(2, 0.8, 0.7)))
    local sky = world.environment and world.environment:specular(reflect(ray, normal), 0) or world.ambient
    local foam = smoothstep(0.05, 0, under + slope.x * 0.2)
    return lerp(lerp(body, sky, 0.02 + 0.98 * (1 - saturate(-dot(ray, normal))) ^ 5), 0.9, 0.7 * foam)
  end,
}
