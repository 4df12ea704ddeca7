-- Scenes, and the one that a material is shown in on its own.
local native = require "native"
local camera = require "core.camera"
local color = require "core.color"
local errors = require "core.errors"
local files = require "core.files"
local lights = require "core.lights"
local material = require "core.material"
local mesh = require "core.mesh"

local scene = {}

---@class Scene
---@field [string] any

local Scene = { __name = "Scene" }

---@type table<Scene, Place?>
scene.places = setmetatable({}, { __mode = "k" })

local FIELDS = errors.set("color_space", "background", "ambient", "camera", "lights", "objects", "update", "hdr")
local NOT_DRAWN = { "environment", "post" }
local PLACEMENT = errors.set("mesh", "position", "rotation", "scale")
local PREVIEW_FIELDS = errors.set()
for name in pairs(FIELDS) do
  PREVIEW_FIELDS[name] = name
end
for name in pairs(PLACEMENT) do
  PREVIEW_FIELDS[name] = name
end

--- For an object that has no material.
scene.plain = material.new { surface = function() return { albedo = float3(0.8) } end }

local SPACES = { linear = true, gamma = false }

---@return Light[]
local function preview_lights() return { lights.constructors.directional { direction = float3(0.5, -0.6, -0.65) } } end

---@param value any
---@return boolean
function scene.is(value) return type(value) == "table" and getmetatable(value) == Scene end

--- What a frame needs of a scene, but for its objects.
---@class Setting
---@field linear boolean
---@field hdr boolean
---@field background float3
---@field ambient float3
---@field camera Camera
---@field lamps Lamp[]
---@field objects table[]

---@param self Scene
---@return Setting
function scene.read(self)
  local check = errors.checker(self, "a Scene", scene.places[self]):only(FIELDS, true)
  for _, name in ipairs(NOT_DRAWN) do
    if self[name] then check:raise(name, "moonlit does not draw a scene's '%s'", name) end
  end
  local linear, objects = check:option("color_space", "linear", SPACES), check:get("objects", {}, "table")
  check:get("update", nil, "function")
  if objects.mesh or objects.material then
    check:raise("objects", "'objects' must be a list; put the object in braces of its own")
  end
  return {
    linear = linear,
    hdr = check:get("hdr", false, "boolean"),
    background = color.working(check:get("background", 0, "float4", "float3", "number"), linear),
    ambient = color.working(check:get("ambient", 0, "float4", "float3", "number"), linear),
    camera = camera.settle(check:get("camera", nil, "table"), check.place),
    lamps = lights.lamps(check, check:get("lights", nil, "table") or preview_lights(), linear),
    objects = objects,
  }
end

---@param fields table
---@param place Place?
---@return Scene
function scene.new(fields, place)
  errors.checker(fields, "what Scene is given")
  scene.places[fields] = place or errors.caller()
  scene.read(fields)
  return setmetatable(fields, Scene)
end

---@param shown Material
---@param shape Mesh? instead of the one that the material asks for
---@return Scene
function scene.preview(shown, shape)
  local place = material.places[shown]
  local check = errors.checker(shown.preview or {}, "'preview'", place):only(PREVIEW_FIELDS)
  local object = { material = shown, mesh = mesh.named "sphere" }
  local fields = {
    color_space = shown.screen and "gamma" or "linear",
    background = shown.screen and 0 or color.new(0.11, 0.12, 0.14),
    ambient = color.new(0.2, 0.21, 0.25),
    camera = {},
    lights = preview_lights(),
    objects = { object },
  }
  for name, value in pairs(check.table) do
    (PLACEMENT[name] and object or fields)[name] = value
  end
  if type(object.mesh) == "string" then object.mesh = check:option("mesh", nil, mesh.shapes)() end
  if native.kind_of(object.mesh) ~= "mesh" then check:reject("mesh", 'a mesh, or the name of one, such as "torus"') end
  if shape or not (object.position or object.rotation or object.scale) then
    mesh.show_on(object, shape or object.mesh)
  end
  return scene.new(fields, place)
end

--- A model on its own, with the materials of its file.
---@param path string
---@return Scene
function scene.of_model(path) return scene.preview(scene.plain, mesh.load(files.absolute(path))) end

--- Visits every object, children too.
---@param self Scene
---@param visit fun(object: table)
function scene.each_object(self, visit)
  local seen = {}
  local function walk(list)
    for _, object in ipairs(type(list) == "table" and list or {}) do
      if type(object) == "table" and not seen[object] then
        seen[object] = true
        visit(object)
        walk(object.children)
      end
    end
  end
  walk(self.objects)
end

return scene
