-- A material as a frame needs it. Scripts may change a material's tables at any time, so a description serves for as
-- long as those stay as they are.
local native = require "native"
local material = require "scene.material"
local mesh = require "scene.mesh"
local properties = require "scene.properties"
local state = require "scene.state"
local tables = require "host.tables"

--- Queues are drawn in rising order. Up to LAST_OPAQUE objects keep their order, and above it they go far to near.
local OPAQUE, LAST_OPAQUE, TRANSPARENT = 2000, 2500, 3000

--- Another way to look at a pass, such as by one of its locals.
---@class View
---@field key string
---@field wrap fun(vertex: function, fragment: function, given: table<string, any>): PassSource
---@field has_backdrop boolean? it is for the sky too

--- All that a step's passes depend on, besides their material.
---@class Use
---@field key string is the same for equal uses
---@field view View?
---@field casts boolean? it draws a shadow map
---@field covers boolean? alpha is to say how much of the background is hidden
---@field holds_alpha boolean? alpha is to stay as it is

---@class Description
---@field source Material
---@field states State[]
---@field programs Program[]
---@field defaults table<string, any>
---@field values table<string, any> a second copy of them, which shaders get as `p`
---@field choices table<string, Choice>
---@field screen Mesh? a screen material's own
---@field borrows_surface boolean it lights a model's own surfaces
---@field follows_properties boolean? functions of them decide its state, so an object that sets any needs its own
---@field by_use table<string, PassState[]> what `passes` has given
---@field watched table[] it serves for as long as these stay as they are
---@field kept table holds all that they held, so that nothing else can take those addresses
---@field is_volatile boolean? functions decide some of it, so it serves for one walk only
local Description = {}
Description.__index = Description

--- Watches a table, and any that it inherits from.
---@param value any
function Description:watch(value)
  while type(value) == "table" do
    table.insert(self.watched, value)
    value = native.metafield(value, "__index")
    self.is_volatile = self.is_volatile or type(value) == "function"
  end
end

function Description:watch_material()
  local used = self.source
  for _, pass in ipairs { used, table.unpack(used.passes or {}) } do
    self:watch(pass)
    for name in pairs(state.fields) do
      self:watch(pass[name])
    end
    self:watch(type(pass.blend) == "table" and pass.blend.alpha)
  end
  self:watch(used.passes)
  self:watch(used.properties)
  for _, declared in pairs(used.properties or {}) do
    self:watch((properties.is_range(declared) or properties.is_choice(declared)) and declared)
  end
end

---@param used Material
---@param values table<string, any>? the properties that its render state is to follow, if not its defaults
---@return Description
function Description.new(used, values)
  local self = setmetatable({ source = used, by_use = {}, watched = {}, kept = {} }, Description)
  self.states, self.programs = material.passes(used, values)
  self.defaults, self.values, self.choices = material.values(used), material.values(used), material.choices(used)
  self.screen, self.borrows_surface = used.screen and mesh.named "quad" or nil, material.borrows_surface(self.programs)
  for _, own in ipairs(self.states) do
    self.follows_properties = self.follows_properties or own.follows_properties
  end
  self.is_volatile = self.follows_properties
  if not self.is_volatile then self:watch_material() end
  return self
end

--- Notes that a pass reads the screen or its depth, which may change its queue.
---@param number integer
---@param name "screen"|"depth"
function Description:add_read(number, name)
  local program = self.programs[number]
  program.reads = tables.copy(program.reads, { [name] = true }) -- StepPasses keep the old table.
  for key in pairs(self.by_use) do
    self.by_use[key] = nil
  end
end

--- Chooses each pass's queue. A pass is drawn no earlier than the one before it, and one that writes no colour goes
--- with the next. The pass that says that it casts shadows does; or else the first, if it hides what lies behind it.
---@return integer[] queues
---@return integer? caster
function Description:settle()
  local states, queues, caster = self.states, {}, nil
  for k, own in ipairs(states) do
    local leader = own.channels == 0 and states[k + 1] and k + 1 or k
    local is_transparent = states[leader].color or next(self.programs[leader].reads)
    local natural = states[leader].queue or is_transparent and TRANSPARENT or OPAQUE
    queues[k], caster = own.queue or math.max(queues[k - 1] or OPAQUE, natural), caster or own.casts and k
  end
  local first = states[1]
  local is_masked = first.stencil and first.stencil.test ~= state.TESTS.always
  local is_solid = first.depth_write and first.channels > 0 and not (first.color or is_masked)
  return queues, caster or first.casts == nil and is_solid and queues[1] <= LAST_OPAQUE and 1 or nil
end

--- Gives the Pass that holds one program's compiled variants.
---@param number integer
---@param view View?
---@return Pass
function Description:pass(number, view)
  local program, key = self.programs[number], view and view.key or ""
  if not program.passes[key] then
    local source = view and view.wrap(program.vertex, program.fragment, program.given)
      or { vertex = program.vertex, fragment = program.fragment }
    source.precision = program.given.precision
    program.passes[key] = native.new_pass(source)
  end
  return program.passes[key]
end

---@param number integer
---@param queue integer
---@param use Use
---@return StepPass
function Description:step_pass(number, queue, use)
  local own = self.states[number]
  local pass = setmetatable({
    description = self,
    number = number,
    pass = self:pass(number, use.view),
    queue = queue,
    each_light = not use.casts and own.each_light,
    skips_main_light = own.each_light == "other",
    covers = use.covers,
    color = own.color or use.covers and self.screen and state.OVER or nil,
    channels = use.holds_alpha and own.channels & 7 or own.channels,
    reads = self.programs[number].reads,
    is_reader = next(self.programs[number].reads) ~= nil,
    goes_far_to_near = queue > LAST_OPAQUE,
  }, { __index = own }) --[[@as StepPass]]
  local is_plain = pass.channels == 15 and not (pass.color or own.stencil or own.each_light or pass.goes_far_to_near)
  pass.may_go_near_to_far = #self.states == 1 and is_plain and own.depth_write and own.depth_test == state.TESTS.lequal
  return pass
end

--- Gives the passes that a step draws. A shadow map takes one even if it casts nothing, to see where shadows may fall.
---@param use Use
---@return PassState[]
function Description:passes(use)
  local passes, queues, caster = {}, self:settle()
  for k, queue in ipairs(queues) do
    local pass = self:step_pass(k, queue, use)
    local has_effect = pass.channels > 0 or pass.depth_write or pass.stencil
    if use.casts and k == (caster or 1) and not self.screen or not use.casts and has_effect then
      pass.casts = k == caster
      table.insert(passes, native.new_state(pass))
    end
  end
  self.by_use[use.key] = passes
  return passes
end

return Description
