-- The frame graph: the steps that make one frame, each after those that it reads. Nothing declares what a pass reads.
-- Binding a draw list lifts its functions, and that tells.
local native = require "native"
local DrawList = require "render.draw_list"
local History = require "render.history"
local Step = require "render.step"
local add_focus = require "render.focus"
local buffers = require "scene.buffers"
local errors = require "errors.messages"
local material = require "scene.material"
local occlusion = require "render.occlusion"
local shadows = require "render.shadows"
local sky = require "render.sky"
local world = require("shader.world").world

--- Lies under each post entry, for one that blends or discards.
local COPY = {
  material = material.new {
    screen = true,
    queue = -1000000,
    fragment = function(i) return tex2D(world.screen, i.screen_uv) end,
  },
}

---@class FrameGraph
---@field context FrameContext
---@field options FrameOptions with no view and no probe, if they have a focus
---@field common Step
---@field steps Step[] in the order of drawing
---@field visits table<Buffer, "begun"|"planned">
local FrameGraph = {}
FrameGraph.__index = FrameGraph

--- Makes a buffer show the frame before, and gives its step.
---@param buffer Buffer
---@return Step
function FrameGraph:begin_buffer(buffer)
  local context, fields = self.context, buffer.fields
  local size = float2(buffers.size(buffer, self.options.full_size or context.size))
  local object, dress = { material = fields.material, properties = fields.properties }, self.options.dress
  local walk = { objects = { object }, name = "a Buffer", place = buffer.place }
  walk.dress = dress and function() return dress(object, buffer) end
  self.visits[buffer] = "begun"
  context.history:begin(buffer, context.number)
  native.size_target(buffer.back, size.x, size.y, buffer.has_levels)
  local mouse = context.world.mouse * (size / context.size).xyxy
  local step = self.common:with {
    list = DrawList.of(context, buffer, walk),
    changes = { resolution = size, mouse = mouse, previous = buffer.texture },
    image = buffer.back,
    hdr = true,
    keeps_nan = fields.keeps_nan,
    keeps_alpha = true,
    has_box_levels = true,
    is_buffer = true,
    finish = function() History.finish(buffer, context.number) end,
  }
  return step:bind()
end

--- Plans some buffers. The latest goes first, so that in a ring the earliest is drawn first. One that is begun but not
--- planned still shows the frame before.
---@param wanted table<Buffer, true>
function FrameGraph:add_inputs(wanted)
  local inputs = native.keys(wanted)
  table.sort(inputs, function(a, b) return a.number > b.number end)
  for _, buffer in ipairs(inputs) do
    if self.visits[buffer] == "begun" then self.context.history.feeds_back = true end
    if not self.visits[buffer] then
      local step = self:begin_buffer(buffer)
      local name = next((step.list:screen_reads()))
      if name then errors.raise_at(buffer.place, "a Buffer can read world.%s only as an entry of 'post'", name) end
      self:add(step)
    end
  end
end

--- Adds a step, after the buffers that it reads. A probe draws only its own pixel, so where more is to follow it draws
--- aside, and another step draws the whole picture.
---@param step Step
function FrameGraph:add(step)
  self:add_inputs(step.list.inputs)
  table.insert(self.steps, step)
  if step.is_buffer then self.visits[step.list.owner] = "planned" end
  if not step.probe or step.image == self.context.image then return end
  local whole = step:with { probe = false, view = false, is_shown = false, image = step.image, depths = step.depths }
  step.image, step.depths = native.new_image(self.context.size.x, self.context.size.y, true), nil
  table.insert(self.steps, whole)
end

--- Sets a step to draw into new targets, and gives their textures.
---@param step Step
---@param wanted ScreenReads
---@param slot string|integer
---@return Screens
function FrameGraph:draw_screens(step, wanted, slot)
  local renderer, size, blank = self.context.renderer, self.context.size, step.blank
  local colors = wanted.screen and renderer:target("screen", slot, size) or {}
  local depths = wanted.depth and renderer:target("depth", slot, size) or {}
  step.image, step.depths = colors.image, depths.image
  return { screen = colors.texture or blank.screen, depth = depths.texture or blank.depth }
end

--- Gives what is done to the samples of the picture on show. A view shows data, so it gets nothing.
---@param is_later boolean post effects come first
---@return DisplayTransform?
function FrameGraph:display(is_later)
  local setting, options = self.context.setting, self.options
  local tone_map = options.keeps_radiance and 0 or setting.tone_map
  local clamps = tone_map > 0 or setting.clamps or not native.has_floats(self.context.image)
  local has_effect = setting.hdr and (tone_map > 0 or not is_later and (clamps or setting.exposure ~= 0))
  if not has_effect or options.view and not options.probe then return nil end
  return { gain = 2 ^ setting.exposure, tone_map = tone_map, clamps = clamps, is_later = is_later }
end

