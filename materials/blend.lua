-- Two textures, mixed by one channel of a third. Each has its own tiling and offset.
return Material {
  properties = {
    first = Texture("moonlit:bricks.png", { tiling = float2(1, 1) }),
    second = Texture("moonlit:grass.png", { tiling = float2(2, 2) }),
    mask = Texture("moonlit:masks.png", { srgb = false }),
    channel = Choice { "a", "r", "g", "b" },
  },
  preview = { mesh = "cube", rotation = float3(0, 35, 0), scale = 0.8, camera = { position = float3(0, 0.9, 1.8) } },

  fragment = function(i, p)
    local function read(texture) return tex2D(texture, transform_tex(i.uv, texture)) end
    return lerp(read(p.first), read(p.second), read(p.mask)[p.channel])
  end,
}
