-- Makes a buffer, or an entry of `post`, the picture. It is drawn once more, aside and with the frame's view and probe,
-- so that neither changes what the frame keeps. That is then stretched over the picture.
local DrawList = require "render.draw_list"
local Renderer = require "render.renderer"
local material = require "scene.material"

local ASIDE = "(aside)" -- No property that --set names can have this name.
local STRETCH = material.new {
  screen = true,
  properties = { [ASIDE] = Renderer.BLANK.screen },
  fragment = function(i, p) return tex2D(p[ASIDE], i.screen_uv).rgb end,
}

--- Gives the probe for the texel that lies under its pixel.
---@param probe ProbeRequest
---@param scale float2 texels for each pixel
---@return ProbeRequest
local function moved(probe, scale)
  local texel = (float2(probe.x, probe.y) + 0.5) * scale
  return setmetatable({ x = math.floor(texel.x), y = math.floor(texel.y) }, { __index = probe })
end

--- With a focus of true, it is the last that sets the local which the view shows.
---@param steps Step[]
---@param options FrameOptions
---@return Step? aside
---@return integer position of the step that it repeats
local function find(steps, options)
  for position = #steps, 1, -1 do
    local step = steps[position]
    if step.list.owner == options.focus or options.focus == true and (step.is_buffer or step.position) then
      local aside = step:with { view = options.view, finish = false, display = false }
      aside.is_buffer, aside.is_shown = false, false
      if options.focus ~= true or aside:bind().survey.shows then return aside, position end
    end
  end
  return nil, 0
end

--- Adds to a frame that was planned with no view and no probe.
---@param graph FrameGraph
---@param options FrameOptions with them
return function(graph, options)
  local context, focus = graph.context, options.focus
  if type(focus) == "table" and focus.texture then graph:add_inputs { [focus] = true } end
  local aside, position = find(graph.steps, options)
  if not aside then return end
  local size = float2(aside.image.width, aside.image.height)
  local target = context.renderer:target("texels", "aside", size)
  aside.image, aside.probe = target.image, options.probe and moved(options.probe, size / context.size) or nil
  table.insert(graph.steps, position, aside)
  local object = { material = STRETCH, properties = { [ASIDE] = target.texture } }
  local list = DrawList.of(context, STRETCH, { objects = { object } })
  graph:add(graph.common:with { list = list, image = context.image, hdr = true })
end
