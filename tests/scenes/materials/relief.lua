return Material {
  properties = { heights = Texture("../textures/mask.png", { srgb = false }), stone = Texture "../textures/rock.png" },
  fragment = function(i, p)
    local ray = normalize(i.world_pos - world.camera_pos)
    local stride = float2(ray.x, -ray.z) / -ray.y * (0.05 / 16)
    local uv, depth, gap, last_gap = i.uv * 2, 0, 0, 0
    for _ = 1, 16 do
      last_gap, gap = gap, 1 - tex2Dlod(p.heights, uv, 0).a - depth
      if gap <= 0 then break end
      uv, depth = uv + stride, depth + 1 / 16
    end
    local back = gap / min(gap - last_gap, -1e-4)
    return tex2Dlod(p.stone, (uv - stride * saturate(back)) * 2, 0).rgb * (1.6 - 1.2 * (depth - saturate(back) / 16))
  end,
}
