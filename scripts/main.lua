-- Loads moonlit's own scripts, and gives what the one named `entry` returns. They have their own globals and their own
-- `require`, so a stock Lua that hosts them sees neither.
local native, root, entry = ...
native.root = root

local globals, loaded = {}, { native = native }
for _, source in ipairs { _G, native.intrinsics } do
  for name, value in pairs(source) do
    globals[name] = value
  end
end
globals._G = globals

--- Our chunks' names start with "=", which is how errors and the compiler tell them from the user's.
---@param name string
---@return any
function globals.require(name)
  if loaded[name] == nil then
    local text = assert(native.read_file(root .. "/scripts/" .. name:gsub("%.", "/") .. ".lua"))
    loaded[name] = assert(load(text, "=moonlit/" .. name, "t", globals))(name) or true
  end
  return loaded[name]
end

-- On a stack of its own, so that what the scripts make as they load is not put down to a line of the host's.
return coroutine.wrap(globals.require)(entry)
