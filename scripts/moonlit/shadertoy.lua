-- Shadertoy's uniforms under its own names, and its passes as a screen material, for what `moonlit import` has written.
local glsl = require "moonlit.glsl"
local to_linear = require("moonlit.color").to_linear

local shadertoy = {}

--- How a pass reads one of its textures, which is the property of the same name unless this names another source.
---@class InputChannel
---@field buffer string? the name of one
---@field keyboard boolean?
---@field shape "cube"|"volume"|nil
---@field filter "nearest"|"linear"|"mipmap"
---@field wrap "repeat"|"clamp"
---@field flips boolean?
---@field decodes boolean?

---@class ToyPass
---@field name string? of a buffer
---@field discards boolean? so that a buffer must keep what it had
---@field properties table<string, any>?
---@field channels table<string, InputChannel>?
---@field fragment fun(pixel: float2, p: table): float4

---@class Toy: ToyPass
---@field buffers ToyPass[]? in the order in which they are drawn

local CHANNELS = { "iChannel0", "iChannel1", "iChannel2", "iChannel3" }
local FILTERS = { nearest = "point", linear = "bilinear", mipmap = "trilinear" }
local NOTHING = Texture "clear"

local UNIFORMS = {
  iResolution = function() return float3(world.resolution, 1) end,
  iFrame = function() return (world.first_frame + world.frame) & 0x7fffffff end,
  iTimeDelta = function() return world.delta_time end,
  iFrameRate = function() return 1 / world.delta_time end,
  iChannelTime = function() return { world.time, world.time, world.time, world.time } end,
  iDate = function() return world.date + float4(0, 0, 0, world.time) end,
}

--- A generated picture, in place of one of the site's.
---@param kind string
---@param options table as for Texture
---@return Texture
function shadertoy.stand_in(kind, options) return Texture(require "moonlit.shadertoy.stand_ins"(kind), options) end

--- Gives the samplers through which a pass reads buffers, by their uniforms' names.
---@param pass ToyPass
---@param buffers table<string, Texture>
---@return table<string, Sampler>
local function buffer_samplers(pass, buffers)
  local samplers = {}
  for name, channel in pairs(pass.channels or {}) do
    local buffer = buffers[channel.buffer]
    samplers[name] = buffer
      and {
        texture = Texture(buffer, { filter = FILTERS[channel.filter], wrap = channel.wrap }),
        texels = Texture(buffer, { filter = "point" }),
        filter = channel.filter,
      }
  end
  return samplers
end

---@param channel InputChannel
---@param name string
---@param p table
---@return Sampler
local function other_sampler(channel, name, p)
  return {
    texture = channel.buffer and NOTHING or channel.keyboard and world.keyboard or p[name],
    filter = channel.filter,
    clamps = channel.wrap == "clamp",
    flips = channel.flips,
    decodes = channel.decodes,
  }
end

---@param sampler Sampler|Texture
---@param channel InputChannel?
---@return float3
local function resolution_of(sampler, channel)
  local shape = channel and channel.shape
  if shape == "volume" then return glsl.size3D(sampler) end
  return float3(shape == "cube" and float2(glsl.size(sampler).x / 4) or glsl.size(sampler), 1)
end

--- Gives the properties, with the pass's channels and the uniforms that differ from pass to pass.
---@param pass ToyPass
---@param samplers table<string, Sampler> of the buffers that it reads
---@param p table
---@param pixel float2
---@return table
local function inputs_of(pass, samplers, p, pixel)
  local inputs = { gl_FragCoord = float4(pixel, 0.5, 1), iChannelResolution = {} } ---@type table<string, any>
  local channels = pass.channels or {}
  for name, channel in pairs(channels) do
    inputs[name] = samplers[name] or other_sampler(channel, name, p)
  end
  for k, name in ipairs(CHANNELS) do
    local sampler = inputs[name] or pass.properties and pass.properties[name] and p[name]
    inputs.iChannelResolution[k] = sampler and resolution_of(sampler, channels[name]) or float3(0)
  end
  return setmetatable(inputs, { __index = p })
end

--- Whether any pass reads a buffer's mip levels.
---@param passes ToyPass[]
---@param name string
---@return boolean
local function needs_levels(passes, name)
  for _, pass in ipairs(passes) do
    for _, channel in pairs(pass.channels or {}) do
      if channel.buffer == name and channel.filter == "mipmap" then return true end
    end
  end
  return false
end

local KEEP = { fragment = function(i) return tex2Dlod(world.previous, i.uv, 0) end }

---@param pass ToyPass
---@param fragment function
---@param has_levels boolean
---@return Texture
local function buffer_of(pass, fragment, has_levels)
  local passes = pass.discards and { KEEP, { fragment = fragment } } or { { fragment = fragment } }
  local material = Material { screen = true, precision = "single", properties = pass.properties, passes = passes }
  return Buffer { material = material, filter = has_levels and "trilinear" or "point", keeps_nan = true }
end

--- Gives the fields of a Material. Its colours are as a display takes them, so in a linear scene they are decoded.
---@param toy Toy
---@return table
function shadertoy.material(toy)
  local passes, buffers, samplers, in_order = { table.unpack(toy.buffers or {}) }, {}, {}, {}
  table.insert(passes, toy)
  local function shade(number, i, p)
    local _ = in_order[number - 1] and in_order[number - 1].size -- A pass is drawn after the buffers that it reads.
    return passes[number].fragment(i.pixel, inputs_of(passes[number], samplers[number], p, i.pixel))
  end
  for k, pass in ipairs(toy.buffers or {}) do
    in_order[k] = buffer_of(pass, function(i, p) return shade(k, i, p) end, needs_levels(passes, pass.name))
    buffers[pass.name] = in_order[k]
  end
  for k, pass in ipairs(passes) do
    samplers[k] = buffer_samplers(pass, buffers)
  end
  local function fragment(i, p)
    local color = shade(#passes, i, p)
    return world.color_space == "linear" and float4(to_linear(saturate(color.rgb)), color.a) or color
  end
  local preview = { samples = 1 }
  return { screen = true, precision = "single", properties = toy.properties, preview = preview, fragment = fragment }
end

--- A uniform is worked out as it is read.
---@param name string
---@return any
local function read(_, name)
  local uniform = UNIFORMS[name] or error("moonlit.shadertoy has no '" .. name .. "'", 2)
  return uniform()
end

return setmetatable(shadertoy, { __index = read })
