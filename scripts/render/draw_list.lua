-- A draw list is what one walk over some objects found. Each step of a frame that shows those objects binds it anew.
-- src/render/draw_list.c holds its instances, and calls the methods here.
local native = require "native"
local Description = require "render.description"
local Walk = require "scene.walk"
local limits = require "host.limits"
local material = require "scene.material"
local parts = require "render.parts"
local support = require "shader.stand_ins"
local tables = require "host.tables"

---@class DrawList: Walk
---@field instances Instances
---@field last_number integer that of its last object
---@field owner table whose objects they are; it is the same from frame to frame
---@field described table<Material, userdata> the renderer's
---@field project Project finds the pictures that properties name
---@field forced (fun(used: Material): table?)? gives the command line's values
---@field eye float3
---@field forward float3
---@field relit table for render/parts.lua
---@field inputs table<Buffer, true> the buffers that it is known to read
---@field readers table<Description, true> its materials that are known to read the screen or its depth
local DrawList = setmetatable({ parts = parts.objects }, Walk)
DrawList.__index = DrawList

--- For an object that has no material.
DrawList.plain = material.new { surface = material.grey }

---@param used any
---@param ... table<string, any>? the layers of an object's properties, where render state follows them
---@return Description
function DrawList:describe(used, ...)
  if not material.is(used) then self:reject("material", used, "a Material, or one from Material.load") end
  local changes = {}
  for k = 1, select("#", ...) do
    for name, value in pairs(select(k, ...) or {}) do
      changes[name] = material.coerce(self.project, used, name, value, self.place)
    end
  end
  return Description.new(used, material.values(used, changes))
end

---@param description Description
---@param name any
---@param value any
---@return any
function DrawList:coerce(description, name, value)
  return material.coerce(self.project, description.source, name, value, self.place)
end

--- Gives what its passes are known to read of `world.screen` and `world.depth`: in all, and by queue.
---@return ScreenReads
---@return table<integer, ScreenReads>
function DrawList:screen_reads()
  local all, by_queue = {}, {}
  for description in pairs(self.readers) do
    for k, queue in ipairs((description:settle())) do
      for name in pairs(description.programs[k].reads) do
        by_queue[queue] = by_queue[queue] or {}
        all[name], by_queue[queue][name] = true, true
      end
    end
  end
  return all, by_queue
end

--- Walks some objects, unless this frame has already. So a second try at a frame gets the same passes, and what the
--- first has taught about them still holds.
---@param context FrameContext
---@param owner table
---@param fields table of a Walk
---@return DrawList
function DrawList.of(context, owner, fields)
  for _, list in ipairs(context.lists) do
    if list.owner == owner and list.first_number == fields.first_number then return list end
  end
  local self, options, eye = setmetatable(fields, DrawList), context.options, context.setting.camera
  self.owner, self.inputs, self.readers, self.relit = owner, tables.copy(context.history.learned[owner]), {}, {}
  self.project, self.forced, self.described = options.project, options.properties, context.renderer.described
  self.place = self.place or context.setting.place
  self.eye, self.forward = eye.position, normalize(eye.target - eye.position)
  self.instances = limits.run(nil, native.shade, { is_shader = true }, native.new_list, self, support)
  table.insert(context.lists, self)
  return self
end

return DrawList
