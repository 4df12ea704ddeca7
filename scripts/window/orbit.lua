-- The user's turn and zoom, kept apart from the scene's camera so that they survive a reload and an animation.

local RADIANS_PER_UNIT, ZOOM_PER_NOTCH = 0.008, 0.88
local STEEPEST = math.pi / 2 - 0.001

---@class Orbit
---@field yaw number
---@field pitch number
---@field zoom number
local Orbit = {}
Orbit.__index = Orbit

---@return Orbit
function Orbit.new() return setmetatable({ yaw = 0, pitch = 0, zoom = 1 }, Orbit) end

---@param across number
---@param down number
function Orbit:turn(across, down)
  self.yaw, self.pitch = self.yaw - across * RADIANS_PER_UNIT, self.pitch + down * RADIANS_PER_UNIT
end

---@param notches number
function Orbit:move_in(notches) self.zoom = clamp(self.zoom * ZOOM_PER_NOTCH ^ notches, 0.01, 100) end

---@param camera Camera
---@return Camera
function Orbit:apply(camera)
  if self.yaw == 0 and self.pitch == 0 and self.zoom == 1 then return camera end
  local offset = camera.position - camera.target
  local reach = length(offset)
  local own_pitch = asin(clamp(offset.y / reach, -1, 1))
  self.pitch = clamp(own_pitch + self.pitch, -STEEPEST, STEEPEST) - own_pitch
  local yaw, pitch = atan2(offset.x, offset.z) + self.yaw, own_pitch + self.pitch
  camera.position = camera.target
    + float3(sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch)) * (reach * self.zoom)
  camera.ortho = camera.ortho and camera.ortho * self.zoom
  camera.near, camera.far = camera.near * math.min(self.zoom, 1), camera.far * math.max(self.zoom, 1)
  return camera
end

return Orbit
