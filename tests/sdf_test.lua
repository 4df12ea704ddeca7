local sdf = require "moonlit.sdf"

it("gives the distances that geometry does", function()
  expect.near(sdf.sphere(float3(3, 4, 0), 2), 3, 1e-6)
  expect.near(sdf.box(float3(4, 6, 0), float3(1, 2, 3)), 5, 1e-6)
  expect.near(sdf.box(float3(0.5, 0, 0), float3(1, 2, 3)), -0.5, 1e-6)
  expect.near(sdf.torus(float3(0, 4, 0), 3, 1), 4, 1e-6)
  expect.near(sdf.capsule(float3(5, 4, 0), float3(0), float3(2, 0, 0), 1), 4, 1e-6)
  expect.near(sdf.capsule(float3(1, 4, 0), float3(0), float3(2, 0, 0), 1), 3, 1e-6)
  expect.near({ sdf.blend(1, 3, 1), sdf.blend(1, 1, 1), sdf.blend(1, 1, 0) }, { 1, 0.75, 1 }, 1e-6)
end)

it("marches to where a ray meets a sphere, and finds its normal", function()
  local function ball(q) return sdf.sphere(q, 1) end
  expect.near(sdf.march(ball, float3(0.6, 0, 5), float3(0, 0, -1), 10), 4.2, 0.01)
  expect.equal(sdf.march(ball, float3(1.1, 0, 5), float3(0, 0, -1), 10), nil)
  expect.near(sdf.normal(ball, float3(0.6, 0, 0.8)), float3(0.6, 0, 0.8), 1e-3)
end)
