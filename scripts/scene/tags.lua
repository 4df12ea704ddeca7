-- Marks the plain tables that scripts make into materials, scenes and properties. A script may read and change their
-- metatables, as it must to copy one, so no two share a metatable: a change, such as a __gc, reaches no other.
local native = require "native"
local tables = require "host.tables"

local metafield = native.metafield

local tags = {}

---@generic T: table
---@param t T
---@param name string
---@param methods table<string, function>?
---@return T
function tags.set(t, name, methods)
  return setmetatable(t, { __name = name, __index = methods and tables.copy(methods) })
end

---@param value any
---@param name string
---@return boolean
function tags.is(value, name) return type(value) == "table" and metafield(value, "__name") == name end

return tags
