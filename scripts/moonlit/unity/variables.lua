-- Unity's built-in variables, each as a function that gives its value. They follow OpenGL's conventions. A texture that
-- is computed, and not stored, is a function of its coordinates.
local falloff = require "moonlit.unity.falloff"
local packing = require "moonlit.unity.packing"
local space = require "moonlit.unity.space"

local mirrored, from_mirrored, to_mirrored = space.mirrored, space.from_mirrored, space.to_mirrored

local FRAME_SECONDS = 1 / 60

---@type table<string, fun(): any>
local get = {}

-- Transforms.

function get.unity_ObjectToWorld() return to_mirrored(from_mirrored(world.model)) end
function get.unity_WorldToObject() return to_mirrored(from_mirrored(world.model_inverse)) end
function get.UNITY_MATRIX_V() return from_mirrored(world.view) end
function get.UNITY_MATRIX_I_V() return to_mirrored(inverse(world.view)) end
function get.UNITY_MATRIX_P() return world.projection end
function get.UNITY_MATRIX_VP() return from_mirrored(world.view_projection) end
function get.UNITY_MATRIX_MV() return from_mirrored(mul(world.view, world.model)) end
function get.UNITY_MATRIX_MVP() return from_mirrored(mul(world.view_projection, world.model)) end
function get.UNITY_MATRIX_T_MV() return transpose(get.UNITY_MATRIX_MV()) end
function get.UNITY_MATRIX_IT_MV() return transpose(inverse(get.UNITY_MATRIX_MV())) end
function get.unity_WorldTransformParams() return float4(0, 0, 0, determinant(world.model) < 0 and -1.0 or 1.0) end

--- What Graphics.Blit draws its unit square with.
function get.unity_BlitMatrix() return float4x4(2, 0, 0, -1, 0, 2, 0, -1, 0, 0, 0, 0, 0, 0, 0, 1) end

-- The camera. Unlike the view's, its own space looks down +Z.

function get._WorldSpaceCameraPos() return mirrored(world.camera_pos) end
function get.unity_WorldToCamera() return to_mirrored(get.UNITY_MATRIX_V()) end
function get.unity_CameraToWorld() return from_mirrored(get.UNITY_MATRIX_I_V()) end
function get.unity_CameraInvProjection() return inverse(world.projection) end
function get._ProjectionParams() return float4(1, world.near, world.far, 1 / world.far) end
function get._ScreenParams() return float4(world.resolution, 1 + 1 / world.resolution) end

function get._ZBufferParams()
  local ratio = world.far / world.near
  return float4(1 - ratio, ratio, float2(1 - ratio, ratio) / world.far)
end

function get.unity_OrthoParams()
  return float4(1 / world.projection[1].x, 1 / world.projection[2].y, 0, world.is_orthographic and 1 or 0)
end

-- Time.

function get._Time() return world.time * float4(1 / 20, 1, 2, 3) end
function get._SinTime() return sin(world.time * float4(1 / 8, 1 / 4, 1 / 2, 1)) end
function get._CosTime() return cos(world.time * float4(1 / 8, 1 / 4, 1 / 2, 1)) end
function get.unity_DeltaTime() return float2(FRAME_SECONDS, 1 / FRAME_SECONDS).xyxy end

-- Colour.

---@param gamma float4
---@param linear float4
---@return fun(): float4
local function by_color_space(gamma, linear)
  return function() return world.color_space == "linear" and linear or gamma end
end

get.unity_ColorSpaceGrey = by_color_space(float4(0.5), float4(float3(0.21404114), 0.5))
get.unity_ColorSpaceDouble = by_color_space(float4(2), float4(float3(4.5947938), 2))
get.unity_ColorSpaceLuminance =
  by_color_space(float4(0.22, 0.707, 0.071, 0), float4(0.0396819, 0.4580218, 0.0060965, 1))
get.unity_ColorSpaceDielectricSpec = by_color_space(float4(float3(0.2209163), 0.7790837), float4(float3(0.04), 0.96))

-- Light.

function get.UNITY_LIGHTMODEL_AMBIENT() return float4(world.ambient, 1) end

