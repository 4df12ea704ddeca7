-- The lighting models of moonlit.lighting, side by side under one moving light.
local lighting = require "moonlit.lighting"

local objects = {}
for k, name in ipairs { "lambert", "half_lambert", "oren_nayar", "toon", "phong", "blinn_phong", "ggx" } do
  local material = Material {
    properties = { color = Color(0.85, 0.4, 0.25), roughness = Range(0, 1, 0.45) },
    surface = function(_, p) return { albedo = p.color.rgb, roughness = p.roughness } end,
    lighting = lighting[name],
  }
  local place = k <= 4 and float3(k - 2.5, 0.52, 0) or float3(k - 6, -0.52, 0)
  objects[k] = { mesh = Mesh.sphere(), material = material, position = place * 1.1 }
end

return Scene {
  background = Color(0.11, 0.12, 0.14),
  ambient = Color(0.18, 0.19, 0.23),
  camera = { position = float3(0, 0, 8), fov = 22 },
  lights = { Light.directional {} },
  objects = objects,
  update = function(scene, time) scene.lights[1].direction = float3(math.cos(time) * 0.8, -0.6, -0.7) end,
}
