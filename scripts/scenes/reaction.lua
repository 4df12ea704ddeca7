-- A feedback simulation: two chemicals that spread and react (Gray and Scott's model). Drag in it to add more.
local noise = require "moonlit.noise"

local step = Material {
  screen = true,
  properties = { feed = Range(0.02, 0.07, 0.0545), kill = Range(0.05, 0.07, 0.062), source = Texture "black" },
  fragment = function(i, p)
    if world.frame == 0 then return float3(1, noise.value(i.pixel / 5) > 0.8 and 0.6 or 0, 0) end
    local function at(x, y) return tex2D(p.source, i.uv + float2(x, y) / world.resolution).xy end
    local here = at(0, 0)
    local spread = (at(0.5, 0.5) + at(-0.5, 0.5) + at(0.5, -0.5) + at(-0.5, -0.5)) / 4 - here
    local reaction = here.x * here.y ^ 2
    local change = spread * float2(1, 0.5)
      + float2(p.feed * (1 - here.x) - reaction, reaction - (p.feed + p.kill) * here.y)
    local is_touched = world.mouse.z > 0 and distance(i.pixel, world.mouse.xy) < 4
    return float3(is_touched and float2(0.5) or saturate(here + change * 1.4), 0)
  end,
}

-- A ring of buffers makes several steps in each frame: each reads the one before, and the first reads the last.
local first = { source = Texture "black" }
local last = Buffer { material = step, properties = first, height = 180, wrap = "repeat" }
for _ = 2, 8 do
  last = Buffer { material = step, properties = { source = last }, height = 180, wrap = "repeat" }
end
first.source = last

local relief = Material {
  screen = true,
  properties = { low = Color(0.03, 0.1, 0.16), high = Color(1, 0.55, 0.3) },
  fragment = function(i, p)
    local function height(x, y) return tex2D(last, i.uv + float2(x, y) / last.size).y end
    local normal = normalize(float3(height(-1, 0) - height(1, 0), height(0, -1) - height(0, 1), 0.25))
    local light = saturate(dot(normal, normalize(float3(-0.5, 0.6, 0.7))))
    return lerp(p.low.rgb, p.high.rgb, smoothstep(0.12, 0.26, height(0, 0))) * (0.25 + 0.9 * light) + 0.4 * light ^ 40
  end,
}

return Scene { objects = { { material = relief } } }
