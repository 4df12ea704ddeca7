-- The inputs of a Shadertoy's tabs, as properties and channels for moonlit.shadertoy. The API names an input's kind and
-- file `ctype` and `src`, and the export `type` and `filepath`.
local native = require "native"
local errors = require "errors.messages"
local glsl = require "import.glsl"
local paths = require "host.paths"

local inputs = {}

--- The ids of the buffers: numbers in the API, and strings in the export.
local BUFFER_IDS =
  { [257] = "A", [258] = "B", [259] = "C", [260] = "D", ["4dXGR8"] = "A", XsXGR8 = "B", ["4sXGR8"] = "C", XdfGR8 = "D" }

--- The kinds of the site's pictures that are not photographs, by how their names start, today and in older shaders.
local STAND_INS = {
  ["0a405"] = "small grey noise",
  ["0c7bf"] = "grey noise",
  ["3083c"] = "small colour noise",
  ["f735b"] = "colour noise",
  ["cb49c"] = "blue noise",
  ["85a6d"] = "dither",
  ["08b42"] = "font",
  ["27012"] = "grey noise volume",
  tex10 = "small grey noise",
  tex11 = "small colour noise",
  tex12 = "grey noise",
  tex15 = "dither",
  tex16 = "colour noise",
}

--- The kinds of input that are files: their type in GLSL, and what stands in for one that STAND_INS lacks.
local PICTURES = {
  texture = { type = "sampler2D", stand_in = "photograph" },
  cubemap = { type = "samplerCube", stand_in = "panorama", shape = "cube" },
  volume = { type = "sampler3D", stand_in = "colour noise volume", shape = "volume" },
}

local RECORDINGS = { music = "music", musicstream = "music", mic = "microphone", video = "video", webcam = "camera" }
local FILTERS = { nearest = "point", linear = "bilinear", mipmap = "trilinear" }

--- What a shader wants and cannot have, each named once.
---@class Lacks
---@field project Project
---@field place Place
---@field pictures string[]
---@field recordings string[]

---@param project Project
---@param path string
---@return Lacks
function inputs.new_lacks(project, path)
  return { project = project, place = { source = "@" .. path, line = 1 }, pictures = {}, recordings = {} }
end

---@param list string[]
---@param name string
local function add_once(list, name)
  for _, known in ipairs(list) do
    if known == name then return end
  end
  list[#list + 1] = name
end

---@param lacks Lacks
---@return string[]
function inputs.notices(lacks)
  local notices, prefix = {}, errors.prefix(lacks.place)
  if lacks.pictures[1] then
    local text = "%sgenerated pictures stand in for Shadertoy's own, which are not beside this file: %s"
    notices[1] = text:format(prefix, table.concat(lacks.pictures, ", "))
  end
  if lacks.recordings[1] then
    notices[#notices + 1] = ("%sthese inputs are blank: %s"):format(prefix, table.concat(lacks.recordings, ", "))
  end
  return notices
end

--- Gives the file's name without its folder, or "" unless that is plain.
---@param input table
---@return string
local function name_of(input)
  local path = input.src or input.filepath
  local name = type(path) == "string" and #path < 1000 and path:gsub(".*[/\\]", "") or ""
  return name:find "^[^%c:.][^%c:]*%.%w+$" and name or ""
end

---@param entry table an input or an output
---@return string?
function inputs.buffer_letter(entry)
  local number = name_of(entry):match "^buffer0([0-3])%."
  return BUFFER_IDS[entry.id] or number and ("ABCD"):sub(number + 1, number + 1)
end

--- Gives the Lua for the name of a picture, or the list of a cube's six, if all of them are beside the file. That may
--- be among thousands, so the folder is not searched for a name that is nearly right.
---@param project Project
---@param name string
---@param is_cube boolean
---@param place Place
---@return string?
local function found_source(project, name, is_cube, place)
  local quoted = {}
  for face = 0, is_cube and 5 or 0 do
    local file = face == 0 and name or name:gsub("%.%w+$", "_" .. face .. "%0")
    local path = paths.join(paths.folder(errors.file(place.source)), file)
    if name ~= "" then project:depend(path) end
    if native.stat(path) ~= "file" then return nil end
    quoted[face + 1] = glsl.quoted(file)
  end
  return is_cube and ("{ %s }"):format(table.concat(quoted, ", ")) or quoted[1]
end

---@param input table
---@param picture table one of PICTURES
---@param options string
---@param lacks Lacks
---@return string lua
local function texture_of(input, picture, options, lacks)
  local name = name_of(input)
  local source = found_source(lacks.project, name, picture.shape == "cube", lacks.place)
  if source then return ("Texture(%s, %s)"):format(source, options) end
  local known = STAND_INS[name:sub(1, 5)]
  local kind = known and (known:find "volume" ~= nil) == (picture.shape == "volume") and known or picture.stand_in
  add_once(lacks.pictures, ("%s (%s)"):format(name == "" and "one with no name" or name, kind))
  return ('shadertoy.stand_in("%s", %s)'):format(kind, options)
end

--- Adds an input to a pass, and gives the name of the buffer that it reads, if any.
---@param pass GlslPass
---@param name string of its uniform
---@param input table
---@param lacks Lacks
---@return string?
local function add_input(pass, name, input, lacks)
  local kind, sampler = input.ctype or input.type, type(input.sampler) == "table" and input.sampler or {}
  local picture, letter = PICTURES[kind], kind == "buffer" and inputs.buffer_letter(input)
  local filter = FILTERS[sampler.filter] and sampler.filter or picture and "mipmap" or "linear"
  local wrap = (sampler.wrap == "repeat" or picture and not sampler.wrap) and "repeat" or "clamp"
  local fields = { ('filter = "%s", wrap = "%s"'):format(filter, wrap) }
  local options = ('{ srgb = false, filter = "%s", wrap = "%s" }'):format(FILTERS[filter], wrap)
  if letter or kind == "keyboard" then
    table.insert(fields, 1, letter and ('buffer = "Buffer %s"'):format(letter) or "keyboard = true")
  elseif picture then
    table.insert(pass.properties, { name = name, lua = texture_of(input, picture, options, lacks) })
    fields[#fields + 1] = picture.shape and ('shape = "%s"'):format(picture.shape)
    fields[#fields + 1] = not picture.shape and tostring(sampler.vflip) == "false" and "flips = true" or nil
    fields[#fields + 1] = tostring(sampler.srgb) == "true" and "decodes = true" or nil
  else
    table.insert(pass.properties, { name = name, lua = ('Texture("black", %s)'):format(options) })
    add_once(lacks.recordings, RECORDINGS[kind] or "one of an unknown kind")
  end
  table.insert(pass.channels, { name = name, lua = ("{ %s }"):format(table.concat(fields, ", ")) })
  pass.declarations = ("%suniform %s %s;"):format(pass.declarations, picture and picture.type or "sampler2D", name)
  return letter and "Buffer " .. letter or nil
end

---@param tab Tab
---@param lacks Lacks
---@return GlslPass
---@return string[] buffers that it reads
function inputs.pass_of(tab, lacks)
  local pass, by_channel, buffers = glsl.pass(tab.path, tab.code), {}, {}
  for _, input in ipairs(tab.inputs) do
    if type(input) == "table" and input.channel then by_channel[input.channel] = input end
  end
  for channel = 0, 3 do
    local input = by_channel[channel]
    buffers[#buffers + 1] = input and add_input(pass, "iChannel" .. channel, input, lacks)
  end
  return pass, buffers
end

return inputs
