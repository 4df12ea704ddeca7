-- One opened file with all that it loads: its globals, its modules, and the files that it depends on.
local native = require "native"
local Renderer = require "render.renderer"
local api = require "project.api"
local confine = require "host.confine"
local errors = require "errors.messages"
local explain = require "errors.explain"
local files = require "host.files"
local limits = require "host.limits"
local material = require "scene.material"
local model_file = require "import.model.file"
local notices = require "errors.notices"
local paths = require "host.paths"
local sandbox = require "project.sandbox"
local scene = require "scene.scene"
local shade = require "render.shade"
local shader = require "import.shaders"
local slips = require "errors.slips"
local stand_ins = require "shader.stand_ins"
local tables = require "host.tables"
local watch = require "host.watch"
local world = require "shader.world"

local RANDOM_SEED = 1
local MAX_NESTED_LOADS = 60

--- One call of Material.load, with what a reload needs to make it again.
---@class Load
---@field path string
---@field files table<string, true>
---@field material Material?
---@field as_loaded table? copies of its fields and properties
---@field is_pure boolean? it set no global and drew no random number

---@class Project
---@field path string
---@field given CommandLine
---@field trusted boolean
---@field globals table
---@field renderer Renderer
---@field listener (fun(text: string))? hears what a shader prints, which is otherwise dropped; the probe sets it
---@field explain_non_finite (fun(shown: Scene, image: Image, options: FrameOptions, pixel: integer): string)? in a test
---@field watch Watch
---@field files table<string, true> that the opened file itself depends on, rather than a material that it loads
---@field loads Load[]
---@field modules table<string, { value: any, files: table<string, true> }> by real path
---@field readers table<string, true>[] the sets that a file being read now goes into
---@field running table<string, boolean>
---@field material_methods table<string, function>
---@field models table<Model, Mesh> as its scripts see them
---@field buffer_counts table<string, integer> by source, how many it has made
---@field panorama Texture? a model for those that are given by name, which remembers them
---@field saves_pictures boolean? without trust: true while a script for `run` or `test` is in charge
---@field keeps_loads boolean? only a project that may be reloaded needs them
local Project = {}
Project.__index = Project

---@param path string
---@param given CommandLine
---@param renderer Renderer? that of the project before it, on a reload
---@return Project
function Project.new(path, given, renderer)
  local self = setmetatable({
    path = path,
    given = given,
    trusted = given.trust or false,
    renderer = renderer or Renderer.new(),
    watch = watch.new(),
    files = {},
    loads = {},
    modules = {},
    running = {},
    models = setmetatable({}, { __mode = "k" }),
    buffer_counts = {},
  }, Project)
  self.globals = sandbox.new(self, self.trusted)
  self.material_methods = { shade = function(...) return shade.material(self, ...) end }
  self.readers = { self.files }
  api.install(self.globals, self)
  self:enter()
  math.randomseed(RANDOM_SEED)
  return self
end

--- Gives strings the methods that its scripts have added. Lua has one metatable for all strings, whoever's they are.
function Project:enter() sandbox.enter(self.globals) end

---@param path string
function Project:depend(path)
  self.watch:add(path)
  for _, set in ipairs(self.readers) do
    set[path] = true
  end
end

---@param path string
---@param environment table?
---@return function
function Project:compile(path, environment)
  if shader.is(path) then
    local translation = shader.translate(self, path)
    notices.tell(table.unpack(translation.notices))
    return shader.compile(path, translation, environment or self.globals)
  end
  local text, problem = files.read_script(self, path)
  ---@cast problem string
  if not text then error(problem:find "^.-:%d+: " and problem or errors.prefix(errors.caller()) .. problem, 0) end
  if text:sub(1, 1) == "\27" and not self.trusted then confine.refuse(("load '%s', which is bytecode"):format(path)) end
  errors.texts["@" .. path] = text
  local chunk, syntax_error = load(text, "@" .. path, self.trusted and "bt" or "t", environment or self.globals)
  return chunk or error(explain.syntax(syntax_error --[[@as string]], text), 0)
end

--- A file that a script names.
---@param name string
---@param environment table?
---@return function
---@return string path
function Project:chunk(name, environment)
  local path = files.locate(self, name)
  confine.check_script(self, path)
  return self:compile(path, environment), path
end

--- Runs a file's chunk while `readers` collect what it depends on.
---@param path string
---@param readers table<string, true>[]
---@param ... any
---@return any
function Project:run_nested(path, readers, ...)
  local real, outer = native.real_path(path) or path, self.readers
  if self.running[real] or #readers > MAX_NESTED_LOADS then
    errors.raise("%s loads itself, directly or through other files", path)
  end
  confine.check_script(self, path)
  self.running[real], self.readers = true, readers
  local _ <close> = setmetatable({}, {
    __close = function()
      self.running[real], self.readers = nil, outer
    end,
  })
  return (self:compile(path)(...))
end

