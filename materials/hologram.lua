-- A hologram is light and nothing else: it is added to what lies behind, brightest at the rim, in moving lines.
return Material {
  properties = { color = Color(0.2, 0.8, 1), lines = Range(10, 200, 45), speed = Range(0, 10, 2) },
  preview = { mesh = "knot" },
  blend = "add",
  cull = "off",

  fragment = function(i, p)
    local rim = (1 - abs(dot(normalize(i.normal), normalize(world.camera_pos - i.world_pos)))) ^ 3
    local line = sin((i.world_pos.y * p.lines - world.time * p.speed) * math.pi) ^ 4
    return p.color.rgb * (0.01 + 0.6 * rim + 0.08 * line)
  end,
}
