local support = require "support"

local SQUARE = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 -2/3 -1/4\nl 1 3\n"
local PLY = "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
  .. "\n\0\0\0" -- a tiny float, whose first byte is a newline
  .. string.pack("<ffffffffBiii", 0, 0, 2, 0, 0, 0, 1, 0, 3, 0, 1, 2)
local GLTF =
  [[{ "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0, "scale": [2, 1, 1] }],
"meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }], "buffers": [{ "uri": "corners.bin", "byteLength": 36 }],
"bufferViews": [{ "buffer": 0, "byteLength": 36 }], "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }] }]]

describe("Mesh.load", function()
  for name, case in pairs {
    ["a.obj"] = { SQUARE, 2 },
    ["模型 A.OBJ"] = { "\xef\xbb\xbf" .. SQUARE:gsub("\n", "\r\n"), 2 },
    ["a.ply"] = { PLY, 1 },
    ["a.gltf"] = { GLTF, 1 },
    ["a.stl"] = { ("\0"):rep(80) .. string.pack("<IffffffffffffH", 1, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0), 1 },
  } do
    it("reads " .. name, function()
      local folder <close> =
        support.folder { [name] = case[1], ["corners.bin"] = string.pack("<fffffffff", 0, 0, 0, 1, 0, 0, 0, 1, 0) }
      local mesh = Mesh.load(folder.path .. "/" .. name)
      expect.equal(mesh.triangle_count, case[2])
      expect.near(mesh.min, float3(0), 1e-6)
      expect.near(mesh.max, float3(2, 1, 0), 1e-6)
    end)
  end

  it("centres a preview's model, with uv from the bottom left and a normal supplied", function()
    local folder <close> = support.folder { ["a.obj"] = SQUARE }
    local material =
      Material { preview = { camera = { ortho = 1 } }, fragment = function(i) return float3(i.uv, i.normal.z) end }
    local image = render(material, { mesh = folder.path .. "/a.obj", width = 8, height = 8, samples = 1 })
    expect.near(image:pixel(0, 2).rgb, float3(1 / 16, 7 / 8, 1), 1e-3)
  end)

  it("reads no buffer but a .bin, even through a link", function()
    local corners = string.pack("<fffffffff", 0, 0, 0, 1, 0, 0, 0, 1, 0)
    local folder <close> =
      support.folder { ["a.gltf"] = GLTF:gsub("corners.bin", "secret"), ["b.gltf"] = GLTF, secret = corners }
    folder:shell "ln -s secret corners.bin"
    for _, name in ipairs { "a.gltf", "b.gltf" } do
      expect.error(function() return Mesh.load(folder.path .. "/" .. name) end, name .. ": the model cannot be read")
    end
  end)

  it("names a file that is damaged, cut or empty", function()
    for name, text in pairs { ["a.obj"] = "", ["b.obj"] = "f 1 2 3\n", ["a.glb"] = "glTF", ["a.ply"] = PLY:sub(1, 60) } do
      local folder <close> = support.folder { [name] = text }
      expect.error(function() return Mesh.load(folder.path .. "/" .. name) end, name .. ": ")
    end
  end)
end)
