-- Samples what a material returns towards each direction under one white light, a few samples at a time.
local native = require "native"
local Edits = require "window.edits"
local lights = require "scene.lights"
local limits = require "host.limits"
local material = require "scene.material"
local shade = require "render.shade"
local world = require "shader.world"

local SAMPLES, STRIDE = 181, 37 -- coprime, so that a part of the samples is spread over the whole
local RINGS, SPOKES = 40, 12
local SLICE_SECONDS = 0.008
local GIVE_UP_SECONDS = 0.04 -- of the processor's time, so that a busy machine does not count against the material
local MOST_FAILURES = 8 -- A collection, or a kernel that compiles meanwhile, may spoil a slice or two.
local FAR, UP = 1000, float3(0, 0, 1)

--- What is known of one material. The two cuts have a value for each degree, from one horizon to the other.
---@class Curves
---@field along float3[] in the plane of incidence, from the light's side
---@field across float3[] at right angles to that, through the mirror direction
---@field energy float3[] the share of the light that is reflected, for each of Lobe.ENERGY_ANGLES

--- Samples that share a material and a light.
---@class Batch
---@field project Project
---@field used Material
---@field values table<string, any> of its properties
---@field angle number of the light from the normal, in radians
---@field count integer
---@field done integer
---@field failures integer? slices in a row that took no sample
---@field sample fun(k: integer, towards: fun(to_eye: float3): float3)

---@class Lobe
---@field now Curves
---@field before Curves? of the other side of the wipe
---@field angle number from the normal to the light, in radians
---@field chosen_angle number? instead of the scene's
---@field batches Batch[] that are out of date, the most urgent last
---@field fills_window boolean?
---@field is_logarithmic boolean?
---@field version integer?
---@field problem string?
local Lobe = { SAMPLES = SAMPLES, ENERGY_ANGLES = { 0, 10, 20, 30, 40, 50, 60, 70, 80, 85, 88 } }
Lobe.__index = Lobe

---@return Curves
local function new_curves() return { along = {}, across = {}, energy = {} } end

---@return Lobe
function Lobe.new() return setmetatable({ now = new_curves(), angle = 0, batches = {} }, Lobe) end

---@param k integer
---@return number angle from the middle of a cut
function Lobe.angle_of(k) return math.rad(clamp(k - 91, -89.5, 89.5)) end

---@param values float3[]
---@param middle float3
---@param side float3
---@return fun(k: integer, towards: function)
local function cut(values, middle, side)
  return function(k, towards)
    k = k * STRIDE % SAMPLES + 1
    values[k] = towards(middle * cos(Lobe.angle_of(k)) + side * sin(Lobe.angle_of(k)))
  end
end

--- Sums over the hemisphere by the half vector, in rings that crowd round the normal, as moonlit.laws does. Dividing by
--- the sum of the weights makes white Lambert exactly 1.
---@param angle number
---@param finish fun(share: float3)
---@return fun(k: integer, towards: function)
local function energy(angle, finish)
  local to_light, sum, weights = float3(-sin(angle), 0, cos(angle)), float3(0), 0
  return function(k, towards)
    local ring = (k - 1) // SPOKES + 1
    local turn = 2 * math.pi * (k + ring * 0.618) / SPOKES
    local widest = math.pi / 4 + atan2(to_light.x * cos(turn), to_light.z) / 2 -- There the eye is on the horizon.
    local inner, outer = widest * ((ring - 1) / RINGS) ^ 3, widest * (ring / RINGS) ^ 3
    local half = float3(sin((inner + outer) / 2) * float2(cos(turn), sin(turn)), cos((inner + outer) / 2))
    local to_eye = reflect(-to_light, half)
    local weight = dot(to_light, half) * (cos(inner) - cos(outer)) * to_eye.z
    sum, weights = sum + towards(to_eye) * weight, weights + weight
    if k == RINGS * SPOKES then finish(sum / weights / to_light.z) end
  end
