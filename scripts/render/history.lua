-- What one scene keeps from frame to frame: the contents of its buffers, and how far they have come.
local native = require "native"

---@class History
---@field frame integer the last that was drawn
---@field buffers table<string, Buffer> by key
---@field feeds_back boolean? something has read an earlier frame
---@field learned table<table, table<Buffer, true>> what the Lua engine was seen to read, by the objects' owner
---@field size float2? of the picture
local History = {}
History.__index = History

---@return History
function History.new()
  local learned = setmetatable({}, { __mode = "k" })
  return setmetatable({ frame = -1, buffers = {}, learned = learned }, History)
end

--- Goes back to before the first frame.
function History:rewind()
  for _, buffer in pairs(self.buffers) do
    if buffer.history == self then buffer.history = nil end
  end
  self.frame, self.buffers = -1, {}
end

--- Gives false if another scene has drawn one of its buffers since.
---@return boolean
function History:is_intact()
  for _, buffer in pairs(self.buffers) do
    if buffer.history ~= self then return false end
  end
  return true
end

--- A buffer starts as zeros, or with what its namesake from before a reload holds.
---@param buffer Buffer
function History:adopt(buffer)
  local namesake = self.buffers[buffer.key]
  if namesake == buffer then return end
  if namesake then
    native.swap_targets(buffer.front, namesake.front)
    native.swap_targets(buffer.back, namesake.back)
  else
    native.clear_target(buffer.front)
  end
  self.buffers[buffer.key], buffer.history, buffer.frame = buffer, self, namesake and namesake.frame
end

--- Makes a buffer show the frame before this one, even if this one has been drawn already.
---@param buffer Buffer
---@param frame integer
function History:begin(buffer, frame)
  self:adopt(buffer)
  if buffer.frame == frame then native.swap_targets(buffer.front, buffer.back) end
  buffer.frame = nil
end

--- Makes a buffer show what has just been drawn for it.
---@param buffer Buffer
---@param frame integer
function History.finish(buffer, frame)
  native.swap_targets(buffer.front, buffer.back)
  buffer.frame = frame
end

return History
