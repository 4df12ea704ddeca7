-- A texture with no uv: it is projected along each axis, and the normal chooses between the three.
return Material {
  properties = {
    sides = Texture "moonlit:bricks.png",
    top = Texture "moonlit:grass.png",
    scale = Range(0.5, 10, 2.5),
    sharpness = Range(1, 32, 12),
  },
  preview = { mesh = "knot", camera = { position = float3(0, 0.9, 1.55) }, ambient = Color(0.45, 0.47, 0.52) },

  surface = function(i, p)
    local q, weight = i.world_pos * p.scale, abs(normalize(i.normal)) ^ p.sharpness
    local level = i.normal.y > 0 and tex2D(p.top, q.xz) or tex2D(p.sides, q.xz)
    local sum = tex2D(p.sides, q.zy) * weight.x + level * weight.y + tex2D(p.sides, q.xy) * weight.z
    return { albedo = sum.rgb / (weight.x + weight.y + weight.z) }
  end,
}
