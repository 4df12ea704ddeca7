-- The source that ran for one pixel, with each local's value beside its line.
local native = require "native"
local Ui = require "window.ui"
local costs = require "window.costs"
local panel = require "window.panel"
local paths = require "host.paths"
local probe = require "debugging.probe"
local widgets = require "window.widgets"

local inspector = {}

local NUMBERS, INDENT = 32, 14
local WIDEST_SOURCE = 600 -- Values start no further off than this, unless their line is longer.
local SMALL = Ui.CAPTION

--- One line of the panel. A row of the listing takes more than one if its values do not fit beside it.
---@class Listed
---@field row Row?
---@field text string? for what is no row
---@field ink integer?
---@field steps TraceStep[]
---@field split number? where they start

---@param value any
---@return string
local function brief(value)
  if math.type(value) == "float" and value == value then return ("%.4g"):format(value) end
  if not native.kind_of(value):find "^float%d$" then return probe.text(value) end
  local parts = {}
  for k = 1, #value do
    parts[k] = value[k] == value[k] and (math.abs(value[k]) < 100 and "%.3g" or "%.5g"):format(value[k]) or "nan"
  end
  return "(" .. table.concat(parts, ", ") .. ")"
end

---@param step TraceStep
---@return string
local function label(step)
  local name = step.name:gsub("^return%.", "→ "):gsub("^return #%d+", "→"):gsub("^return%f[^%w_]", "→")
  return name .. " " .. brief(step.value)
end

---@param studio Studio
---@param row Row
---@return string? text of its stepper, if it has one
local function counter(studio, row)
  local series = row.series
  if not series or series.count < 2 then return nil end
  return ("‹ %d/%d ›"):format(series.runs[studio.listing:position(series, row.path)].number, series.count)
end

---@param row Row
---@return number
local function text_start(row) return NUMBERS + row.depth * INDENT + (row.number and row.depth > 0 and INDENT or 0) end

