-- Tells the compiler what each C function does. Its stand-in is a Lua function that is lifted in its place, the name of
-- one of the lifter's builtins (src/lift/builtins.c and maths.c), or the reason that it cannot be compiled.
local native = require "native"
local color = require "shader.color"
local slips = require "errors.slips"
local world = require "shader.world"

local error, select, type, rawget, tonumber = error, select, type, rawget, tonumber
local keys, metafield, math = native.keys, native.metafield, math

-- Weak, so that the functions of an environment go with it.
---@type table<function, string|function>
local stand_ins = setmetatable({}, { __mode = "k" })

--- Gives a function that the lifter takes for one of its builtins.
---@param builtin string
---@param f function?
---@return function
local function as_builtin(builtin, f)
  f = f or function() return builtin end
  stand_ins[f] = builtin
  return f
end

for name, f in pairs {
  type = type,
  select = select,
  setmetatable = setmetatable,
  getmetatable = getmetatable,
  error = error,
  rawget = rawget,
  rawset = rawset,
  rawlen = rawlen,
  rawequal = rawequal,
  kind_of = native.kind_of,
  keys = keys,
  metafield = metafield,
  remark = slips.remark,
  offer = slips.offer,
} do
  stand_ins[f] = name
end
for name in ("abs acos asin atan ceil cos exp floor fmod log sin sqrt tan tointeger type ult"):gmatch "%a+" do
  stand_ins[math[name]] = "math." .. name
end
for _, library in ipairs { string, utf8 } do
  for _, f in pairs(library) do
    if type(f) == "function" then stand_ins[f] = "pure" end
  end
end
for _, f in pairs(coroutine) do
  stand_ins[f] = "it uses coroutines"
end
stand_ins[string.format] = "text"
stand_ins[string.sub], stand_ins[string.byte] = "slice", "slice"
stand_ins[pcall] = "pcall"
stand_ins[xpcall] = function(f, _, ...) return pcall(f, ...) end
stand_ins[math.random] = "it calls math.random, which changes state outside the function; use a hash of the position"
stand_ins[math.randomseed] = stand_ins[math.random]

local unpack_between = as_builtin("unpack")
local spell = as_builtin("text", function(value) return tostring(value) end)
local parse = as_builtin("pure", function(...) return tonumber(...) end)

--- A float's 32 bits as an integer, and back, for moonlit's own modules.
---@class FloatBits
local float_bits = {
  bits_of = as_builtin("math.bits_of", function(x) return (("I4"):unpack(("f"):pack(x))) end),
  float_of = as_builtin("math.float_of", function(bits) return (("f"):unpack(("I4"):pack(bits & 0xffffffff))) end),
}

stand_ins[assert] = function(...)
  if not ... then error() end
  return ...
end

stand_ins[tostring] = function(value)
  local own = metafield(value, "__tostring")
  if own then return own(value) end
  return spell(value)
end

stand_ins[tonumber] = function(value, base)
  if base ~= nil then return parse(value, base) end
  if type(value) == "string" then return parse(value) end
  return type(value) == "number" and value or nil
end

local function next_item(list, k)
  local item = list[k + 1]
  if item ~= nil then return k + 1, item end
end
stand_ins[ipairs] = function(list) return next_item, list, 0 end
stand_ins[ipairs {}] = next_item

stand_ins[next] = function(t, previous)
  local list, passed = keys(t), previous == nil
  for k = 1, #list do
    local key = list[k]
    if passed and rawget(t, key) ~= nil then return key, rawget(t, key) end
    passed = passed or key == previous
  end
  return nil
end

---@param value any
---@return number
local function number(value) return type(value) == "number" and value or tonumber(value) or error() end

stand_ins[math.min] = function(least, ...)
  number(least)
  for k = 1, select("#", ...) do
    local other = select(k, ...)
    if other < least then least = other end
  end
  return least
end

