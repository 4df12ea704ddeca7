-- Materials. One stays a plain table that scripts may change, so it is read again whenever it has.
local native = require "native"
local errors = require "errors.messages"
local paths = require "host.paths"
local properties = require "scene.properties"
local entry_points = require "shader.entry_points"
local state = require "scene.state"
local tags = require "scene.tags"

local material = {}

local MAX_PASSES = 64

---@class Material
---@field properties table<string, any>?
---@field passes table[]?
---@field preview table?
---@field screen boolean?
---@field [string] any

---@type table<Material, Place?>
material.places = setmetatable({}, { __mode = "k" })

local FUNCTIONS = { "vertex", "fragment", "surface", "lighting", "environment_lighting" }
local PRECISIONS = errors.set("auto", "single", "double")
local PASS_FIELDS = errors.set("name", "precision", table.unpack(FUNCTIONS))
local FIELDS = errors.set("properties", "passes", "screen", "preview")
for name in pairs(state.fields) do
  PASS_FIELDS[name] = name
end
for name in pairs(PASS_FIELDS) do
  FIELDS[name] = name
end

---@param value any
---@return boolean
function material.is(value) return tags.is(value, "Material") end

--- The surface of a mesh that has no other.
---@return table
function material.grey() return { albedo = float3(0.8) } end

--- A pass's functions, wrapped for the engines.
---@class Program
---@field given table<string, any> the user's functions
---@field vertex function
---@field fragment function
---@field passes table<string, Pass> hold its compiled variants, by the key of a view
---@field reads ScreenReads what it has ever been seen to read of the screen

---@type table<table, table<Material, Program>>
local programs = setmetatable({}, { __mode = "k" })

---@param check Checker
---@param is_screen boolean
---@return Program
local function new_program(check, is_screen)
  local given = { screen = is_screen, precision = check.table.precision }
  check:option("precision", "auto", PRECISIONS)
  for _, name in ipairs(FUNCTIONS) do
    given[name] = check:get(name, nil, "function")
  end
  if given.fragment and given.surface then
    check:raise("surface", "%s has both 'fragment' and 'surface'; keep one", check.what)
  elseif given.lighting and not given.surface then
    check:raise("lighting", "'lighting' needs a 'surface' function to light")
  elseif given.environment_lighting and not given.surface then
    check:raise("environment_lighting", "'environment_lighting' needs a 'surface' function to light")
  elseif not given.fragment and not given.surface and check.table.color_mask ~= "" then
    check:raise(nil, "%s needs a 'fragment' function, or a 'surface' one", check.what)
  elseif is_screen and (given.vertex or given.surface) then
    check:raise("screen", "a screen material has no mesh, so it takes 'fragment' and neither 'vertex' nor 'surface'")
  end
  local fragment = given.surface and entry_points.lit(given) or given.fragment or function() return 0 end
  return {
    given = given,
    vertex = is_screen and entry_points.screen_vertex or entry_points.vertex(given.vertex),
    fragment = entry_points.fragment(fragment, is_screen),
    passes = {},
    reads = {},
  }
end

---@param owner Material
---@param pass table
---@param check Checker
---@return Program
local function program_of(owner, pass, check)
  local is_screen = owner.screen == true
  programs[pass] = programs[pass] or setmetatable({}, { __mode = "k" })
  local program = programs[pass][owner]
  local holds = program and program.given.screen == is_screen and program.given.precision == check.table.precision
  for _, name in ipairs(FUNCTIONS) do
    holds = holds and program.given[name] == check.table[name]
  end
  if not holds then programs[pass][owner] = new_program(check, is_screen) end
  return programs[pass][owner]
end

--- What a pass leaves unsaid, it takes from its material.
---@param owner Material
---@param pass table
---@return table
local function inherited(owner, pass)
  local settled = {}
  for name in pairs(PASS_FIELDS) do
    if pass[name] == nil then
      settled[name] = owner[name]
    else
      settled[name] = pass[name]
    end
  end
  if pass.fragment then
    settled.surface, settled.lighting = pass.surface, pass.lighting
    settled.environment_lighting = pass.environment_lighting
  end
  if pass.surface then settled.fragment = pass.fragment end
  return settled
end

