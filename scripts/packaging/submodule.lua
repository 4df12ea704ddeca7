-- Installed under the name of each of moonlit's modules, so that a stock Lua's `require "moonlit.noise"` finds it.
return require("moonlit").require((...))
