-- Pen and ink: shade is the width of a line, and fwidth keeps the line's edge one pixel soft.
local function stroke(position, width)
  local blur = fwidth(position)
  return saturate((width / 2 - abs(frac(position) - 0.5)) / blur + 0.5) * saturate(width / blur)
end

return Material {
  properties = { paper = Color(0.96, 0.93, 0.85), ink = Color(0.12, 0.12, 0.25), lines = Range(5, 100, 34) },
  preview = { color_space = "gamma" },

  fragment = function(i, p)
    local to_light = world.lights[1]:at(i.world_pos)
    local shade, q = 1 - saturate(dot(normalize(i.normal), to_light)), i.object_pos * p.lines
    local first = stroke(dot(q, float3(0.6, -0.7, 0.4)), 0.6 * shade)
    local second = stroke(dot(q, float3(0.7, 0.6, -0.4)), saturate(shade - 0.5))
    return lerp(p.paper.rgb, p.ink.rgb, max(first, second))
  end,
}
