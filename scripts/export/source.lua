-- One program's text apart from its functions' bodies: the names that are taken, and what must be declared first.
local spellings = require "export.spellings"

---@class Source
---@field spellings Spellings
---@field taken table<string, any>
---@field definitions string[] of helpers, in the order that they are needed
---@field defined table<string, string> their names, by their text
---@field used table<any, true> what the leaves that were printed need
local Source = {}
Source.__index = Source

---@param language Spellings
---@param taken table<string, any>? names that all the file's programs share
---@return Source
function Source.new(language, taken)
  return setmetatable(
    { spellings = language, taken = setmetatable({}, { __index = taken }), definitions = {}, defined = {}, used = {} },
    Source
  )
end

--- A name as near to the author's as the language allows. Whatever they wrote, it is only ever a name.
---@param wanted string
---@param taken table<string, any>? gets it; by default, those of the whole program
---@return string
function Source:name(wanted, taken)
  taken = taken or self.taken
  local stem = wanted
    :gsub("[^A-Za-z0-9]+", "_")
    :gsub("^[gG][lL]_", "gl")
    :gsub("^%d", "n%0")
    :gsub("ENDCG", "END_CG")
    :gsub("(.)_$", "%1")
    :gsub("^_?$", "value")
  if self.spellings.reserved[stem] or spellings.looks_built_in(stem) then stem = stem .. "_" end
  local name, count = stem, rawget(taken, stem .. " count") or 1
  while taken[name] or self.spellings.reserved[name] do
    count = count + 1
    local runs_on = stem:find "%d$" or spellings.looks_built_in(stem .. count)
    name = stem .. (runs_on and not stem:find "_$" and "_" or "") .. count
  end
  taken[name], taken[stem .. " count"] = true, count
  return name
end

---@param text string
function Source:define(text)
  if not self.defined[text] then table.insert(self.definitions, text) end
  self.defined[text] = text
end

--- The shortest that reads back as the same 32-bit float.
---@param value number
---@return string? text nil if it is not finite
function Source.float(value)
  local bits = string.pack("f", value)
  if not isfinite((string.unpack("f", bits))) then return nil end
  for digits = 1, 9 do
    local text = ("%." .. digits .. "g"):format(value)
    if string.pack("f", tonumber(text) or 0) == bits then
      if value % 1 == 0 and abs(value) < 1e7 then text = ("%.0f"):format(value) end
      return text:find "[.e]" and text or text .. ".0"
    end
  end
end

--- For a comment or a quoted label, which it can neither end nor continue.
---@param text any
---@return string
function Source.plain(text)
  text = tostring(text):gsub('[%c"\\]', " "):gsub("%*/", "* /"):gsub("ENDCG", "END CG")
  return utf8.len(text) and text or (text:gsub("[\128-\255]", "?"))
end

---@param ... string|string[] empty ones are left out
---@return string
function Source.paragraphs(...)
  local kept = {}
  for _, paragraph in ipairs { ... } do
    paragraph = type(paragraph) == "table" and table.concat(paragraph, "\n") or paragraph
    kept[#kept + 1] = paragraph ~= "" and paragraph or nil
  end
  return table.concat(kept, "\n\n")
end

return Source
