-- What a script may read and write without --trust.
local native = require "native"
local errors = require "core.errors"
local files = require "core.files"
local paths = require "core.paths"

local confine = {}

---@param action string
function confine.refuse(action) errors.raise("scripts may not %s; run with --trust if you trust this one", action) end

---@return boolean
local function trusted() return files.project ~= nil and files.project.trusted end

--- Lua's messages quote the text that they fail on, so only what really is a Lua file may be loaded.
---@param path string
function confine.check_script(path)
  if trusted() or paths.extension(native.real_path(path) or path) == "lua" then return end
  confine.refuse(("load '%s', which is not a .lua file"):format(path))
end

--- Links are followed first, so none leads out of the working directory.
---@param path string
function confine.check_picture_write(path)
  if trusted() then return end
  local existing = paths.folder(path)
  while not native.stat(existing) do
    if paths.name(existing) == ".." then confine.refuse(("write '%s', which may be outside the working directory"):format(path)) end
    existing = paths.folder(existing)
  end
  local here, there = native.real_path(".") .. "/", native.real_path(existing) .. "/"
  if here ~= "//" and there:sub(1, #here) ~= here then confine.refuse(("write '%s', which is outside the working directory"):format(path)) end
end

return confine
