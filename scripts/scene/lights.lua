-- Lights as scenes declare them, and as shaders see them in world.lights.
local color = require "shader.color"
local errors = require "errors.messages"
local lookup = require "shader.shadow_lookup"
local tables = require "host.tables"

local lights = {}

local MAX_LIGHTS = 1024
local SPOT_CORE = 0.8 -- the part of a spot light's cone that is at full strength

---@class Light
---@field [string] any

--- Its other fields are in scripts/types/api: `color` includes the intensity, and `direction` is unit.
---@class Lamp
---@field is_bounded boolean? nil without a range, which then costs a kernel nothing
---@field cone float2 the cosines at its edge and at its core
---@field at function
---@field shadow fun(lamp: Lamp, world_pos: float3): number the share of its light that is not blocked
---@field map Texture? if it casts shadows

---@param lamp Lamp
---@param world_pos float3
---@return float3, float3
local function directional(lamp, world_pos) return -lamp.direction, lamp.color * lamp:shadow(world_pos) end

local function unshadowed() return 1.0 end

---@param lamp Lamp
---@param world_pos float3
---@return float3 to_light
---@return number falloff
local function reach(lamp, world_pos)
  local offset = lamp.position - world_pos
  local square = dot(offset, offset)
  local nearness = rsqrt(square)
  local falloff = nearness * nearness
  if lamp.is_bounded then falloff = falloff * saturate(1 - (square * (1 / lamp.range ^ 2)) ^ 2) ^ 2 end
  return offset * nearness, falloff
end

---@param lamp Lamp
---@param world_pos float3
---@return float3, float3
local function point(lamp, world_pos)
  local to_light, falloff = reach(lamp, world_pos)
  return to_light, lamp.color * (falloff * lamp:shadow(world_pos))
end

---@param lamp Lamp
---@param world_pos float3
---@return float3, float3
local function spot(lamp, world_pos)
  local to_light, falloff = reach(lamp, world_pos)
  falloff = falloff * smoothstep(lamp.cone.x, lamp.cone.y, -dot(to_light, lamp.direction))
  return to_light, lamp.color * (falloff * lamp:shadow(world_pos))
end

local KINDS = {
  directional = { at = directional, fields = errors.set("color", "intensity", "shadows", "direction") },
  point = { at = point, fields = errors.set("color", "intensity", "shadows", "position", "range") },
  spot = { at = spot, fields = errors.set("color", "intensity", "shadows", "position", "range", "direction", "angle") },
}

---@type table<Light, { kind: string, place: Place? }>
local made = setmetatable({}, { __mode = "k" })

---@param light Light
---@param linear boolean
---@return Lamp
local function lamp_of(light, linear)
  local kind = made[light].kind
  local check = errors.checker(light, "a " .. kind .. " light", made[light].place):only(KINDS[kind].fields)
  local direction = check:get("direction", float3(0, -1, 0), "float3")
  if not (length(direction) > 0 and isfinite(length(direction))) then
    check:raise("direction", "a light's 'direction' cannot be %s", direction)
  end
  local half_angle = math.rad(check:number("angle", 45, 0, 360)) / 2
  local lamp = {
    kind = kind,
    shadow = unshadowed,
    at = KINDS[kind].at,
    color = color.working(check:get("color", 1, "float4", "float3", "number"), linear)
      * check:get("intensity", 1, "number"),
    position = check:get("position", float3(0), "float3"),
    direction = normalize(direction),
    range = check:number("range", math.huge, 0, math.huge) + 0.0,
    is_bounded = light.range ~= nil or nil,
    cone = float2(math.cos(half_angle), math.cos(half_angle * SPOT_CORE)),
  }
  for name, value in pairs { position = lamp.position, [light.intensity and "intensity" or "color"] = lamp.color } do
    if any(isnan(value)) then check:raise(name, "a light's '%s' cannot be NaN", name) end
  end
  if check:get("shadows", false, "boolean") then
    lamp.shadow = kind == "directional" and lookup.directional or lookup.perspective
    lookup.equip(lamp, nil)
  end
  return lamp
end

---@type table<string, fun(fields: table?): Light>
lights.constructors = {}
for kind in pairs(KINDS) do
  lights.constructors[kind] = function(fields)
    fields = errors.checker(fields == nil and {} or fields, "what Light." .. kind .. " is given").table
    made[fields] = { kind = kind, place = errors.caller() }
    lamp_of(fields, false)
    return fields
  end
end

---@param value any
---@return string? kind if it is a light
function lights.kind_of(value) return made[value] and made[value].kind end

---@param light Light
---@return Place?
function lights.place_of(light) return made[light].place end

--- Gives the lamp that a light would make if some of its fields had other values.
---@param light Light
---@param changes table<string, any>
---@param linear boolean
---@return Lamp
function lights.changed_lamp(light, changes, linear)
  local copy = setmetatable({}, { __index = light })
  for name, value in pairs(changes) do
    copy[name] = value
  end
  made[copy] = made[light]
  return lamp_of(copy, linear)
end

--- For a pass that wants a light where there is none.
local DARKNESS = lamp_of(lights.constructors.directional { intensity = 0 }, false)

--- Gives the index of the first directional light, or 0.
---@param lamps Lamp[]
---@return integer
function lights.main(lamps)
  for k, lamp in ipairs(lamps) do
    if lamp.kind == "directional" then return k end
  end
  return 0
end

--- `world.light` is a copy, as the compiler would tie a kernel to a table that it reaches in two ways.
---@param lamp Lamp? nil for darkness
---@return Lamp
function lights.copy(lamp) return tables.copy(lamp or DARKNESS) end

---@param lamps Lamp[]
---@return Lamp
function lights.copy_of_main(lamps) return lights.copy(lamps[lights.main(lamps)]) end

--- Gives a list that copies each lamp when it is first asked for.
---@param lamps Lamp[]
---@return Lamp[]
function lights.copies(lamps)
  local function copy(copies, k)
    copies[k] = lights.copy(lamps[k])
    return copies[k]
  end
  return setmetatable({}, { __index = copy })
end

---@param check Checker of the scene
---@param list Light[]
---@param linear boolean
---@return Lamp[]
function lights.lamps(check, list, linear)
  if made[list] then check:raise("lights", "'lights' must be a list; put the light in braces") end
  if #list > MAX_LIGHTS then check:raise("lights", "%d lights are past the limit of 1,024", #list) end
  local lamps = {}
  for k = 1, #list do
    if not made[list[k]] then
      check:raise(
        "lights",
        "lights[%d] is %s; make it with Light.directional, Light.point or Light.spot",
        k,
        errors.describe(list[k])
      )
    end
    lamps[k] = lamp_of(list[k], linear)
  end
  return lamps
end

return lights
