-- moonlit.color, against published values and its own inverses.
local color = require "moonlit.color"
local support = require "support"

it("has sRGB's curve", function()
  expect.near(
    { color.to_linear(0.5), color.to_linear(0.02), color.to_srgb(0.18) },
    { 0.214041, 0.02 / 12.92, 0.461356 },
    1e-6
  )
  expect.near(color.luminance(float3(1)), 1, 1e-9)
end)

it("has Oklab's white and red, and the corners of HSV", function()
  expect.near(
    { color.to_oklab(float3(1)), color.to_oklab(float3(1, 0, 0)) },
    { float3(1, 0, 0), float3(0.628, 0.2249, 0.1258) },
    1e-3
  )
  expect.near(
    { color.from_hsv(float3(1 / 3, 1, 1)), color.from_hsv(float3(5 / 6, 0.5, 0.8)) },
    { float3(0, 1, 0), float3(0.8, 0.4, 0.8) },
    1e-6
  )
end)

it("undoes each conversion, natively", function()
  local image = support.screen(function(i)
    local rgb = float3(i.uv, frac(i.uv.x * 7 + i.uv.y * 3))
    return float3(
      distance(color.from_hsv(color.to_hsv(rgb)), rgb),
      distance(color.mix(rgb, 1 - rgb, 0), rgb),
      distance(color.to_linear(color.to_srgb(rgb)), rgb)
    )
  end, { width = 16 })
  support.each_pixel(image, function(pixel) expect.near(pixel.rgb, float3(0), 2e-5) end)
end)

it("ramps through its colours, and maps any light under 1", function()
  local stops = { float3(1, 0, 0), float3(0, 1, 0), float3(0, 0, 1) }
  expect.equal(
    { color.ramp(stops, -1), color.ramp(stops, 0.75), color.ramp(stops, 9) },
    { stops[1], float3(0, 0.5, 0.5), stops[3] }
  )
  expect.equal(
    { color.reinhard(float3(0, 1, 3)), color.aces(float3(0, -1, 1 / 0)) },
    { float3(0, 0.5, 0.75), float3(0, 0, 1) }
  )
end)
