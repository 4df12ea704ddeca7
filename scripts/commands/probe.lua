-- moonlit probe FILE X Y
local native = require "native"
local Trace = require "debugging.trace"
local errors = require "errors.messages"
local frame = require "render.frame"
local json = require "host.json"
local outputs = require "host.outputs"
local paths = require "host.paths"
local probe = require "debugging.probe"
local render = require "render.render"
local jobs = require "project.jobs"

---@param value any
---@return string
local function shown(value) return type(value) == "string" and '"' .. value .. '"' or probe.text(value) end

---@param say fun(format: string, ...)
---@param name string
---@param value any
local function tell_input(say, name, value)
  if type(value) ~= "table" then return say("  %-24s%s", name, shown(value)) end
  for _, key in ipairs(native.keys(value)) do
    tell_input(say, (type(key) == "string" and "%s.%s" or "%s[%s]"):format(name, key), value[key])
  end
end

---@param say fun(format: string, ...)
---@param at { file: string, line: integer }
---@param depth integer
---@param text string
local function tell_at(say, at, depth, text)
  say("  %-23s %s%s", paths.name(at.file) .. ":" .. at.line, ("  "):rep(depth), text)
end

--- Names the calls and trips that a run is in, but for those that have been named.
---@param say fun(format: string, ...)
---@param run Run
---@param told table<Run, true>
local function tell_run(say, run, told)
  local series = run.series
  if not series or told[run] then return end
  tell_run(say, series.parent, told)
  told[run] = true
  local which = ("%s %d of %d"):format(series.name and "call" or "trip", run.number, series.count)
  local text = series.name and series.name .. (series.count > 1 and ", " .. which or "") or which
  tell_at(say, { file = series.file, line = series.first }, run.depth - 1, text .. ":")
end

---@param say fun(format: string, ...)
---@param trace Trace
---@param inputs string what a Lua shader calls them
local function tell_trace(say, trace, inputs)
  local told = {}
  tell_input(say, trace.inputs_name or inputs, trace.inputs)
  if next(trace.inputs) then say "" end
  for _, step in ipairs(trace.steps) do
    if step.folded then say("  ... %d steps of further trips", step.folded) end
    local name = step.uv
        and ("%s(%s, %s) at level %.2f"):format(step.name, step.texture or "texture", step.uv, step.level)
      or step.name
    tell_run(say, step.run, told)
    tell_at(say, step, step.run.depth, ("%s = %s"):format(name, shown(step.value)))
  end
  for _, text in ipairs(trace.prints) do
    say("  print: %s", text)
  end
  if trace.first_nan then
    say(
      "  The first NaN or infinity that reaches the result is made at %s:%d",
      trace.first_nan.file,
      trace.first_nan.line
    )
  end
end

---@param say fun(format: string, ...)
---@param fragment Fragment
---@param with_vertices boolean
local function tell_fragment(say, fragment, with_vertices)
  say(
    "\nObject %d, triangle %d, pass %d: %s (%s)",
    fragment.object,
    fragment.triangle,
    fragment.pass,
    fragment.material or "a built-in material",
    fragment.engine == "lua" and "the Lua engine" or "native"
  )
  tell_trace(say, fragment, "i")
  if fragment.discarded then say "  It was discarded." end
  if fragment.result then
    say(
      "  It returned %s%s.",
      fragment.result,
      fragment.blends and (", which was blended to %s"):format(fragment.stored) or ""
    )
  end
  for _, vertex in ipairs(with_vertices and fragment.vertices or {}) do
    say("\nVertex %d of that triangle:", vertex.index)
    tell_trace(say, vertex, "v")
  end
end

---@param run Run
---@param name string
---@return boolean
local function is_within(run, name)
  local series = run.series
  return series ~= nil and (series.name == name or is_within(series.parent, name))
end

