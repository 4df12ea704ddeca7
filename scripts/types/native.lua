---@meta native
-- The table that src/api and src/viewer fill in. Each function is described where it is defined.

---@class Window
---@field [string] function

---@type table<string, any>
local native = {}
return native
