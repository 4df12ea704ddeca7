-- What the importers of GLSL share: the description of a shader that src/import/toy takes, and its includes.
local native = require "native"
local confine = require "host.confine"
local files = require "host.files"
local sources = require "import.sources"

local glsl = {}

local INCLUDES = { "glsl", "frag", "fs", "vert", "vs" }

--- Names with their values in Lua, in order.
---@alias LuaFields { name: string, lua: string }[]

--- src/import/toy/toy.h says what these mean.
---@class GlslPass
---@field name string?
---@field declarations string
---@field common_path string?
---@field common string?
---@field path string
---@field code string
---@field properties LuaFields
---@field channels LuaFields

---@class ToySource
---@field kind "fragment"|"shadertoy"|"brdf"
---@field title string
---@field notices string[]?
---@field [integer] GlslPass

---@param path string
---@param code string
---@return GlslPass
function glsl.pass(path, code)
  return { declarations = "", path = path, code = code, properties = {}, channels = {} }
end

--- Spells any text as a string of Lua's, on one line.
---@param text string
---@return string
function glsl.quoted(text)
  return '"' .. text:gsub('[%c"\\]', function(c) return ("\\%03d"):format(c:byte()) end) .. '"'
end

--- A file is included only once, so each must keep the first path by which it was reached.
---@return fun(project: Project, name: string, from: string): string, string
local function include_finder()
  local first_paths = {}
  return function(project, name, from)
    local path, problem = files.find(project, { name }, { source = "@" .. from, line = 1 })
    if not path then error(problem, 0) end
    local real = native.real_path(path) or path
    confine.check_include(project, path, INCLUDES)
    first_paths[real] = first_paths[real] or path
    return sources.read(project, first_paths[real])
  end
end

--- Makes an Importer of a function that takes a file apart.
---@param describe fun(path: string, text: string, project: Project): ToySource
---@return Importer
function glsl.importer(describe)
  local function translate(project, path, text, builtins)
    local toy, includes = describe(path, text, project), sources.unplaced(project, include_finder())
    local translation, failure = native.translate_glsl(path, toy, builtins, includes)
    for k, notice in ipairs(translation and toy.notices or {}) do
      table.insert(assert(translation).notices, k, notice)
    end
    return translation, failure
  end
  return { builtins = native.root .. "/scripts/moonlit/glsl/builtins.glsl", translate = translate }
end

return glsl
