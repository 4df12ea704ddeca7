-- Twelve rings in four passes each: an outline, a base, and one added for each point light.
local shapes, material = require "shapes", Material.load "materials/outlined.lua"
local ring, objects = shapes.torus(64, 32, 0.42), {}
for k = 0, 11 do
  objects[k + 1] = { mesh = ring, material = material, scale = 0.72, rotation = float3(70 + 13 * k, 17 * k % 50, 0),
    position = float3(k % 4 * 2.1 - 3.15, k // 4 * 1.6 - 1.6, -0.9 * (k % 3)), properties = { color = Color(0.9 - 0.05 * k, 0.5, 0.3 + 0.05 * k) } }
end
return Scene {
  background = Color(0.85, 0.83, 0.78),
  ambient = float3(0.05),
  camera = { position = float3(0, 0, 5), target = float3(0, 0, 0) },
  lights = {
    Light.directional { direction = float3(0.3, -1, -0.6), intensity = 0.5 },
    Light.point { position = float3(-3, 1, 2.5), color = Color(1, 0.6, 0.4), intensity = 5 },
    Light.point { position = float3(3, -1, 2.5), color = Color(0.4, 0.7, 1), intensity = 5 },
  },
  objects = objects,
  update = function(scene, time) scene.lights[2].position = float3(-3 * math.cos(time), 1, 2.5) end,
}
