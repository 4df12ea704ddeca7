-- moonlit import X.shader -o X.lua
local native = require "native"
local Project = require "core.project"
local errors = require "core.errors"
local paths = require "core.paths"
local render = require "core.render"
local shader = require "core.shader"

---@param output string
---@param project Project
local function check_destination(output, project)
  local kind, real = native.stat(output), native.real_path(output)
  if kind and kind ~= "file" then error(output .. ": cannot write a material over a folder or a device", 0) end
  for input in pairs(real and project.files or {}) do
    if native.real_path(input) == real then
      error(output .. ": the material would overwrite a file that it is made from", 0)
    end
  end
end

---@param given table<string, any>
return function(given)
  local path, output = given[1], given.output
  if not shader.is(path) then
    errors.misuse("import takes a Unity shader, whose name ends in .shader, but got %s", path)
  end
  if not output then errors.misuse "import needs -o X.lua, or -o - for standard output" end
  local project = Project.new(path, given.trust)
  local translation = shader.translate(path)
  shader.compile(path, translation, project.globals)
  render.tell(translation.notices)
  if output == "-" then return assert(io.stdout:write(translation.lua) and io.stdout:flush()) and 0 end
  check_destination(output, project)
  if paths.extension(output) ~= "lua" then errors.misuse("cannot write '%s': OUT must end in .lua, or be -", output) end
  local written, problem = native.write_file(output, translation.lua, true)
  if not written then error(problem, 0) end
  print(("Wrote %s. Open it with: moonlit %s"):format(output, output))
end
