-- Unity's built-in variables and functions, under its own names, for materials that `moonlit import` has written.
-- unity/builtins.cginc gives their types. They see Unity's left-handed space: ours, with z negated.
local variables = require "moonlit.unity.variables"

local unity = {}

for _, part in ipairs { "functions", "textures", "lighting", "passes" } do
  for name, value in pairs(require("moonlit.unity." .. part)) do
    unity[name] = value
  end
end

--- A variable is worked out as it is read.
---@param name string
---@return any
local function read(_, name)
  local variable = variables[name] or error("moonlit.unity has no '" .. name .. "'", 2)
  return variable()
end

return setmetatable(unity, { __index = read })
