local support = require "support"

local MATERIAL = [[
local function hash(x)
  local wave = sin(x) * 43758.5453
  return frac(wave)
end
return Material {
  screen = true,
  properties = { map = Texture "checker" },
  fragment = function(i, p)
    local noise = hash(i.pixel.x * 12.9898 + i.pixel.y * 78.233)
    local sum = 0
    for k = 1, 1000 do sum = sum + k * i.uv.x end
    local texel = tex2D(p.map, i.uv)
    local harmless = 1 / (i.pixel.x - 2.5)
    print("x is " .. i.pixel.x, ("%.1f"):format(i.pixel.y), nil)
    local root = sqrt(5 - i.pixel.x)
    local later = root * 2
    return float3(noise, saturate(harmless) * texel.r, later * 0)
  end,
}]]

local NESTED = [[
local function pair(x) return x * 2, 3 end
local function onward(x) return pair(x) end
return Material {
  surface = function()
    local sum = 0
    for k = 1, 2 do
      sum = sum + onward(k)
    end
    while sum > 1 do
      sum = sum // 2
    end
    return { albedo = sum }
  end,
}]]

-- This JSON is Lua, once its brackets and keys are.
local function decode(text)
  text = text:gsub('"[^"]*"', function(s)
    return (s:gsub("[%[%]]", function(c) return "\\" .. c:byte() end):gsub("\\u(%x%x%x%x)", "\\u{%1}"))
  end)
  return assert(load("local null return " .. text:gsub("%[", "{"):gsub("%]", "}"):gsub('("[%w_]*"): ', "[%1] = ")))()
end

local function probe(source, arguments)
  local folder <close> = support.folder { ["m.lua"] = source }
  local _, output, message = folder:moonlit("probe m.lua --size 8x8 --json " .. arguments)
  assert(output ~= "", message)
  return decode(output)
end

it("walks a scene once, although what its post effects read needs other kernels than the probe's", function()
  local answer = probe([[
    local walks = 0
    local function count(_, name) walks = walks + (name == "position" and 1 or 0) end
    local function flat(fragment) return Material { screen = true, fragment = fragment } end
    local half = Buffer { material = flat(function() return 0.5 end) }
    return Scene {
      hdr = true,
      lights = { Light.directional { shadows = true } },
      objects = { setmetatable({ mesh = Mesh.sphere() }, { __index = count }) },
      post = {
        { material = flat(function(i) return tex2D(half, i.uv) end) },
        { material = flat(function(i) return float3(walks, tex2D(world.screen, i.uv).r, 0) end) },
      },
    }]], "4 4")
  expect.equal(answer.color, { 1, 0.5, 0, 1 })
end)

it("finds nothing behind a pixel of the background, where the last entry of post is a buffer", function()
  local answer = probe([[
    local kept = Material { screen = true, fragment = function(i) return tex2D(world.screen, i.uv) end }
    return Scene { color_space = "gamma", background = 0.5, post = { Buffer { material = kept } } }]], "4 4")
  expect.equal({ answer.covered, answer.color }, { false, { 0.5, 0.5, 0.5, 1 } })
end)

