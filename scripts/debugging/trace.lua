-- What one run of a shader did, as a tree of calls, trips of loops and steps. Both engines tell it the same events.
local errors = require "errors.messages"

local FOLD_FROM, KEPT_FIRST, MAX_PRINTS = 8, 3, 1000
local MAX_KEPT = 100000 -- After this many steps, a long series keeps only its latest run.
local MAX_DEPTH = 200 -- Deeper calls count as part of their caller.

---@class TraceStep
---@field file string
---@field line integer
---@field name string what a function returns is "return", and then "return #2"
---@field value any
---@field texture string? for a read, with
---@field uv float2?
---@field level number?
---@field order integer
---@field run Run
---@field folded integer? how many steps before this one were left out

--- The trips of a loop, or the calls that one line makes to one function.
---@class Series
---@field key string tells it from the others in its run
---@field name string? of the function; a loop has none
---@field file string
---@field first integer the lines of the loop or the function, with
---@field last integer
---@field line integer in the run that holds it
---@field parent Run
---@field runs Run[]
---@field count integer of runs, with those that were not kept

--- One call, or one trip.
---@class Run
---@field [integer] TraceStep|Series
---@field series Series? the whole shader has none
---@field number integer in its series
---@field depth integer
---@field by_key table<string, Series>
---@field results TraceStep[] what a call returned

---@class Trace
---@field inputs table
---@field inputs_name string? where it is not the usual `i` or `v`
---@field root Run
---@field steps TraceStep[] once it is finished: in order, with long series folded
---@field prints string[]
---@field index integer? of a vertex, with
---@field clip_pos float4?
---@field result float4? of a fragment
---@field first_nan { file: string, line: integer }?
---@field private run Run
---@field private names table<string, string>
---@field private count integer
---@field private merged_calls integer
---@field private opening table?
local Trace = {}
Trace.__index = Trace

---@param facts table
---@return Trace
function Trace.new(facts)
  facts.root = { number = 1, depth = 0, by_key = {}, results = {} }
  facts.run, facts.prints, facts.names, facts.count, facts.merged_calls = facts.root, {}, {}, 0, 0
  return setmetatable(facts, Trace)
end

--- Functions have no names of their own, so one is read from the line that starts it.
---@param place Place
---@return string
local function function_name(place)
  local text = errors.lines(place.source)[place.line] or ""
  if errors.translated[place.source] then return text:match "([%a_][%w_]*)%s*%(" or "function" end
  return text:match "function%s+([%w_.:]+)" or text:match "([%w_]+)%s*=%s*function%f[^%w_]" or "function"
end

--- Leaves the loops that a line is not in.
---@param line integer
function Trace:reach(line)
  local series = self.run.series
  while series and not series.name and (line < series.first or line > series.last) do
    self.run, series = series.parent, series.parent.series
  end
end

