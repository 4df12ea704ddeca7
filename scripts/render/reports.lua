-- Puts into words what the compiler and the rasterizer report of a step.
local errors = require "errors.messages"
local explain = require "errors.explain"
local limits = require "host.limits"
local material = require "scene.material"
local notices = require "errors.notices"
local slips = require "errors.slips"

local reports = {}

---@param report Report
---@return table<string, any> the user's own functions
local function functions_of(report) return report.pass.description.programs[report.pass.number].given end

--- Gives where a report points, or failing that where its function or material is.
---@param report Report
---@return Place?
function reports.place_of(report)
  if report.source then return { source = report.source, line = report.line } end
  local given = functions_of(report)
  local f = report.shader == "vertex" and given.vertex or given.fragment or given.surface or given.lighting
  return f and errors.definition(f) or material.places[report.pass.description.source]
end

---@param step Step
---@param report Failure
---@return string
function reports.failure(step, report)
  local name, place, object = step.list.name, reports.place_of(report), report.object
  local where = report.shader == "vertex" and ("\n  at vertex %d of object %d"):format(report.vertex, object)
    or step.casts and ("\n  while object %d cast its shadow"):format(object)
    or ("\n  at pixel (%d, %d)%s"):format(report.x, report.y, name and " of " .. name or "")
  if report.thread then return explain.error(limits.name_shortage(report.error), report.thread, place, where) end
  return errors.prefix(place) .. (report.overran and limits.overrun() or report.message or "the shader failed") .. where
end

--- Tells the user of the refusals and slips in one variant.
---@param step Step
---@param found Report[]
---@return boolean any
function reports.review(step, found)
  local worded, knows_reads = {}, true
  for _, report in ipairs(found) do
    if report.kind == "refusal" then
      local prefix = errors.prefix(reports.place_of(report))
      local text = ("%sthe %s function cannot be compiled, because %s"):format(prefix, report.shader, report.message)
      if step.context.options.engine == "native" then error(text, 0) end
      table.insert(worded, text .. "; it runs in the Lua engine, which is far slower")
      knows_reads = knows_reads and report.shader ~= "fragment"
    end
  end
  for _, text in ipairs(found[1] and slips.review(found, functions_of(found[1]), knows_reads) or {}) do
    table.insert(worded, text)
  end
  notices.tell(table.unpack(worded))
  step.context.findings.notice = step.context.findings.notice or worded[1]
  return #worded > 0
end

--- Notes a frame's first NaN or infinity. A pixel of the picture on show is left for the probe to explain.
---@param step Step
---@param outcome Outcome
function reports.note_non_finite(step, outcome)
  local findings, list = step.context.findings, step.list
  local vertex, pixel = outcome.non_finite_vertex, outcome.non_finite_pixel
  if findings.non_finite or findings.non_finite_pixel then return end
  if vertex then
    local text = "%sa vertex of object %d is at a position that is not finite"
    findings.non_finite = text:format(errors.prefix(reports.place_of(vertex)), vertex.object)
  elseif pixel and step.is_shown then
    findings.non_finite_pixel = pixel
  elseif pixel and (list.name or step.is_copy) then
    local width, name = step.image.width, list.name or "the screen that a material reads"
    local text = errors.prefix(list.place) .. ("pixel (%d, %d) of "):format(pixel % width, pixel // width) .. name
    findings[step.is_copy and "non_finite_copy" or "non_finite"] = text .. " is not finite"
  end
end

return reports
