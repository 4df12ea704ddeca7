-- State from outside a shader is live, and costs as few compilations as it can.
local support = require "support"

local function red_of(material, options)
  options = options or {}
  options.width, options.height, options.samples, options.engine = 2, 2, 1, "native"
  return render(material, options):pixel(0, 0).r
end

local function screen(fragment, properties)
  return Material { screen = true, preview = { hdr = true }, properties = properties, fragment = fragment }
end

local function compiled_by(f)
  local before = kernel_counts()
  f()
  return kernel_counts() - before
end

describe("outside state", function()
  it("shows in the next frame, wherever it is kept", function()
    local upvalue, settings = 1, { nested = { gain = 1 }, list = { 1 } }
    _G.wind = 0
    local material = screen(
      function(i)
        return upvalue
          + settings.nested.gain * 10
          + #settings.list * 100
          + _G.wind
          + (settings.extra or 0)
          + floor(i.uv.x)
      end
    )
    expect.equal(red_of(material), 111)
    for wanted, change in ipairs {
      function() upvalue = 2 end,
      function() settings.nested.gain = 1.1 end,
      function() settings.nested = { gain = 1.2 } end,
      function() _G.wind = 1 end,
      function() settings.extra = 1 end,
      function()
        settings.extra = nil
        setmetatable(settings, { __index = { extra = 2 } })
      end,
      function()
        settings.list[2], _G.wind = 1, -98
      end,
    } do
      change()
      expect.near(red_of(material), 111 + wanted, 1e-4)
    end
  end)

  it("may swap a function", function()
    local shape = math.sin
    local material = screen(function(i) return shape(i.uv.x * 4) end)
    expect.near(red_of(material), math.sin(1))
    shape = function(x) return x * 5 end
    expect.equal(red_of(material), 5)
  end)

  it("compiles once more for a number that keeps changing, whatever its kind", function()
    local level, tint, state = 0, float3(0), { on = false }
    local material = screen(function(i) return tint + level * i.uv.x * (state.on and 4 or 8) end)
    red_of(material)
    expect.equal(
      compiled_by(function()
        for k = 1, 9 do
          level, tint, state = k % 2 == 0 and k or k + 0.5, float3(k), { on = k % 2 == 1 }
          expect.equal(red_of(material), k + level * (state.on and 1 or 2))
        end
      end),
      1
    )
  end)

  it("compiles nothing for a property or for time", function()
    local material = screen(function(i, p)
      local sum = p.on and p.gain * i.uv.x or p.tint.r
      for _ = 1, p.count do
        sum = sum + world.time
      end
      return p.mode == "twice" and sum * 2 or sum + tex2D(p.map, i.uv).g
    end, {
      gain = Range(0, 9, 4),
      tint = Color(1, 1, 1),
      on = true,
      count = 1,
      mode = Choice { "once", "twice" },
      map = Texture "white",
    })
    expect.equal(red_of(material), 2)
    expect.equal(
      compiled_by(function()
        expect.equal(red_of(material, { properties = { gain = 8, map = "black" } }), 2)
        expect.equal(red_of(material, { properties = { on = false, tint = float3(3), mode = "twice" } }), 6)
        expect.equal(red_of(material, { time = 2, properties = { count = 3.5 } }), 8)
      end),
      0
    )
  end)

  it("is read for each object", function()
    local material =
      Material { properties = { shape = function() return 0.25 end }, fragment = function(_, p) return p.shape() end }
    local image = render(
      Scene {
        color_space = "gamma",
        camera = { position = float3(0, 0, 1), ortho = 1 },
        objects = {
          {
            mesh = Mesh.quad(),
            material = material,
            position = float3(-0.5, 0, 0),
            properties = { shape = function() return 1 end },
          },
          { mesh = Mesh.quad(), material = material, position = float3(0.5, 0, 0) },
        },
      },
      { width = 2, height = 1, engine = "native" }
    )
    expect.equal({ image:pixel(0, 0).r, image:pixel(1, 0).r }, { 1, 0.25 })
  end)

  it("keeps a bounded number of kernels through many edits", function()
    for k = 1, 100 do
      support.screen(load("return function(i) return i.uv.x * " .. k .. ".5 end")(), { width = 1 })
      if k % 10 == 0 then collectgarbage() end
    end
    assert(select(2, kernel_counts()) < 90)
  end)
end)
