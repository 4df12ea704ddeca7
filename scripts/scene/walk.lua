-- The scripts' side of the walk over a scene's objects in src/render/scene_walk.c, which calls these methods for all
-- that is rare or wrong.
local native = require "native"
local errors = require "errors.messages"
local spelling = require "errors.spelling"

local OTHER_WORDS = {
  size = "scale",
  translation = "position",
  location = "position",
  angles = "rotation",
  props = "properties",
  shader = "material",
  model = "mesh",
  geometry = "mesh",
}

--- Gives an object to draw in another's place, and by material, values for its properties that come before all others.
--- A buffer has no number, and stands for one.
---@alias Dress fun(object: table, number: integer|Buffer): table, table<Material, table<string, any>>?

---@class Walk
---@field objects table[]
---@field backdrop table? is drawn first, and has the number 0
---@field first_number integer? that of the object before these
---@field turn number? in degrees, about the upright through `pivot`
---@field pivot float3?
---@field dress Dress?
---@field name string? of its one object, in messages
---@field place Place?
---@field path integer[] the indices that lead from the list of objects, through `children`, to the one in hand
local Walk = {}
Walk.__index = Walk

---@param depth integer of the object in hand, or of one of its ancestors
---@return string
function Walk:name_at(depth)
  local path = depth > 4 and { self.path[1], "...", self.path[depth] } or { table.unpack(self.path, 1, depth) }
  return self.name or ("objects[%s]"):format(table.concat(path, "].children["))
end

---@param field string?
---@param format string is given the name of the object in hand first
---@param ... any
function Walk:raise(field, format, ...)
  errors.raise_at(errors.field_place(self.place, field), format, self:name_at(#self.path), ...)
end

---@param field string? nil for the object itself
---@param value any
---@param wanted string
function Walk:reject(field, value, wanted)
  self:raise(field, "%s%s is %s, but must be %s", field and "." .. field or "", errors.describe(value), wanted)
end

--- An object may have fields of the script's own, but not one that is near a name of ours.
---@param key any
function Walk:check_key(key)
  local meant = OTHER_WORDS[key] or spelling.nearest(key, native.enums.object)
  if meant then self:raise(key, "%s has no field '%s'; did you mean '%s'?", key, meant) end
end

--- Is called for a list of objects that has other keys too, or holes.
---@param list table
function Walk:check_list(list)
  local field = #self.path == 1 and "objects" or "children"
  local name = #self.path == 1 and field or self:name_at(#self.path - 1) .. ".children"
  local function is_object(value) return type(value) == "table" and value.mesh ~= nil end
  errors.check_list(list, name, errors.field_place(self.place, field), is_object)
end

return Walk
