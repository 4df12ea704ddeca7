-- A model is drawn part by part where its parts have materials or surfaces of their own.
local native = require "native"
local lending = require "scene.lending"
local material = require "scene.material"
local spelling = require "errors.spelling"

local parts = {}

---@param walk Walk
---@param object table
local function check_replacements(walk, object)
  if type(object.materials) ~= "table" or material.is(object.materials) then
    walk:reject("materials", object.materials, "a table from the names of a model's parts to materials")
  end
  local names = {}
  for _, part in ipairs(object.mesh.parts) do
    names[part.name or 1], names[part.material_name or 1] = true, true
  end
  for _, name in ipairs(native.keys(object.materials)) do
    if type(name) ~= "string" or not names[name] then
      local advice = spelling.advice(name, spelling.names(names))
      walk:raise("materials", "%s has no part or material '%s'%s", tostring(name), advice)
    end
  end
end

--- Each part gets those of the properties that its material has. One that none has goes to the last, to be refused.
---@param objects table[]
---@param given table<string, any>
local function share_properties(objects, given)
  for name, value in pairs(given) do
    local is_taken = false
    for k, part in ipairs(objects) do
      local has = material.is(part.material) and (part.material.properties or {})[name] ~= nil
      if has or k == #objects and not is_taken then
        part.properties, is_taken = part.properties or {}, true
        part.properties[name] = value
      end
    end
  end
end

--- Gives the material that an object names for a part of its mesh, or else the part's own.
---@param object table
---@param part Mesh
---@return any
function parts.material_of(object, part)
  local replaced = type(object.materials) == "table" and object.materials or {}
  return replaced[part.material_name] or replaced[part.name] or object.material or part.material
end

--- Puts a material that has no surface together with a part's, and leaves any other as it is.
---@param used any
---@param part Mesh
---@param relit table<Material, table<Material, Material>|false> what it has found so far in this walk
---@return any
local function with_surface(used, part, relit)
  if not material.is(used) then return used end
  if relit[used] == nil then relit[used] = material.borrows_surface(select(2, material.passes(used))) and {} end
  local made = relit[used]
  local own = made and part.material
  if not (made and own) then return used end
  made[own] = made[own] or lending.relit(own, used)
  return made[own]
end

--- Gives an object for each part of a model.
---@param list DrawList
---@param object table
---@param edits table<Material, table<string, any>>? for each of its materials
---@return table[]
function parts.objects(list, object, edits)
  if native.kind_of(object.mesh) ~= "mesh" then list:reject("mesh", object.mesh, "a mesh from Mesh.load") end
  if object.materials ~= nil then check_replacements(list, object) end
  if type(object.properties or {}) ~= "table" then
    list:reject("properties", object.properties, "a table of names and values")
  end
  local objects, edited = {}, {}
  for k, part in ipairs(object.mesh.parts) do
    local used = parts.material_of(object, part)
    objects[k], edited[k] = { mesh = part, material = with_surface(used, part, list.relit) }, edits and edits[used]
  end
  share_properties(objects, object.properties or {})
  for k, values in pairs(edited) do
    share_properties({ objects[k] }, values)
  end
  return objects
end

return parts
