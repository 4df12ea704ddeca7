-- One step of a frame: a draw list is bound, and drawn into something.
local native = require "native"
local Renderer = require "render.renderer"
local buffers = require "scene.buffers"
local lights = require "scene.lights"
local limits = require "host.limits"
local reports = require "render.reports"
local world = require "shader.world"

--- These are the fields that only the scripts read. scripts/types/drawing.lua has the rest.
---@class Step
---@field context FrameContext
---@field list DrawList
---@field view View|false|nil
---@field covers boolean? as in a Use
---@field holds_alpha boolean? likewise
---@field lights Lamp[] copies of the scene's; the one at 0 is black, for a scene that has no main light
---@field survey Survey? from its last binding
---@field screens table<integer, Screens> by queue
---@field post_screens Screens? for all its passes, if it is an entry of `post`
---@field changes table<string, any>? to `world`, while it is bound and drawn
---@field finish fun(step: Step)|false|nil is called once it is drawn
---@field is_shown boolean? it draws what the user looks at
---@field is_buffer boolean?
---@field is_copy boolean? it draws the screen that a queue reads
---@field is_early boolean? since it was bound, it has read something that it was not known to
local Step = { review = reports.review, blank = Renderer.BLANK, is_shader = true }

--- Gives a step that inherits all the fields that it does not have.
---@param fields table
---@return Step
function Step:with(fields) return setmetatable(fields, { __index = self }) end

--- Gives what all a frame's steps inherit from.
---@param context FrameContext
---@return Step
function Step.common(context)
  local options, lamps = context.options, context.setting.lamps
  return Step:with {
    context = context,
    linear = context.setting.linear,
    samples = 1,
    screens = {},
    before_queue = 1 << 30, -- It is past every queue.
    light_count = #lamps,
    main_light = lights.main(lamps),
    threads = options.threads or limits.threads,
    isa = options.isa or #native.instruction_sets - 1,
    trip_bits = limits.trip_bits,
    uses_lua = options.engine == "lua",
    fast = options.fast or options.fast == nil and options.engine == "native",
    is_live = options.is_live,
    profile = options.profile,
    finds_non_finite = options.finds_non_finite,
  }
end

--- Is called before each run of items that have the same light, and read the screen of the same queue.
---@param light integer
---@param queue integer
function Step:place(light, queue)
  world.place(self.lights[light], self.post_screens or self.screens[queue] or self.blank)
end

--- Is called for a pass that has just read a blank; and with no name, for one that is known to read the screen.
---@param pass StepPass
---@param name "screen"|"depth"|nil
function Step:note_read(pass, name)
  self.list.readers[pass.description] = true
  if name and not pass.reads[name] then
    pass.description:add_read(pass.number, name)
    self.is_early = true
  end
end

--- Binds or draws its list, and notes which pictures were read meanwhile.
---@param action fun(instances: Instances, step: Step): table
---@return any
function Step:act(action)
  local _ <close> = world.changed(self.changes)
  local _ <close> = action == native.draw and self.survey.runs_lua and world.noting_time(self.context.findings) or nil
  native.take_reads()
  local result, reads = limits.run(nil, native.shade, self, action, self.list.instances, self), native.take_reads()
  for picture in pairs(reads) do
    self.context.findings.reads[picture] = true
  end
  for _, buffer in pairs(next(reads) and buffers.by_texture or reads) do
    if reads[buffer.front] and not self.list.inputs[buffer] then
      self.list.inputs[buffer], self.is_early = true, true
    end
  end
  return result
end

---@param view View|false|nil
---@param fields table has the rest of the Use
---@return Use
local function use_of(view, fields)
  local use = { view = view or nil, casts = fields.casts, covers = fields.covers, holds_alpha = fields.holds_alpha }
  use.key = ("%s %s %s %s"):format(use.view and use.view.key, use.casts, use.covers, use.holds_alpha)
  return use
end

--- Lifts whatever has no variant yet, and fetches the uniforms. Afterwards its list knows what it reads.
---@return Step
function Step:bind()
  local context, view = self.context, self.profile and self.profile.view or self.view
  self.use, self.backdrop_use = use_of(view, self), use_of(view and view.has_backdrop and view, { casts = self.casts })
  self.lights, self.is_early = lights.copies(context.setting.lamps), false
  self.survey = self:act(native.bind)
  context.bound = not self.is_early and self or nil
  for _, name in ipairs { "reads_time", "runs_lua", "shows" } do
    context.findings[name] = context.findings[name] or self.survey[name]
  end
  return self
end

--- Draws it, or raises. Only running it shows what a function in the Lua engine reads, so that is where a step may turn
--- out to have come too early; the frame is then planned again.
---@return boolean is_drawn
function Step:run()
  local context = self.context
  if context.bound ~= self then self:bind() end
  local outcome = (self.is_early or self.survey.failure) and self.survey or self:act(native.draw)
  if self.is_early then context.history.learned[self.list.owner] = self.list.inputs end
  if self.is_early or outcome.asks_again then return false end
  if outcome.failure then error(reports.failure(self, outcome.failure), 0) end
  reports.note_non_finite(self, outcome)
  if self.finish then self:finish() end
  return true
end

return Step
