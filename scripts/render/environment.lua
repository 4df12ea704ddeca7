-- A panorama as shaders see it in world.environment.
local native = require "native"
local integral = require "shader.integral"
local limits = require "host.limits"
local tables = require "host.tables"
local texture = require "scene.texture"

local turned = integral.turned

local environment = {}

local ROUGHEST = 5 -- This is the last level that src/assets/image/panorama.c blurs.
local USUAL_GROUPS = 4

--- What is computed once for each panorama. src/assets/light/quadrature.h describes all but the first.
---@class Prepared
---@field blurred Texture
---@field irradiance Texture
---@field remainder Texture
---@field samples Texture
---@field table Image the picture of `samples`
---@field level_bias number

---@class Environment: Prepared
---@field texture Texture
---@field intensity number
---@field turn float2 the cosine and sine of its rotation
---@field set integer
---@field row number the first of the set's in the table
---@field groups integer in the set
---@field groups_per_sample integer
---@field skips_shortcuts true?
---@field occlusion Occlusion?
---@field diffuse fun(self: Environment, normal: float3): float3
---@field specular fun(self: Environment, direction: float3, roughness: number): float3

---@param self Environment
---@param map Texture
---@param direction float3
---@param level number
---@return float3
local function look_up(self, map, direction, level)
  return texCUBElod(map, turned(direction, self.turn * float2(1, -1)), level).rgb * self.intensity
end

--- Gives what a white matt surface shows.
---@param self Environment
---@param normal float3
---@return float3
local function diffuse(self, normal) return look_up(self, self.irradiance, normal, 0) end

--- Gives what a mirror of some roughness shows.
---@param self Environment
---@param direction float3 of the reflection
---@param roughness number?
---@return float3
local function specular(self, direction, roughness)
  return look_up(self, self.blurred, direction, (roughness or 0) * ROUGHEST)
end

--- By picture, which outlives a reload; and then by whether it is decoded.
---@type table<Image, table<boolean, Prepared>>
local prepared = setmetatable({}, { __mode = "k" })

---@param panorama Texture that is not a Buffer
---@param linear boolean
---@return Prepared
local function prepare(panorama, linear)
  local source = texture.sources[panorama] --[[@as table]]
  local decodes, made = (linear and source.is_srgb) == true, prepared[source.picture] or {}
  prepared[source.picture] = made
  if made[decodes] then return made[decodes] end
  local samples, remainder, irradiance, level_bias = native.build_quadrature(panorama, decodes, limits.threads)
  made[decodes] = {
    blurred = texture.of_target(native.blur_panorama(remainder, limits.threads), "repeat", "trilinear", false),
    irradiance = texture.of_target(irradiance, "repeat", "bilinear", false),
    remainder = texture.of_target(remainder, "repeat", "trilinear", false),
    samples = texture.of_target(samples, "clamp", "point", true),
    table = samples,
    level_bias = level_bias,
  }
  return made[decodes]
end

--- Every pixel sums at least four groups, unless it is a draft; with 16 samples or more it sums 16.
---@param options FrameOptions
---@return integer set
---@return integer groups_per_sample
local function share_out(options)
  local samples = options.samples or USUAL_GROUPS
  if options.is_draft then return 0, 1 end
  if samples >= 16 then return 2, 1 end
  return 1, samples >= USUAL_GROUPS and 1 or samples >= 2 and 2 or USUAL_GROUPS
end

---@param panorama Texture that is not a Buffer
---@param setting Setting
---@param options FrameOptions
---@return Environment
function environment.of(panorama, setting, options)
  local set, groups_per_sample = share_out(options)
  local angle = math.rad(setting.environment_rotation)
  local made = {
    texture = panorama,
    intensity = setting.environment_intensity,
    turn = float2(math.cos(angle), math.sin(angle)),
    set = set,
    row = set * native.quadrature.rows_per_set + 0.0,
    groups = 1 << 2 * set,
    groups_per_sample = groups_per_sample,
    skips_shortcuts = options.skips_shortcuts or nil,
    diffuse = diffuse,
    specular = specular,
  }
  for name, value in pairs(prepare(panorama, setting.linear)) do
    made[name] = value
  end
  return made
end

--- Gives a copy that sums no samples, for a step that needs only to know where a shader discards.
---@param lit Environment?
---@return Environment?
function environment.unlit(lit) return lit and tables.copy(lit, { groups = 0 }) end

return environment
