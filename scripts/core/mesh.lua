-- Meshes from lists, and the built-in shapes.
local native = require "native"
local errors = require "core.errors"
local spelling = require "core.spelling"

local mesh = {}

local FIELDS = errors.set("positions", "indices", "normals", "tangents", "uvs", "uvs2", "colors")
local OPTIONS = errors.set "segments"

---@param fields table
---@return Mesh
function mesh.new(fields)
  errors.checker(fields, "a Mesh"):only(FIELDS)
  return native.new_mesh(fields)
end

--- Each takes { segments = }. Meshes never change, so equal shapes are one mesh, which also outlives a reload.
---@type table<string, fun(options: table?): Mesh>
mesh.shapes = {}

local usual, others = {}, setmetatable({}, { __mode = "v" })

for index, name in ipairs(native.shapes) do
  mesh.shapes[name] = function(options)
    local check = errors.checker(options == nil and {} or options, "what Mesh." .. name .. " is given"):only(OPTIONS)
    local segments = check.table.segments and check:integer("segments", nil, 1, 100000)
    local made, key = segments and others or usual, name .. (segments or "")
    local shape = made[key] or native.new_shape(index, segments)
    made[key] = shape
    return shape
  end
end

---@param name string
---@return Mesh?
---@return string? problem
function mesh.named(name)
  if mesh.shapes[name] then return mesh.shapes[name]() end
  return nil, ("there is no mesh '%s'%s"):format(name, spelling.advice(name, native.shapes))
end

return mesh
