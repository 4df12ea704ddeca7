-- Full-screen sin, cos, exp, log, pow and atan2: about forty of them a pixel.
return Scene {
  color_space = "gamma",
  background = Color(0, 0, 0),
  camera = { position = float3(0, 0, 4), target = float3(0, 0, 0) },
  objects = { { mesh = require("shapes").quad(), material = Material.load "materials/plasma.lua" } },
}
