-- Scenes, and the one that a material is shown in on its own.
local native = require "native"
local Walk = require "scene.walk"
local buffers = require "scene.buffers"
local camera = require "scene.camera"
local color = require "shader.color"
local errors = require "errors.messages"
local lights = require "scene.lights"
local material = require "scene.material"
local mesh = require "scene.mesh"
local tags = require "scene.tags"
local texture = require "scene.texture"

local scene = {}

---@class Scene
---@field [string] any

---@type table<Scene, Place?>
scene.places = setmetatable({}, { __mode = "k" })

local FIELDS = errors.set(
  "color_space",
  "background",
  "ambient",
  "camera",
  "lights",
  "objects",
  "update",
  "hdr",
  "environment",
  "sky",
  "post"
)

--- The fields that the command line, `render` and the window may also set.
scene.LOOK = { "exposure", "tone_map", "environment_intensity", "environment_rotation", "environment_shadows" }
for _, name in ipairs(scene.LOOK) do
  FIELDS[name] = name
end

local TONE_MAPS = {}
for k, name in ipairs(native.enums.tone_map) do
  TONE_MAPS[name] = k - 1
end

local POST_FIELDS = errors.set("material", "properties")
local PLACEMENT = errors.set("mesh", "position", "rotation", "scale")
local PREVIEW_FIELDS = errors.set("scenery", "samples")
for name in pairs(FIELDS) do
  PREVIEW_FIELDS[name] = name
end
for name in pairs(PLACEMENT) do
  PREVIEW_FIELDS[name] = name
end

local USUAL_SAMPLES = 4

--- What a material's preview asks for. A scene's own fields may be the user's, so it is kept apart from them.
---@type table<Scene, integer?>
local preview_samples = setmetatable({}, { __mode = "k" })

--- Gives how many samples a pixel takes, unless the user asks for another number.
---@param self Scene
---@return integer
function scene.samples(self) return preview_samples[self] or USUAL_SAMPLES end

local PREVIEW_BACKGROUND = color.new(0.11, 0.12, 0.14)
local SPACES = { linear = true, gamma = false }

--- For each list that `usual_lights` has made, whether its light casts shadows.
---@type table<Light[], boolean?>
local usual = setmetatable({}, { __mode = "k" })

--- Gives the light of a scene that names none.
---@param shadows boolean
---@return Light[]
local function usual_lights(shadows)
  local list = { lights.constructors.directional { direction = float3(0.5, -0.6, -0.65), shadows = shadows or nil } }
  usual[list] = shadows
  return list
end

---@param value any
---@return boolean
function scene.is(value) return tags.is(value, "Scene") end

--- Gives its own lights, or else the default one, which casts shadows if the environment does.
---@param self Scene
---@param setting Setting? with what options have changed; without it, the scene's fields decide
---@return Light[]
function scene.lights(self, setting)
  local shadows = self.environment and self.environment_shadows == true or false
  if setting then shadows = setting.panorama ~= nil and setting.environment_shadows end
  if self.lights and usual[self.lights] ~= not shadows then return self.lights end
  return usual_lights(shadows)
end

--- What a frame needs of a scene, but for its objects.
---@class Setting
---@field linear boolean
---@field hdr boolean samples are not clamped as they are drawn
---@field clamps boolean they are once they are exposed
---@field exposure number
---@field tone_map integer as src/raster/raster.h numbers them
---@field environment_intensity number
---@field environment_rotation number
---@field environment_shadows boolean
---@field background float3
---@field ambient float3
---@field camera Camera
---@field lamps Lamp[]
---@field objects table[]
---@field panorama Texture?
---@field sky_blur number? nil for no sky
---@field post any[] tables and Buffers
---@field place Place?

---@param check Checker
---@param panorama Texture|string|false|nil
---@param project Project
---@return Texture?
local function read_panorama(check, panorama, project)
  if not panorama or panorama == "none" then return nil end
  if type(panorama) == "string" then
    project.panorama = project.panorama or texture.from "white"
    panorama = texture.like(project.panorama, panorama, errors.field_place(check.place, "environment"), project)
  end
  if not texture.sources[panorama] then
    check:reject("environment", 'a panorama, such as Texture "sky.hdr"; a Buffer cannot be one')
  end
  return panorama
end

---@param check Checker
---@return number?
local function read_sky(check)
  local sky = check:get("sky", true, "boolean", "number")
  return sky == true and 0 or sky and check:number("sky", nil, 0, 1) or nil
end

---@param value any
---@return any
local function is_post_entry(value) return buffers.by_texture[value] or type(value) == "table" and value.material end

