-- How a frame is put together: what is walked, what is kept from the frame before, and what is seen to change.
local support = require "support"

local SMALL = { width = 8, height = 8, samples = 1 }

for _, engine in ipairs { "native", "lua" } do
  it("walks a scene with a shadow and two queues that read the screen once: " .. engine, function()
    local function doubling(queue)
      return Material { screen = true, queue = queue, fragment = function(i) return 2 * tex2D(world.screen, i.screen_uv) end }
    end
    local walks = 0
    local counted = setmetatable({ mesh = Mesh.sphere(), material = support.flat(1) }, {
      __index = function(_, name) walks = walks + (name == "position" and 1 or 0) end,
    })
    local scene = Scene {
      hdr = true,
      lights = { Light.directional { shadows = true } },
      objects = { { material = doubling(3500) }, counted, { material = doubling(3000) } },
    }
    local function draw()
      walks = 0
      return render(scene, { width = 8, height = 8, samples = 1, engine = engine }):pixel(4, 4).r
    end
    for _ = 1, 2 do
      expect.equal({ draw(), walks }, { 4, 1 })
    end
  end)
end

it("draws again when the Lua engine shows that a pass belongs in a queue that has a screen already", function()
  local function brighter(i) return tex2D(world.screen, i.screen_uv).rgb + 0.25 end
  local known = Material { screen = true, queue = 3000, color_mask = "b", fragment = brighter }
  local function refused(i) return collectgarbage "count" and brighter(i) end
  local found = Material { screen = true, color_mask = "r", fragment = refused }
  local scene = Scene { color_space = "gamma", background = 0.5, objects = { { material = known }, { material = found } } }
  expect.near(render(scene, SMALL):pixel(0, 0).rgb, float3(0.75, 0.5, 0.75))
end)

it("gives a shadow map a blank screen, and not the last frame's", function()
  local function fragment() return tex2D(world.screen, float2(0.02, 0.98)).r > 0.001 and discard() or 1 end
  local scene = Scene {
    background = 0.5,
    camera = { position = float3(0, 4, 4), target = float3(0) },
    lights = { Light.directional { direction = float3(0, -1, 0.01), shadows = true } },
    objects = {
      { mesh = Mesh.plane(), scale = 6 },
      { mesh = Mesh.sphere(), position = float3(0, 1.5, 0), material = Material { queue = 2400, fragment = fragment } },
    },
  }
  for _ = 1, 2 do
    expect.equal(render(scene, { width = 32, height = 32, samples = 1 }):pixel(16, 16).r, 0)
  end
end)

for name, use_world in pairs {
  ["a computed texture"] = function() return Texture { width = 1, height = 1, texel = function() return 0 end } end,
  ["material:shade"] = function() return support.flat(1):shade {} end,
} do
  it("leaves a shader its light and its screen after " .. name, function()
    local function fragment(i) return use_world() and world.light.color + tex2D(world.screen, i.screen_uv).rgb end
    local scene = Scene {
      color_space = "gamma",
      background = 0.25,
      lights = { Light.directional { color = float3(1, 0, 0) }, Light.directional { color = float3(0, 0.5, 0) } },
      objects = { { material = Material { screen = true, each_light = "other", fragment = fragment } } },
    }
    local image = render(scene, { width = 2, height = 2, samples = 1, engine = "lua" })
    expect.equal(image:pixel(0, 0).rgb, float3(0.25, 0.75, 0.25))
  end)
end

it("reports the error of a frame's last try, and not one that a blank screen caused in its first", function()
  local function needs_screen(i)
    assert(collectgarbage "count" and tex2D(world.screen, i.screen_uv).r > 0, "the screen is blank")
    return 1
  end
  local function fails(i)
    local x = i.uv.x
    while x > 0 do
      x = x * x + 0.25
    end
    return x
  end
  local scene = Scene {
    background = 0.5,
    objects = {
      { material = Material { screen = true, queue = 3000, fragment = needs_screen } },
      { material = Material { screen = true, queue = 3100, fragment = fails } },
    },
  }
  local is_drawn, problem = pcall(render, scene, { width = 1, height = 1, samples = 1 })
  assert(not is_drawn)
  support.holds(problem, "this loop is past the limit")
end)

