-- A material that is being exported: its passes as listings, and what their uniforms and inputs stand for.
local native = require "native"
local Comments = require "export.comments"
local Description = require "render.description"
local Renderer = require "render.renderer"
local color = require "shader.color"
local errors = require "errors.messages"
local frame = require "render.frame"
local lamps = require "export.lamps"
local lights = require "scene.lights"
local material = require "scene.material"
local notes = require "export.notes"
local properties = require "scene.properties"
local refusal = require "export.refusal"
local scene = require "scene.scene"
local shading = require "export.shading"
local support = require "shader.stand_ins"
local texture = require "scene.texture"
local world = require "shader.world"

local compiler = native.compiler ---@type Compiler

local TRIAL_SIDE = 32

---@class Uniform
---@field name string as the author has it
---@field kind "property"|"world"|"light"|"value" the last is one from the script's own variables
---@field value any
---@field declared any of a property
---@field label string? of a light
---@field spelled string? in the target
---@field is_cube boolean?

---@class Subject
---@field path string
---@field material Material
---@field setting Setting
---@field outlines boolean
---@field values table<string, any>
---@field description Description
---@field states State[]
---@field programs Program[]
---@field uniforms Uniform[] the properties, and then the others as they are met
---@field comments Comments
---@field by_key table<any, Uniform>
local Subject = {}
Subject.__index = Subject

--- In order, and also by name.
---@type table<integer|string, table>
Subject.ATTRIBUTES = {}
for k, field in ipairs(compiler.vertex_fields) do
  local attribute = { name = field.name, plane = field.plane, size = field.size }
  Subject.ATTRIBUTES[k], Subject.ATTRIBUTES[field.name] = attribute, attribute
end

---@param plane integer of a fragment function's input
---@return boolean
function Subject.is_front(plane) return plane == compiler.fragment_planes.front end

--- Which component of `i.pixel` a plane holds, if any.
---@param plane integer of a fragment function's input
---@return integer?
function Subject.pixel_component(plane)
  return plane == compiler.fragment_planes.x and 1 or plane == compiler.fragment_planes.y and 2 or nil
end

---@param value any
---@return boolean
local function can_be_uniform(value)
  local kind = native.kind_of(value)
  return kind == "number" or kind == "boolean" or kind == "texture" or kind:find "^float" ~= nil
end

