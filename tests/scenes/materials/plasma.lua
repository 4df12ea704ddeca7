return Material {
  vertex = function(v) return { clip_pos = float4(v.position.xy, 0, 1) } end,
  fragment = function(i)
    local q, glow = (2 * i.pixel - world.resolution) / world.resolution.y, float3(0)
    for k = 1, 4 do
      q = q + 0.35 * float2(sin(q.y * k + world.time), cos(q.x * k * 1.3))
      local radius, angle = length(q) + 0.05, atan2(q.y, q.x)
      local wave = 0.5 + 0.5 * sin(3 * angle + 4 * log(radius))
      glow = glow + pow(wave + 0.01, 1.5 + 0.7 * k) * exp(-0.7 * radius) * (0.5 + 0.5 * cos(radius * 2 + float3(0, 1, 2) + k))
    end
    return pow(glow * 0.6 + 0.001, 0.7)
  end,
}
