-- A full-screen Julia set of at most 24 trips, where neighbours often leave on different ones.
return Scene {
  color_space = "gamma",
  background = Color(0, 0, 0),
  camera = { position = float3(0, 0, 4), target = float3(0, 0, 0) },
  objects = { { mesh = require("shapes").quad(), material = Material.load "materials/julia.lua" } },
}
