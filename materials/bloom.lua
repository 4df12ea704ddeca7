-- Bloom: light too bright for the screen spills over its neighbours. The frame's mip levels are blurs of every size.
local neon = Material {
  fragment = function(i)
    local tube = smoothstep(0.75, 0.85, cos(i.uv.y * 2 * math.pi + i.uv.x * 12 * math.pi))
    return lerp(float3(6, 0.4, 1.6), float3(0.3, 2.5, 7), i.object_pos.x + 0.5) * tube + 0.01
  end,
}

return Material {
  screen = true,
  properties = { strength = Range(0, 1, 0.25), threshold = Range(0, 2, 0.1) },
  preview = { color_space = "linear", hdr = true, scenery = { { mesh = Mesh.knot(), material = neon } } },

  fragment = function(i, p)
    local glow, finest = float3(0), floor(log2(world.resolution.y / 128) + 0.5)
    for level = finest, finest + 3 do
      local reach = 0.5 * exp2(level) / world.resolution -- four reads round the pixel hide the level's blocks
      for _, corner in ipairs { float2(1, 1), float2(1, -1), float2(-1, 1), float2(-1, -1) } do
        glow = glow + max(tex2Dlod(world.screen, i.screen_uv + corner * reach, level).rgb - p.threshold, 0) / 16
      end
    end
    return tex2D(world.screen, i.screen_uv).rgb + glow * p.strength
  end,
}