end

---@param document Document
---@param revision Revision
---@param curves Curves
function Lobe:add_batches(document, revision, curves)
  local fields, used = document.edits:fields(revision, Edits.slot(revision, document.selected, document.selected_part))
  local values, mirror = {}, float3(sin(self.angle), 0, cos(self.angle))
  for _, field in ipairs(fields) do
    values[field.name] = field.value
  end
  local function add(angle, count, sample)
    local batch = { used = used, values = values, angle = angle, count = count, done = 0, sample = sample }
    batch.project = revision.project
    table.insert(self.batches, batch)
  end
  for k, degrees in ipairs(self.fills_window and Lobe.ENERGY_ANGLES or {}) do
    add(math.rad(degrees), RINGS * SPOKES, energy(math.rad(degrees), function(share) curves.energy[k] = share end))
  end
  if self.fills_window then add(self.angle, SAMPLES, cut(curves.across, mirror, float3(0, 1, 0))) end
  add(self.angle, SAMPLES, cut(curves.along, UP, float3(1, 0, 0)))
end

--- The light's angle is the one at the middle of a ball, where the normal faces the camera. It is a whole number of
--- degrees, so that a sample meets the mirror direction.
---@param document Document
---@param compares boolean
function Lobe:restart(document, compares)
  local eye, before = document.orbit.eye, compares and document:before()
  local lamp = document.setting and document.setting.lamps[1]
  local to_light = lamp and lamp:at(eye.target) or UP
  local angle = self.chosen_angle or acos(clamp(dot(to_light, normalize(eye.position - eye.target)), -1, 1))
  self.angle = isfinite(angle) and math.rad(round(math.deg(angle))) or 0
  self.version, self.batches, self.problem = document.version, {}, nil
  self.before = before and (self.before or new_curves()) or nil
  if before then self:add_batches(document, before, self.before) end
  self:add_batches(document, document.revision, self.now)
end

--- Setting up costs more than shading, so all of a slice's samples are taken inside one call of a stand-in's shader.
---@param batch Batch
---@param deadline number
local function take_samples(batch, deadline)
  local used = batch.used
  local program = select(2, material.passes(used))[1]
  local function fragment(_, p)
    local function towards(to_eye)
      local _ <close> = world.changed { camera_pos = to_eye * FAR }
      local color = shade.point(program, { normal = UP }, p)
      return all(isfinite(color)) and max(color.rgb, 0) or float3(0)
    end
    repeat
      batch.sample(batch.done + 1, towards)
      batch.done = batch.done + 1
    until batch.done == batch.count or native.clock() > deadline
    return 0
  end
  local light = lights.constructors.directional { direction = float3(sin(batch.angle), 0, -cos(batch.angle)) }
  local stand =
    material.new { properties = used.properties, preview = used.preview, screen = used.screen, fragment = fragment }
  material.places[stand] = material.places[used]
  local inputs = { world = { lights = { light }, ambient = 0, environment = false } }
  if not shade.material(batch.project, stand, inputs, batch.values) then
    batch.done = batch.done + 1 -- It has discarded that sample.
    batch.sample(batch.done, function() return float3(0) end)
  end
end

--- Takes as many samples as fit in a moment.
function Lobe:advance()
  local batch, start = self.batches[#self.batches], os.clock()
  local _ <close> = limits.interrupt_with(function() return os.clock() - start > GIVE_UP_SECONDS end)
  local done = batch.done
  local is_sound = batch.used and limits.try(nil, take_samples, batch, native.clock() + SLICE_SECONDS)
  batch.failures = (is_sound or batch.done > done) and 0 or (batch.failures or 0) + 1
  if batch.failures == MOST_FAILURES then
    self.now, self.before, self.batches, self.problem = new_curves(), nil, {}, "This has no plot."
  elseif batch.done >= batch.count then
    table.remove(self.batches)
  end
end

return Lobe
