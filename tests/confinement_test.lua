local support = require "support"

local function run(script, options)
  local folder <close> = support.folder {
    ["work/s.lua"] = script,
    ["secret.txt"] = "hunter2 is the word",
    ["work/code.lua"] = string.dump(function() end),
  }
  folder:shell "ln -s .. work/up && ln -s ../secret.txt work/leak.lua"
  local status, output, message =
    folder:shell(("cd work && %s/moonlit run %s s.lua"):format(support.build, options or ""))
  return status, output .. message, folder:read "made" or folder:read "made.png"
end

describe("without --trust a script cannot", function()
  for name, script in pairs {
    ["start a program"] = "os.execute 'touch ../made'",
    ["open a pipe"] = "io.popen 'touch ../made'",
    ["read a file"] = "print(io.open('../secret.txt'):read 'a')",
    ["read one through an error"] = "dofile '../secret.txt'",
    ["read one through a link"] = "require 'leak'",
    ["read the environment"] = "print(os.getenv 'HOME')",
    ["remove a file"] = "os.remove '../secret.txt'",
    ["load bytecode"] = "load(string.dump(function() end))",
    ["load it from a file"] = "require 'code'",
    ["load native code"] = "package.loadlib('libc.so.6', '*')",
    ["get more through load"] = "load 'os.execute \"touch ../made\"'()",
    ["get more through require"] = "require('os').execute 'touch ../made'",
    ["look inside functions"] = "debug.getupvalue(print, 1)",
    ["leave a finalizer"] = "setmetatable({}, { __gc = print })",
    ["write above the working directory"] = "render(Scene {}, { width = 1 }):save '../made.png'",
    ["write there by a folder that it makes"] = "render(Scene {}, { width = 1 }):save 'new/../../made.png'",
    ["write there through a link"] = "render(Scene {}, { width = 1 }):save 'up/made.png'",
  } do
    it(name, function()
      local status, said, made = run(script)
      expect.equal({ status, made, (said:find "hunter2") }, { 1 })
      support.holds(said, "s.lua:1")
      support.holds(said, "--trust")
    end)
  end

  it(
    "change what moonlit itself runs on",
    function()
      expect.equal({
        run [[
      string.match, string.sub, table.concat = nil, nil, nil
      assert(type(getmetatable "") ~= "table" and type(getmetatable(world)) ~= "table" and type(getmetatable(float2(0))) ~= "table")
      assert(not pcall(require, "native") and not pcall(require, "core.files"))
      function string.twice(s) return s .. s end
      render(Scene {}, { width = 1 }):save(("a"):twice() .. ".png")]],
      }, { 0, "" })
    end
  )
end)

it("with --trust it can", function() expect.equal({ run("os.execute 'touch ../made'", "--trust") }, { 0, "", "" }) end)
