-- Draws one frame of a scene: fills in `world`, plans the steps and runs them. If its buffers feed back, it first
-- replays the frames that they have missed.
local native = require "native"
local Renderer = require "render.renderer"
local camera = require "scene.camera"
local environment = require "render.environment"
local errors = require "errors.messages"
local keyboard = require "scene.keyboard"
local lights = require "scene.lights"
local limits = require "host.limits"
local plan = require "render.graph"
local scene = require "scene.scene"
local world = require "shader.world"

local frame = {}

local USUAL_FPS, MAX_REPLAY = 60, 1000000
local USUAL_DATE = float4(2000, 0, 1, 0) -- Without a window, a picture must not depend on the day.

---@class FrameOptions
---@field project Project? has the renderer, and finds the files that the scene names as it is drawn
---@field time number?
---@field frame integer?
---@field fps number?
---@field samples integer?
---@field threads integer?
---@field engine "auto"|"native"|"lua"|nil
---@field isa integer? as src/base/cpu.h numbers them
---@field fast boolean? compiles every kernel, even one that is sooner emulated
---@field is_live boolean? more frames will follow, and none waits long for a kernel to be compiled
---@field mouse float4?
---@field keyboard Texture?
---@field date float4? at time 0
---@field delta_time number? if not 1 / fps
---@field environment Texture|string|false|nil instead of the scene's
---@field look table<string, any>? values for any of scene.LOOK, instead of the scene's
---@field is_draft boolean? an environment is summed more coarsely
---@field skips_shortcuts boolean? it is summed even for a material that has `environment_lighting`
---@field keeps_nothing boolean? no work of an earlier frame is used, so that it can be timed
---@field keeps_radiance boolean? the tone map is left out
---@field adjust (fun(setting: Setting))? may move the camera and the lights
---@field turn number? of the objects, in degrees about the upright through the camera's target
---@field properties (fun(material: Material): table?)? gives values that hold for all that material's objects
---@field dress Dress?
---@field view View|false|nil
---@field probe ProbeRequest|false|nil
---@field focus Buffer|table|boolean|nil a buffer or an entry of `post`, to which the view and the probe apply
---@field profile Profile?
---@field finds_non_finite boolean?
---@field skips_post boolean? of the entries of `post`, only the buffers are drawn
---@field alpha boolean? straight alpha over a clear background, in a picture of floats
---@field keeps_alpha boolean? as the shaders leave it
---@field history History? one that outlives the scene; the frame that it ends on may be drawn again
---@field full_size float2? for buffers, where the picture is a coarse one
---@field replaying (fun(share: number))? is told how far a replay has come

--- What drawing a frame found out.
---@class Findings
---@field notice string? the first
---@field reads table<Image, true> the pictures that its shaders read
---@field reads_time boolean?
---@field runs_lua boolean?
---@field shows boolean? some shader sets the local that the view shows
---@field non_finite string?
---@field non_finite_pixel integer? of the picture itself, counted by rows
---@field non_finite_copy string? in a copy of the screen; it becomes `non_finite` if nothing later is found

--- A picture while it is drawn. The second group of fields is set anew for each frame that is planned on the way.
---@class FrameContext
---@field renderer Renderer
---@field scene Scene
---@field image Image
---@field size float2
---@field history History
---@field findings Findings
---@field lists DrawList[] that the frame in hand has walked
---@field bound Step? the last to be bound, as only that can be drawn
---
---@field options FrameOptions
---@field setting Setting
---@field world table<string, any>
---@field number integer
local FrameContext = {}
FrameContext.__index = FrameContext

--- Buffers that feed back start at time 0, so their frames count from there. Only the window counts for itself.
---@param options FrameOptions
---@return integer
local function number_of(options)
  local since_zero = options.history and 0 or (options.time or 0) * (options.fps or USUAL_FPS)
  return math.max(options.frame or 0, math.floor(clamp(since_zero + 0.5, 0, 2 ^ 53)))
end

--- Gives the values that `world` has for a whole frame.
---@param setting Setting
---@param size float2
---@param options FrameOptions
---@return table<string, any>
function frame.world(setting, size, options)
  local eye = setting.camera
  local view, projection = camera.view(eye), camera.projection(eye, size.x / size.y)
  return {
    time = (options.time or 0) + 0.0,
    frame = options.frame or 0,
    first_frame = number_of(options) - (options.frame or 0),
    delta_time = options.delta_time or (1 / (options.fps or USUAL_FPS)),
    date = options.date or USUAL_DATE,
    resolution = size,
    mouse = options.mouse or float4(0),
    keyboard = options.keyboard or keyboard.AT_REST,
    color_space = setting.linear and "linear" or "gamma",
    ambient = setting.ambient,
    lights = setting.lamps,
    light = lights.copy_of_main(setting.lamps),
    environment = setting.panorama and environment.of(setting.panorama, setting, options),
    camera_pos = eye.position,
    is_orthographic = eye.ortho ~= nil,
    near = eye.near + 0.0,
    far = eye.far + 0.0,
    view = view,
    projection = projection,
    view_projection = mul(projection, view),
  }