---@param programs Program[]
---@return Span[]
local function entry_point_spans(programs)
  local spans = {}
  for _, program in ipairs(programs) do
    for _, f in pairs(program.given) do
      spans[#spans + 1] = type(f) == "function" and Comments.span_of(f) or nil
    end
  end
  return spans
end

--- Drawing it first finds its errors, and whether it reads the screen.
---@param job Job
function Subject.try_out(job)
  local options = frame.with(job.options, { engine = "native", samples = 1 })
  frame.draw(job.scene, native.new_image(TRIAL_SIDE, TRIAL_SIDE), options)
end

---@param path string
---@param used Material
---@param job Job
---@param outlines boolean whether helpers stay functions, and short loops loops
---@return Subject
function Subject.new(path, used, job, outlines)
  local forced = job.options.properties and job.options.properties(used)
  local self = setmetatable(
    { path = path, material = used, values = material.values(used, forced), uniforms = {}, by_key = {} },
    Subject
  )
  self.outlines = outlines
  self.description = Description.new(used, self.values)
  local programs, queues, caster = self.description.programs, self.description:settle()
  self.states, self.programs = self.description.states, programs
  for number, pass in ipairs(self.states) do
    pass.queue, pass.is_caster = queues[number], number == caster
    if programs[number].given.precision == "double" then
      notes.tell(material.places[used], 'exported code has 32-bit floats, so precision = "double" is left out')
    end
    if pass.follows_properties then
      notes.tell(material.places[used], "render state that depends on properties is exported as it stands now")
    end
  end
  self.comments = Comments.new(entry_point_spans(programs))
  self.setting = scene.read(job.scene, job.options)
  for _, name in ipairs(material.property_names(used)) do
    local declared = used.properties[name]
    if can_be_uniform(self.values[name]) or properties.is_choice(declared) then
      self:uniform(
        "property " .. name,
        { name = name, kind = "property", value = self.values[name], declared = declared }
      )
    end
  end
  return self
end

--- Raises at the material's line.
---@param format string
---@param ... any
---@return any
function Subject:refuse(format, ...) errors.raise_at(material.places[self.material], format, ...) end

---@param number integer of a pass
---@param name string of one of its functions
---@return Span?
function Subject:span(number, name) return Comments.span_of(self.programs[number].given[name]) end

--- Those that open the file, and those that belong to no code that has been printed.
---@return string[]
function Subject:other_comments()
  local place = material.places[self.material]
  return place and self.comments:rest(place.source) or {}
end

---@param key any
---@param uniform Uniform
---@return Uniform
function Subject:uniform(key, uniform)
  if not self.by_key[key] then table.insert(self.uniforms, uniform) end
  self.by_key[key] = self.by_key[key] or uniform
  return self.by_key[key]
end

--- What a listing's read stands for.
---@param read table its steps, from the last
---@return Uniform
function Subject:uniform_of(read)
  local names, last = {}, read[1]
  if type(last.owner) == "table" and rawget(last.owner, "(label)") then
    local name = last.owner["(label)"] .. "_" .. last.key
    return self:uniform(
      "light " .. name,
      { name = name, kind = "light", label = last.owner["(label)"], value = read.value }
    )
  end
  for _, step in ipairs(read) do
    table.insert(names, 1, step.key ~= "__index" and step.key ~= nil and tostring(step.key) or "")
    local name = table.concat(names, " "):gsub("^ +", "")
    if step.owner == self.values then
      return self:uniform("property " .. name, { name = name, kind = "property", value = read.value })
    end
    if step.owner == support.frame or step.owner == support.object then
      return self:uniform("world " .. name, { name = name, kind = "world", value = read.value })
    end
    if type(step.owner) == "function" then break end
  end
  if native.kind_of(read.value) == "texture" and not texture.sources[read.value] then
    self:refuse "cannot export a material that reads a Buffer"
  end
  return self:uniform(read.value, { name = table.concat(names, " "), kind = "value", value = read.value })
end

---@param uniform Uniform
---@return integer position of a Choice's value, from 0
function Subject.position(uniform)
  local position = 1
  while uniform.declared[position] ~= uniform.value do
    position = position + 1
  end
  return position - 1
end

--- As a shader gets it.
---@param uniform Uniform
---@return any
function Subject:default(uniform)
  local value = uniform.value
  if properties.is_choice(uniform.declared) then return Subject.position(uniform) end
  return self.setting.linear and native.is_color(value) and color.decoded(value) or value
end

--- Gives the values of `world` in its preview, but for the environment.
---@return table<string, any>
function Subject:world()
  return frame.world(setmetatable({ panorama = false }, { __index = self.setting }), float2(1280, 720), {})
end

---@class ListOptions
---@field in_hand Lamp? as world.light; by default the main one
---@field environment boolean? whether there is one; by default, as in the preview
---@field is_added boolean? a surface gives only what its lights add

---@class Listings
---@field vertex table
---@field fragment table

--- Lifts a pass under some lights. Each has a "(label)" that its uniforms are named after.
---@param number integer
---@param list Lamp[]
---@param options ListOptions?
---@return Listings
function Subject:list(number, list, options)
  options = options or {}
  local program, panorama = self.programs[number], self.setting.panorama
  if options.environment ~= nil then panorama = options.environment and (panorama or texture.from "black") or nil end
  local values = self:world()
  values.lights, values.environment = list, panorama and shading.environment(panorama)
  values.light = options.in_hand and lights.copy(options.in_hand) or lights.copy_of_main(list)
  values.screen, values.depth = Renderer.BLANK.screen, Renderer.BLANK.depth
  world.show(values)
  local function wrap(vertex) return { vertex = vertex, fragment = shading.lit(program.given, options.is_added) } end
  local view = program.given.surface and { key = options.is_added and "export added" or "export", wrap = wrap }
  local shaders = self.description:pass(number, view)
  local vertex, fragment, reason =
    native.list_pass(shaders, self.values, material.choices(self.material), support, self.setting.linear, self.outlines)
  if vertex and fragment then return { vertex = vertex, fragment = fragment } end
  local why = assert(reason or fragment)
  local place = why.source and why or material.places[self.material]
  return refusal.raise(place, "cannot export this function, because " .. why.message)
end

--- Under the preview's lights, each with uniforms of its own.
---@param number integer
---@param options ListOptions?
---@return Listings
function Subject:list_as_previewed(number, options)
  for k, lamp in ipairs(self.setting.lamps) do
    lamps.labelled(lamp, #self.setting.lamps > 1 and "light" .. k or "light")
  end
  options = options or {}
  options.in_hand = self.states[number].each_light and lamps.any() or nil
  if options.in_hand then options.in_hand["(label)"] = "each_light" end
  return self:list(number, self.setting.lamps, options)
end

--- Whether a pass reads lights other than the main one, for an engine that gives a vertex function only that.
---@param number integer
---@param engine string
---@param label string? of the light to look for: "second" by default, or "light" for the first
---@return boolean
function Subject:reads_more_lights(number, engine, label)
  local listed = self:list(number, { lamps.main(), lamps.labelled(lamps.any(), "second") })
  local function reads(listing)
    for _, read in ipairs(listing.reads) do
      if self:uniform_of(read).label == (label or "second") then return true end
    end
    return false
  end
  if reads(listed.vertex) then
    self:refuse("%s gives a vertex function only its main light; light this material in its fragment function", engine)
  end
  return reads(listed.fragment)
end

--- Gives a notice if a pass casts shadows, and moves its vertices or discards, which an engine's own caster does not.
---@param number integer
---@param engine string
function Subject:mind_shadow(number, engine)
  if not self.states[number].is_caster or self.material.screen then return end
  local changes_outline = self.programs[number].given.vertex ~= nil
  for _, node in ipairs(self:list(number, { lamps.main() }).fragment.lanes) do
    changes_outline = changes_outline or node.op == "DISCARD"
  end
  local text = "in %s the plain mesh casts the shadow, with no displacement or holes"
  if changes_outline then notes.tell(material.places[self.material], text:format(engine)) end
end

--- A vertex listing's numbers and vectors, each with its path as its name.
---@param listing table
---@return table[]
function Subject.varyings(listing)
  local fields = {}
  for _, field in ipairs(listing.varyings) do
    field.name = (field.parent > 0 and listing.varyings[field.parent].name .. " " or "") .. field.key
    field.size, fields[#fields + 1] = #field, #field > 0 and field or nil
  end
  return fields
end

--- The attribute or varying that has a plane, and which of its components that is.
---@param fields table[]
---@param plane integer
---@return table, integer
function Subject.field_at(fields, plane)
  local at = #fields
  while fields[at].plane > plane do
    at = at - 1
  end
  return fields[at], plane - fields[at].plane + 1
end

return Subject
