-- 400 cut-out cards in no order, about twenty deep.
local shapes, material = require "shapes", Material.load "materials/leaves.lua"
local card, objects = shapes.quad(), {}
for k = 1, 400 do
  objects[k] = { mesh = card, material = material, scale = 0.9, rotation = float3(k * 7 % 50 - 25, k * 13 % 60 - 30, k * 47 % 360),
    position = float3(k * 0.7549 % 1 * 9 - 4.5, k * 0.5698 % 1 * 5 - 2.5, k * 0.4142 % 1 * -3),
    properties = { color = Color(0.5 + k % 5 / 10, 1, 0.5 + k % 3 / 8) } }
end
return Scene {
  background = Color(0.5, 0.7, 0.9),
  ambient = float3(0.25),
  camera = { position = float3(0, 0, 4.5), target = float3(0, 0, 0) },
  lights = { Light.directional { direction = float3(-0.4, -0.8, -1) } },
  objects = objects,
  update = function(scene, time) scene.camera.position = float3(0.5 * math.sin(time), 0, 4.5) end,
}
