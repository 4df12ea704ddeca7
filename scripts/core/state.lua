-- A pass's render state, from its names to the numbers of src/raster/raster.h.
local errors = require "core.errors"
local spelling = require "core.spelling"

local state = {}

---@param ... string
---@return table<string, integer>
local function numbered(...)
  local numbers = {}
  for k, name in ipairs { ... } do
    numbers[name] = k - 1
  end
  return numbers
end

local CULLS = numbered("back", "front", "off")
local TESTS = numbered("never", "less", "equal", "lequal", "greater", "notequal", "gequal", "always")
local EQUATIONS = numbered("add", "subtract", "reverse_subtract", "min", "max")
local FACTORS = numbered(
  "zero",
  "one",
  "src_color",
  "one_minus_src_color",
  "src_alpha",
  "one_minus_src_alpha",
  "dst_color",
  "one_minus_dst_color",
  "dst_alpha",
  "one_minus_dst_alpha",
  "src_alpha_saturate"
)
local BLENDS = {
  off = false,
  alpha = { "src_alpha", "one_minus_src_alpha" },
  add = { "one", "one" },
  premultiplied = { "one", "one_minus_src_alpha" },
  multiply = { "dst_color", "zero" },
}

state.fields = errors.set("cull", "blend", "depth_test", "depth_write", "color_mask", "queue")

---@class State
---@field cull integer
---@field depth_test integer
---@field depth_write boolean
---@field blends boolean
---@field source integer?
---@field destination integer?
---@field equation integer?
---@field channels integer
---@field queue integer?
---@field shaders userdata?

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
---@return integer
local function channels(check)
  local mask, bits = check:get("color_mask", "rgba", "string"), 0
  if mask:find "[^rgba]" then check:reject("color_mask", 'some of the letters "rgba"') end
  for k = 1, 4 do
    bits = bits | (mask:find(("rgba"):sub(k, k)) and 1 << k - 1 or 0)
  end
  return bits
end

---@param check Checker of the pass
---@param is_screen boolean
---@return State
function state.read(check, is_screen)
  local blend = type(check.table.blend) == "table" and check.table.blend or check:option("blend", "off", BLENDS)
  return {
    cull = check:option("cull", is_screen and "off" or "back", CULLS),
    depth_test = check:option("depth_test", is_screen and "always" or "lequal", TESTS),
    depth_write = check:get("depth_write", not blend and not is_screen, "boolean"),
    blends = blend and true or false,
    source = blend and blend_part(check, blend[1], FACTORS) or nil,
    destination = blend and blend_part(check, blend[2], FACTORS) or nil,
    equation = blend and blend_part(check, blend[3] or "add", EQUATIONS) or nil,
    channels = channels(check),
    queue = check.table.queue and check:integer("queue", nil, -1000000, 1000000),
  }
end

--- Gives each pass without a queue the one that suits it, in such a way that an object's passes stay in order.
---@param passes State[]
function state.assign_queues(passes)
  local before = 2000
  for k, pass in ipairs(passes) do
    local shown = pass.channels == 0 and passes[k + 1] or pass -- a pass that only prepares goes with the next
    pass.queue = pass.queue or math.max(k > 1 and before or 2000, shown.queue or shown.blends and 3000 or 2000)
    before = pass.queue
  end
end

return state