--- Walks the scene, and gives what every step that draws its objects inherits from. The depth curve makes a distance of
--- how near a sample is, which is 1 at the near plane and 0 at the far one.
---@return Step
function FrameGraph:begin_scene()
  local setting, options = self.context.setting, self.options
  local eye = setting.camera
  local near, far = eye.near, math.min(eye.far, 1e30)
  return self.common:with {
    list = DrawList.of(self.context, self.context.scene, {
      objects = setting.objects,
      backdrop = setting.panorama and setting.sky_blur and not options.alpha and sky(setting.sky_blur) or nil,
      turn = options.turn,
      pivot = eye.target,
      dress = options.dress,
    }),
    background = options.alpha and float4(0) or float4(setting.background, 1),
    depth_curve = eye.ortho and float4(near - far, far, 0, 1) or float4(0, near, 1 - near / far, near / far),
    samples = options.samples,
    hdr = setting.hdr,
    covers = options.alpha,
    keeps_alpha = options.alpha or options.keeps_alpha,
  }
end

--- Plans the scene's objects. Each queue that reads the screen has all those before it drawn again, into a target.
--- Opaque pixels are shaded once whatever lies behind them, so that costs little more than keeping every sample would.
---@param plain Step from begin_scene; it has no view, no probe and no screens
---@param for_post ScreenReads? what the post entries read, if there are any
---@return Screens?
function FrameGraph:add_scene(plain, for_post)
  local context, options, by_queue = self.context, self.options, {}
  local casts = { occlusion(context) }
  casts[#casts + 1] = shadows(context)
  local shown = plain:with({ is_shown = true, view = options.view, probe = options.probe, screens = by_queue }):bind()
  local needs_plain = #casts > 0 or next(plain.list.readers) or options.probe and for_post
  if options.view and needs_plain then plain:bind() end
  for _, fields in ipairs(casts) do
    self:add(plain:with(fields))
  end
  local _, wanted = plain.list:screen_reads()
  for slot, queue in ipairs(native.keys(wanted)) do
    local copy = plain:with { before_queue = queue, is_copy = true, screens = by_queue }
    by_queue[queue] = self:draw_screens(copy, wanted[queue], slot)
    self:add(copy)
  end
  shown.image, shown.display = context.image, self:display(for_post ~= nil)
  local screens = for_post and self:draw_screens(shown, for_post, "post 0")
  self:add(shown)
  return screens
end

--- Binds the entries of `post`. The last must draw the picture, so a Buffer there is followed by a bare copy.
---@param counted integer the objects before them
---@return Step[]
---@return ScreenReads? what they read of the scene, if there are any
function FrameGraph:begin_post(counted)
  local setting, options, steps, reads = self.context.setting, self.options, {}, { screen = true }
  local function begin(entry, position)
    local walk = { objects = { entry }, backdrop = COPY, first_number = counted, dress = options.dress }
    walk.name = ("post[%d]"):format(position)
    local step = self.common:with { list = DrawList.of(self.context, entry or COPY, walk), position = position }
    step.hdr, step.holds_alpha, step.keeps_alpha = setting.hdr, options.alpha, options.alpha
    step.is_shown, step.view, step.probe = true, options.view, entry and options.probe
    counted = step.list.last_number
    return step:bind()
  end
  for position, entry in ipairs(setting.post) do
    local buffer = buffers.by_texture[entry]
    if buffer or not options.skips_post then
      table.insert(steps, buffer and self:begin_buffer(buffer) or begin(entry, position))
      reads.depth = reads.depth or steps[#steps].list:screen_reads().depth
    end
  end
  if #steps > 0 and steps[#steps].is_buffer then table.insert(steps, begin(nil, #setting.post + 1)) end
  return steps, steps[1] and reads
end

--- Plans the entries of `post`, which take turns with two targets.
---@param steps Step[]
---@param screens Screens as the scene left them
function FrameGraph:add_post(steps, screens)
  local turn = 0
  for k, step in ipairs(steps) do
    step.post_screens = screens
    if k == #steps then
      step.image, step.display = self.context.image, self:display(false)
    elseif not step.is_buffer then
      turn = 1 - turn
      screens = { screen = self:draw_screens(step, { screen = true }, "post " .. turn).screen, depth = screens.depth }
    end
    self:add(step)
  end
end

--- Gives a frame's steps, in order. It walks the scene, and makes each buffer that is read show the frame before.
---@param context FrameContext
---@return Step[]
return function(context)
  local options, unfocused = context.options, { view = false, probe = false, skips_post = false }
  local self = setmetatable({ context = context, common = Step.common(context), steps = {}, visits = {} }, FrameGraph)
  self.options = options.focus and setmetatable(unfocused, { __index = options }) or options
  local plain = self:begin_scene()
  local post, for_post = self:begin_post(plain.list.last_number)
  local screens = self:add_scene(plain, for_post)
  if screens then self:add_post(post, screens) end
  if options.focus then add_focus(self, options) end
  return self.steps
end