--- Reads --only.
---@param text string a local's or a function's name, a line, or lines as in 10-20; lines may follow FILE:
---@return fun(step: TraceStep): boolean
local function filter_of(text)
  local file, lines = text:match "^(.+):([%d-]+)$"
  local first, last = (lines or text):match "^(%d+)%-?(%d*)$"
  return function(step)
    if not first then
      return step.name == text or step.name:match "^[%w_]+" == text or is_within(step.run, text)
    end
    local is_in_file = not file or paths.name(step.file) == paths.name(file)
    return is_in_file and step.line >= tonumber(first) and step.line <= (tonumber(last) or tonumber(first))
  end
end

---@param answer Probe
---@param text string
local function narrow(answer, text)
  local is_wanted = filter_of(text)
  for _, fragment in ipairs(answer.fragments) do
    for _, trace in ipairs { fragment, table.unpack(fragment.vertices) } do
      trace.steps = Trace.steps_of(trace.root, is_wanted)
    end
    if fragment.root == answer.root then answer.steps = fragment.steps end
  end
end

--- JSON has no nil, and only the type of a table or a function is known.
---@param trace table a Trace, which loses its tree
local function settle_values(trace)
  trace.root = nil
  for _, step in ipairs(trace.steps) do
    local series = Trace.call_of(step.run).series
    step.call, step.depth, step.run, step.order = series and series.name, step.run.depth, nil, nil
    if step.value == nil then
      step.value = json.null
    elseif type(step.value) == "table" then
      step.value = step.value.type or step.value
    end
  end
  trace.first_nan = trace.first_nan or json.null
end

---@param answer Probe
---@param with_vertices boolean
---@return string
local function as_json(answer, with_vertices)
  for _, fragment in ipairs(answer.fragments) do
    settle_values(fragment)
    for _, vertex in ipairs(fragment.vertices) do
      settle_values(vertex)
    end
    if not with_vertices then
      fragment.vertices, answer.vertices = nil, nil
    end
  end
  answer.color, answer.first_nan = answer.color or json.null, answer.first_nan or json.null
  answer.covered, answer.root = #answer.fragments > 0, nil
  return (json.encode(answer):gsub('"inputs": %[%]', '"inputs": {}'))
end

---@param given CommandLine
---@return integer
return function(given)
  local x, y, size = math.tointeger(tonumber(given[2]) or 0.5), math.tointeger(tonumber(given[3]) or 0.5), {}
  size.width, size.height = render.size(given)
  if not x or not y then errors.misuse "X and Y are whole numbers, counted from 0 at the top left" end
  if x < 0 or y < 0 or x >= size.width or y >= size.height then
    errors.misuse(
      "pixel (%d, %d) is outside the %dx%d picture; X and Y count from 0 at the top left",
      x,
      y,
      size.width,
      size.height
    )
  end
  local write = outputs.take_standard()
  local function say(format, ...) write(format:format(...) .. "\n") end
  local job = jobs.open(given[1], given)
  job.options.samples = given.samples or 1
  frame.update(job.scene, job.options.time)
  local answer = assert(probe.pixel(job.scene, size, job.options, x --[[@as integer]], y --[[@as integer]]))
  if given.only then narrow(answer, given.only) end
  if given.json then
    say("%s", as_json(answer, given.vertices))
  else
    local bytes = answer.encoded and round(answer.encoded * 255)
    say(
      "Pixel (%d, %d) of %dx%d%s",
      x,
      y,
      size.width,
      size.height,
      bytes and (" is %s, saved as #%02x%02x%02x."):format(answer.color, bytes.r, bytes.g, bytes.b) or " fails."
    )
    if #answer.fragments == 0 then say "Nothing covers it, so it shows the background." end
    for _, fragment in ipairs(answer.fragments) do
      if given.only then fragment.inputs = {} end
      tell_fragment(say, fragment, given.vertices)
    end
  end
  if answer.error then io.stderr:write(answer.error, "\n") end
  return answer.error and 1 or 0
end
