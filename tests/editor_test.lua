-- What `moonlit new` writes for the Lua language server. `make lint` runs the server itself, with the same types, on
-- the bundled materials.
local support = require "support"

local function definitions()
  local folder <close> = support.folder()
  folder:moonlit "new a.lua"
  return (select(2, folder:shell "cat .moonlit/api/*.lua"))
end

-- The names of a class's own fields.
local function fields(text, class)
  local names = {}
  for name in text:match("\n%-%-%-@class " .. class .. "%f[^%w](.-)\n\n"):gmatch "@field ([%w_]+)" do
    names[name] = true
  end
  return names
end

local function keys(t)
  local names = {}
  for name in pairs(t) do
    names[name] = true
  end
  return names
end

it("the definitions declare the globals and their functions, and no others", function()
  local text, declared, real = definitions(), {}, keys(_G)
  assert(load(text:gsub("\nreturn _G", ""):gsub("= nil", "= true"), "definitions", "t", declared))()
  for name in select(2, support.shell "lua5.4 -e 'for name in pairs(_G) do print(name) end'"):gmatch "%S+" do
    real[name] = nil
  end
  expect.equal(keys(declared), real)
  local classes = {
    Material = "Materials",
    Scene = "Scenes",
    Mesh = "Meshes",
    Light = "Lights",
    Image = "Images",
    expect = "Expectations",
  }
  for name, class in pairs(classes) do
    local members = fields(text, "moonlit." .. class)
    for member in pairs(declared[name]) do
      members[member] = true
    end
    expect.equal(members, keys(_G[name]), name)
  end
end)

it("every field that the definitions give world, i and v can be read", function()
  local text, read = definitions(), 0
  local function read_all(t, class, absent)
    for name in pairs(fields(text, class)) do
      assert(name == absent or t[name] ~= nil, name)
      read = read + 1
    end
  end
  local material = Material {
    vertex = function(v) read_all(v, "moonlit.Vertex") end,
    fragment = function(i)
      read_all(i, "moonlit.Inputs")
      read_all(world, "moonlit.World", "previous")
      read_all(world.light, "Lamp")
      return 1
    end,
  }
  material:shade { world = { environment = Texture "white" } }
  assert(read > 40, "only " .. read .. " fields were read")
end)

it("the manual has words for every name in the definitions", function()
  local text = definitions()
  for above, line in text:gmatch "([^\n]*)\n%f[%-](%-%-%-@field [%w_]+)" do
    assert(above:find "^%-%-%- %S", "the manual's section does not mention " .. line)
  end
  local bare = text:gsub("\n%-%-%- [^\n]*\n%-%-%-@field[^\n]*", ""):gsub("\n%-%-%-@[^\n]*", "")
  for above, line in bare:gmatch "([^\n]*)\n%f[%a]([%w_.]+ =)" do
    assert(above == "---", "the manual's section does not mention " .. line)
  end
  support.holds(
    text,
    "--- " .. support.read("doc/reference.md"):match("\n| (`lerp%(.-) |\n"):gsub(" | ", ": ") .. "\n---\nlerp ="
  )
end)

it("new sets an editor up beside the file, and overwrites nothing", function()
  local folder <close> = support.folder { ["own/.luarc.json"] = "mine", ["commented/.luarc.jsonc"] = "mine" }
  for _, name in ipairs { "fresh", "own", "commented" } do
    expect.equal(folder:moonlit("new " .. name .. "/a.lua"), 0)
    support.holds(folder:read(name .. "/.moonlit/modules/noise.lua"), "---@meta moonlit.noise")
  end
  support.holds(folder:read "fresh/.luarc.json", '"workspace.library": [".moonlit"]')
  expect.equal({ folder:read "own/.luarc.json", folder:read "commented/.luarc.json" }, { "mine", nil })
  folder:write("fresh/.moonlit/api/values.lua", "mine")
  expect.equal({ folder:moonlit "new fresh/b.lua", folder:read "fresh/.moonlit/api/values.lua" }, { 0, "mine" })
end)
