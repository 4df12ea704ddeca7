-- Explains one pixel. The scene is drawn with trace points compiled in, and src/render/probe.c tells of its fragments.
local native = require "native"
local Stepper = require "debugging.stepper"
local Trace = require "debugging.trace"
local errors = require "errors.messages"
local frame = require "render.frame"
local material = require "scene.material"
local reports = require "render.reports"
local world = require("shader.world").world

local probe = {}

---@type View
local TRACED = {
  key = "(traced)",
  has_backdrop = true,
  wrap = function(vertex, fragment) return { vertex = vertex, fragment = fragment, traces = true } end,
}

---@class Fragment: Trace
---@field object integer
---@field part integer? of its model, if that is drawn part by part
---@field triangle integer
---@field pass integer
---@field material string?
---@field engine string
---@field result float4?
---@field stored float4
---@field blends boolean
---@field is_post boolean?
---@field discarded boolean
---@field vertices Trace[]
---@field place Place? of its function

--- The last of the scene's own fragments that was kept lends its fields to the whole.
---@class Probe
---@field x integer
---@field y integer
---@field color float4?
---@field encoded float4?
---@field error string?
---@field fragments Fragment[]
---@field [string] any

---@param value any as src/render/probe.c gives it
---@param texts table<integer, string>
---@return any
local function spelled(value, texts) return type(value) == "table" and (texts[value.text] or value) or value end

---@param value any
---@return string
function probe.text(value)
  if type(value) == "table" then return value.type or "table" end
  if math.type(value) ~= "float" then return tostring(value) end
  local text = value ~= value and "nan" or ("%.7g"):format(value)
  return text:find "^%-?%d+$" and text .. ".0" or text
end

---@param trace Trace
---@return fun(point: table)
local function point_listener(trace)
  local arguments, texts = { n = 0 }, {}
  return function(point)
    local value = spelled(point.value, texts)
    if point.role == "local" then return trace:add(point, { name = point.name, value = value }) end
    if point.role == "enter" then return trace:enter(point, point.last, point.from) end
    if point.role == "leave" then return trace:leave() end
    if point.role == "trip" then return trace:trip(point, point.last, point.from) end
    if point.role == "argument" then
      arguments.n = arguments.n + 1
      arguments[arguments.n] = value
      return
    end
    if point.role == "text" then
      local done, text = pcall(point.spell, table.unpack(arguments, 1, arguments.n))
      texts[point.number] = done and text or "?"
    elseif point.role == "print" then
      for k = 1, arguments.n do
        arguments[k] = probe.text(arguments[k])
      end
      trace:print(table.concat(arguments, "\t"))
    elseif point.source then
      trace:add(
        point,
        { name = arguments[1], texture = point.name, uv = arguments[2], level = arguments[3], value = arguments[4] }
      )
    end
    arguments = { n = 0 }
  end
end

---@param place Place?
---@return { file: string, line: integer }?
local function location(place)
  return place and place.source and { file = errors.file(place.source), line = place.line } or nil
end

--- A Unity shader's inputs are carried under one key, by moonlit.unity.
---@param inputs table
---@return table
local function as_the_shader_sees(inputs)
  inputs.screen_uv = inputs.screen_uv or (floor(inputs.pixel) + 0.5) / world.resolution
  inputs.uv = inputs.uv or inputs.pixel / world.resolution
  return inputs["(unity)"] or inputs
end

---@param project Project
---@param fragments Fragment[] filled in as the frame is drawn
---@param x integer
---@param y integer
---@return ProbeRequest
local function request_for(project, fragments, x, y)
  local listeners = { x = x, y = y }
  local trace ---@type Trace
  local stepper ---@type Stepper
  local function begin(facts)
    trace = Trace.new(facts)
    stepper, listeners.point = Stepper.new(trace), point_listener(trace)
    project.listener = function(text)
      if coroutine.running() == stepper.thread and not stepper.quiet_calls then trace:print(text) end
    end
    return trace
  end
  function listeners.fragment(report, facts)
    facts.material = (location(material.places[report.pass.description.source]) or {}).file
    facts.pass, facts.place, facts.vertices = report.pass.number, reports.place_of(report), {}
    facts.inputs = as_the_shader_sees(facts.inputs)
    fragments[#fragments + 1] = begin(facts) --[[@as Fragment]]
  end
  function listeners.restart()
    table.move({}, 1, #fragments, 1, fragments)
  end
  function listeners.vertex(facts) table.insert(fragments[#fragments].vertices, begin(facts)) end
  function listeners.event(event, level) return stepper:event(event, level) end
  function listeners.finish(origin, outputs)
    trace.first_nan, project.listener = location(origin or stepper.origin), nil
    if trace.index then
      trace.clip_pos = outputs
    elseif trace.result then
      trace.result = outputs or trace.result
    end
    trace:finish()
  end
  return listeners
end

---@param fragment Fragment
local function settle_first_nan(fragment)
  if not fragment.result or all(isfinite(fragment.result)) then
    fragment.first_nan = nil
  else
    for _, vertex in ipairs(fragment.vertices) do
      fragment.first_nan = fragment.first_nan or vertex.first_nan
    end
    fragment.first_nan = fragment.first_nan or location(fragment.place)
  end
  fragment.place = nil
end

--- The pixel must be in the picture. An error at that pixel is part of the answer; any other is raised.
---@param shown Scene
---@param size { width: integer, height: integer }
---@param options FrameOptions
---@param x integer
---@param y integer
---@param is_brief boolean? it leaves out the steps, and so needs no kernels but the picture's
---@return Probe
function probe.pixel(shown, size, options, x, y, is_brief)
  local image, fragments = native.new_image(size.width, size.height, true), {}
  local project = assert(options.project)
  local changes = { probe = request_for(project, fragments, x, y), fast = false, finds_non_finite = false }
  changes.view = not is_brief and TRACED
  local drawn, problem = pcall(frame.draw, shown, image, frame.with(options, changes))
  project.listener = nil
  if not drawn and #fragments == 0 then error(problem, 0) end
  local answer =
    { x = x, y = y, fragments = fragments, inputs = {}, steps = {}, prints = {}, error = not drawn and problem or nil }
  if drawn then
    answer.color, answer.encoded = image:pixel(x, y), image:encoded(x, y)
  end
  local top = nil
  for _, fragment in ipairs(fragments) do
    settle_first_nan(fragment)
    answer.first_nan = answer.first_nan or fragment.first_nan
    table.move(fragment.prints, 1, #fragment.prints, #answer.prints + 1, answer.prints)
    if not top or not (fragment.discarded and not top.discarded or fragment.is_post and not top.is_post) then
      top = fragment
    end
  end
  for _, name in
    ipairs(top and {
      "object",
      "part",
      "triangle",
      "pass",
      "engine",
      "inputs",
      "inputs_name",
      "steps",
      "root",
      "result",
      "discarded",
      "vertices",
    } or {})
  do
    answer[name] = top[name]
  end
  return answer
end

--- For a project's `explain_non_finite`.
---@param shown Scene
---@param image Image
---@param options FrameOptions
---@param pixel integer
---@return string
function probe.non_finite(shown, image, options, pixel)
  local x, y = pixel % image.width, pixel // image.width
  local answer = probe.pixel(shown, image, options, x, y)
  for _, fragment in ipairs(answer.fragments) do
    local origin = fragment.first_nan
    if origin then
      return ("pixel (%d, %d) is %s, because of %s:%d"):format(x, y, fragment.result, origin.file, origin.line)
    end
  end
  return ("pixel (%d, %d) is not finite"):format(x, y)
end

return probe
