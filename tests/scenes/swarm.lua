-- 6,000 objects of 48 triangles, each with a colour of its own; a quarter of them turn.
local shapes, material = require "shapes", Material.load "materials/half_lambert.lua"
local grain, objects = shapes.sphere(6, 4), {}
for k = 1, 6000 do
  local turn, reach = k * 2.39996, math.sqrt(k / 6000)
  objects[k] = { mesh = grain, material = material, scale = float3(0.03, 0.07, 0.03), rotation = float3(k * 37 % 360, k * 11 % 360, 0),
    position = float3(4.2 * reach * math.cos(turn), 2.4 * reach * math.sin(turn), math.sin(k * 0.7)),
    properties = { color = Color(0.3 + 0.7 * reach, 0.4 + k % 7 / 14, 1 - 0.7 * reach) } }
end
return Scene {
  background = Color(0.06, 0.06, 0.09),
  ambient = float3(0.02),
  camera = { position = float3(0, 0, 6), target = float3(0, 0, 0) },
  lights = { Light.directional { direction = float3(-1, -1, -0.5) } },
  objects = objects,
  update = function(scene, time)
    for k = 4, #scene.objects, 4 do scene.objects[k].rotation = float3(k * 37 % 360, k * 11 % 360 + 90 * time, 0) end
  end,
}
