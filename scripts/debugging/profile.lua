-- What each line of source costs. Frames are drawn on one thread with their usual kernels, while a timer notes where
-- the processor is; src/render/profile.c turns those places into lines.
local native = require "native"
local errors = require "errors.messages"
local limits = require "host.limits"
local reports = require "render.reports"

---@type View
local PROFILED = {
  key = "(profiled)",
  has_backdrop = true,
  wrap = function(vertex, fragment) return { vertex = vertex, fragment = fragment, profiles = true } end,
}

---@class LineCost
---@field file string
---@field line integer
---@field share number of the frame that the line takes itself, with moonlit's functions that it calls
---@field total number the same, with the user's functions that it calls too

---@class Profile
---@field view View for every list of a frame
---@field samples integer
---@field built_in integer samples in shader code that no line of the user's called, such as a built-in lighting model
---@field frames integer
---@field seconds number
---@field counts table<string, LineCost> in samples
---@field is_warm boolean? a frame has been drawn, so that nothing is left to compile
local Profile = {}
Profile.__index = Profile

---@return Profile
function Profile.new()
  return setmetatable({ view = PROFILED, samples = 0, built_in = 0, frames = 0, seconds = 0, counts = {} }, Profile)
end

--- Is told of all the samples up to the end of a step.
---@param count integer
function Profile:add_samples(count) self.samples = self.samples + count end

--- Is told of those that fell on one line, for one chain of calls.
---@param calls Place[] the line, and then each that led to it
---@param count integer
function Profile:add_native(calls, count)
  local counted = {}
  self.built_in = self.built_in + (calls[1] and 0 or count)
  for k, place in ipairs(calls) do
    local key = place.line .. place.source
    local cost = self.counts[key] or { file = errors.file(place.source), line = place.line, share = 0, total = 0 }
    cost.share, cost.total = cost.share + (k == 1 and count or 0), cost.total + (counted[key] and 0 or count)
    self.counts[key], counted[key] = cost, true
  end
end

--- A function in the Lua engine counts as the line that keeps it from being compiled.
---@param report Report
---@param count integer
function Profile:add_lua(report, count) self:add_native({ reports.place_of(report) }, count) end

--- Draws one more frame, and counts it unless it is the first, which compiles.
---@param draw fun(changes: FrameOptions): Findings
function Profile:measure(draw)
  local changes = { profile = self, threads = 1, fast = true }
  if not self.is_warm then
    draw(changes)
    self.is_warm, self.samples, self.built_in, self.counts = true, 0, 0, {}
    return
  end
  local _ <close> = limits.interrupt_with(nil) -- To be interrupted, a frame would go to another thread.
  local start = native.clock()
  native.start_sampling()
  local _ <close> = setmetatable({}, { __close = function() self:add_samples(native.stop_sampling()) end })
  draw(changes)
  self.frames, self.seconds = self.frames + 1, self.seconds + native.clock() - start
end

---@return LineCost[] costliest first
function Profile:lines()
  local lines = {}
  for _, cost in pairs(self.counts) do
    local share, total = cost.share / self.samples, cost.total / self.samples
    table.insert(lines, { file = cost.file, line = cost.line, share = share, total = total })
  end
  table.sort(lines, function(a, b)
    if a.share ~= b.share then return a.share > b.share end
    return a.file < b.file or a.file == b.file and a.line < b.line
  end)
  return lines
end

---@return number built_in the share of moonlit's own shader code
---@return number outside that of all that is not a shader: the rasterizer, and assembling the frame
function Profile:rest()
  local inside, samples = self.built_in, math.max(self.samples, 1)
  for _, cost in pairs(self.counts) do
    inside = inside + cost.share
  end
  return self.built_in / samples, 1 - inside / samples
end

return Profile
