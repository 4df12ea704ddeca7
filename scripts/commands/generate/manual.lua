-- Looks names up in the manual.
local native = require "native"

local manual = {}

--- A paragraph, or a table's heading or row.
---@class Passage
---@field text string
---@field subject string a row's first cell

---@param line string
---@return string[]
local function cells_of(line)
  local cells = {}
  for cell in line:gsub("\\|", "\0"):gmatch "|([^|]+)" do
    cells[#cells + 1] = cell:match("^%s*(.-)%s*$"):gsub("%z", "|")
  end
  return cells
end

---@param line string
---@param headings string[]
---@return Passage
local function row(line, headings)
  local cells, parts = cells_of(line), {}
  for k = 2, #cells do
    parts[#parts + 1] = cells[k] ~= "" and (k > 2 and headings[k] .. ": " or "") .. cells[k] or nil
  end
  return { text = cells[1] .. ": " .. table.concat(parts, "; "), subject = cells[1] }
end

---@param block string lines with no blank one among them
---@param passages Passage[]
local function add_passages(block, passages)
  local heading, rows = block:match "^(|[^\n]*)\n|[-|]+\n(.*)"
  if not heading then return table.insert(passages, { text = block:gsub("\n", " "), subject = "" }) end
  table.insert(passages, { text = table.concat(cells_of(heading), ": "), subject = "" })
  for line in rows:gmatch "[^\n]+" do
    table.insert(passages, row(line, cells_of(heading)))
  end
end

---@param page string as in "reference.md"
---@return table<string, Passage[]> sections by their anchors
function manual.sections(page)
  local text = assert(native.read_file(native.root .. "/doc/" .. page))
  local sections, passages = {}, {}
  for block in (text:gsub("```.-```", ""):gsub("%[([^]`]*)%]%b()", "%1") .. "\n\n"):gmatch "%s*(.-)\n\n" do
    local title = block:match "^#+ (.*)"
    if title then
      passages = {}
      sections[title:lower():gsub(" ", "-")] = passages
    else
      add_passages(block, passages)
    end
  end
  return sections
end

---@param text string
---@param name string
---@return boolean leads some code is `name`, `owner.name` or a call of those
---@return boolean occurs it is a word in some code
local function mentions(text, name)
  local leads, occurs = false, false
  for code in text:gsub('"[^"`]*"', ""):gmatch "`(.-)`" do
    leads = leads or code:match("^[%w_.:]*"):match "[%w_]*$" == name
    occurs = occurs or code:find("%f[%w_]" .. name .. "%f[^%w_]") ~= nil
  end
  return leads, occurs
end

--- The rows that are about a name, or else the first passage to mention it.
---@param section Passage[]
---@param name string
---@return string[]
function manual.about(section, name)
  local rows, leading, passing = {}, nil, nil
  for _, passage in ipairs(section) do
    local leads, occurs = mentions(passage.text, name)
    rows[#rows + 1] = mentions(passage.subject, name) and passage.text or nil
    leading, passing = leading or leads and passage.text, passing or occurs and passage.text
  end
  return #rows > 0 and rows or { leading or passing or nil }
end

return manual
