-- A scene's camera, and its matrices.
local errors = require "core.errors"

local camera = {}

---@class Camera
---@field position float3
---@field target float3
---@field up float3
---@field fov number
---@field near number
---@field far number
---@field ortho number?

local FIELDS = errors.set("position", "target", "up", "fov", "near", "far", "ortho")
local PREVIEW_POSITION = float3(0, 0, 1.8)

--- Checks a camera's fields, and fills in those that are missing.
---@param fields table?
---@param place Place?
---@return Camera
function camera.settle(fields, place)
  local check = errors.checker(fields or {}, "the camera", place):only(FIELDS)
  local settled = {
    position = check:get("position", PREVIEW_POSITION, "float3"),
    target = check:get("target", float3(0), "float3"),
    up = check:get("up", float3(0, 1, 0), "float3"),
    fov = check:number("fov", 45, 0.001, 179.9),
    near = check:get("near", 0.1, "number"),
    far = check:get("far", 100, "number"),
    ortho = check.table.ortho and check:number("ortho", nil, 1e-30, math.huge),
  }
  local reach = distance(settled.position, settled.target)
  if not isfinite(reach) then check:raise("position", "the camera's 'position' and 'target' must be finite") end
  if reach == 0 then
    check:raise("target", "the camera's 'position' and 'target' are the same point, so it has no way to look")
  end
  if not (settled.near > 0 or settled.ortho) then check:reject("near", "above 0") end
  if settled.near >= settled.far or isnan(settled.far) then
    check:raise("near", "the camera's 'near' (%g) must be less than its 'far' (%g)", settled.near, settled.far)
  end
  return settled
end

---@param self Camera
---@return float4x4
function camera.view(self)
  local back = normalize(self.position - self.target)
  local right = cross(self.up, back)
  if length(right) < 1e-9 then
    right = cross(abs(back.z) < 0.5 and float3(0, 0, -sign(back.y)) or float3(0, 1, 0), back)
  end
  right = normalize(right)
  local up = cross(back, right)
  return float4x4(
    right,
    -dot(right, self.position),
    up,
    -dot(up, self.position),
    back,
    -dot(back, self.position),
    0,
    0,
    0,
    1
  )
end

--- As OpenGL's.
---@param self Camera
---@param aspect number
---@return float4x4
function camera.projection(self, aspect)
  local near, far = self.near, math.min(self.far, 1e30)
  if self.ortho then
    local y = 2 / self.ortho
    return float4x4(y / aspect, 0, 0, 0, 0, y, 0, 0, 0, 0, 2 / (near - far), (near + far) / (near - far), 0, 0, 0, 1)
  end
  local y = 1 / math.tan(math.rad(self.fov) / 2)
  return float4x4(
    y / aspect,
    0,
    0,
    0,
    0,
    y,
    0,
    0,
    0,
    0,
    (near + far) / (near - far),
    2 * near * far / (near - far),
    0,
    0,
    -1,
    0
  )
end

return camera