---@param name string
---@return any
function Project:require_file(name)
  local up, dotted = name:gsub("%.lua$", ""):match "^([./]*)(.*)"
  local stem = up .. dotted:gsub("%.", "/")
  local path, problem = files.find(self, { stem .. ".lua", stem .. "/init.lua" })
  if not path then return self:require_installed(name, problem) end
  local real = native.real_path(path) or path
  local module = self.modules[real]
  if not module then
    module = { files = {} }
    module.value = self:run_nested(path, { module.files, table.unpack(self.readers) }, name, path)
    if module.value == nil then module.value = self.globals.package.loaded[name] or true end
    self.modules[real] = module
  end
  for file in pairs(module.files) do
    self:depend(file)
  end
  return module.value
end

---@param name string
---@param problem string?
---@return any
function Project:require_installed(name, problem)
  if not self.trusted then
    errors.raise("module '%s' is not found: %s (installed and native modules need --trust)", name, problem)
  end
  local package = self.globals.package
  local script, library = package.searchpath(name, package.path), package.searchpath(name, package.cpath)
  local open = script and self:compile(script)
    or library and package.loadlib(library, "luaopen_" .. name:gsub("%.", "_"))
  if not open then errors.raise("module '%s' is not found: %s", name, problem) end
  package.loaded[name] = open(name) or true
  return package.loaded[name]
end

--- Moonlit's own modules have globals like a script's, and two more arguments: for judging a field's name, and
--- for a float's bits.
---@param name string
---@return any
function Project:require(name)
  if type(name) ~= "string" then errors.raise("require takes a module's name, but got %s", errors.describe(name)) end
  local package = self.globals.package
  if package.loaded[name] ~= nil then return package.loaded[name] end
  local ours = name:match "^moonlit%.([%w_][%w_.]*)$"
  local text = ours and native.read_file(("%s/scripts/moonlit/%s.lua"):format(native.root, (ours:gsub("%.", "/"))))
  if name == "moonlit" then return self.globals end
  if not text and not package.preload[name] then return self:require_file(name) end
  local globals = world.constant(sandbox.new(self, false)) -- The script's own globals do not touch these.
  api.install(globals, self)
  local preloaded = package.preload[name]
  local chunk = preloaded or assert(load(text or "", "=moonlit:" .. ours, "t", globals))
  local privileges = preloaded and {} or { slips.meant_field, stand_ins.float_bits }
  package.loaded[name] = chunk(name, table.unpack(privileges)) or true
  return package.loaded[name]
end

---@param path string
---@param result any
---@param wanted string
local function wrong_result(path, result, wanted)
  local lines = errors.lines("@" .. path)
  local last = #lines
  while last > 1 and not lines[last]:find "^return" do
    last = last - 1
  end
  errors.raise_at(
    { source = "@" .. path, line = last },
    "the file must end with `return %s`, but it returns %s",
    wanted,
    scene.is(result) and "a Scene" or material.is(result) and "a Material" or errors.describe(result)
  )
end

---@param a table?
---@param b table
---@return boolean
local function same_fields(a, b)
  for key, value in next, a or {} do
    if not rawequal(b[key], value) then return false end
  end
  for key in next, b do
    if rawget(a or {}, key) == nil then return false end
  end
  return true
end

---@param load Load
---@return boolean
function Project.is_as_loaded(load)
  return same_fields(load.material, load.as_loaded.fields)
    and same_fields(load.material.properties, load.as_loaded.properties)
end

--- Runs the file of a material or a scene, which may save nothing even where the script that loads it may.
---@param path string
---@param readers table<string, true>[]
---@return any
function Project:run_subject(path, readers)
  local saves_pictures = self.saves_pictures
  self.saves_pictures = false
  local _ <close> = setmetatable({}, { __close = function() self.saves_pictures = saves_pictures end })
  return (self:run_nested(path, readers))
end

---@param path string
---@return Load
function Project:run_material(path)
  local load, globals = { path = path, files = {} }, tables.copy(self.globals)
  local readers, random_state = tables.copy(self.readers), native.random_state(math.random)
  for k, set in ipairs(readers) do
    readers[k] = set == self.files and load.files or set
  end
  local result = self:run_subject(path, readers)
  if not material.is(result) then wrong_result(path, result, "Material { ... }") end
  load.material, load.as_loaded = result, { fields = tables.copy(result), properties = tables.copy(result.properties) }
  load.is_pure = same_fields(self.globals, globals) and native.random_state(math.random) == random_state
  return load
end

---@param name string
---@return Material
function Project:load_material(name)
  local readers = self.readers
  self.readers = {} -- finding the file is not a reason to run the scene again
  local found, path = pcall(files.locate, self, name)
  self.readers = readers
  if not found then files.locate(self, name) end
  local load = self:run_material(path)
  self.loads[#self.loads + 1] = self.keeps_loads and load or nil
  return load.material
end

---@param name string
---@return Scene
function Project:load_scene(name)
  local path = files.locate(self, name)
  local result = self:run_subject(path, self.readers)
  if not scene.is(result) then wrong_result(path, result, "Scene { ... }") end
  return result
end

--- Runs the opened file, within the limit for a top level.
---@return Material|Scene
function Project:open()
  if model_file.formats[paths.extension(self.path)] then
    return scene.of_model(self, limits.run("load", model_file.load, self, files.absolute(self.path)))
  end
  local result = limits.run("load", self:compile(self.path))
  if not material.is(result) and not scene.is(result) then
    wrong_result(self.path, result, "Material { ... }` or `return Scene { ... }")
  end
  return result
end

return Project