--- Of the first order, fitted to the ambient light along the six axes.
---@param channel integer
---@return fun(): float4
local function harmonics(channel)
  return function()
    if not world.environment then return float4(0, 0, 0, world.ambient[channel]) end
    local function along(axis) return world.environment:diffuse(mirrored(axis))[channel] end
    local function faces(sign)
      return float3(along(float3(sign, 0, 0)), along(float3(0, sign, 0)), along(float3(0, 0, sign)))
    end
    local ahead, behind = faces(1), faces(-1)
    return float4((ahead - behind) / 2, dot(ahead + behind, 1) / 6)
  end
end

get.unity_SHAr, get.unity_SHAg, get.unity_SHAb = harmonics(1), harmonics(2), harmonics(3)

function get._LightColor0() return float4(world.light.color, 1) end

function get._WorldSpaceLightPos0()
  local light = world.light
  return light.kind == "directional" and float4(-mirrored(light.direction), 0) or float4(mirrored(light.position), 1)
end

function get._LightPositionRange() return float4(mirrored(world.light.position), 1 / falloff.range(world.light)) end

---@param light Lamp
---@return number
local function cone_slope(light) return tan(acos(max(light.cone.x, 0.01))) end

--- A point's length there is its distance over the range. For a spot light, xy / w runs from -0.5 to 0.5 across it.
function get.unity_WorldToLight()
  local light = world.light
  local forward, position = mirrored(light.direction), mirrored(light.position)
  local right = normalize(cross(abs(forward.y) < 0.99 and float3(0, 1, 0) or float3(0, 0, 1), forward))
  local function row(axis) return float4(axis, -dot(axis, position)) / falloff.range(light) end
  local last = light.kind == "spot" and row(forward) * 2 * cone_slope(light) or float4(0, 0, 0, 1)
  return float4x4(row(right), row(cross(forward, right)), row(forward), last)
end

---@param uv float2
---@return float4
local function fading(uv) return float4(falloff.by_distance(world.light, uv.x)) end

---@param uv float2
---@return float4
local function cookie(uv)
  local slope = 2 * length(uv - 0.5) * cone_slope(world.light)
  return float4(falloff.by_angle(world.light, rsqrt(1 + slope * slope)))
end

function get._LightTexture0() return world.light.kind == "spot" and cookie or fading end
function get._LightTextureB0() return fading end

--- Unity's six mip levels stand for roughness r as 6 r (1.7 - 0.7 r).
---@param direction float3
---@param level number
---@return float4
local function reflections(direction, level)
  if not world.environment then return float4(world.ambient, 1) end
  local roughness = (1.7 - sqrt(2.89 - 2.8 * saturate(level / 6))) / 1.4
  return float4(world.environment:specular(normalize(mirrored(direction)), roughness), 1)
end

function get.unity_SpecCube0() return reflections end

-- What has been drawn.

---@param uv float2
---@return number
local function eye_depth(uv) return tex2Dlod(world.depth, uv, 0).x end

---@param uv float2
---@return float4
local function stored_depth(uv)
  local depth, near, far = eye_depth(uv), world.near, world.far
  return float4(
    world.is_orthographic and (depth - near) / (far - near) or (1 - near / depth) / (1 - near / far),
    0,
    0,
    1
  )
end

---@param uv float2
---@return float3
local function view_position(uv)
  local depth = eye_depth(uv)
  return float3((2 * uv - 1) * get.unity_OrthoParams().xy * (world.is_orthographic and 1 or depth), -depth)
end

--- No normals are kept, so they come from the depths, towards whichever neighbour is on the same surface.
---@param uv float2
---@return float4
local function depth_and_normal(uv)
  local centre = (floor(uv * world.resolution) + 0.5) / world.resolution
  local here = view_position(centre)
  local function slope(axis)
    local offset = axis / world.resolution
    local ahead, behind = view_position(centre + offset) - here, here - view_position(centre - offset)
    return abs(ahead.z) < abs(behind.z) and ahead or behind
  end
  local normal = normalize(cross(slope(float2(1, 0)), slope(float2(0, 1))))
  return packing.EncodeDepthNormal(min(-here.z / world.far, 0.99999), normal)
end

function get._CameraDepthTexture() return stored_depth end
function get._CameraDepthNormalsTexture() return depth_and_normal end

return get
