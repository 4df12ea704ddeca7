-- Plans the step that draws an environment's shadows; src/raster/occlusion.c does the drawing.
local native = require "native"
local environment = require "render.environment"

local REACH = 1.5 -- Shadows reach at least this many times as far from the camera's target as the camera is.

--- What a shader needs to read the maps.
---@class Occlusion
---@field atlas Texture
---@field centre float3
---@field groups number that have maps of their own

--- The cube is one of a few, so that the maps stay as they are while the camera moves a little.
---@param eye Camera
---@return float3 centre
---@return number half_size
local function cube_round(eye)
  local size = 2.0 ^ math.ceil(math.log(REACH * (eye.ortho or distance(eye.position, eye.target)), 2))
  return round(eye.target * (4 / size)) * (size / 4), size
end

--- The maps are kept from frame to frame, with a hash of all that went into them.
---@param renderer Renderer
---@param set integer
---@return OcclusionRequest
local function request_for(renderer, set)
  local atlas = renderer:target("depth", "occlusion " .. set, native.quadrature.occlusion_size)
  renderer.occlusions[set] = renderer.occlusions[set] or { target = atlas.image, atlas = atlas.texture }
  return renderer.occlusions[set]
end

--- Gives the step's fields, or nil if the environment casts no shadows. It draws through a camera of its own.
---@param context FrameContext
---@return table?
return function(context)
  local lit = context.world.environment
  if not (lit and context.setting.environment_shadows) then return nil end
  local set, centre, size = math.min(lit.set, 1), cube_round(context.setting.camera)
  local request = request_for(context.renderer, set)
  if context.options.keeps_nothing then request.hash = nil end
  request.lights, request.set, request.turn, request.centre, request.half_size = lit.table, set, lit.turn, centre, size
  lit.occlusion = { atlas = request.atlas, centre = centre, groups = 1.0 }
  local to_cube = float4x4(
    float4(1, 0, 0, -centre.x) / size,
    float4(0, 1, 0, -centre.y) / size,
    float4(0, 0, -1, centre.z) / size,
    float4(0, 0, 0, 1)
  )
  local projection = mul(to_cube, inverse(context.world.view))
  return {
    occlusion = request,
    casts = true,
    changes = { projection = projection, view_projection = to_cube, environment = environment.unlit(lit) },
    finish = function() lit.occlusion.groups = 4.0 ^ request.drawn_set end,
  }
end
