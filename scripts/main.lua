-- The program: makes moonlit's own modules loadable, and runs the command line.
local native, root, arguments = ...
native.root = root

-- Our chunks' names start with "=", which is how errors and the compiler tell them from the user's.
package.searchers = {
  function(name)
    local text, problem = native.read_file(root .. "/scripts/" .. name:gsub("%.", "/") .. ".lua")
    return text and assert(load(text, "=moonlit/" .. name, "t")) or problem
  end,
  table.unpack(package.searchers, 2),
}
package.loaded.native = native
for name, intrinsic in pairs(native.intrinsics) do
  _G[name] = intrinsic
end

return require("commands.main")(arguments)
