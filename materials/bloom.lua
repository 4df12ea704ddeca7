-- Bloom: light too bright for the screen spills over its neighbours. The frame's mip levels are blurs of every size.
local PINK, BLUE = float3(7, 0.25, 1.2), float3(0.15, 2, 7)
local neon = Material {
  vertex = function(v) return { position = v.position - v.normal * 0.07 } end,
  fragment = function(i) return lerp(PINK, BLUE, smoothstep(-0.3, 0.3, i.object_pos.x)) end,
}

return Material {
  screen = true,
  properties = { strength = Range(0, 1, 0.45), threshold = Range(0, 2, 0.02) },
  preview = { color_space = "linear", hdr = true, scenery = { { mesh = Mesh.knot(), material = neon } } },

  fragment = function(i, p)
    local glow, finest = 0, floor(log2(world.resolution.y / 128) + 0.5)
    for step = 0, 3 do
      glow = glow + max(tex2Dlod(world.screen, i.screen_uv, finest + step).rgb - p.threshold, 0) / 4
    end
    return tex2D(world.screen, i.screen_uv).rgb + glow * p.strength
  end,
}
