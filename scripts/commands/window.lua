-- moonlit [FILE]: shows the file, and keeps up with every save.
local native = require "native"
local Live = require "core.live"
local Orbit = require "window.orbit"
local banner = require "window.banner"
local explain = require "core.explain"
local frame = require "core.frame"
local limits = require "core.limits"
local paths = require "core.paths"
local render = require "core.render"
local subject = require "commands.subject"

local POLL_SECONDS, FRAME_SECONDS = 0.01, 1 / 60
local REST_SECONDS = 0.1 -- without a change, before the picture is refined
local EMPTY = 0x1c1f24ff

---@class Viewer
---@field window Window
---@field given table<string, any>
---@field live Live
---@field orbit Orbit
---@field shot Shot?
---@field picture Image? the last good one
---@field spare Image?
---@field started number
---@field frames integer
---@field drawn_at number
---@field is_stale boolean
---@field is_refined boolean
---@field is_animated boolean
---@field is_exposed boolean
---@field has_quit boolean
---@field problem string? of drawing, rather than loading
---@field notice string?
---@field message string? as it is shown
---@field grip { x: number, y: number }?
local Viewer = {}
Viewer.__index = Viewer

--- Draws aside, so that a failure leaves the last picture.
---@param shot Shot
---@param refined boolean
function Viewer:draw(shot, refined)
  local width, height = self.window:begin()
  local image, spec = self.spare, {}
  if not image or image.width ~= width or image.height ~= height then image = native.new_image(width, height) end
  self.drawn_at, self.is_stale, self.is_refined = native.clock(), false, refined
  local time = render.defaults.time + self.drawn_at - self.started
  frame.update(shot.scene, time)
  local notices = frame.draw(
    shot.scene,
    image,
    frame.with(shot.options, {
      time = time,
      frame = self.frames,
      samples = refined and self.given.samples or refined and 4 or 1,
      spec = spec,
      fast = shot == self.shot,
      camera = function(camera) return self.orbit:apply(camera) end,
    })
  )
  render.tell(notices)
  self.shot, self.picture, self.spare, self.frames = shot, image, self.picture, self.frames + 1
  self.is_animated, self.is_exposed = shot.scene.update ~= nil or spec.reads_time == true, true
  self.problem, self.notice = nil, notices[1]
end

---@param name string
---@param x number
---@param y number
function Viewer:handle(name, x, y)
  if name == "quit" or name == "key" and x == "Escape" then
    self.has_quit = true
  elseif name == "press" or name == "release" then
    self.grip = name == "press" and { x = x, y = y } or nil
  elseif name == "move" and self.grip then
    self.orbit:turn(x - self.grip.x, y - self.grip.y)
    self.grip, self.is_stale = { x = x, y = y }, true
  elseif name == "wheel" then
    self.orbit:move_in(x)
    self.is_stale = true
  elseif name == "expose" then
    local width, height = self.window:begin()
    self.is_exposed = true
    self.is_stale = self.is_stale
      or self.picture ~= nil and (self.picture.width ~= width or self.picture.height ~= height)
  end
end

---@param wait number seconds
function Viewer:take_events(wait)
  local name, x, y = self.window:next_event(wait)
  while name do
    self:handle(name, x, y)
    name, x, y = self.window:next_event(0)
  end
end

function Viewer:present()
  local problem = self.live:settled_problem() or self.problem
  local message = problem or self.notice
  if not self.is_exposed and message == self.message then return end
  if problem and message ~= self.message then io.stderr:write(problem, "\n") end
  self.is_exposed, self.message = false, message
  local width, height, scale = self.window:begin()
  if self.picture then
    self.window:image(self.picture, 0, 0, width, height)
  else
    self.window:fill(0, 0, width, height, EMPTY)
  end
  if message then banner.draw(self.window, width, height, scale, message, problem and banner.ERROR or banner.NOTICE) end
  self.window:present()
end

--- A scene that fails stands still until something changes.
function Viewer:redraw()
  local rested = native.clock() - self.drawn_at
  local moves = self.is_stale or self.is_animated and rested >= FRAME_SECONDS
  local refines = not self.is_animated
    and not self.is_refined
    and not self.notice
    and rested > REST_SECONDS
    and self.given.engine ~= "lua"
  if not self.shot or not (moves or refines) then return end
  local drawn, problem = xpcall(self.draw, explain.handler, self, self.shot, not moves)
  if not drawn then
    self.problem, self.is_animated, self.is_refined = problem, false, true
  end
end

---@param given table<string, any>
return function(given)
  local path = given[1] or native.root .. "/materials/blinn_phong.lua"
  subject.check_kind(path)
  if native.stat(path) ~= "file" then
    error(("%s: there is no such file; `moonlit new %s` makes one"):format(path, path), 0)
  end
  local window, problem =
    native.open_window(paths.name(path) .. " - moonlit", render.defaults.width, render.defaults.height)
  if not window then
    error(("cannot open a window: %s; `moonlit render %s -o picture.png` needs none"):format(problem, path), 0)
  end
  local self = setmetatable({
    window = window,
    given = given,
    orbit = Orbit.new(),
    started = native.clock(),
    frames = 0,
    drawn_at = 0,
    is_exposed = true,
  }, Viewer)
  limits.interrupt = function()
    self:take_events(0)
    return self.has_quit or self.live ~= nil and #self.live.watch:changes() > 0
  end
  self.live = Live.new(path, given.trust, function(loaded) self:draw(subject.shot(loaded, given), false) end)
  while not self.has_quit do
    self:present()
    local due = self.is_animated and self.drawn_at + FRAME_SECONDS - native.clock() or POLL_SECONDS
    self:take_events(clamp(due, 0, POLL_SECONDS))
    if not self.live:poll() then self:redraw() end
  end
  window:close()
end