it("comes to an end with a pass that gives a new function whenever it is asked", function()
  local function fresh(_, name)
    if name == "fragment" then return function(i) return tex2D(world.screen, i.screen_uv).rgb + 0.25 end end
  end
  local material = Material { screen = true, passes = { setmetatable({}, { __index = fresh }) } }
  local scene = Scene { color_space = "gamma", background = 0.5, objects = { { material = material } } }
  expect.equal(render(scene, { width = 2, height = 2, samples = 1, engine = "lua" }):pixel(0, 0).r, 0.75)
end)

for _, engine in ipairs { "native", "lua" } do
  local options = { width = 2, height = 2, samples = 1, engine = engine }
  local function flat(fragment) return Material { screen = true, fragment = fragment } end

  it("replays the scene for a buffer in post that adds up the screen: " .. engine, function()
    local sum = Buffer { material = flat(function(i) return tex2D(world.screen, i.uv) + tex2D(world.previous, i.uv) end) }
    local scene = Scene {
      color_space = "gamma",
      post = { sum, { material = flat(function(i) return tex2D(sum, i.uv).r end) } },
      update = function(scene, time) scene.background = time / 8 end,
    }
    local image = render(scene, { width = 2, height = 2, samples = 1, engine = engine, fps = 1, time = 3 })
    expect.equal(image:pixel(0, 0).r, (0 + 1 + 2 + 3) / 8)
  end)

  it("moves a pass that reads the screen out of a queue that has one of its own: " .. engine, function()
    local function brighter(i) return tex2D(world.screen, i.screen_uv).rgb + 0.25 end
    local fixed = Material { screen = true, queue = 2000, fragment = brighter }
    render(fixed, options)
    local scene = Scene { color_space = "gamma", objects = { { material = flat(brighter) }, { material = fixed } } }
    expect.equal(render(scene, options):pixel(0, 0).r, 0.5)
  end)

  it("finds a NaN that is seen only through the screen: " .. engine, function()
    local glass = flat(function(i) return tex2D(world.screen, i.screen_uv).rgb end)
    local scene = Scene { objects = { { material = flat(function(i) return sqrt(-i.uv.x) end) }, { material = glass } } }
    for _ = 1, 2 do
      local is_finite, problem = pcall(expect.finite, render(scene, options))
      assert(not is_finite)
      support.holds(problem, "expected finite colours, but")
    end
  end)
end

it("gives a computed picture the same world, whether or not it can be compiled", function()
  render(support.flat(1), { width = 8, height = 8, time = 5 })
  local function compiled() return float3(world.time, world.resolution) end
  for _, texel in ipairs { compiled, function() return math.random() and compiled() end } do
    expect.equal(Image { width = 2, height = 4, texel = texel }:pixel(0, 0).rgb, float3(0, 2, 4))
  end
end)

it("sees every kind of change to a material between frames", function()
  local shared = { depth_write = false }
  local pass = setmetatable({ fragment = function(_, p) return p.level end }, { __index = shared })
  local material = Material { screen = true, properties = { level = Range(0, 1, 0.25) }, passes = { pass } }
  local scene = Scene { color_space = "gamma", background = 0.5, objects = { { material = material } } }
  local function shown() return render(scene, SMALL):pixel(0, 0).r end
  expect.equal(shown(), 0.25)
  material.properties.level.default = 0.125
  expect.equal(shown(), 0.125)
  shared.blend = { "one", "one" }
  expect.equal(shown(), 0.625)
  shared.blend[3] = "reverse_subtract"
  expect.equal(shown(), 0.375)
  material.passes[2] = { fragment = function() return 1 end }
  expect.equal(shown(), 1)
end)

it("sees a change to what any function of the user's has captured, whatever its chunk is called", function()
  local get, set = load("local x = 0.25 return function() return x end, function(y) x = y end", "=mine")()
  local material = Material { screen = true, fragment = get }
  expect.equal(render(material, SMALL):pixel(0, 0).r, 0.25)
  set(0.5)
  expect.equal(render(material, SMALL):pixel(0, 0).r, 0.5)
end)
