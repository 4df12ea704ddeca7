-- Derivatives on 32,768 triangles: faceted normals, and contour and grid lines one pixel wide.
local ground = require("shapes").sheet(128, 128, function(u, v)
  local x, z = 20 * u - 10, 8 - 20 * v
  return float3(x, math.sin(0.7 * x + 1) * math.cos(0.6 * z) + 0.3 * math.sin(1.7 * x - z), z)
end)
return Scene {
  background = Color(0.1, 0.12, 0.2),
  ambient = float3(0.1),
  camera = { position = float3(0, 6, 5), target = float3(0, -1, -0.5), fov = 50 },
  lights = { Light.directional { direction = float3(-1, -1, -0.4) } },
  objects = { { mesh = ground, material = Material.load "materials/chart.lua" } },
  update = function(scene, time) scene.camera.position = float3(math.sin(time), 6, 5) end,
}
