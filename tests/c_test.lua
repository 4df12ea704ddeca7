-- What Lua cannot reach is tested by the programs in tests/c, which `make test` builds.
local support = require "support"

for name in select(2, support.shell "ls tests/c"):gmatch "(%S+_test)%.c" do
  it(name, function() expect.equal({ support.shell(support.build .. "/tests/c/" .. name) }, { 0, "", "" }) end)
end
