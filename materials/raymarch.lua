-- A scene with no triangles: each pixel steps along its ray by the distance to the nearest shape.
local sdf = require "moonlit.sdf"

local SUN, SKY = normalize(float3(-0.5, 0.8, 0.4)), float3(0.68, 0.78, 0.9)

return Material {
  screen = true,
  properties = { color = Color(0.95, 0.45, 0.25), melt = Range(0, 1, 0.45) },

  fragment = function(i, p)
    local function shapes(q)
      local ball = sdf.sphere(q - float3(0, 1 + 0.3 * cos(world.time * 1.5), 0), 0.45)
      return min(sdf.blend(ball, sdf.torus(q - float3(0, 0.45, 0), 0.6, 0.22), p.melt), q.y)
    end
    local eye, across = float3(0, 1.8, 3.4), (i.pixel - world.resolution / 2) / world.resolution.y
    local ray = normalize(float3(across.x, across.y - 0.3, -1.1))
    local reach = sdf.march(shapes, eye, ray, 25)
    if not reach then return SKY end
    local point = eye + ray * reach
    local normal = sdf.normal(shapes, point)
    local sun = sdf.march(shapes, point + normal * 0.03, SUN, 3) and 0 or saturate(dot(normal, SUN))
    local openness = saturate(shapes(point + normal * 0.3) / 0.3)
    local albedo = point.y < 0.02 and float3(0.8) or p.color.rgb
    return lerp(albedo * (0.65 * sun + SKY * (0.3 + 0.3 * openness)), SKY, smoothstep(4, 25, reach))
  end,
}
