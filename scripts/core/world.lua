-- The `world` that shaders read, and the transforms that go with it.
local native = require "native"
local errors = require "core.errors"
local spelling = require "core.spelling"

local M = {}

--- Functions that always raise. The compiler makes a trap of a call to one, and the message comes from Lua.
---@type table<function, true>
M.raisers = setmetatable({}, { __mode = "k" })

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
  return { __index = M.raiser(missing), __metatable = "locked" }
end

--- What is the same for a whole frame. `native.object` adds the transforms of the object in hand.
---@type table<string, any>
M.frame = setmetatable({}, { __index = native.object })

local function all_fields()
  local all = { model = true, model_inverse = true, normal_matrix = true }
  for name in pairs(M.frame) do
    all[name] = true
  end
  return all
end
setmetatable(native.object, M.strict("world has no field", all_fields))

local world = setmetatable({}, {
  __index = M.frame,
  __newindex = M.raiser(
    function(_, name) errors.raise("world.%s cannot be set: world is read-only", tostring(name)) end
  ),
  __metatable = "locked",
})
M.world = world

M.functions = {}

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

return M
