-- Draws the materials named on the command line side by side, for the README. From the project's root: make assets
local COLUMNS, WIDTH, HEIGHT = 5, 250, 220

local rows, cards = math.ceil(#arg / COLUMNS), {}
local card = Material {
  properties = { picture = Texture("white", { filter = "point" }) },
  fragment = function(i, p) return tex2Dlod(p.picture, i.uv, 0) end,
}

for k, path in ipairs(arg) do
  local picture = render(Material.load("../../" .. path), { width = WIDTH, height = HEIGHT, samples = 16 })
  local shown = Image {
    width = WIDTH,
    height = HEIGHT,
    texel = function(uv) return picture:encoded(uv.x * WIDTH, (1 - uv.y) * HEIGHT) end,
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
render(sheet, { width = COLUMNS * WIDTH, height = rows * HEIGHT, samples = 1 }):save "doc/materials.png"