--- Values stand beside their line, and those that do not fit there go under it.
---@param ui Ui
---@param studio Studio
---@param list Listed[]
---@param row Row
---@param width number
local function add_row(ui, studio, list, row, width)
  local count = counter(studio, row)
  local taken = text_start(row) + (row.number and 0 or INDENT) + ui:width_of(row.text, SMALL) + Ui.PAD
  local x = math.max(taken + (count and ui:width_of(count, SMALL) + Ui.PAD or 0), math.min(width / 2, WIDEST_SOURCE))
  table.insert(list, { row = row, steps = {}, split = x })
  for _, step in ipairs(row.steps) do
    local needed = ui:width_of(label(step), SMALL)
    if x + needed > width then
      x = math.max(math.min(width / 2, WIDEST_SOURCE, width - needed), NUMBERS)
      table.insert(list, { steps = {}, split = x })
    end
    table.insert(list[#list].steps, step)
    x = x + needed + Ui.PAD
  end
end

---@param ui Ui
---@param studio Studio
---@param answer Probe
---@param width number
---@return Listed[]
local function lay_out(ui, studio, answer, width)
  local list = {}
  local function add(text, ink) table.insert(list, { text = text, ink = ink, steps = {} }) end
  if answer.error then add(answer.error:match "[^\n]*", Ui.ERROR) end
  for _, text in ipairs(answer.prints) do
    add("print: " .. text, Ui.NOTICE)
  end
  for _, row in ipairs(answer.root and studio.listing:rows(answer.root, studio.document.revision.texts) or {}) do
    add_row(ui, studio, list, row, width)
  end
  for _, step in ipairs(answer.root or {}) do
    if step.order then table.insert(list, { steps = { step }, split = NUMBERS }) end
  end
  for _, name in ipairs(native.keys(answer.inputs)) do
    add(("%s.%s = %s"):format(answer.inputs_name or "i", name, brief(answer.inputs[name])), Ui.DIM)
  end
  return list
end

---@param ui Ui
---@param studio Studio
---@param steps TraceStep[]
---@param room Box
local function paint_values(ui, studio, steps, room)
  local x, right = room.x, room.x + room.width
  for _, step in ipairs(steps) do
    local name = ("%s:%d"):format(step.name, step.line)
    local box, is_shown = Ui.box(x, room.y, right - x, room.height), studio.document.shown_local == name
    local ink = step.uv and Ui.DIM or is_shown and Ui.NOTICE or Ui.ACCENT
    box.width = ui:text(label(step), box, { ink = ink, size = SMALL })
    if not step.uv then ui:region(box, { click = function() studio:show_local(name) end }) end
    x = x + box.width + Ui.PAD
  end
end

--- Its left half steps back and its right half on, and so does the wheel.
---@param ui Ui
---@param studio Studio
---@param row Row
---@param text string
---@param box Box
local function paint_stepper(ui, studio, row, text, box)
  local function step(by) studio.listing:step(row, by) end
  ui:fill(Ui.box(box.x, box.y + 1, box.width, box.height - 2), Ui.WELL)
  ui:text(text, box, { size = SMALL, align = 0.5 })
  ui:region(box, {
    click = function(event) step(event.at.x < box.x + box.width / 2 and -1 or 1) end,
    wheel = function(notches) step(-notches) end,
  })
end

---@param ui Ui
---@param studio Studio
---@param row Row
---@param box Box
local function paint_row(ui, studio, row, box)
  local origin, count = studio.examiner.answer.first_nan or {}, counter(studio, row)
  local stepper, x = count and ui:width_of(count, SMALL) + Ui.GAP or 0, box.x + text_start(row)
  local ink = origin.file == row.file and origin.line == row.number and Ui.ERROR or not row.number and Ui.DIM or nil
  for level = 1, row.depth - (row.number and 0 or 1) do
    ui:fill(Ui.box(box.x + NUMBERS + level * INDENT + 3, box.y, 1, box.height), Ui.WELL)
  end
  if row.number then
    local margin = Ui.box(box.x, box.y, NUMBERS - Ui.GAP, box.height)
    ui:text(tostring(row.number), margin, { ink = Ui.DIM, size = SMALL, align = 1 })
  else
    widgets.arrow(ui, float2(x + 3.5, box.y + box.height / 2), studio.listing:shows_inside(row))
    ui:region(box, { click = function() studio.listing:fold(row) end })
    x = x + INDENT
  end
  local room = box.x + box.width - x - (count and stepper + Ui.GAP or 0)
  x = x + ui:text(row.text, Ui.box(x, box.y, room, box.height), { ink = ink, size = SMALL }) + Ui.GAP
  if count then paint_stepper(ui, studio, row, count, Ui.box(x, box.y, stepper, box.height)) end
end

---@param answer Probe
---@return string
local function heading(answer)
  local place = ("Pixel (%d, %d)"):format(answer.x, answer.y)
  if not answer.object then return place .. " shows the background" end
  local origin = answer.first_nan
    and ("  NaN from %s:%d"):format(paths.name(answer.first_nan.file), answer.first_nan.line)
  return ("%s  %s%s"):format(place, answer.color and brief(answer.color) or "fails", origin or "")
end

---@type table<Probe, { list: Listed[], key: string }>
local laid_out = setmetatable({}, { __mode = "k" })

--- Steps the loop or the helper that was stepped last, or else the first that has several runs.
---@param studio Studio
---@param by integer
function inspector.step(studio, by)
  local found
  for _, listed in ipairs((laid_out[studio.examiner.answer or false] or {}).list or {}) do
    local row = listed.row
    if row and counter(studio, row) and (not found or row.path == studio.listing.active) then found = row end
  end
  if found then studio.listing:step(found, by) end
end

--- It lies along the edge of the picture that is further from the pixel.
---@param ui Ui
---@param studio Studio
---@param area Box
---@param pin float2 in units
function inspector.paint(ui, studio, area, pin)
  local answer, gutter = assert(studio.examiner.answer), studio.meter and costs.GUTTER or 0
  local width = area.width - 2 * Ui.PAD - gutter
  local key = studio.listing.version .. " " .. width
  if (laid_out[answer] or {}).key ~= key then
    laid_out[answer] = { key = key, list = lay_out(ui, studio, answer, width) }
  end
  local list = laid_out[answer].list
  studio.listing.longest = math.max(studio.listing.longest or 0, #list)
  local function paint_listed(k, whole)
    local listed, box = list[k] or { steps = {} }, Ui.box(whole.x + gutter, whole.y, width, whole.height)
    local row, split = listed.row, listed.split or 0
    costs.paint_share(ui, row and row.number and studio.meter and studio.meter:cost_of(row.file, row.number), whole)
    if row then paint_row(ui, studio, row, box) end
    if listed.text then ui:text(listed.text, box, { ink = listed.ink, size = SMALL }) end
    paint_values(ui, studio, listed.steps, Ui.box(box.x + split, box.y, width - split, box.height))
  end
  panel.paint(ui, studio, area, {
    heading = heading(answer),
    swatch = answer.encoded and Ui.ink(answer.encoded) or Ui.ERROR,
    count = studio.listing.longest,
    paint_row = paint_listed,
    is_at_top = pin.y > area.y + area.height * 0.55,
    close = function() studio:inspect(nil) end,
  })
end

return inspector
