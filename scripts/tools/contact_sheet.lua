-- contact_sheet.lua OUT COLUMNS FILE... draws materials or scenes side by side. From the project's root: make gallery
local output, COLUMNS, paths = arg[1], tonumber(arg[2]), { table.unpack(arg, 3) }
local WIDTH, TIME = 1400 // COLUMNS, 2
local HEIGHT = WIDTH * (COLUMNS > 4 and 15 or 11) // 16

local rows, cards = math.ceil(#paths / COLUMNS), {}
local card = Material {
  properties = { picture = Texture "white" },
  fragment = function(i, p) return tex2Dlod(p.picture, i.uv, 0) end,
}

for k, path in ipairs(paths) do
  local picture = render(dofile("../../" .. path), { width = 2 * WIDTH, height = 2 * HEIGHT, time = TIME })
  local shown = Image {
    width = picture.width,
    height = picture.height,
    texel = function(uv) return picture:encoded(uv.x * picture.width, (1 - uv.y) * picture.height) end,
  }
  local place = float2((k - 1) % COLUMNS - (COLUMNS - 1) / 2, (rows - 1) / 2 - (k - 1) // COLUMNS)
  cards[k] = {
    mesh = Mesh.quad(),
    material = card,
    properties = { picture = shown },
    position = float3(place * float2(WIDTH, HEIGHT), 0),
    scale = float3(WIDTH, HEIGHT, 1),
  }
end

local sheet = Scene { color_space = "gamma", camera = { ortho = rows * HEIGHT }, objects = cards }
render(sheet, { width = COLUMNS * WIDTH, height = rows * HEIGHT, samples = 1 }):save(output)
