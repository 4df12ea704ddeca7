-- The `world` that shaders read, and the transforms that go with it.
local native = require "native"
local errors = require "errors.messages"
local spelling = require "errors.spelling"
local tables = require "host.tables"

local M = {}

--- Functions that always raise. The compiler makes a trap of a call to one, and the message comes from Lua.
---@type table<function, true>
M.raisers = setmetatable({}, { __mode = "k" })

--- Tables that no script can reach, and in which moonlit changes no key that a shader has read. The compiler need not
--- check them before each frame.
---@type table<table, true>
M.constants = setmetatable({ [_ENV] = true }, { __mode = "k" })

---@generic T: table
---@param t T
---@return T
function M.constant(t)
  M.constants[t] = true
  return t
end

---@generic F: function
---@param f F
---@return F
function M.raiser(f)
  M.raisers[f] = true
  return f
end

--- A metatable for which reading a missing field is an error.
---@param what string how the message starts
---@param known (fun(): table)? the table whose names to suggest, if not the one that was read
---@return metatable
function M.strict(what, known)
  local function missing(t, name)
    errors.raise("%s '%s'%s", what, tostring(name), spelling.advice(name, spelling.names(known and known() or t)))
  end
  return M.constant { __index = M.raiser(missing), __metatable = "locked" }
end

--- Shaders read `world` as a global, so the values that a frame passes round must end up somewhere fixed. These two
--- tables are that place, and only this file and src/render/placing.c write to them. The compiler tells the rate of a
--- read by its table: the first changes from draw to draw, and the second, which inherits from it, from frame to frame.
local object = {
  model = float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1),
  model_inverse = float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1),
  normal_matrix = float3x3(1, 0, 0, 0, 1, 0, 0, 0, 1),
}
local OF_A_DRAW = M.constant { __index = object }
local frame = setmetatable({}, OF_A_DRAW)
M.tables = { object = object, frame = frame }

--- What `world.show` was last given.
local shown = {}

local function all_fields()
  local all = errors.set("model", "model_inverse", "normal_matrix", "screen", "depth", "environment")
  for name in pairs(shown) do
    all[name] = name
  end
  return all
end

local misspelt = M.strict("world has no field", all_fields).__index --[[@as function]]

local absent = M.raiser(function(fields, name)
  if name == "previous" then errors.raise "world.previous is there only for the material of a Buffer" end
  if name ~= "screen" and name ~= "depth" then misspelt(fields, name) end
  errors.raise("world.%s is there only inside a shader", name)
end)

setmetatable(object, {
  __index = function(fields, name)
    if name ~= "environment" then absent(fields, name) end
  end,
})

--- Sets what changes from draw to draw, but for the transforms.
---@param light Lamp
---@param screens Screens
function M.place(light, screens)
  object.light, object.screen, object.depth = light, screens.screen, screens.depth
end

--- Makes `world` show some values, and no others. They must not be changed afterwards.
---@param values table<string, any>
function M.show(values)
  if values ~= shown then
    for name in pairs(shown) do
      frame[name] = nil
    end
    for name, value in pairs(values) do
      frame[name] = value
    end
    shown, frame.light, frame.screen, frame.depth = values, nil, nil, nil
  end
  M.place(values.light, values)
end

--- Changes some of its values. Closing the result undoes that, and whatever has been shown or placed since.
---@param changes table<string, any>?
---@return table
function M.changed(changes)
  local before, light = shown, rawget(object, "light")
  local screens = { screen = rawget(object, "screen"), depth = rawget(object, "depth") }
  if changes then M.show(tables.copy(before, changes)) end
  local function restore()
    M.show(before)
    M.place(light, screens)
  end
  return setmetatable({}, { __close = restore })
end

--- Until the result is closed, the first read of the time or the frame's number is noted. The lifter sees that for
--- itself; this is for the Lua engine.
---@param findings { reads_time: boolean? }
---@return table
function M.noting_time(findings)
  local function restore()
    setmetatable(frame, OF_A_DRAW)
    frame.time, frame.frame = shown.time, shown.frame
  end
  local function read(_, name)
    if name ~= "time" and name ~= "frame" then return object[name] end
    findings.reads_time = true
    restore()
    return frame[name]
  end
  frame.time, frame.frame = nil, nil
  setmetatable(frame, { __index = read })
  return setmetatable({}, { __close = restore })
end

local READ_ONLY = M.constant {
  __index = frame,
  __newindex = M.raiser(
    function(_, name) errors.raise("world.%s cannot be set: world is read-only", tostring(name)) end
  ),
  __metatable = "locked",
}

--- Each script gets its own, as rawset can write to any table.
---@return table
function M.new() return setmetatable({}, READ_ONLY) end

local world = M.constant(M.new())
M.world = world

M.functions = M.constant {}

---@param position float3
---@return float3
function M.functions.object_to_world(position) return mul(world.model, float4(position.xyz, 1)).xyz end

---@param position float3
---@return float4
function M.functions.object_to_clip(position)
  return mul(world.view_projection, float4(M.functions.object_to_world(position), 1))
end

---@param normal float3
---@return float3
function M.functions.object_to_world_normal(normal) return normalize(mul(world.normal_matrix, normal.xyz)) end

---@param direction float3
---@return float3
function M.functions.object_to_world_dir(direction) return mul(float3x3(world.model), direction.xyz) end

---@param uv float2
---@param texture Texture
---@return float2
function M.functions.transform_tex(uv, texture)
  if native.kind_of(texture) ~= "texture" then error("transform_tex takes a float2 and a texture", 2) end
  return uv * texture.tiling + texture.offset
end

return M.constant(M)