--- Starts the next run of a series, which is made if the run in hand has none with that key.
---@param key string
---@param place Place
---@param last integer
---@param line integer
---@return Series
function Trace:start_run(key, place, last, line)
  local parent = self.run
  local series = parent.by_key[key]
  if not series then
    local file, first = errors.file(place.source), place.line
    series = { key = key, file = file, first = first, last = last, line = line, parent = parent, runs = {}, count = 0 }
    parent.by_key[key], parent[#parent + 1] = series, series
  end
  series.count = series.count + 1
  self.run = { series = series, number = series.count, depth = parent.depth + 1, by_key = {}, results = {} }
  series.runs[#series.runs + (self.count > MAX_KEPT and #series.runs > FOLD_FROM and 0 or 1)] = self.run
  return series
end

--- A whole chunk, which starts at line 0, counts as part of its caller.
---@param place Place where the function starts
---@param last integer its last line
---@param line integer of the call; 0 if moonlit makes it
function Trace:enter(place, last, line)
  if self.run.depth >= MAX_DEPTH or self.merged_calls > 0 or place.line == 0 then
    self.merged_calls = self.merged_calls + 1
    return
  end
  local definition = ("%d-%d%s"):format(place.line, last, place.source)
  self.names[definition] = self.names[definition] or function_name(place)
  self:reach(line)
  self:start_run(line .. " " .. definition, place, last, line).name = self.names[definition]
end

---@param run Run
---@return Run call that it is, or is in
function Trace.call_of(run)
  while run.series and not run.series.name do
    run = run.series.parent
  end
  return run
end

function Trace:leave()
  local series = self.merged_calls == 0 and Trace.call_of(self.run).series
  self.run = series and series.parent or self.run
  self.merged_calls = math.max(self.merged_calls - 1, 0)
end

--- A trip in which nothing happened is taken for the next.
---@param place Place where the loop starts
---@param last integer its last line
---@param id integer tells apart the loops of one function
function Trace:trip(place, last, id)
  if self.merged_calls > 0 then return end
  local key, run = "loop " .. id, self.run
  while run.series and not run.series.name and run.series.key ~= key do
    run = run.series.parent
  end
  local series = run.series
  if series and series.key == key then
    if not run[1] then return end
    self.run = series.parent
  else
    self:reach(place.line)
  end
  self:start_run(key, place, last, place.line)
end

--- A shader starts with its inputs and properties, which are told apart from its steps.
---@param place Place
---@param step table
---@return boolean
function Trace:is_argument(place, step)
  self.opening = self.opening or { place.line }
  local name = step.name:match "^[%w_]*"
  if name == "return" then return false end
  if place.line == self.opening[1] and type(step.value) == "table" then self.opening[name] = true end
  return place.line == self.opening[1] and self.opening[name] == true
end

--- HLSL's arrays start at 0.
---@param index string
---@return string
local function from_zero(index) return ("[%d]"):format(tonumber(index) - 1) end

--- A Unity shader's inputs are the fields of its first struct, under the author's names and in Unity's space.
---@param step table
function Trace:add_input(step)
  local owner, path = step.name:match "^([%w_]+)(.*)"
  if not self.inputs_name then
    self.inputs_name, self.inputs = owner, {}
  end
  if owner == self.inputs_name and type(step.value) ~= "table" then self.inputs[path:sub(2)] = step.value end
end

---@param place Place
---@param step table
function Trace:add(place, step)
  local is_translated = errors.translated[place.source]
  if is_translated then step.name = step.name:gsub("%[(%d+)%]", from_zero) end
  if self.count == 0 and self:is_argument(place, step) then
    if is_translated then self:add_input(step) end
    return
  end
  self:reach(place.line)
  self.count = self.count + 1
  step.file, step.line, step.order, step.run = errors.file(place.source), place.line, self.count, self.run
  table.insert(self.run, step)
  if step.name:find "^return%f[^%w_]" then table.insert(Trace.call_of(self.run).results, step) end
end

---@param text string
function Trace:print(text)
  if #self.prints <= MAX_PRINTS then
    self.prints[#self.prints + 1] = #self.prints < MAX_PRINTS and text or "(and more)"
  end
end

--- The test that ends a loop is no trip.
---@param run Run
local function drop_empty_trips(run)
  for _, series in pairs(run.by_key) do
    if not series.name and not series.runs[#series.runs][1] then
      series.runs[#series.runs], series.count = nil, series.count - 1
    end
    for _, inner in ipairs(series.runs) do
      drop_empty_trips(inner)
    end
  end
end

---@param run Run
---@param is_whole boolean
---@param steps TraceStep[]
local function gather(run, is_whole, steps)
  for _, item in ipairs(run) do
    if item.order then table.insert(steps, item) end
    for k, inner in ipairs(item.runs or {}) do
      local is_folded = not is_whole and item.count > FOLD_FROM and k > KEPT_FIRST and k < #item.runs
      if not is_folded then gather(inner, is_whole, steps) end
    end
  end
end

--- Gives the steps in order: those that are wanted, from every run; or all those of a long series' first and last runs.
---@param root Run
---@param is_wanted (fun(step: TraceStep): boolean)?
---@return TraceStep[]
function Trace.steps_of(root, is_wanted)
  local all, steps, last = {}, {}, 0
  gather(root, is_wanted ~= nil, all)
  table.sort(all, function(a, b) return a.order < b.order end)
  for _, step in ipairs(all) do
    step.folded, last = step.order > last + 1 and step.order - last - 1 or nil, step.order
    steps[#steps + 1] = (not is_wanted or is_wanted(step)) and step or nil
  end
  return steps
end

function Trace:finish()
  drop_empty_trips(self.root)
  self.steps = Trace.steps_of(self.root)
  self.run, self.names, self.count, self.merged_calls, self.opening = nil, nil, nil, nil, nil
end

return Trace