---@param check Checker
---@return any[]
local function read_post(check)
  local post, entries = check:get("post", {}, "table"), {}
  if post.material or material.is(post) then
    check:raise("post", "'post' must be a list, as in post = { { material = m } }")
  end
  for k = 1, #check:list("post", post, is_post_entry) do
    local entry = post[k]
    if material.is(entry) then check:raise("post", "post[%d] is a material; write { material = m }", k) end
    if entry and not buffers.by_texture[entry] then
      material.check_screen(
        errors.checker(entry, ("post[%d]"):format(k), errors.field_place(check.place, "post")):only(POST_FIELDS)
      )
    end
    entries[#entries + 1] = entry or nil
  end
  return entries
end

---@param check Checker
---@return table[]
local function read_objects(check)
  local objects = check:get("objects", {}, "table")
  if objects.mesh or objects.material then
    check:raise("objects", "'objects' must be a list; put the object in braces of its own")
  end
  return objects
end

--- Checks the fields of scene.LOOK, and gives a Setting that has only those.
---@param check Checker
---@return table
function scene.read_look(check)
  return {
    exposure = check:number("exposure", 0, -64, 64),
    tone_map = check:option("tone_map", "none", TONE_MAPS),
    environment_intensity = check:number("environment_intensity", 1, 0, 1e20) + 0.0,
    environment_rotation = check:number("environment_rotation", 0, -1e9, 1e9),
    environment_shadows = check:get("environment_shadows", false, "boolean"),
  }
end

---@param self Scene
---@param options FrameOptions of which it takes the `project`, the `environment` and the `look`
---@return Setting
function scene.read(self, options)
  local check, panorama = errors.checker(self, "a Scene", scene.places[self]):only(FIELDS, true), options.environment
  if panorama == nil then panorama = self.environment end
  local linear, objects = check:option("color_space", "linear", SPACES), read_objects(check)
  check:get("update", nil, "function")
  local look, hdr = scene.read_look(check), check:get("hdr", false, "boolean") or (self.tone_map or "none") ~= "none"
  for name, value in pairs(options.look or {}) do
    look[name] = name == "tone_map" and TONE_MAPS[value] or value
  end
  check:list("lights", nil, lights.kind_of)
  local setting = {
    linear = linear,
    hdr = hdr or look.tone_map > 0 or look.exposure ~= 0,
    clamps = not hdr and look.tone_map == 0,
    exposure = look.exposure,
    tone_map = look.tone_map,
    environment_intensity = look.environment_intensity + 0.0,
    environment_rotation = look.environment_rotation,
    environment_shadows = look.environment_shadows,
    background = color.working(check:get("background", 0, "float4", "float3", "number"), linear),
    ambient = color.working(check:get("ambient", 0, "float4", "float3", "number"), linear),
    camera = camera.settle(check:get("camera", nil, "table"), check.place),
    objects = objects,
    panorama = read_panorama(check, panorama, options.project),
    sky_blur = read_sky(check),
    post = read_post(check),
    place = check.place,
  }
  setting.lamps = lights.lamps(check, scene.lights(self, setting), linear)
  return setting
end

---@param project Project? finds the files that it names
---@param fields table
---@param place Place?
---@return Scene
function scene.new(project, fields, place)
  errors.checker(fields, "what Scene is given")
  scene.places[fields] = place or errors.caller()
  scene.read(fields, { project = project })
  return tags.set(fields, "Scene")
end

--- Gives the fields of a preview that has no material yet.
---@return table
function scene.backdrop()
  return {
    background = PREVIEW_BACKGROUND,
    ambient = color.new(0.2, 0.21, 0.25),
    camera = {},
  }
end

---@param project Project? finds the files that it names
---@param shown Material
---@param shape Mesh? instead of the one that the material asks for
---@return Scene
function scene.preview(project, shown, shape)
  local place = material.places[shown]
  local check = errors.checker(shown.preview or {}, "'preview'", place):only(PREVIEW_FIELDS)
  local object = { material = shown, mesh = mesh.named "sphere" }
  local fields = scene.backdrop()
  fields.objects, fields.color_space = { object }, shown.screen and "gamma" or "linear"
  fields.background = shown.screen and 0 or fields.background
  for name, value in pairs(check.table) do
    (PLACEMENT[name] and object or fields)[name] = value
  end
  if fields.lights == nil then fields.lights = scene.lights(fields) end
  preview_samples[fields], fields.samples = check:integer("samples", USUAL_SAMPLES, 1, native.max_samples), nil
  local scenery = check:list("scenery", {})
  local objects = check:list("objects", fields.objects)
  fields.objects, fields.scenery = table.move(scenery, 1, #scenery, #objects + 1, { table.unpack(objects) }), nil
  if type(object.mesh) == "string" then object.mesh = check:option("mesh", nil, mesh.shapes)() end
  if native.kind_of(object.mesh) ~= "mesh" then check:reject("mesh", 'a mesh, or the name of one, such as "torus"') end
  if shape or not (object.position or object.rotation or object.scale) then
    mesh.show_on(object, shape or object.mesh)
  end
  return scene.new(project, fields, place)
end

--- A model on its own, with the materials of its file.
---@param project Project that opened it
---@param model Mesh
---@return Scene
function scene.of_model(project, model)
  local object = {}
  mesh.show_on(object, model)
  return scene.new(project, {
    background = PREVIEW_BACKGROUND,
    environment = "studio",
    environment_shadows = true,
    sky = false,
    objects = { object },
    camera = { position = float3(0.75, 0.55, 1.9) },
    lights = {
      lights.constructors.directional { direction = float3(0.5, -0.6, -0.65), intensity = 0.5, shadows = true },
    },
  }, { source = "@" .. project.path, line = 1 })
end

--- Lists the objects as the probe numbers them: parents before their children, and then the entries of `post`.
---@param self Scene
---@param dress Dress?
---@return table[] objects
---@return float3? least of the box that holds their meshes
---@return float3? most
function scene.objects(self, dress)
  local check = errors.checker(self, "a Scene", scene.places[self])
  local objects, least, most =
    native.list_objects(setmetatable({ objects = read_objects(check), place = check.place, dress = dress }, Walk))
  for _, entry in ipairs(read_post(check)) do
    objects[#objects + 1] = type(entry) == "table" and entry or nil
  end
  return objects, least, most
end

return scene
