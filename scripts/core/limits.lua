-- Runs the user's code within a time limit.
local native = require "native"
local explain = require "core.explain"

local limits = { load = 60, update = 10, test = 10 }

--- Asked many times a second while the user's code runs; true stops it.
---@type (fun(): boolean)?
limits.interrupt = nil

--- Replaces `interrupt` until the result is closed. The new one is given the old one's answer.
---@param interrupt (fun(outer_asks: boolean): boolean)?
---@return table
function limits.interrupt_with(interrupt)
  local outer = limits.interrupt
  limits.interrupt = interrupt and function() return interrupt(outer ~= nil and outer()) end
  return setmetatable({}, { __close = function() limits.interrupt = outer end })
end

local WHAT = { load = "a file's top level", update = "one update", test = "one test" }

--- Sets every limit.
---@param seconds number
function limits.set(seconds)
  for kind in pairs(WHAT) do
    limits[kind] = seconds
  end
end

--- Like pcall, but the error is explained. With no kind there is no limit, though shaders still have theirs.
---@param kind "load"|"update"|"test"|nil
---@param f function
---@param ... any
---@return boolean, any
function limits.try(kind, f, ...)
  local seconds = kind and limits[kind] or math.huge
  local reason = kind
    and ("stopped: %s is past its limit of %g s (--timeout raises it); does this loop end?"):format(WHAT[kind], seconds)
  local done, result = native.guard(seconds, reason or "stopped", limits.interrupt, explain.handler, f, ...)
  if result == "not enough memory" and not done then
    collectgarbage()
    result = "not enough memory: scripts are past the Lua heap's limit of 4 GiB"
  end
  return done, result
end

--- The same, but raises.
---@param kind "load"|"update"|"test"|nil
---@param f function
---@param ... any
---@return any
function limits.run(kind, f, ...)
  local done, result = limits.try(kind, f, ...)
  if not done then error(result, 0) end
  return result
end

return limits
