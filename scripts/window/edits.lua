-- The values that the user has given to properties. One lasts until its default or its type is edited.
local native = require "native"
local Undo = require "window.undo"
local fixtures = require "window.fixtures"
local material = require "scene.material"
local parts = require "render.parts"
local properties = require "scene.properties"
local scene = require "scene.scene"
local texture = require "scene.texture"

---@class Edits
---@field by_object table<string, table<string, { value: any, of: string }>> by key; a texture's value is its path
---@field undo Undo
local Edits = {}
Edits.__index = Edits

---@class Field
---@field name string
---@field declared any
---@field written any as the file leaves it
---@field default any as the file and the command line leave it
---@field value any
---@field is_edited boolean
---@field slot Slot
---@field tip string?
---@field group string?

---@return Edits
function Edits.new() return setmetatable({ by_object = {}, undo = Undo.new() }, Edits) end

--- An object's key is its place among those with the same material file and a like mesh, so it holds when other objects
--- come and go. A material on its own may change its mesh.
---@param revision Revision
---@return table[] objects
---@return table<integer, string> keys by number
local function keyed(revision)
  local objects, keys, alike = scene.objects(revision.scene), {}, {}
  for number, object in ipairs(objects) do
    local has_mesh = native.kind_of(object.mesh) == "mesh"
    if material.is(object.material) or has_mesh then
      local shape = scene.is(revision.loaded) and has_mesh and object.mesh.vertex_count
      local kind = (" %s %s"):format(shape, (material.places[object.material or false] or {}).source)
      alike[kind] = (alike[kind] or 0) + 1
      keys[number] = alike[kind] .. kind
    end
  end
  return objects, keys
end

--- One of an object's materials. A model has one for each that its parts are drawn with.
---@class Slot
---@field key string
---@field material Material
---@field properties any the object's own
---@field name string? that the model has for it
---@field parts table<integer, true>? that have it

