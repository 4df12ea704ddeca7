-- Stencils, state from properties, passes for each light, world.screen and world.depth, post, and buffers.
local support = require "support"
local flat = support.flat

local function screen(fragment, fields)
  fields = fields or {}
  fields.screen, fields.fragment = true, fragment
  return Material(fields)
end

-- The picture is 2 units across, so each of these fills a half of it, or all.
local function sheet(material, z, side)
  return {
    mesh = Mesh.quad(),
    material = material,
    position = float3((side or 0) / 2, 0, z or 0),
    scale = float3(side and 1 or 2, 2, 1),
  }
end
local function stage(fields)
  fields.hdr, fields.camera = fields.hdr ~= false, { position = float3(0, 0, 5), ortho = 2 }
  return Scene(fields)
end
local function halves(scene, options)
  options = options or {}
  options.width, options.height = 8, 8
  local image = render(scene, options)
  return { image:pixel(1, 4).r, image:pixel(6, 4).r }
end

describe("the stencil", function()
  local function marking(stencil, fields)
    fields = fields or {}
    fields.stencil, fields.color_mask, fields.depth_write = stencil, "", false
    return flat(1, fields)
  end
  local function holds(objects, value, engine)
    objects[#objects + 1] = sheet(flat(1, { stencil = { ref = value, test = "equal" }, depth_test = "always" }))
    return halves(stage { objects = objects }, { engine = engine })
  end

  it("has OpenGL's operations and masks", function()
    for _, case in ipairs {
      { 9, "keep", 9 },
      { 9, "zero", 0 },
      { 9, "replace", 5 },
      { 9, "incr", 10 },
      { 255, "incr", 255 },
      { 255, "incr_wrap", 0 },
      { 9, "decr", 8 },
      { 0, "decr", 0 },
      { 0, "decr_wrap", 255 },
      { 9, "invert", 246 },
      { 9, "invert", 6, 15 },
    } do
      local first, second =
        marking { ref = case[1], pass = "replace" }, marking { ref = 5, pass = case[2], write_mask = case[4] }
      expect.equal(holds({ sheet(first), sheet(second) }, case[3]), { 1, 1 }, case[2])
      expect.equal(holds({ sheet(first), sheet(second) }, case[3] ~ 1), { 0, 0 }, case[2])
    end
  end)

  it("has the reference on the left of its test", function()
    for test, expected in pairs {
      less = { 0, 1 },
      greater = { 1, 0 },
      notequal = { 1, 1 },
      never = { 0, 0 },
      lequal = { 0, 1 },
    } do
      local objects = {
        sheet(marking { ref = 0x14, pass = "replace" }, 0, 1),
        sheet(flat(1, { stencil = { ref = 0x22, test = test, read_mask = 15 } })),
      }
      expect.equal(halves(stage { objects = objects }), expected, test)
    end
  end)

  for _, engine in ipairs { "native", "lua" } do
    it("tells failing the depth test from failing its own, and ignores what is discarded: " .. engine, function()
      local wall = sheet(flat(0), 1, 1)
      expect.equal(holds({ wall, sheet(marking { ref = 3, depth_fail = "replace" }) }, 3, engine), { 0, 1 })
      local cut = marking(
        { ref = 3, test = "never", fail = "replace" },
        { fragment = function(i) return clip(i.uv.x - 0.5) or 1 end }
      )
      expect.equal(holds({ sheet(cut) }, 3, engine), { 0, 1 })
    end)
  end

  it("names a wrong field", function()
    expect.error(function() flat(1, { stencil = { pas = "keep" } }) end, "did you mean 'pass'")
    expect.error(function() flat(1, { stencil = { ref = 256 } }) end, "limit of 255")
  end)
end)

describe("a pass's state", function()
  it("may follow each object's properties", function()
    local material =
      flat(0.25, { properties = { adds = false }, blend = function(p) return p.adds and "add" or "off" end })
    local right = sheet(material, 0, 1)
    right.properties = { adds = true }
    expect.equal(halves(stage { background = 0.5, objects = { sheet(material, 0, -1), right } }), { 0.25, 0.75 })
  end)

  it("pulls a decal forward with depth_offset", function()
    local function shown(offset)
      return halves(
        stage { objects = { sheet(flat(1)), sheet(flat(2, { depth_test = "less", depth_offset = offset })) } }
      )[1]
    end
    expect.equal({ shown(nil), shown { 0, -4 } }, { 1, 2 })
  end)

  it("blends alpha apart from the colour", function()
    local objects = {
      sheet(flat(float4(1, 1, 1, 0.5))),
      sheet(flat(float4(0, 0, 0, 0.5), { blend = { "zero", "one", alpha = { "dst_alpha", "zero" } } }), 1),
      sheet(flat(1, { blend = { "dst_alpha", "zero" } }), 2),
    }
    expect.equal(halves(stage { objects = objects })[1], 0.25)
  end)

  it("is drawn once for each other light, as world.light", function()
    local function power() return world.light.color end
    local lights =
      { Light.point { intensity = 1 }, Light.directional { intensity = 10 }, Light.directional { intensity = 100 } }
    local material = Material {
      passes = {
        { fragment = power },
        { fragment = function() return power() * 2 end, each_light = "other", blend = "add" },
      },
    }
    local scene = stage { lights = lights, objects = { sheet(material) } }
    expect.equal(halves(scene)[1], 212)
    local compiled = kernel_counts()
    lights[3].intensity = 200
    expect.equal({ halves(scene)[1], (kernel_counts()) }, { 412, compiled })
  end)
end)

for _, engine in ipairs { "native", "lua" } do
  describe("the screen, " .. engine, function()
    local function doubling(fields)
      return Material {
        queue = fields and fields.queue,
        fragment = function(i) return 2 * tex2D(world.screen, i.screen_uv).r end,
      }
    end

    it("holds what was drawn before the queue, which by default is a late one", function()
      local objects = { sheet(doubling(), 1), sheet(doubling(), 2, 1), sheet(flat(3)) }
      expect.equal(halves(stage { objects = objects }, { engine = engine }), { 6, 6 })
      objects[2] = sheet(doubling { queue = 3001 }, 2, 1)
      expect.equal(halves(stage { objects = objects }, { engine = engine }), { 6, 12 })
    end)

    it("comes through clear glass unchanged, edges and all", function()
      local objects = { { mesh = Mesh.knot() } }
      local options = { width = 24, height = 24, engine = engine }
      local bare = render(Scene { objects = objects }, options)
      objects[2] = sheet(Material { fragment = function(i) return tex2D(world.screen, i.screen_uv) end }, 1)
      support.same_floats(render(Scene { objects = objects }, options), bare, 1e-6)
    end)

    it("has depths along the view, in the world's units", function()
      local depths = screen(function(i) return tex2D(world.depth, i.screen_uv).r end)
      local scene = stage { objects = { { material = depths }, sheet(flat(0), 1.5, 1) } }
      expect.near(halves(scene, { engine = engine }), { 100, 3.5 }, 1e-4)
      scene.camera = { position = float3(0.5, 0, 2.5), target = float3(0.5, 0, 0), fov = 20, far = 40 }
      scene.objects[2].position = float3(1, 0, 1.5)
      expect.near(halves(scene, { engine = engine }), { 40, 1 }, 1e-4)
    end)
  end)
end

describe("post", function()
  local function over(change, fields)
    return screen(function(i, p) return change(tex2D(world.screen, i.screen_uv).r, p) end, fields)
  end

  it("runs in order, with properties, on unclamped light", function()
    local times = over(function(value, p) return value * p.by end, { properties = { by = 1 } })
    local post =
      { { material = over(function(value) return value + 1 end) }, { material = times, properties = { by = 3 } } }
    expect.equal(halves(stage { objects = { sheet(flat(2), 0, 1) }, post = post }), { 3, 9 })
    expect.equal(
      halves(stage { objects = { sheet(flat(2), 0, 1) }, post = post }, { properties = { by = 2 } }),
      { 2, 6 }
    )
  end)

  it("blends and discards over the frame, and reads the scene's depth", function()
    local fog = screen(function(i) return clip(50 - tex2D(world.depth, i.screen_uv).r) or 0.25 end, { blend = "add" })
    expect.equal(
      halves(stage { background = 0.125, objects = { sheet(flat(0.5), 0, 1) }, post = { { material = fog } } }),
      { 0.125, 0.75 }
    )
  end)

  it("reads the frame's mean from its last level, the right way up", function()
    local scene = stage { objects = { { material = screen(function(i) return i.uv.y end) } } }
    scene.post = {
      {
        material = screen(
          function(i) return float3(tex2Dlod(world.screen, float2(0.5), 99).r, tex2D(world.screen, i.uv).r, 0) end
        ),
      },
    }
    expect.near(render(scene, { width = 16, height = 16 }):pixel(0, 0).rg, float2(0.5, 15.5 / 16), 1e-5)
  end)

  it("names an entry that is wrong", function()
    expect.error(
      function() Scene { post = { { material = flat(1) } } } end,
      "'material' of post[1] is a table, but must be a Material with screen = true"
    )
    expect.error(function()
      halves(stage { post = { { material = over(function() error "no" end) } } })
    end, "of post[1]")
  end)
end)

describe("a Buffer", function()
  local function counter(fields)
    fields = fields or {}
    fields.material = screen(function(i) return tex2D(world.previous, i.uv).r + 1 end)
    return Buffer(fields)
  end
  local function showing(buffer, fields)
    fields = fields or {}
    fields.objects = { { material = screen(function(i) return tex2D(buffer, i.uv) end) } }
    return stage(fields)
  end

  for _, engine in ipairs { "native", "lua" } do
    it("is replayed from time 0, whatever was drawn before: " .. engine, function()
      local scene, counts = showing(counter()), {}
      for k, time in ipairs { 0.5, 0, 0, 1 / 60, 0.1, 0.1, 0.05 } do
        counts[k] = halves(scene, { time = time, engine = engine })[1]
      end
      expect.equal(counts, { 31, 1, 1, 2, 7, 7, 4 })
      expect.equal(halves(showing(counter()), { time = 1, fps = 10, engine = engine })[1], 11)
    end)
  end

  it("sees each replayed frame's time, number and update", function()
    local properties = { gain = 0 }
    local sum = screen(
      function(i, p) return tex2D(world.previous, i.uv) + float4(world.time, world.frame, p.gain, 0) end,
      { properties = { gain = 0 } }
    )
    local scene = showing(
      Buffer { material = sum, properties = properties },
      { update = function(_, time) properties.gain = 2 * time end }
    )
    expect.near(render(scene, { width = 1, height = 1, time = 1, fps = 4 }):pixel(0, 0).rgb, float3(2.5, 10, 5), 1e-6)
  end)

  it("is drawn after those that it reads, and only if it is read", function()
    local source
    local doubled = Buffer { material = screen(function(i) return 2 * tex2D(source, i.uv).r end) }
    source = counter()
    local unread = Buffer { material = screen(function() error "drawn" end) }
    expect.equal({ halves(showing(doubled), { time = 2 / 60 })[1], unread.size }, { 6, float2(1) })
  end)

  it("goes round a ring in the order that they were made", function()
    local second
    local first = Buffer { material = screen(function(i) return tex2D(second, i.uv).r + 1 end) }
    second = Buffer { material = screen(function(i) return tex2D(first, i.uv).r * 2 end) }
    expect.equal(halves(showing(second), { time = 2 / 60 })[1], 14)
  end)

  it("has its own size, keeps floats and alpha, and is the right way up", function()
    local buffer = Buffer {
      material = screen(function(i) return float4(world.resolution.x, i.uv.y, -3, 7) end),
      width = 4,
      filter = "point",
    }
    local scene = stage {
      objects = {
        { material = screen(function(i) return tex2D(buffer, i.uv).xyw + float3(0, 0, tex2D(buffer, i.uv).z) end) },
      },
    }
    expect.equal(render(scene, { width = 16, height = 8 }):pixel(0, 0).rgb, float3(4, 0.75, 4))
    expect.equal(buffer.size, float2(4, 2))
  end)

  it("holds still for a thousand frames", function()
    local held = Buffer {
      width = 37,
      height = 3,
      material = screen(
        function(i) return world.frame == 0 and floor(i.pixel.x) % 2 or tex2D(world.previous, i.uv).r end
      ),
    }
    support.each_pixel(
      render(showing(held), { width = 37, height = 3, samples = 1, time = 1000 / 60 }),
      function(color, x) expect.equal(color.r, x % 2) end
    )
  end)

  it("draws at its place in post, and leaves the frame alone", function()
    local trail =
      Buffer { material = screen(function(i) return tex2D(world.screen, i.uv).r + tex2D(world.previous, i.uv).r end) }
    local objects = { sheet(flat(2), 0, 1) }
    expect.equal(halves(stage { objects = objects, post = { trail } }), { 0, 2 })
    local shown = { material = screen(function(i) return tex2D(trail, i.uv).r + 100 * tex2D(world.screen, i.uv).r end) }
    expect.equal(halves(stage { objects = objects, post = { trail, shown } }, { time = 3 / 60 }), { 0, 208 })
    expect.error(function() halves(showing(trail)) end, "only as an entry of 'post'")
  end)

  it("replays nothing that does not look back, and refuses a million frames that do", function()
    expect.equal(
      halves(showing(Buffer { material = screen(function() return world.time end) }), { time = 1e6 })[1],
      1e6
    )
    expect.error(function() halves(showing(counter()), { time = 1e6 }) end, "limit of 1 million")
    expect.error(function()
      support.screen(function(i) return tex2D(world.previous, i.uv) end)
    end, "only for the material of a Buffer")
  end)
end)

it("a screen material that reads the screen goes over it, wherever it stands in the list", function()
  local doubled = screen(function(i) return 2 * tex2D(world.screen, i.screen_uv).r end)
  expect.equal(halves(stage { objects = { { material = doubled }, sheet(flat(3)) } }), { 6, 6 })
end)
