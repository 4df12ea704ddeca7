-- A floor whose height map is searched along each ray: up to sixteen texture reads in a loop.
return Scene {
  background = Color(0, 0, 0),
  camera = { position = float3(0, 2.2, 2), target = float3(0, 0, 0) },
  objects = { { mesh = require("shapes").quad(), material = Material.load "materials/relief.lua", rotation = float3(-90, 0, 0), scale = 5 } },
  update = function(scene, time) scene.camera.position = float3(math.sin(time), 2.2, 2) end,
}
