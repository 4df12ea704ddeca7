-- Definitions for the Lua language server: the types in scripts/types/api and the modules' own source, with what the
-- manual says of each name put above it, where an editor finds it for hovering.
local native = require "native"
local manual = require "commands.generate.manual"

local DECLARATIONS = {
  "^%-%-%-@field ([%w_]+)",
  "^function [%w_.]-([%w_]+)%(",
  "^[%w_.]-([%w_]+) = ",
}

local MODULE_SECTIONS = {
  ["color.lua"] = "reference.md#colours",
  ["laws.lua"] = "testing.md#laws-for-lighting-models",
  ["noise.lua"] = "reference.md#noise",
  ["sdf.lua"] = "reference.md#signed-distances",
}

---@param line string
---@return string?
local function declared_name(line)
  for _, pattern in ipairs(DECLARATIONS) do
    if line:find(pattern) then return line:match(pattern) end
  end
end

--- A line such as "-- reference.md#world" says where the names below it are described.
---@param source string
---@param pages table<string, table<string, Passage[]>>
---@return string
local function described(source, pages)
  local lines, section, annotations_start = {}, {}, 1
  for line in source:gmatch "(.-)\n" do
    local page, anchor = line:match "^%-%- (%S+%.md)#(%S+)$"
    if page then
      pages[page] = pages[page] or manual.sections(page)
      section = pages[page][anchor] or {}
    end
    local name, is_annotation = declared_name(line), line:find "^%-%-%-"
    local passages = name and manual.about(section, name) or {}
    if #passages > 0 then
      local at = is_annotation and #lines + 1 or annotations_start
      table.insert(lines, at, "--- " .. table.concat(passages, "\n---\n--- ") .. (is_annotation and "" or "\n---"))
    end
    lines[#lines + 1] = line
    if not is_annotation then annotations_start = #lines + 1 end
  end
  return table.concat(lines, "\n") .. "\n"
end

--- The server finds a wrong field only in a class, so a module that is a plain table becomes one.
---@param file string
---@param source string
---@return string
local function as_module(file, source)
  local name, returned = "moonlit." .. file:gsub("%.lua$", ""), source:match "\nreturn ([%w_]+)\n$"
  if returned then source = source:gsub("\nlocal " .. returned .. " = {}\n", "\n---@class " .. name .. "%0") end
  return ("---@meta %s\n-- %s\n\n%s"):format(name, MODULE_SECTIONS[file] or "", source)
end

---@param folder string in scripts
---@return table<string, string> texts of its Lua files, by name
local function sources(folder)
  local texts, path = {}, native.root .. "/scripts/" .. folder
  for _, name in ipairs(assert(native.list_folder(path))) do
    texts[name] = name:find "%.lua$" and assert(native.read_file(path .. "/" .. name))
  end
  return texts
end

---@return table<string, string> texts by their paths in a library's folder
return function()
  local texts, pages = {}, {}
  for name, source in pairs(sources "types/api") do
    texts["api/" .. name] = described(source, pages)
  end
  for name, source in pairs(sources "moonlit") do
    texts["modules/" .. name] = described(as_module(name, source), pages)
  end
  return texts
end
