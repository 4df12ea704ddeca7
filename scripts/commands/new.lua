-- moonlit new FILE.lua [--from NAME]
local native = require "native"
local options = require "commands.options"
local paths = require "core.paths"
local spelling = require "core.spelling"

local STARTER = [[
-- Open this with `moonlit FILE`, change something, and save.
return Material {
  properties = {
    tint = Color(1, 0.5, 0.2),
    wrap = Range(0, 1, 0.25),
  },
  fragment = function(i, p)
    local to_light, light_color = world.lights[1]:at(i.world_pos)
    local facing = dot(normalize(i.normal), to_light)
    local lit = saturate(lerp(facing, 1, p.wrap))
    return p.tint.rgb * (world.ambient + light_color * lit)
  end,
}
]]

---@param name string
---@return string
local function bundled(name)
  local folder, names = native.root .. "/materials", {}
  name = name:gsub("%.lua$", "")
  for k, entry in ipairs(assert(native.list_folder(folder))) do
    names[k] = entry:gsub("%.lua$", "")
    if names[k] == name then return (assert(native.read_file(folder .. "/" .. entry))) end
  end
  options.refuse("there is no bundled material '%s'%s", name, spelling.advice(name, names))
  return ""
end

---@param given table<string, any>
return function(given)
  local path = given[1]
  if paths.extension(path) ~= "lua" then options.refuse("a material's name ends in .lua, as in %s.lua", path) end
  local text = given.from and bundled(given.from) or STARTER
  if native.stat(path) then error(path .. ": the file exists already, and is left as it is; choose another name", 0) end
  local written, problem = native.write_file(path, text, false)
  if not written then error(problem, 0) end
  print(("Wrote %s. Open it with: moonlit %s"):format(path, path))
end