stand_ins[math.max] = function(most, ...)
  number(most)
  for k = 1, select("#", ...) do
    local other = select(k, ...)
    if most < other then most = other end
  end
  return most
end

stand_ins[math.deg] = function(angle) return number(angle) * (180 / math.pi) end
stand_ins[math.rad] = function(angle) return number(angle) * (math.pi / 180) end

-- Debian's Lua keeps these from 5.2.
for name, stand_in in pairs {
  pow = function(x, y) return number(x) ^ number(y) end,
  log10 = function(x) return math.log(x, 10) end,
  sinh = function(x) return sinh(number(x)) end,
  cosh = function(x) return cosh(number(x)) end,
  tanh = function(x) return tanh(number(x)) end,
  ldexp = function(x, exponent) return number(x) * exp2(exponent | 0) end,
  frexp = function(x)
    if number(x) == 0 or not isfinite(x) then return x + 0.0, 0 end
    local exponent = math.floor(log2(abs(x))) + 1
    if abs(x) < exp2(exponent - 1) then exponent = exponent - 1 end
    return x / exp2(exponent), exponent
  end,
} do
  if math[name] then stand_ins[math[name]] = stand_in end
end

stand_ins[math.modf] = function(value)
  value = number(value)
  if math.type(value) == "integer" then return value, 0.0 end
  local whole = trunc(value)
  return math.floor(whole), value == whole and 0.0 or value - whole
end

stand_ins[table.pack] = function(...) return { n = select("#", ...), ... } end
stand_ins[table.unpack] = function(list, first, last) return unpack_between(list, first or 1, last or #list) end

stand_ins[table.insert] = function(list, ...)
  local after = #list + 1
  if select("#", ...) == 1 then
    list[after] = ...
    return
  end
  local at, value = ...
  if select("#", ...) ~= 2 or at < 1 or at > after then error() end
  for k = after, (at | 0) + 1, -1 do
    list[k] = list[k - 1]
  end
  list[at] = value
end

stand_ins[table.remove] = function(list, at)
  local size = #list
  local last = size
  if at == nil then
    at = size
  elseif at ~= size and (at < 1 or at > size + 1) then
    error()
  elseif at > size then
    last = at
  end
  local removed = list[at]
  if at ~= size then
    for k = at | 0, size - 1 do
      list[k] = list[k + 1]
    end
  end
  list[last] = nil
  return removed
end

stand_ins[table.move] = function(from, first, last, at, to)
  to = to or from
  if at > last or at <= first or to ~= from then
    for k = 0, last - first do
      to[at + k] = from[first + k]
    end
  else
    for k = last - first, 0, -1 do
      to[at + k] = from[first + k]
    end
  end
  return to
end

stand_ins[table.concat] = function(list, separator, first, last)
  local text = ""
  for k = first or 1, last or #list do
    text = text .. (k > (first or 1) and separator or "") .. list[k]
  end
  return text
end

local sort_short_list = as_builtin "sort"
local function less(a, b) return a < b end

-- Where the length is known, every comparison is at known places, so the list stays in registers.
stand_ins[table.sort] = function(list, before)
  before = before or less
  if sort_short_list(list, #list, before) then return end
  for count = 2, #list do
    for k = count, 2, -1 do
      local a, b = list[k - 1], list[k]
      if before(b, a) then
        list[k - 1], list[k] = b, a
      end
    end
  end
end

stand_ins[native.to_color] = function(written)
  return world.world.color_space == "linear" and color.decoded(written) or written
end

--- What the compiler is given with every function.
return world.constant {
  stand_ins = world.constant(stand_ins),
  constants = world.constants,
  float_bits = float_bits,
  raisers = world.constant(world.raisers),
  frame = world.tables.frame,
  object = world.tables.object,
  vector_methods = native.vector_methods,
  string_methods = string,
  concatenate = function(a, b) return a .. b end,
  --- The environments of users' scripts.
  ---@type table<table, true>
  globals = setmetatable({}, { __mode = "k" }),
}