local function steps_named(story, name)
  local found = {}
  for _, step in ipairs(story.steps) do
    found[#found + 1] = step.name == name and step or nil
  end
  return found
end

for _, engine in ipairs { "native", "lua" } do
  describe("the probe, with engine " .. engine, function()
    local function at(x) return probe(MATERIAL, x .. " 1 --engine " .. engine) end

    it("gives the inputs, and each local with its line, through helpers", function()
      local answer = at(2)
      expect.equal({ answer.inputs.pixel, answer.object, answer.pass, answer.engine }, { { 2.5, 6.5 }, 1, 1, engine })
      expect.equal({
        steps_named(answer, "wave")[1].line,
        steps_named(answer, "noise")[1].line,
        steps_named(answer, "noise")[1].file,
      }, { 2, 9, "m.lua" })
      expect.equal(answer.prints, { "x is 2.5\t6.5\tnil" })
      local read = steps_named(answer, "tex2D")[1]
      expect.near({ read.line, read.uv, read.level }, { 12, { 0.3125, 0.8125 }, 5 })
    end)

    it("lists each texture read by the name of its function", function()
      local source = [[return Material { screen = true, properties = { map = Texture "checker" }, fragment = function(i, p)
        local ray = float3(i.uv, 1)
        return texCUBE(p.map, ray) + texCUBElod(p.map, ray, 2) + tex2Dlod(p.map, i.uv, 1)
      end }]]
      local answer = probe(source, "2 1 --engine " .. engine)
      for name, place in pairs { texCUBE = { 0.3125, 0.8125, 1 }, texCUBElod = { 0.3125, 0.8125, 1 } } do
        expect.near({ steps_named(answer, name)[1].line, steps_named(answer, name)[1].uv }, { 3, place })
      end
      expect.equal({ #steps_named(answer, "tex2D"), steps_named(answer, "tex2Dlod")[1].level }, { 0, 1 })
      local folder <close> = support.folder { ["m.lua"] = source }
      support.holds(select(2, folder:moonlit("probe m.lua --size 8x8 2 1 --engine " .. engine)), " texCUBE(")
    end)

    it("lists a Unity shader's texCUBE at its own line", function()
      local folder <close> = support.folder {
        ["s.shader"] = [[Shader "s" { Properties { _Sky ("Sky", Cube) = "white" {} } SubShader { Pass { CGPROGRAM
          #pragma vertex vert_img
          #pragma fragment frag
          #include "UnityCG.cginc"
          samplerCUBE _Sky;
          float4 frag(v2f_img i) : SV_Target { return texCUBE(_Sky, float3(i.uv, 1)); }
          ENDCG } } }]],
      }
      local _, output = folder:moonlit("probe s.shader --size 8x8 --json 4 4 --engine " .. engine)
      expect.equal(steps_named(decode(output), "texCUBE")[1].line, 6)
    end)

    it("shows the very number that was drawn", function()
      local image = render(load(MATERIAL)(), { width = 8, height = 8, samples = 1, engine = engine })
      for x = 0, 3 do
        expect.near(steps_named(at(x), "noise")[1].value, image:pixel(x, 1).r, engine == "lua" and 6e-8 or 1e-9)
      end
    end)

    it("folds a long loop, and keeps its last trip", function()
      local sums = steps_named(at(2), "sum")
      assert(#sums < 10)
      expect.near(sums[#sums].value, 500500 * 0.3125, 1)
    end)

    it("gives what helpers and `surface` return, by call and by trip", function()
      local folder <close> = support.folder { ["m.lua"] = NESTED }
      local function text(arguments)
        local _, output = folder:moonlit(("probe m.lua 4 4 --size 8x8 --engine %s %s"):format(engine, arguments))
        return (output:match "\n(  m%.lua.*)  It returned" or ""):gsub("  m%.lua:(%d+) +", function(line) return line .. "|" end)
      end
      expect.equal(
        (text("")):match "(.*)\n",
        table.concat({
          "4|surface:\n5|sum = 0\n6|trip 1 of 2:\n6|k = 1\n2|onward:\n2|x = 1\n1|pair:\n1|x = 1",
          "1|return = 2\n1|return #2 = 3\n2|return = 2\n2|return #2 = 3\n7|sum = 2",
          "6|trip 2 of 2:\n6|k = 2\n2|onward:\n2|x = 2\n1|pair:\n1|x = 2",
          "1|return = 4\n1|return #2 = 3\n2|return = 4\n2|return #2 = 3\n7|sum = 6",
          "9|trip 1 of 2:\n10|sum = 3\n9|trip 2 of 2:\n10|sum = 1",
          "12|return = table\n12|return.albedo = 1",
        }, "\n")
      )
      expect.equal((text "--only 10-11"), "4|surface:\n9|trip 1 of 2:\n10|sum = 3\n9|trip 2 of 2:\n10|sum = 1\n")
      local depths = {}
      for k, step in ipairs(probe(NESTED, "4 4 --only pair --engine " .. engine).steps) do
        depths[k] = step.call .. step.depth
      end
      expect.equal(table.concat(depths, " "), ("pair4 "):rep(5) .. "pair4")
      support.holds(select(2, folder:moonlit("probe m.lua 4 4 --size 8x8 --engine " .. engine)), (" "):rep(25) .. "x = 1")
    end)

    it("lists every trip of a local that is asked for by name", function()
      local sums = probe(MATERIAL, "2 1 --only sum --engine " .. engine).steps
      expect.equal(#sums, 1001)
      expect.near(sums[501].value, 125250 * 0.3125, 1)
    end)

    it("blames the first line whose NaN reaches the result", function()
      expect.equal(at(2).first_nan, nil)
      expect.equal(at(6).first_nan, { file = "m.lua", line = 15 })
    end)

    it("explains the corners, and what was blended or discarded", function()
      local answer = probe(
        [[
        local function sheet(z, fields) return { mesh = Mesh.quad(), scale = 9, position = float3(0, 0, z), material = Material(fields) } end
        return Scene { color_space = "gamma", objects = {
          sheet(0, { fragment = function() return 1 end }),
          sheet(0.1, { blend = "alpha", fragment = function() return float4(0, 0, 0, 0.25) end, vertex = function(v)
            local doubled = v.uv * 2
            return { uv = doubled }
          end }),
          sheet(0.2, { blend = "add", fragment = function() discard() end }),
        } }]],
        "1 1 --vertices --engine " .. engine
      )
      expect.equal(
        { #answer.fragments, answer.object, answer.triangle, answer.fragments[3].discarded, answer.color },
        { 3, 2, 2, true, { 0.75, 0.75, 0.75, 1 } }
      )
      expect.equal({ answer.vertices[2].index, steps_named(answer.vertices[2], "doubled")[1].value }, { 4, { 2, 2 } })
    end)
  end)
end

describe("the probe", function()
  it("finds a NaN that was made in the vertex function, or from properties alone", function()
    local source =
      "return Material { properties = { zero = 0.0 }, vertex = function(v, p)\nlocal bad = v.uv.x / p.zero\nreturn { bad = bad } end,\nfragment = function(i, p)\nlocal own = 1 / p.zero\nreturn %s end }"
    expect.equal(probe(source:format "i.bad", "4 4").first_nan.line, 2)
    expect.equal(probe(source:format "own * i.uv.x", "4 4").first_nan.line, 5)
  end)

  it("gives a local that ends its block its own value", function()
    local answer = probe("return Material { screen = true, fragment = function()\nfor k = 1, 1 do local a = k * 2 local b = a * 3 end\nreturn 0 end }", "3 3")
    expect.equal({ steps_named(answer, "a")[1].value, steps_named(answer, "b")[1].value }, { 2, 6 })
  end)

  it("tells the steps up to an error", function()
    local answer =
      probe("return Material { screen = true, fragment = function(i)\nlocal a = i.pixel.x\nreturn a.b end }", "3 3")
    expect.equal(steps_named(answer, "a")[1].value, 3.5)
    support.holds(answer.error, "m.lua:3: attempt to index a number")
  end)

  it("answers plainly outside the picture, and where nothing is", function()
    local folder <close> = support.folder { ["m.lua"] = "return Scene { background = 1 }" }
    support.holds(select(2, folder:moonlit "probe m.lua 0 0"), "#ffffff.\nNothing covers it")
    support.holds(select(3, folder:moonlit "probe m.lua 1280 0"), "outside the 1280x720 picture")
  end)

  it("interprets real scenes to the bit", function()
    for _, name in ipairs { "raymarch", "clouds", "room", "plasma", "parallax" } do
      local path = "tests/scenes/" .. name .. ".lua"
      local answer = decode(
        (select(2, support.shell(("%s/moonlit probe %s 33 20 --size 64x36 --json"):format(support.build, path))))
      )
      local drawn =
        render(Scene.load(support.root .. "/" .. path), { width = 64, height = 36, samples = 1 }):pixel(33, 20)
      expect.near(saturate(float4(table.unpack(answer.result))), drawn, 1e-9, name)
    end
  end)
end)

describe("--show", function()
  local function row(what)
    local folder <close> = support.folder { ["m.lua"] = MATERIAL }
    local status, pixels, message = folder:moonlit("render m.lua --size 8x1 --samples 1 -o - --show " .. what)
    return status == 0 and pixels or message
  end

  it("draws a local, of a helper too, or as one line sets it", function()
    expect.equal({ row("root"):byte(17, 19) }, { 180, 180, 180 })
    expect.equal(row("x"):byte(1), 255)
    expect.equal({ row("sum:10"):byte(1), row("sum"):byte(1) }, { 0, 255 })
    support.holds(row "nosuch", "no shader sets a local named 'nosuch'")
  end)

  local function middle(source, arguments)
    local folder <close> = support.folder { ["m.lua"] = source }
    local status, pixels, message = folder:moonlit("render m.lua --size 9x9 --samples 1 -o - " .. arguments)
    return status == 0 and { pixels:byte(161, 163) } or message
  end

  it("draws a field of the surface: its own, or a standard one's default", function()
    local source = [[return Material { preview = { color_space = "gamma" },
      surface = function() return { albedo = float3(1, 0, 0.2), normal = float3(0, 3, 4), coat = 0.4 } end }]]
    expect.equal(middle(source, "--show surface.albedo"), { 255, 0, 51 })
    expect.equal(middle(source, "--show surface.normal"), { 0, 153, 204 })
    expect.equal(middle(source, "--show surface.coat"), { 102, 102, 102 })
    expect.equal(middle(source, "--show surface.roughness"), { 128, 128, 128 })
    support.holds(middle(source, "--show surface.cote"), "no surface returns a field named 'cote'")
  end)

  it("finds a local of a buffer, without changing what that keeps, and of a post effect", function()
    local source = [[local function flat(f) return Material { screen = true, fragment = f } end
      local counter = Buffer { width = 3, height = 3, material = flat(function(i)
        local count = tex2D(world.previous, i.uv).r + 0.2
        local place = float3(i.pixel / 3, count)
        return count
      end) }
      return Scene { color_space = "gamma", objects = { { material = flat(function(i) return tex2D(counter, i.uv) end) } },
        post = { { material = flat(function(i) local half = tex2D(world.screen, i.uv).r / 2 return 1 end) },
          { material = flat(function() return 0 end) } } }]]
    expect.equal(middle(source, "--show place --time 0.05"), { 128, 128, 204 })
    expect.equal(middle(source, "--show half --time 0.05"), { 102, 102, 102 })
  end)

  it(
    "marks the pixels that are not finite",
    function() expect.equal({ row("nan"):sub(17, 19) == "\255\0\255", row("nan"):sub(21, 23) }, { false, "\255\0\255" }) end
  )
end)

it("the sky comes from no file of the user's", function()
  local folder <close> = support.folder { ["sky.lua"] = 'return Scene { environment = "day" }' }
  support.holds(select(2, folder:moonlit "probe sky.lua 1 1 --size 8x8"), "pass 1: a built-in material (native)")
end)
