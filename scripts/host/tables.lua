-- What Lua's library lacks for plain tables.
local tables = {}

--- Gives a new table with another's own fields, and then those of `changes`. No metamethod has a say.
---@param source table? nil counts as empty
---@param changes table?
---@return table
function tables.copy(source, changes)
  local copy = {}
  for key, value in next, source or {} do
    copy[key] = value
  end
  for key, value in next, changes or {} do
    copy[key] = value
  end
  return copy
end

return tables
