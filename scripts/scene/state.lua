-- A pass's render state, from its names to the numbers of src/raster/state.h.
local native = require "native"
local errors = require "errors.messages"
local limits = require "host.limits"
local spelling = require "errors.spelling"

local state = {}

--- What each number stands for.
---@type table<string, table<integer, string>>
state.names = {}

---@param kind string
---@return table<string, integer>
local function numbered(kind)
  local names, numbers = native.enums[kind], {}
  state.names[kind] = table.move(names, 1, #names, 0, {})
  for k, name in ipairs(names) do
    numbers[name] = k - 1
  end
  return numbers
end

local CULLS, TESTS, STENCIL_OPS = numbered "cull", numbered "test", numbered "stencil"
local EQUATIONS, FACTORS = numbered "equation", numbered "factor"
state.TESTS = TESTS
state.OVER = { source = FACTORS.src_alpha, destination = FACTORS.one_minus_src_alpha, equation = EQUATIONS.add }
local BLENDS = {
  off = false,
  alpha = { "src_alpha", "one_minus_src_alpha" },
  add = { "one", "one" },
  premultiplied = { "one", "one_minus_src_alpha" },
  multiply = { "dst_color", "zero" },
}

local STENCIL_FIELDS = errors.set("ref", "test", "pass", "fail", "depth_fail", "read_mask", "write_mask")
local BLEND_FIELDS = { true, true, true, alpha = true }
local LIGHTS = errors.set("all", "other")
state.DEPTH_UNIT = 2 ^ -23 -- the least that is sure to tell two depths apart

--- Each may also be a function of the properties.
state.fields = errors.set(
  "cull",
  "blend",
  "depth_test",
  "depth_write",
  "depth_offset",
  "color_mask",
  "stencil",
  "queue",
  "casts_shadows",
  "each_light"
)

---@class Blending
---@field source integer
---@field destination integer
---@field equation integer

---@class State
---@field cull integer
---@field depth_test integer
---@field depth_write boolean
---@field slope_offset number
---@field depth_offset number
---@field color Blending? nil if it does not blend
---@field alpha Blending?
---@field channels integer
---@field stencil table<string, integer>?
---@field queue integer?
---@field casts boolean? nil if it does not say
---@field each_light "all"|"other"|nil
---@field follows_properties boolean?
---@field is_caster boolean? for export: it stands for its material in shadow maps
---@field is_rigid boolean? it has no vertex function of the user's

---@param check Checker
---@param name any
---@param numbers table<string, integer>
---@return integer
local function blend_part(check, name, numbers)
  if not numbers[name] then
    check:raise(
      "blend",
      "'blend' cannot hold %s%s",
      errors.describe(name),
      spelling.advice(name, spelling.names(numbers))
    )
  end
  return numbers[name]
end

---@param check Checker
---@param names any
---@return Blending
local function blending(check, names)
  errors.checker(names, "'blend'", check.place):only(BLEND_FIELDS)
  return {
    source = blend_part(check, names[1], FACTORS),
    destination = blend_part(check, names[2], FACTORS),
    equation = blend_part(check, names[3] or "add", EQUATIONS),
  }
end

---@param outer Checker
---@return table<string, integer>?
local function stencil(outer)
  if not outer.table.stencil then return nil end
  local check = errors.checker(outer.table.stencil, "'stencil'", outer.place):only(STENCIL_FIELDS)
  return {
    ref = check:integer("ref", 0, 0, 255),
    read_mask = check:integer("read_mask", 255, 0, 255),
    write_mask = check:integer("write_mask", 255, 0, 255),
    test = check:option("test", "always", TESTS),
    pass = check:option("pass", "keep", STENCIL_OPS),
    fail = check:option("fail", "keep", STENCIL_OPS),
    depth_fail = check:option("depth_fail", "keep", STENCIL_OPS),
  }
end

---@param check Checker
---@return number factor
---@return number units
local function depth_offset(check)
  local offset = check:get("depth_offset", { 0, 0 }, "table")
  if type(offset[1]) ~= "number" or type(offset[2]) ~= "number" then
    check:reject("depth_offset", "two numbers, such as { -1, -1 }")
  end
  return offset[1], offset[2]
end

---@param check Checker
---@return integer
local function channels(check)
  local mask, bits = check:get("color_mask", "rgba", "string"), 0
  if mask:find "[^rgba]" then check:reject("color_mask", 'some of the letters "rgba"') end
  for k = 1, 4 do
    bits = bits | (mask:find(("rgba"):sub(k, k)) and 1 << k - 1 or 0)
  end
  return bits
end

---@param check Checker
---@param values fun(): table
---@return Checker of the same fields, but with what each function gives
local function evaluated(check, values)
  local results
  for name in pairs(state.fields) do
    if type(check.table[name]) == "function" then
      results = results or {}
      results[name] = { limits.run("update", check.table[name], values()) }
    end
  end
  if not results then return check end
  local function field(_, name) return (results[name] or { check.table[name] })[1] end
  return errors.checker(setmetatable({}, { __index = field }), check.what, check.place)
end

---@param given Checker of the pass
---@param is_screen boolean
---@param values fun(): table the properties
---@return State
function state.read(given, is_screen, values)
  local check = evaluated(given, values)
  local blend = type(check.table.blend) == "table" and check.table.blend or check:option("blend", "off", BLENDS)
  local factor, units = depth_offset(check)
  return {
    cull = check:option("cull", is_screen and "off" or "back", CULLS),
    depth_test = check:option("depth_test", is_screen and "always" or "lequal", TESTS),
    depth_write = check:get("depth_write", not blend and not is_screen, "boolean"),
    slope_offset = factor,
    depth_offset = units * state.DEPTH_UNIT,
    color = blend and blending(check, blend) or nil,
    alpha = blend and blending(check, blend.alpha or blend) or nil,
    channels = channels(check),
    stencil = stencil(check),
    queue = check.table.queue and check:integer("queue", nil, -1000000, 1000000),
    casts = check:get("casts_shadows", nil, "boolean"),
    each_light = check.table.each_light and check:option("each_light", nil, LIGHTS),
    follows_properties = check ~= given,
  }
end

return state
