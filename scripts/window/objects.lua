-- A scene's objects by the numbers that the probe gives them: parents before their children, from 1, and then the
-- entries of `post`.
local native = require "native"
local scene = require "core.scene"

local objects = {}

local MAX_NESTING, MAX_OBJECTS = 256, 1000000

---@param original table
---@return table
local function copy_of(original)
  local copy = {}
  for key, value in next, original do
    copy[key] = value
  end
  return setmetatable(copy, getmetatable(original))
end

--- A copy of the scene in which each object is what `change` makes of a copy of it. What is wrong is left for the frame
--- to report.
---@param shown Scene
---@param change fun(object: table)
---@return Scene
function objects.map(shown, change)
  local count = 0
  local function map_list(list, depth)
    if type(list) ~= "table" or depth > MAX_NESTING or count > MAX_OBJECTS then return list end
    local mapped = copy_of(list)
    for k = 1, rawlen(list) do
      if type(list[k]) == "table" then
        count, mapped[k] = count + 1, copy_of(list[k])
        change(mapped[k])
        mapped[k].children = map_list(mapped[k].children, depth + 1)
      end
    end
    return mapped
  end
  local copy = copy_of(shown)
  copy.objects, scene.places[copy] = map_list(shown.objects, 0), scene.places[shown]
  copy.post = map_list(shown.post, 0)
  return copy
end

---@param shown Scene of which a frame has been drawn
---@param is_wanted fun(object: table, number: integer): boolean? asked of each in turn
---@return table? first
---@return integer number
function objects.find(shown, is_wanted)
  local count = 0
  local function search(list, depth)
    for k = 1, type(list) == "table" and depth <= MAX_NESTING and rawlen(list) or 0 do
      local object = type(list[k]) == "table" and list[k]
      count = count + (object and 1 or 0)
      local found = object and (is_wanted(object, count) and object or search(object.children, depth + 1))
      if found then return found end
    end
  end
  local first = search(shown.objects, 0) or search(shown.post, 0)
  return first, count
end

---@param point float3
---@param object table
---@return float3
local function placed(point, object)
  local angles = radians(object.rotation or float3(0))
  local c, s = cos(angles), sin(angles)
  point = mul(float3x3(c.z, -s.z, 0, s.z, c.z, 0, 0, 0, 1), point * (object.scale or 1))
  point = mul(float3x3(1, 0, 0, 0, c.x, -s.x, 0, s.x, c.x), point)
  return mul(float3x3(c.y, 0, s.y, 0, 1, 0, -s.y, 0, c.y), point) + (object.position or 0)
end

---@param list table[]? of a scene that draws
---@return float3? least
---@return float3? most
function objects.bounds(list)
  local least, most
  local function add(object, low, high)
    for corner = 0, low and 7 or -1 do
      local point = placed(lerp(low, high, float3(corner & 1, corner >> 1 & 1, corner >> 2)), object)
      least, most = min(least or point, point), max(most or point, point)
    end
  end
  for _, object in ipairs(list or {}) do
    if object and native.kind_of(object.mesh) == "mesh" then add(object, object.mesh.min, object.mesh.max) end
    if object then add(object, objects.bounds(object.children)) end
  end
  return least, most
end

return objects
