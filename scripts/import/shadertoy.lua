-- A whole Shadertoy, in the JSON of the site's API or of its export. Each tab counts as a file, "toy.json (Buffer A)".
local errors = require "errors.messages"
local glsl = require "import.glsl"
local inputs = require "import.shadertoy_inputs"
local json = require "host.json"
local paths = require "host.paths"
local sources = require "import.sources"

local MAX_TABS = 16
local TAB_NAMES = { image = "Image", common = "Common", sound = "Sound", cubemap = "Cube A" }

---@class Tab
---@field kind string
---@field name string
---@field path string
---@field code string
---@field inputs table[]

---@param path string
---@param format string
---@param ... any
local function fail(path, format, ...) errors.raise_at({ source = "@" .. path, line = 1 }, format, ...) end

---@param value any
---@return table
local function table_or_empty(value) return type(value) == "table" and value or {} end

--- The file may be anybody's, so no message quotes it until it has been seen to be a Shadertoy.
---@param path string
---@param text string
---@return table
local function shader_in(path, text)
  local value, problem = json.decode(text, path)
  if problem then error(problem:gsub(" near .*", ""), 0) end
  local whole = table_or_empty(value)
  local list = table_or_empty(whole.shaders or whole)
  if list[2] then fail(path, "this holds %d entries; a Shadertoy must be in a file of its own", #list) end
  local shader = table_or_empty(list[1] or whole)
  shader = table_or_empty(shader.Shader or shader)
  if type(shader.renderpass) ~= "table" then fail(path, "this JSON is not a Shadertoy, as it has no 'renderpass'") end
  if #shader.renderpass > MAX_TABS then fail(path, "the shader is past the limit of %d tabs", MAX_TABS) end
  return shader
end

---@param path string
---@param entry table
---@return Tab
local function tab_of(path, entry)
  local kind = entry.type
  if type(entry.code) ~= "string" or type(kind) ~= "string" then
    fail(path, "each 'renderpass' needs a 'type' and 'code'")
  end
  local letter = inputs.buffer_letter(table_or_empty(table_or_empty(entry.outputs)[1]))
    or type(entry.name) == "string" and entry.name:match "^Buf%a* ([A-D])$"
  local name = kind == "buffer" and letter and "Buffer " .. letter or TAB_NAMES[kind]
  if not name then fail(path, "a tab is none of Image, Common, Buffer A to D, Sound and Cube A") end
  local tab_path = ("%s (%s)"):format(path, name)
  sources.keep(tab_path, entry.code)
  return { kind = kind, name = name, path = tab_path, code = entry.code, inputs = table_or_empty(entry.inputs) }
end

---@param path string
---@param shader table
---@return table<string, Tab> by name
local function tabs_of(path, shader)
  local tabs = {}
  for _, entry in ipairs(shader.renderpass) do
    local tab = tab_of(path, table_or_empty(entry))
    if tabs[tab.name] then fail(path, "there are two tabs for %s", tab.name) end
    tabs[tab.name] = tab
  end
  if not tabs.Image then fail(path, "this Shadertoy has no Image tab") end
  if tabs["Cube A"] then fail(tabs["Cube A"].path, "cube map passes are not supported") end
  return tabs
end

--- Adds the pass of a tab, and those of the buffers that it reads. A buffer that nothing leads to is left out.
---@param passes table<string, GlslPass>
---@param tabs table<string, Tab>
---@param tab Tab
---@param lacks Lacks
local function add_passes(passes, tabs, tab, lacks)
  local pass, buffers = inputs.pass_of(tab, lacks)
  pass.name = tab.kind == "buffer" and tab.name or nil
  pass.common_path, pass.common = (tabs.Common or {}).path, (tabs.Common or {}).code
  passes[tab.name] = pass
  for _, name in ipairs(buffers) do
    if tabs[name] and not passes[name] then add_passes(passes, tabs, tabs[name], lacks) end
  end
end

---@param path string
---@param info table
---@return string
local function title_of(path, info)
  local title = ('The Shadertoy "%s"'):format(type(info.name) == "string" and info.name or paths.name(path))
  return type(info.username) == "string" and ("%s, by %s."):format(title, info.username) or title .. "."
end

---@param path string
---@param text string
---@param project Project
---@return ToySource
local function describe(path, text, project)
  local shader, passes, lacks = shader_in(path, text), {}, inputs.new_lacks(project, path)
  local tabs = tabs_of(path, shader)
  add_passes(passes, tabs, tabs.Image, lacks)
  local notices = inputs.notices(lacks)
  if tabs.Sound then table.insert(notices, tabs.Sound.path .. ":1: sound is not played, so this tab is left out") end
  local toy = { kind = "shadertoy", title = title_of(path, table_or_empty(shader.info)), notices = notices }
  for _, name in ipairs { "Buffer A", "Buffer B", "Buffer C", "Buffer D", "Image" } do
    toy[#toy + 1] = passes[name]
  end
  return toy
end

return glsl.importer(describe)