---@param object table
---@param key string
---@return Slot[]
local function slots_of(object, key)
  local slots, by_material = {}, {}
  local is_in_parts = native.kind_of(object.mesh) == "mesh" and (object.materials or not object.material)
  for k, part in ipairs(is_in_parts and object.mesh.parts or { {} }) do
    local used = parts.material_of(object, part)
    if material.is(used) and not by_material[used] then
      local name = used ~= object.material and (part.material_name or ("material %d"):format(#slots + 1)) or nil
      local own_key = name and ("%s %d %s"):format(key, #slots, name) or key
      by_material[used] = { key = own_key, material = used, properties = object.properties, name = name, parts = {} }
      slots[#slots + 1] = by_material[used]
    end
    if by_material[used or false] then by_material[used].parts[k] = true end
  end
  return slots
end

---@param revision Revision
---@return fun(): any, Slot iterator over all slots, each with its object's number, its buffer or its light's id
local function each_slot(revision)
  local list, at, objects, keys = {}, 0, keyed(revision)
  for _, number in ipairs(native.keys(keys)) do
    for _, slot in ipairs(slots_of(objects[number], keys[number])) do
      list[#list + 1] = { number, slot }
    end
  end
  for _, fixture in ipairs(fixtures.beside_objects(revision)) do
    list[#list + 1] = { fixture.focus or fixture.id, fixture }
  end
  return function()
    at = at + 1
    local pair = list[at] or {}
    return pair[1], pair[2]
  end
end

--- A scene that `update` has broken has no objects here; drawing it tells what is wrong.
---@param revision Revision
---@param number integer
---@return table? object
---@return string? key
local function find(revision, number)
  local is_sound, objects, keys = pcall(keyed, revision)
  if is_sound then return objects[number], keys[number] end
end

--- A model with a damaged picture has none; drawing it tells what is wrong.
---@param revision Revision
---@param number integer
---@return Slot[]
function Edits.slots(revision, number)
  local object, key = find(revision, number)
  if not (object and key) then return {} end
  local is_sound, slots = pcall(slots_of, object, key)
  return is_sound and slots or {}
end

--- Gives the slot that a part of an object is drawn with, or else the object's first.
---@param revision Revision
---@param number integer
---@param part integer?
---@return Slot?
function Edits.slot(revision, number, part)
  local slots = Edits.slots(revision, number)
  for _, slot in ipairs(slots) do
    if slot.parts[part or 1] then return slot end
  end
  return slots[1]
end

--- Gives the number that an object has after a reload.
---@param number integer
---@param before Revision
---@param revision Revision
---@return integer
function Edits.renumbered(number, before, revision)
  local _, wanted = find(before, number)
  for its_number, key in pairs(wanted and select(2, keyed(revision)) or {}) do
    if key == wanted then return its_number end
  end
  return number
end

---@param value any
---@return string
local function spelled(value)
  local kind = native.kind_of(value)
  if kind == "texture" then return "texture " .. (texture.names[value] or "") end
  if kind == "table" or kind == "function" or kind == "image" then return kind end
  return ("%s %s %s"):format(math.type(value) or kind, native.is_color(value), value)
end

--- What an edit replaces. An object's own value counts, unless `update` may be moving it.
---@param revision Revision
---@param slot Slot
---@param name string
---@return string
local function replaced(revision, slot, name)
  local declared = (slot.material.properties or {})[name]
  local own = not revision.scene.update and type(slot.properties) == "table" and slot.properties[name]
  local options = properties.is_choice(declared) and table.concat(declared, "\n") or ""
  return table.concat({ options, spelled(properties.default(declared)), spelled(own) }, "\n")
end

---@param revision Revision
---@param slot Slot
---@return table<string, any> values the object's own, under those of the command line
local function given_values(revision, slot)
  local values, forced = {}, revision.options.properties
  for _, layer in ipairs {
    type(slot.properties) == "table" and slot.properties or {},
    forced and material.is(slot.material) and forced(slot.material) or {},
  } do
    for name, value in pairs(layer) do
      values[name] = value
    end
  end
  return values
end

---@param revision Revision
---@param slot Slot
---@return table<string, any> values of the edits that still hold
function Edits:values(revision, slot)
  local values = {}
  for name, edit in pairs(self.by_object[slot.key] or {}) do
    if edit.of == replaced(revision, slot, name) then values[name] = edit.value end
  end
  return values
end

---@param revision Revision
---@return table<any, table<Material, table<string, any>>> values for each object and fixture that has edits
function Edits:by_number(revision)
  local found = {}
  if not next(self.by_object) then return found end
  for number, slot in each_slot(revision) do
    if self.by_object[slot.key] then
      found[number] = found[number] or {}
      found[number][slot.material] = self:values(revision, slot)
    end
  end
  return found
end

--- Forgets the edits that a reload has outdated. Those of an object that is gone wait for it to come back.
---@param revision Revision
function Edits:follow(revision)
  if not next(self.by_object) then return end
  local holding = {}
  for _, slot in each_slot(revision) do
    holding[slot.key] = holding[slot.key] or {}
    for name in pairs(self:values(revision, slot)) do
      holding[slot.key][name] = self.by_object[slot.key][name]
    end
  end
  for key, edits in pairs(holding) do
    self.by_object[key] = next(edits) and edits or nil
  end
end

---@param revision Revision
---@param slot Slot
---@param name string
---@param value any nil for the material's default
---@return any
local function settled(revision, slot, name, value)
  local declared = slot.material.properties or {}
  local done, coerced = pcall(properties.coerce, revision.project, declared, name, value, scene.places[revision.scene])
  if done and value ~= nil and coerced ~= nil then return coerced end
  return properties.default(declared[name])
end

--- Raises if the property cannot have that value.
---@param revision Revision
---@param slot Slot
---@param name string
---@param value any nil for the default
function Edits:put(revision, slot, name, value)
  local edits = self.by_object[slot.key] or {}
  if value ~= nil then material.coerce(revision.project, slot.material, name, value, scene.places[revision.scene]) end
  edits[name] = value ~= nil and { value = value, of = replaced(revision, slot, name) } or nil
  self.by_object[slot.key] = next(edits) and edits or nil
end

--- The same, as a change that can be undone.
---@param revision Revision
---@param slot Slot?
---@param name string
---@param value any nil for the default
function Edits:set(revision, slot, name, value)
  if not slot then return end
  local default = settled(revision, slot, name, given_values(revision, slot)[name])
  local change = { key = slot.key, name = name, before = self:values(revision, slot)[name], after = value }
  self:put(revision, slot, name, value)
  if change.before == change.after then return end
  if change.before == nil then change.before = default end
  if change.after == nil then change.after = default end
  self.undo:record(change)
end

--- Takes back the last step, or makes it again. A value that no longer suits its property is passed over.
---@param revision Revision
---@param is_redo boolean
---@return Change[]? step
function Edits:step_back(revision, is_redo)
  local by_key = {}
  for _, slot in each_slot(revision) do
    by_key[slot.key] = by_key[slot.key] or slot
  end
  local step = self.undo:take(is_redo)
  for _, change in ipairs(step or {}) do
    local slot, name, value = by_key[change.key], change.name, change[is_redo and "after" or "before"]
    if slot then
      local default = settled(revision, slot, name, given_values(revision, slot)[name])
      if spelled(value) == spelled(default) then value = nil end
      pcall(self.put, self, revision, slot, name, value)
    end
  end
  return step
end

---@param revision Revision
---@param slot Slot?
---@return Field[]
---@return Material?
function Edits:fields(revision, slot)
  if not slot then return {} end
  local fields, defaults = {}, given_values(revision, slot)
  local own, values = type(slot.properties) == "table" and slot.properties or {}, self:values(revision, slot)
  for k, name in ipairs(material.property_names(slot.material)) do
    local field = { name = name, declared = slot.material.properties[name], is_edited = values[name] ~= nil }
    field.slot, field.written = slot, settled(revision, slot, name, own[name])
    field.default = settled(revision, slot, name, defaults[name])
    field.value = field.default
    if field.is_edited then field.value = settled(revision, slot, name, values[name]) end
    fields[k] = field
  end
  return fields, slot.material
end

--- Visits every property of every object and fixture.
---@param revision Revision
---@param visit fun(field: Field)
function Edits:each_field(revision, visit)
  for _, slot in each_slot(revision) do
    for _, field in ipairs((self:fields(revision, slot))) do
      visit(field)
    end
  end
end

return Edits
