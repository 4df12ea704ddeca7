-- moonlit run --trust tests/bench/soak.lua [MINUTES [SEED [PAUSE]]]
-- Edits, resizes and drags two live windows at random, one on a material and one on a scene, and lists their resident
-- memory. It fails if a window dies or misses a save, or if its memory grows from the second third to the last.
local Desktop = require "../desktop"

local MINUTES, SEED, PAUSE = tonumber(arg[1] or 30), tonumber(arg[2] or 1), tonumber(arg[3] or 0.25)
local WIDTH, HEIGHT = 640, 320
local SIDEBAR, SLIDER_Y = 280, 64
local ALLOWED_GROWTH = 1.05 -- the allocator and the collector make the size wander

local TERMS = {
  "sin(i.uv.x * %d)",
  "frac(i.world_pos.y * %d)",
  "tex2D(p.map, i.uv * %d).r",
  "noise.value(i.uv * %d)",
  "(i.uv.y * %d > 9 and 1 or 0.5)",
  "fwidth(i.uv.x * %d)",
  "(function() local s = 0 for k = 1, i.uv.x * 9 do s = s + k / %d end return s end)()",
}

local function formula()
  local terms = {}
  for k = 1, math.random(3) do
    terms[k] = TERMS[math.random(#TERMS)]:format(math.random(9999))
  end
  return table.concat(terms, " * ")
end

local MATERIAL = [[
local noise = require "moonlit.noise"
local material = Material {
  properties = { level = Range(0, 1, 0.5), map = Texture { width = SIDE, texel = function(uv) return uv.x end } },
  surface = function(i, p) return { albedo = float3(p.level, FORMULA, 0.5) } end,
}
]]

local SCENE = MATERIAL
  .. [[
local trail = Buffer { material = Material { screen = true, fragment = function(i)
  return max(step(distance(i.uv, frac(world.time)), SIDE / 999), tex2D(world.previous, i.uv).r * 0.9)
end } }
local glow = Material { screen = true, fragment = function(i)
  return tex2Dlod(world.screen, i.screen_uv, 2) * 0.2 + tex2D(world.screen, i.screen_uv) + tex2D(trail, i.uv).r
end }
return Scene {
  hdr = true,
  environment = SKY,
  lights = {
    Light.directional { direction = float3(-1, -2, -1), shadows = true },
    Light.point { position = float3(1, SIDE / 20, 1), shadows = true },
  },
  objects = {
    { mesh = Mesh.sphere { segments = SIDE }, material = material },
    { mesh = Mesh.plane(), position = float3(0, -0.6, 0), scale = 4 },
  },
  post = { { material = glow } },
}
]]

local function version(template)
  local sky = ({ "'studio'", "'day'", "'sunset'" })[math.random(3)]
  return (template:gsub("%u%u%u+", { FORMULA = formula(), SIDE = math.random(8, 40), SKY = sky }))
end

-- Each spoils a text so that the error holds `mark`: in its syntax, at its top level, or at some of its pixels.
local BREAKAGES = {
  function(text, mark) return text .. mark end,
  function(text, mark) return (text:gsub("\nreturn ", ("\nerror '%s'%%0"):format(mark))) end,
  function(text, mark) return (text:gsub("return { albedo", ("assert(i.uv.y < 0.5, '%s') %%0"):format(mark))) end,
}

local actions = {}

function actions.edit(window, mark)
  window.desktop.folder:write("m.lua", ("print '%s' io.stdout:flush() %s"):format(mark, version(window.template)))
  window.desktop:logs(mark)
end

function actions.spoil(window, mark)
  window.desktop.folder:write("m.lua", BREAKAGES[math.random(#BREAKAGES)](version(window.template), mark))
  os.execute "sleep 0.2" -- an error is shown once the file has been still
end

function actions.resize(window)
  window.width = math.random(560, WIDTH)
  window.desktop:input(("windowsize %s %d %d"):format(window.id, window.width, math.random(240, HEIGHT)))
end

function actions.slide(window)
  local left = window.width - SIDEBAR + 20
  window.desktop:drag(left + math.random(240), SLIDER_Y, left + math.random(240), SLIDER_Y)
end

function actions.orbit(window) window.desktop:drag(100, 100, math.random(80, 120), math.random(95, 105)) end
function actions.step(window) window.desktop:input "mousemove 9 9 key Right" end

local ODDS = { "edit", "edit", "edit", "spoil", "resize", "resize", "slide", "slide", "orbit", "step" }

local function open(name, template)
  local desktop = Desktop.open({ ["m.lua"] = version(template) }, "m.lua --threads 2 --samples 2", WIDTH, HEIGHT)
  return { name = name, template = template, desktop = desktop, id = desktop:window(), width = WIDTH, sizes = {} }
end

local function resident_mib(window)
  local status = assert(window.desktop:process "status", window.name .. " has died")
  return status:match "VmRSS:%s*(%d+)" / 1024
end

-- The median of the sizes that were sampled between two times.
local function median(window, from, to)
  local sizes = {}
  for _, sample in ipairs(window.sizes) do
    if sample.seconds >= from and sample.seconds <= to then sizes[#sizes + 1] = sample.mib end
  end
  table.sort(sizes)
  return sizes[#sizes // 2 + 1] or 0 / 0
end

math.randomseed(SEED)
local material = open("the material", MATERIAL .. "return material\n")
local _ <close> = material.desktop
local scene = open("the scene", SCENE)
local _ <close> = scene.desktop
scene.desktop:input "mousemove 9 9 sleep 1 key space" -- played, it would take a whole core

local start, counts, turn, minute = os.time(), {}, 0, 1
print "minute  material MiB  scene MiB  actions"
while minute <= MINUTES do
  for _, window in ipairs { material, scene } do
    local name = ODDS[math.random(#ODDS)]
    turn, counts[name] = turn + 1, (counts[name] or 0) + 1
    actions[name](window, ("mark%dx"):format(turn))
    os.execute("sleep " .. PAUSE)
    table.insert(window.sizes, { seconds = os.time() - start, mib = resident_mib(window) })
  end
  if os.time() - start >= minute * 60 then
    local from, to = (minute - 1) * 60, minute * 60
    print(("%6d  %12.1f  %9.1f  %7d"):format(minute, median(material, from, to), median(scene, from, to), turn))
    io.stdout:flush()
    minute = minute + 1
  end
end

print(
  ("%d good saves, %d broken, %d resizes, %d slider drags"):format(
    counts.edit,
    counts.spoil,
    counts.resize,
    counts.slide
  )
)
for _, window in ipairs { material, scene } do
  local before, after = median(window, MINUTES * 20, MINUTES * 40), median(window, MINUTES * 40, MINUTES * 60)
  assert(after <= before * ALLOWED_GROWTH, ("%s grew from %.1f to %.1f MiB"):format(window.name, before, after))
end
