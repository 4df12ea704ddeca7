-- The globals of Lua's own that a script starts with. Each script gets its own copies, and without trust it gets
-- nothing that reaches outside the program.
local native = require "native"
local confine = require "host.confine"
local errors = require "errors.messages"
local standard = require "shader.standard"
local support = require "shader.stand_ins"
local tables = require "host.tables"

local sandbox = {}

local BASIC = {
  "assert",
  "error",
  "getmetatable",
  "next",
  "pcall",
  "rawequal",
  "rawget",
  "rawlen",
  "rawset",
  "select",
  "setmetatable",
  "tonumber",
  "tostring",
  "type",
  "xpcall",
  "collectgarbage",
  "warn",
  "_VERSION",
}

--- A library with only some functions; the others say why they are gone.
---@param name string
---@param kept table<string, any>
---@return table
local function reduced(name, kept)
  for key, value in pairs(_G[name]) do
    if kept[key] == nil and type(value) == "function" then
      kept[key] = native.through_c(function() confine.refuse(("use %s.%s"):format(name, key)) end)
    end
  end
  return kept
end

---@param stream file*
---@return table
local function write_only(stream)
  local function ignore(self) return self end
  return {
    write = function(self, ...) return (native.in_shader() or stream:write(...)) and self end,
    flush = function(self) return stream:flush() and self end,
    setvbuf = ignore,
  }
end

-- Strings share one metatable. Scripts cannot reach it, but what they add to `string` still works as a method.
local string_extras = {}
getmetatable("").__metatable = "locked"
setmetatable(string, string_extras)

---@param globals table
function sandbox.enter(globals) string_extras.__index = globals.string end

--- Gives a `print` that speaks in a shader only to the project's listener.
---@param project Project
---@return function
local function quiet_print(project)
  local function quiet(...)
    if not native.in_shader() then return print(...) end
    if not project.listener then return end
    local words = table.pack(...)
    for k = 1, words.n do
      words[k] = tostring(words[k])
    end
    project.listener(table.concat(words, "\t"))
  end
  support.stand_ins[quiet] = "print"
  return quiet
end

-- A handler runs with the watchdog's hook off, so it is skipped once the watchdog is stopping the script.
local function stoppable_xpcall(f, handler, ...)
  if type(handler) ~= "function" then errors.raise "bad argument #2 to 'xpcall' (function expected)" end
  return xpcall(f, function(problem) return native.is_stopping() and problem or handler(problem) end, ...)
end

-- A finalizer would run with that hook off too, and at any time.
local function set_metatable_without_finalizer(t, meta)
  if type(meta) == "table" and rawget(meta, "__gc") ~= nil then confine.refuse "set __gc" end
  return (setmetatable(t, meta))
end

-- A command would otherwise end as if it had done its work.
local refuse_exit = native.through_c(function() errors.raise "only a script for `moonlit run` may end the program" end)

local resume, close = native.watched(coroutine.resume), native.watched(coroutine.close)

local function resumed(thread, ok, ...)
  if ok then return ... end
  close(thread)
  error(..., 0)
end

local function wrap(f)
  local thread = coroutine.create(f)
  return function(...) return resumed(thread, resume(thread, ...)) end
end

local stand_ins = support.stand_ins
stand_ins[stoppable_xpcall], stand_ins[set_metatable_without_finalizer] = stand_ins[xpcall], "setmetatable"
for _, f in ipairs { resume, close, wrap } do
  stand_ins[f] = stand_ins[coroutine.resume]
end

--- debug.getinfo, with only what a traceback tells. It never gives the function itself.
---@param subject integer|function
---@return table?
local function describe_call(subject)
  if math.type(subject) == "integer" and subject > 0 then subject = subject + 1 end
  local info = debug.getinfo(subject, "Slnu")
  return info
end

---@param globals table
local function confine_globals(globals)
  local stdout = write_only(io.stdout)
  globals.setmetatable = set_metatable_without_finalizer
  globals.os = reduced("os", { clock = os.clock, time = os.time, date = os.date, difftime = os.difftime })
  globals.io = reduced(
    "io",
    { write = function(...) return stdout:write(...) end, stdout = stdout, stderr = write_only(io.stderr) }
  )
  globals.io.flush = function() return stdout:flush() end
  -- Modules test for the rest of `debug`, so it is absent rather than refusing.
  globals.debug = { traceback = debug.traceback, getinfo = describe_call }
  globals.package = reduced("package", { loaded = {}, preload = {}, path = "", config = package.config })
  globals.collectgarbage = function(option, ...)
    if option ~= nil and option ~= "collect" and option ~= "count" and option ~= "step" then
      confine.refuse "tune the collector"
    end
    return collectgarbage(option, ...)
  end
end

--- `load`, with the script's own globals as the default. A chunk's name may not pass it off as ours, or as a file.
---@param globals table
---@param trusted boolean
---@return function
local function loader(globals, trusted)
  return function(chunk, name, mode, ...)
    if not trusted and type(chunk) == "string" and chunk:sub(1, 1) == "\27" then confine.refuse "load bytecode" end
    name = name or type(chunk) == "string" and chunk or "(load)"
    if type(name) == "string" and (name:sub(1, 1) == "=" or not trusted) then name = name:gsub("^[=@]+", "") end
    local f, problem = load(chunk, name, trusted and mode or "t", select("#", ...) > 0 and ... or globals)
    if problem and not trusted and problem:find "binary chunk" then confine.refuse "load bytecode" end
    return f, problem
  end
end

---@param project Project
---@param trusted boolean
---@return table globals
function sandbox.new(project, trusted)
  local globals = {
    pairs = standard.pairs,
    ipairs = standard.ipairs,
    print = quiet_print(project),
    string = tables.copy(string),
    table = tables.copy(table),
    math = tables.copy(math),
    utf8 = tables.copy(utf8),
    coroutine = tables.copy(coroutine),
    os = tables.copy(os),
    io = tables.copy(io),
    debug = tables.copy(debug),
    package = {
      loaded = {},
      preload = {},
      config = package.config,
      path = package.path,
      cpath = package.cpath,
      loadlib = package.loadlib,
      searchpath = package.searchpath,
    },
  }
  for _, name in ipairs(BASIC) do
    globals[name] = _G[name]
  end
  if not trusted then confine_globals(globals) end
  globals.os.exit = refuse_exit
  globals._G, globals.xpcall, globals.load = globals, stoppable_xpcall, loader(globals, trusted)
  globals.coroutine.resume, globals.coroutine.close, globals.coroutine.wrap = resume, close, wrap
  stand_ins[globals.load] = "it calls load"
  for _, name in ipairs { "_G", "string", "table", "math", "utf8", "coroutine", "os", "io", "debug", "package" } do
    globals.package.loaded[name] = globals[name]
  end
  support.globals[globals] = true
  return globals
end

return sandbox