--- Checks a material, and gives each of its passes' state and program.
---@param self Material
---@param values table? the properties, if not its defaults
---@return State[]
---@return Program[]
function material.passes(self, values)
  local place = material.places[self]
  local check = errors.checker(self, "a Material", place):only(FIELDS)
  local is_screen = check:get("screen", false, "boolean")
  check:get("properties", nil, "table")
  check:get("preview", nil, "table")
  local passes, states, list = check:list("passes", { self }), {}, {}
  if #passes == 0 or #passes > MAX_PASSES then
    check:raise("passes", "a material takes from 1 pass to its limit of 64, but has %d", #passes)
  end
  local function values_now() return values or material.values(self) end
  for k, pass in ipairs(passes) do
    if pass ~= self then
      check = errors.checker(pass, "pass " .. k, place):only(PASS_FIELDS)
      check.table = inherited(self, pass)
    end
    if check.table.lighting and not (check.table.surface or check.table.fragment or is_screen) then
      check.table = setmetatable({ surface = material.grey }, { __index = check.table })
    end
    states[k], list[k] = state.read(check, is_screen, values_now), program_of(self, pass, check)
    states[k].is_rigid = not list[k].given.vertex
  end
  return states, list
end

--- Whether one of its programs has a `lighting` and no surface of its own, and so takes a model's.
---@param list Program[]
---@return boolean
function material.borrows_surface(list)
  for _, program in ipairs(list) do
    if program.given.surface == material.grey and program.given.lighting then return true end
  end
  return false
end

---@param fields table
---@param project Project? gives it methods; moonlit's own materials need none
---@return Material
function material.new(fields, project)
  errors.checker(fields, "what Material is given")
  material.places[fields] = errors.caller()
  material.passes(fields)
  for name in pairs(fields.properties or {}) do
    if type(name) ~= "string" then
      errors.raise "each property needs a name, as in properties = { tint = Color(1, 1, 1) }"
    end
  end
  return tags.set(fields, "Material", project and project.material_methods)
end

--- The values that shaders get as `p`.
---@param self Material
---@param ... table<string, any>? changes, already coerced
---@return table<string, any>
function material.values(self, ...)
  local values = {}
  for name, declared in pairs(self.properties or {}) do
    values[name] = properties.default(declared)
  end
  for k = 1, select("#", ...) do
    for name, value in pairs(select(k, ...) or {}) do
      values[name] = value
    end
  end
  return setmetatable(values, properties.strict)
end

---@param project Project
---@param self Material
---@param name any
---@param value any
---@param place Place?
---@return any
function material.coerce(project, self, name, value, place)
  local coerced, problem = properties.coerce(project, self.properties or {}, name, value, place)
  if coerced == nil then errors.raise_at(errors.field_place(place or errors.caller(), name), "%s", problem) end
  return coerced
end

---@type table<Material, table<string, integer>>
local offsets = setmetatable({}, { __mode = "k" })

--- A table has no order, so this looks for where each name is given its value in the text.
---@param used Material
---@return string[]
function material.property_names(used)
  local names, place = native.keys(used.properties or {}), material.places[used]
  if not offsets[used] then
    local lines = place and errors.lines(place.source) or {}
    local function code_from(line) return (table.concat(lines, "\n", line):gsub("%-%-[^\n]*", "")) end
    local text = (code_from(place and place.line or 1):match "properties%s*=(.*)" or "") .. code_from(1)
    offsets[used] = {}
    local pattern = "()([%w_]+)[\"']?%]?%s*=[^=]"
    if place and paths.extension(place.source) == "shader" then
      text, pattern = table.concat(lines, "\n"), '()([%w_]+)%s*%(%s*"'
    elseif place and errors.translated[place.source] then
      text, pattern = table.concat(lines, "\n"):gsub("//[^\n]*", ""):gsub("\n%s*#[^\n]*", ""), "()([%w_]+)"
    end
    for at, name in text:gmatch(pattern) do
      offsets[used][name] = offsets[used][name] or at
    end
  end
  local at = offsets[used]
  table.sort(names, function(a, b)
    if at[a] == at[b] then return a < b end
    return (at[a] or math.huge) < (at[b] or math.huge)
  end)
  return names
end

---@param self Material
---@return table<string, Choice>
function material.choices(self)
  local choices = {}
  for name, declared in pairs(self.properties or {}) do
    choices[name] = properties.is_choice(declared) and declared or nil
  end
  return choices
end

--- For an entry of `post`, or a Buffer.
---@param check Checker of a table with a `material` and perhaps `properties`
function material.check_screen(check)
  local used = check.table.material
  if not material.is(used) or not used.screen then check:reject("material", "a Material with screen = true") end
  check:get("properties", nil, "table")
end

return material
