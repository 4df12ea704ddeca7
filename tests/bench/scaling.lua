-- Times each command and the main Lua calls at a usual size and at ten times that. The times are the processor's, over
-- all threads, and the least of three runs.
package.path = "tests/?.lua;" .. package.path
local support = require "support"

local folder <close> = support.folder()

local function lines(count, format)
  local list = {}
  for k = 1, count do
    list[k] = format:gsub("@", k)
  end
  return table.concat(list, "\n")
end

local function side(pixels) return math.floor(math.sqrt(pixels)) end

local function long_material(n)
  local helpers = lines(n, "f[@] = function(q, p) local c = frac(q * @.5 + p.k) if c.x > 0.5 then c = c.yzx end return c * 0.1 end")
  local calls = lines(n, "sum = sum + f[@](i.normal, p)")
  folder:write("m.lua", ("local f = {}\n%s\nreturn Material { properties = { k = 0.5 }, fragment = function(i, p) local sum = 0\n%s\nreturn sum end }"):format(helpers, calls))
  return "m.lua"
end

local function long_shader(n)
  local helpers = lines(n, "float3 f@(float3 q) { float3 c = frac(q * @.5); if (c.x > 0.5) c = c.yzx; return c * 0.1; }")
  local program = "%s\nstruct Input { float3 worldPos; };\nvoid surf(Input IN, inout SurfaceOutput o) {\n%s\n}"
  folder:write("s.shader", ('Shader "s" { SubShader { CGPROGRAM\n#pragma surface surf Lambert\n' .. program .. "\nENDCG } }"):format(helpers, lines(n, "o.Albedo += f@(IN.worldPos);")))
  return "s.shader"
end

local function scene(fields)
  folder:write("scene.lua", ([[
local function many(n, make) local list = {} for k = 1, n do list[k] = make(k) end return list end
local function place(k) return float3(frac(k * 0.7549), frac(k * 0.5698), frac(k * 0.618)) - 0.5 end
local function matt(k) return Material { surface = function() return { albedo = frac(float3(0.3, 0.5, 0.7) * k) } end } end
local plain, cube = matt(1), Mesh.cube()
return Scene { %s }]]):format(fields))
  return "scene.lua"
end

local function objects(n, more) return scene(("objects = many(%d, function(k) return { mesh = cube, material = plain, position = place(k), scale = 0.02 } end), %s"):format(n, more or "")) end

local function grid_obj(triangles)
  local n, list = side(triangles / 2), {}
  for k = 0, (n + 1) ^ 2 - 1 do
    list[#list + 1] = ("v %.5f %.5f %.5f"):format(k % (n + 1) / n, k // (n + 1) / n, math.sin(k) / n)
  end
  for k = 0, n * n - 1 do
    local a = k + k // n + 1
    list[#list + 1] = ("f %d %d %d %d"):format(a, a + 1, a + n + 2, a + n + 1)
  end
  folder:write("grid.obj", table.concat(list, "\n") .. "\n")
  return "grid.obj"
end

local function script(text, n)
  folder:write("script.lua", (text:gsub("@", n)))
  return "run script.lua"
end

local MARBLE, WATER = support.root .. "/materials/marble.lua", support.root .. "/materials/water.lua"
local function size(n) return (" --size %dx%d"):format(side(n), side(n)) end

local CASES = {
  { "render: pixels, as PNG", 1000000, function(n) return "render -o o.png " .. MARBLE .. size(n) end },
  { "render: frames of 640x360, as PNG", 10, function(n) return ("render -o f/%%d.png --size 640x360 --frames %d %s"):format(n, WATER) end },
  { "render: objects", 10000, function(n) return "render -o o.png " .. objects(n) end },
  { "render: objects with shadows", 10000, function(n) return "render -o o.png " .. objects(n, "lights = { Light.directional { shadows = true } }") end },
  { "render: materials", 30, function(n) return "render -o o.png " .. scene(("objects = many(%d, function(k) return { mesh = cube, material = matt(k), position = place(k), scale = 0.1 } end)"):format(n)) end },
  { "render: lights", 10, function(n) return "render -o o.png " .. objects(100, ("lights = many(%d, function(k) return Light.point { position = place(k), intensity = 0.01 } end)"):format(n)) end },
  { "render: an OBJ's triangles", 100000, function(n) return "render -o o.png " .. grid_obj(n) end },
  { "check: helpers", 30, function(n) return "check " .. long_material(n) end },
  { "probe: helpers", 30, function(n) return "probe " .. long_material(n) .. " 640 360" end },
  { "probe: objects", 10000, function(n) return "probe " .. objects(n) .. " 640 360" end },
  { "export to GLSL: helpers", 30, function(n) return "export --to glsl " .. long_material(n) end },
  { "export to Unity: helpers", 30, function(n) return "export --to unity " .. long_material(n) end },
  { "import: functions", 30, function(n) return "import -o - " .. long_shader(n) end },
  { "test: tests with a picture", 100, function(n)
    folder:write("t/a_test.lua", ("local m = Material { fragment = function(i) return i.normal end }\nfor k = 1, %d do it('t' .. k, function() expect.finite(render(m, { width = 64, height = 64 })) end) end"):format(n))
    return "test t"
  end },
  { "`Mesh {}`: vertices", 30000, function(n) return script("local p = {} for k = 1, @ do p[k] = float3(sin(k), cos(k), k) end Mesh { positions = p }", n) end },
  { "`Texture { texel }`: texels", 250000, function(n) return script("Texture { width = @, height = @, texel = function(uv) return frac(uv.xyx * 9) end }", side(n)) end },
  { "`Image:save` and `Image.load`: pixels", 1000000, function(n) return script("Image { width = @, height = @, texel = function(uv) return frac(uv.xyx * 9) end }:save 'i.png' Image.load 'i.png'", side(n)) end },
  { "`image:pixel`: calls", 100000, function(n) return script("local i = render(Scene {}, { width = 9, height = 9 }) for k = 1, @ do i:pixel(k % 9, 0) end", n) end },
  { "`material:shade`: calls", 1000, function(n) return script("local m = Material { surface = function(i) return { albedo = i.uv.x } end } for k = 1, @ do m:shade { uv = float2(k) } end", n) end },
  { "`render`: calls at 32x32", 100, function(n) return script("local m = Material { surface = function(i) return { albedo = i.uv.x } end } for k = 1, @ do render(m, { width = 32, height = 32 }) end", n) end },
}

local function milliseconds(arguments)
  local least = math.huge
  for _ = 1, 3 do
    local timed = ("TIMEFORMAT='%%3U %%3S'; time %s/moonlit %s >/dev/null"):format(support.build, arguments)
    local status, _, report = folder:shell("LC_ALL=C bash -c " .. support.quoted(timed))
    local user, system = assert(status == 0 and report, report):match "(%S+) (%S+)\n$"
    least = math.min(least, (user + system) * 1000)
  end
  return least
end

print "| what grows | usual size | ms | ten times that, ms |\n|---|--:|--:|--:|"
for _, case in ipairs(CASES) do
  local name, usual, arguments = table.unpack(case)
  if name:find(... or "", 1, true) then
    print(("| %s | %d | %.0f | %.0f |"):format(name, usual, milliseconds(arguments(usual)), milliseconds(arguments(10 * usual))))
  end
end
