-- A pixel's trace as lines of source. Of each loop and each helper it shows one run, which the user chooses.
local errors = require "errors.messages"

---@class Row
---@field depth integer of helpers
---@field file string
---@field number integer? of a line of source; a call has none
---@field text string
---@field steps TraceStep[] the last that set each name, or what a call returned
---@field series Series? a loop that starts on the line, or the call
---@field path string? names the series in any trace of this pixel

---@class Listing
---@field chosen table<string, integer> by path, the run that is shown, if not the last
---@field is_open table<string, boolean> by path, where the user has said
---@field active string? the path that the keys step
---@field longest integer? the most lines that it has taken; the panel keeps them, so a stepper stays under the mouse
---@field version integer rises with every change
local Listing = {}
Listing.__index = Listing

---@return Listing
function Listing.new() return setmetatable({ chosen = {}, is_open = {}, version = 0 }, Listing) end

---@param series Series
---@param path string
---@return integer position in its `runs`
function Listing:position(series, path) return math.min(self.chosen[path] or #series.runs, #series.runs) end

--- Stepping on from the last run comes to the first, and back from the first to the last.
---@param row Row
---@param by integer
function Listing:step(row, by)
  local position = (self:position(row.series, row.path) - 1 + by) % #row.series.runs + 1
  self.chosen[row.path], self.active, self.version = position, row.path, self.version + 1
end

--- An entry function starts open, and a helper folded.
---@param row Row
---@return boolean
function Listing:shows_inside(row)
  if self.is_open[row.path] == nil then return row.depth == 0 end
  return self.is_open[row.path]
end

---@param row Row
function Listing:fold(row)
  self.is_open[row.path], self.version, self.longest = not self:shows_inside(row), self.version + 1, nil
end

---@param step TraceStep
---@return boolean
local function is_plain(step) return step.name ~= "_" and type(step.value) ~= "table" end

--- Sorts what a run and its chosen trips did by line.
---@param run Run
---@param path string
---@param lines table<integer, table> each has `steps`, `calls` and `loops`
function Listing:gather(run, path, lines)
  for _, item in ipairs(run) do
    local line = lines[item.line] or { steps = {}, at = {}, calls = {}, loops = {} }
    local own_path = path .. "/" .. (item.key or "")
    lines[item.line] = line
    if item.order and is_plain(item --[[@as TraceStep]]) then
      line.at[item.name] = line.at[item.name] or #line.steps + 1
      line.steps[line.at[item.name]] = item
    elseif item.runs and item.runs[1] then
      table.insert(item.name and line.calls or line.loops, { series = item, path = own_path })
      if not item.name then self:gather(item.runs[self:position(item --[[@as Series]], own_path)], own_path, lines) end
    end
  end
end

--- What listing one trace needs.
---@class Lister
---@field rows Row[]
---@field lines_of fun(file: string): string[]
---@field ends table<string, integer> by first line and file, the last line of each function that was called

--- The tables that an entry function is given are told elsewhere: the inputs, the properties and the surface.
---@param steps TraceStep[]
---@return TraceStep[]
local function without_fields(steps)
  local kept = {}
  for _, step in ipairs(steps) do
    kept[#kept + 1] = (step.uv or step.name:find "^return" or not step.name:find "[.[]") and step or nil
  end
  return kept
end

--- A helper that is defined inside takes one line here, as it is listed where it is called.
---@param lister Lister
---@param call Row
---@param run Run
function Listing:add_source(lister, call, run)
  local series, lines, depth = call.series --[[@as Series]], {}, call.depth
  local texts, number = lister.lines_of(series.file), series.first
  local margin = #(texts[number] or ""):match "^%s*"
  self:gather(run, call.path, lines)
  while number <= series.last do
    local line, text = lines[number] or { steps = {}, calls = {}, loops = {} }, texts[number] or ""
    local inner_end = number > series.first and lister.ends[number .. series.file] or number
    local loop = line.loops[1] or {}
    text = text:sub(math.min(margin, #text:match "^%s*") + 1) .. (inner_end > number and " …" or "")
    local row = { depth = depth, file = series.file, number = number, text = text }
    row.series, row.path = loop.series, loop.path
    row.steps = depth == 0 and number == series.first and without_fields(line.steps) or line.steps
    lister.rows[#lister.rows + 1] = text:find "%S" and row or nil
    for _, inner in ipairs(line.calls) do
      self:add_call(lister, inner.series, inner.path, depth + 1)
    end
    number = lines[inner_end] and inner_end > number and inner_end or inner_end + 1
  end
end

---@param lister Lister
---@param series Series
---@param path string
---@param depth integer
function Listing:add_call(lister, series, path, depth)
  local run = series.runs[self:position(series, path)]
  local row = { depth = depth, file = series.file, text = series.name, steps = {}, series = series, path = path }
  table.insert(lister.rows, row)
  if self:shows_inside(row) then return self:add_source(lister, row, run) end
  for _, step in ipairs(run.results) do
    row.steps[#row.steps + 1] = is_plain(step) and step or nil
  end
end

---@param run Run
---@param ends table<string, integer>
local function note_functions(run, ends)
  for _, series in pairs(run.by_key) do
    if series.name then ends[series.first .. series.file] = series.last end
    for _, inner in ipairs(series.runs) do
      note_functions(inner, ends)
    end
  end
end

---@param root Run
---@param texts table<string, string> of the files, as they were loaded
---@return Row[]
function Listing:rows(root, texts)
  local split = {}
  local function lines_of(file)
    split[file] = split[file] or errors.lines("@" .. file, texts[file])
    return split[file]
  end
  local lister = { rows = {}, lines_of = lines_of, ends = {} }
  note_functions(root, lister.ends)
  for _, series in ipairs(root) do
    if series.runs then self:add_call(lister, series --[[@as Series]], series.key, 0) end
  end
  -- An entry function on its own needs no heading.
  local key, only = next(root.by_key)
  if only and only.count == 1 and not next(root.by_key, key) and lister.rows[2] then table.remove(lister.rows, 1) end
  return lister.rows
end

return Listing
