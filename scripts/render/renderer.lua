-- All that is kept from one frame to the next. Each project has one, which a reload hands on to the next project.
local native = require "native"
local History = require "render.history"
local texture = require "scene.texture"

--- A render target, with the texture that shows it.
---@class Target
---@field image Image
---@field texture Texture

---@alias TargetKind "screen"|"depth"|"texels" the last has colours, which are not filtered

---@class Renderer
---@field described table<Material, userdata> each one's last description, as src/render/material.c holds it
---@field histories table<Scene, History>
---@field targets table<string, Target> are kept for their memory alone
---@field occlusions table<integer, OcclusionRequest> an environment's shadow maps, by its set of samples
---@field non_finite table<Image, string> for a picture that NaN or infinity went into, where that was made
local Renderer = {}
Renderer.__index = Renderer

---@param kind TargetKind
---@return Target
local function new_target(kind)
  local image = native.new_target(kind == "depth" and "depth" or "color")
  local filter = kind == "screen" and "trilinear" or "point"
  return { image = image, texture = texture.of_target(image, "clamp", filter, true) }
end

--- For a shader that runs where there is no screen.
---@type Screens
Renderer.BLANK = { screen = new_target("screen").texture, depth = new_target("depth").texture }

---@return Renderer
function Renderer.new()
  local function weak() return setmetatable({}, { __mode = "k" }) end
  local self = { described = weak(), histories = weak(), targets = {}, occlusions = {}, non_finite = weak() }
  return setmetatable(self, Renderer)
end

--- Gives the same target for the same kind and slot. What it held before means nothing.
---@param kind TargetKind
---@param slot string|integer
---@param size float2
---@return Target
function Renderer:target(kind, slot, size)
  local key = kind .. slot
  self.targets[key] = self.targets[key] or new_target(kind)
  native.size_target(self.targets[key].image, size.x, size.y, kind == "screen")
  return self.targets[key]
end

--- Gives a scene's history, rewound unless it can lead up to this frame.
---@param shown Scene
---@param size float2
---@param number integer
---@return History
function Renderer:history(shown, size, number)
  local history = self.histories[shown] or History.new()
  if number <= history.frame or size ~= history.size or not history:is_intact() then history:rewind() end
  self.histories[shown], history.size = history, size
  return history
end

return Renderer
