return Material {
  vertex = function(v) return { clip_pos = float4(v.position.xy, 0, 1) } end,
  fragment = function(i)
    local z, trips = (2 * i.pixel - world.resolution) / world.resolution.y, 0
    local c = float2(-0.62, 0.52 + 0.02 * sin(world.time))
    while trips < 24 and dot(z, z) < 4 do
      z, trips = float2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c, trips + 1
    end
    return float3(1, 0.7, 0.3) * (trips / 24) + float3(0, 0.05, 0.15) * (trips % 2)
  end,
}
