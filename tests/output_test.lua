-- Pictures out: videos, .hdr, --alpha, --bake and --turntable, and every way in which writing can fail.
local support = require "support"

local CLOCK = "return Material { screen = true, fragment = function() return float3(world.time, 0.5, 0.25) end }"

local function decoded(folder, name)
  local _, bytes =
    folder:shell(("ffmpeg -v error -i %s -f rawvideo -pix_fmt rgb24 -"):format(support.quoted("file:" .. name)))
  return bytes
end

local function listing(folder) return (select(2, folder:shell "ls -A")) end

describe("a video", function()
  for _, name in ipairs { "clip.mp4", "-a %s; $(b) 片.GIF", "http:x.mp4" } do
    it("has frame k at time k / fps, under the name " .. name, function()
      local folder <close> = support.folder { ["m.lua"] = CLOCK }
      expect.equal(folder:moonlit("render m.lua --size 16x16 --frames 5 --fps 4 -o " .. support.quoted(name)), 0)
      local bytes = decoded(folder, name)
      expect.equal(#bytes, 5 * 16 * 16 * 3)
      for frame = 0, 4 do
        expect.near({ bytes:byte(frame * 768 + 1, frame * 768 + 3) }, { frame / 4 * 255, 127.5, 64 }, 4)
      end
    end)
  end

  it("pads an odd size, and lasts four seconds unless told", function()
    local folder <close> = support.folder { ["m.lua"] = CLOCK }
    expect.equal(folder:moonlit "render m.lua --size 15x9 --fps 5 -o a.mp4", 0)
    expect.equal(#decoded(folder, "a.mp4"), 20 * 16 * 10 * 3)
  end)

  local function fails(command, message, files)
    files = files or {}
    files["m.lua"], files["old.mp4"] = files["m.lua"] or CLOCK, "precious"
    local folder <close> = support.folder(files)
    folder:shell "chmod +x bin/ffmpeg"
    local before = listing(folder)
    local status, _, complaint =
      folder:shell(command:format(support.build .. "/moonlit render m.lua --size 256x256 -o old.mp4"))
    assert(status ~= 0)
    support.holds(complaint, message)
    expect.equal({ folder:read "old.mp4", listing(folder) }, { "precious", before })
  end

  it(
    "leaves the old file when ffmpeg is missing",
    function() fails("PATH=/nowhere %s", "old.mp4: ffmpeg is not installed") end
  )
  it(
    "leaves it when ffmpeg dies",
    function()
      fails(
        "PATH=bin %s",
        "old.mp4: ffmpeg failed: no codec",
        { ["bin/ffmpeg"] = "#!/bin/sh\necho no codec >&2; exit 1" }
      )
    end
  )
  it(
    "leaves it when ffmpeg makes nothing",
    function() fails("PATH=bin:$PATH %s --frames 1", "ffmpeg failed", { ["bin/ffmpeg"] = "#!/bin/sh\ncat >/dev/null" }) end
  )
  it("leaves it after Ctrl-C", function() fails("timeout -s INT 0.7 %s --frames 1000000", "") end)
  it(
    "leaves it when a later frame fails",
    function()
      fails(
        "%s",
        "m.lua:1: late",
        { ["m.lua"] = CLOCK:gsub("return float3", "if world.frame > 2 then error 'late' end %0") }
      )
    end
  )
end)

it("leaves the old picture when the disk is full", function()
  local folder <close> = support.folder { ["old.png"] = "precious", ["old.hdr"] = "precious" }
  for _, name in ipairs { "old.png", "old.hdr" } do
    local status, _, complaint = folder:shell(
      ("trap '' XFSZ; ulimit -f 8; %s/moonlit render %s/materials/wood.lua --size 256x256 -o %s"):format(
        support.build,
        support.root,
        name
      )
    )
    expect.equal({ status, folder:read(name), listing(folder) }, { 1, "precious", "old.hdr\nold.png\n" })
    support.holds(complaint, name .. ": File too large")
  end
end)

it("writes .hdr with light unclamped and unconverted", function()
  local folder <close> = support.folder {
    ["s.lua"] = "return Scene { hdr = true, objects = { { material = Material { screen = true, fragment = function(i) return float3(i.uv.y > 0.5 and 12 or 0.25, 0.5, -1) end } } } }",
  }
  expect.equal(folder:moonlit "render s.lua --size 9x4 -o s.HDR", 0)
  expect.equal(
    { folder:image("s.HDR"):pixel(0, 0).rgb, folder:image("s.HDR"):pixel(8, 3).rgb },
    { float3(12, 0.5, 0), float3(0.25, 0.5, 0) }
  )
end)

describe("--alpha", function()
  local function centre(fields, color, scene)
    scene = scene or {}
    scene.background, scene.objects =
      Color(0, 1, 0), { { mesh = Mesh.sphere(), material = support.flat(color, fields) } }
    local image = render(Scene(scene), { width = 32, height = 32, alpha = true })
    expect.equal(image:pixel(0, 0), float4(0))
    return image:pixel(16, 16), image
  end

  it("is 1 for an opaque pass whatever it returns, with straight colour along its edge", function()
    local color, image = centre({}, float4(0.8, 0.4, 0.2, 0.1), { environment = "day" })
    expect.near(color, float4(0.8, 0.4, 0.2, 1), 1e-6)
    local edges = 0
    support.each_pixel(image, function(pixel)
      if pixel.a > 0 then expect.near(pixel.rgb, color.rgb, 1e-5) end
      edges = edges + (pixel.a > 0 and pixel.a < 1 and 1 or 0)
    end)
    assert(edges > 20)
  end)

  it("gathers over blended layers, and shows added light", function()
    expect.near(centre({ blend = "alpha", cull = "off" }, float4(1, 0.5, 0, 0.5)), float4(1, 0.5, 0, 0.75), 1e-6)
    expect.near(centre({ blend = "add" }, float3(0.5, 0.25, 0)), float4(1, 0.5, 0, 0.5), 1e-6)
  end)

  it("lasts through post", function()
    local halving = Material { screen = true, fragment = function(i) return tex2D(world.screen, i.uv).rgb / 2 end }
    expect.near(centre({}, 1, { post = { { material = halving } } }), float4(0.5, 0.5, 0.5, 1), 1e-6)
  end)

  it("reaches the file only when it is asked for", function()
    local folder <close> = support.folder {
      ["m.lua"] = "return Material { screen = true, fragment = function() return float4(1, 0.2, 0, 0.4) end }",
    }
    folder:moonlit "render m.lua --size 2x2 -o clear.png --alpha"
    folder:moonlit "render m.lua --size 2x2 -o solid.png"
    expect.near(
      { folder:image("clear.png"):pixel(0, 0), folder:image("solid.png"):pixel(0, 0) },
      { float4(1, 0.2, 0, 0.4), float4(1, 0.2, 0, 1) },
      1e-3
    )
    expect.equal(folder:moonlit "render m.lua -o a.mp4 --alpha", 2)
  end)
end)

describe("--bake", function()
  it("draws a surface's albedo over uv, unlit", function()
    local folder <close> = support.folder {
      ["m.lua"] = "return Material { properties = { b = 0 }, preview = { color_space = 'gamma' }, surface = function(i, p) return { albedo = float3(i.uv, p.b) } end }",
      ["s.lua"] = "return Scene {}",
    }
    expect.equal(folder:moonlit "render m.lua --bake --size 4x2 --set b=0.2 -o m.png", 0)
    support.each_pixel(
      folder:image "m.png",
      function(color, x, y) expect.near(color.rgb, float3((x + 0.5) / 4, (1.5 - y) / 2, 0.2), 0.003) end
    )
    support.holds(select(3, folder:moonlit "render s.lua --bake -o s.png"), "only a material can be baked")
  end)

  it("unwraps a mesh", function()
    local image = render(
      Material { fragment = function(i) return length(i.object_pos) + i.object_pos.y end },
      { bake = true, mesh = "sphere", width = 8, height = 8, samples = 1 }
    )
    expect.near(image:pixel(3, 1).r, 0.5 + 0.5 * cos(1.5 / 8 * math.pi), 0.005)
  end)
end)

it("--turntable turns the objects once round, under lights that stay", function()
  local folder <close> = support.folder {
    ["s.lua"] = [[return Scene { color_space = "gamma", camera = { position = float3(5, 0, 4), target = float3(5, 0, 0) }, objects = { { mesh = Mesh.cube(), position = float3(5, 0, 0),
      material = Material { fragment = function(i) return float3(i.object_pos.xz + 0.5, i.normal.z) end } } } }]],
  }
  expect.equal(folder:moonlit "render s.lua --turntable --frames 4 --size 9x9 -o f/%d.png", 0)
  for frame, facing in ipairs { float2(0.5, 1), float2(0, 0.5), float2(0.5, 0), float2(1, 0.5) } do
    expect.near(folder:image(("f/%d.png"):format(frame - 1)):pixel(4, 4).rgb, float3(facing, 1), 0.01)
  end
end)

it("shows a progress bar on a terminal, and nowhere else", function()
  local folder <close> = support.folder {
    ["s.lua"] = "return Scene { update = function() local start = os.clock() while os.clock() < start + 0.05 do end end }",
  }
  local command = support.build .. "/moonlit render s.lua --size 2x2 --frames 16 -o f/%d.png"
  expect.equal(select(3, folder:shell(command)), "")
  assert(
    select(2, folder:shell(("script -qec %s /dev/null"):format(support.quoted(command)))):find "%[#+%-*%] +%d+%% frame %d+ of 16"
  )
end)
