---@meta moonlit
-- What `require "moonlit"` gives.
return _G