end

---@param options FrameOptions
---@param changes FrameOptions
---@return FrameOptions
function frame.with(options, changes) return setmetatable(changes, { __index = options }) end

--- Runs the scene's `update`.
---@param shown Scene
---@param time number
function frame.update(shown, time)
  if type(shown.update) ~= "function" then return end
  local _ <close> = world.changed { time = time + 0.0 }
  limits.run("update", shown.update, shown, time + 0.0)
end

--- Gives one for a to-be-closed variable, with a history that can lead up to its frame.
---@param shown Scene
---@param image Image
---@param options FrameOptions
---@return FrameContext
function FrameContext.new(shown, image, options)
  local self = { scene = shown, image = image, size = float2(image.width, image.height), lists = {} }
  self.renderer, self.findings = options.project and options.project.renderer or Renderer.new(), { reads = {} }
  self.history = options.history or self.renderer:history(shown, self.size, number_of(options))
  if number_of(options) < self.history.frame then self.history:rewind() end
  return setmetatable(self, FrameContext)
end

function FrameContext:release()
  while self.lists[1] do
    native.release_list(table.remove(self.lists).instances)
  end
end

FrameContext.__close = FrameContext.release

---@param options FrameOptions
function FrameContext:begin(options)
  self.options, self.setting, self.number = options, scene.read(self.scene, options), number_of(options)
  if options.adjust then options.adjust(self.setting) end
  self.world = frame.world(self.setting, self.size, options)
  if self.history.feeds_back then
    self.world.frame, self.world.first_frame = self.number, 0
  end
  world.show(self.world)
end

--- Keeps the steps that later frames can see. A buffer in `post` that reads the screen needs all that comes before it.
--- One in the Lua engine may read it unnoticed.
---@param steps Step[]
---@return Step[]
local function lasting(steps)
  local kept = {}
  for k, step in ipairs(steps) do
    if step.is_buffer and step.post_screens and (next(step.list.readers) or step.survey.runs_lua) then
      kept = table.move(steps, 1, k, 1, {})
    elseif step.is_buffer then
      table.insert(kept, step)
    end
  end
  return kept
end

--- Draws one frame, with the one retry. A step asks for that when a guess of the lifter's has failed, when a native
--- error needs the Lua engine to explain it, or when the Lua engine has read something that was not yet drawn.
---@param options FrameOptions
---@param is_replay boolean?
---@return boolean settled false if its buffers turn out to feed back, and to have missed frames
function FrameContext:draw(options, is_replay)
  local history, findings, non_finite = self.history, self.findings, self.findings.non_finite
  self:release()
  repeat
    self:begin(options)
    local fed_back, steps = history.feeds_back, plan(self)
    if history.feeds_back and self.number > history.frame + 1 then return false end
    -- Feedback changes what `world.frame` counts from.
    local is_drawn = fed_back == history.feeds_back
    findings.non_finite, findings.non_finite_pixel, findings.non_finite_copy = non_finite, nil, nil
    if options.probe then options.probe.restart() end
    for _, step in ipairs(is_replay and lasting(steps) or steps) do
      is_drawn = is_drawn and step:run()
    end
  until is_drawn
  history.frame, findings.non_finite = self.number, findings.non_finite or findings.non_finite_copy
  return true
end

--- Draws the frames that its buffers have missed.
---@param options FrameOptions
function FrameContext:replay(options)
  local first, number, time = self.history.frame + 1, number_of(options), options.time or 0
  if number - first > MAX_REPLAY then
    local text = "replaying the buffers for %d frames is past the limit of 1 million"
    errors.raise_at(scene.places[self.scene], text, number - first)
  end
  for past = first, number - 1 do
    local moment = time - (number - past) / (options.fps or USUAL_FPS)
    frame.update(self.scene, moment)
    self:draw(frame.with(options, { frame = past, time = moment, view = false, probe = false, focus = false }), true)
    if options.replaying then options.replaying((past + 1 - first) / (number - first)) end
  end
  if first < number then frame.update(self.scene, time) end
end

--- Draws into `image`, or raises.
---@param shown Scene
---@param image Image
---@param options FrameOptions
---@return Findings
function frame.draw(shown, image, options)
  if native.in_shader() then
    errors.raise "a shader cannot draw a picture; do that at the top of the file or in update"
  end
  options = options.samples and options or frame.with(options, { samples = scene.samples(shown) })
  local context <close> = FrameContext.new(shown, image, options)
  local history, findings, fed_back = context.history, context.findings, context.history.feeds_back
  if fed_back or not context:draw(options) then
    if not fed_back then history:rewind() end
    context:replay(options)
    context:draw(options)
  end
  if options.alpha then native.straighten(image) end
  findings.reads_time = findings.reads_time or history.feeds_back
  return findings
end

world.show(frame.world(scene.read(scene.backdrop(), {}), float2(1280, 720), {}))

return frame
