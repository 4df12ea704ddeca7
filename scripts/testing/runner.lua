-- Runs one test file, with globals and modules of its own.
local native = require "native"
local Project = require "project.project"
local errors = require "errors.messages"
local expect = require "testing.expect"
local limits = require "host.limits"
local probe = require "debugging.probe"
local spelling = require "errors.spelling"

local runner = {}

---@class Test
---@field file string
---@field name string
---@field body function?
---@field group Group?
---@field problem string?
---@field seconds number?

--- What is told of a file as it runs.
---@class TestListener
---@field start fun(test: Test)
---@field result fun(test: Test)
---@field read fun(path: string, state: { stamp: string|false, text: string? }) before each file is first read

---@class Group
---@field name string?
---@field outer Group?
---@field before function[]
---@field after function[]

---@param what string
---@param name any
---@param body any
local function check_arguments(what, name, body)
  if type(name) ~= "string" or type(body) ~= "function" then
    errors.raise('%s takes a name and a function, as in %s("...", function() ... end)', what, what)
  end
end

--- `describe` runs at once, and `it` only notes its test, so each test has a time limit of its own.
---@param globals table
---@param file string
---@param tests Test[]
---@return function close to call when the file has been read
local function add_declarations(globals, file, tests)
  ---@type Group?
  local group = { before = {}, after = {} }
  local function current() return group or errors.raise "describe and it cannot be used inside a test" end
  local function full_name(name) return current().name and current().name .. " " .. name or name end
  function globals.describe(name, body)
    check_arguments("describe", name, body)
    local outer = current()
    group = { name = full_name(name), outer = outer, before = {}, after = {} }
    local done, problem = limits.try("load", body)
    if not done then tests[#tests + 1] = { file = file, name = group.name, problem = problem } end
    group = outer
  end
  function globals.it(name, body)
    check_arguments("it", name, body)
    tests[#tests + 1] = { file = file, name = full_name(name), body = body, group = group }
  end
  function globals.before_each(f) table.insert(current().before, f) end
  function globals.after_each(f) table.insert(current().after, f) end
  return function() group = nil end
end

---@param project Project
function runner.add_expectations(project)
  local functions = {}
  for name, f in pairs(expect.functions) do
    functions[name] = native.through_c(f)
  end
  for name, f in pairs(expect.in_project) do
    functions[name] = native.through_c(function(...) return f(project, ...) end)
  end
  project.globals.expect = setmetatable(functions, {
    __index = function(_, name)
      errors.raise("there is no expect.%s%s", name, spelling.advice(name, spelling.names(functions)))
    end,
  })
  project.explain_non_finite = probe.non_finite
end

---@param test Test
local function run_test(test)
  local start = native.clock()
  local function step(f)
    local done, problem = limits.try("test", f)
    test.problem = test.problem or not done and problem or nil
  end
  local function within(group, inner)
    if not group then return inner() end
    within(group.outer, function()
      for _, f in ipairs(group.before) do
        step(f)
      end
      inner()
      for _, f in ipairs(group.after) do
        step(f)
      end
    end)
  end
  math.randomseed(1) -- so that a test does not depend on which others ran
  within(test.group, function() return test.problem or step(test.body) end)
  test.seconds = native.clock() - start
end

--- Tells of each file at once, as the process may not live to the end of the test.
---@param watch Watch
---@param listener TestListener
local function report_reads(watch, listener)
  setmetatable(watch.seen, {
    __newindex = function(seen, path, state)
      rawset(seen, path, state)
      if state then listener.read(path, state) end
    end,
  })
end

--- A file that fails to load counts as one failed test, beside those that it had declared.
---@param file string
---@param options TestOptions
---@param listener TestListener
function runner.run_file(file, options, listener)
  local project, tests = Project.new(file, options), {}
  report_reads(project.watch, listener)
  local close = add_declarations(project.globals, file, tests)
  runner.add_expectations(project)
  project.saves_pictures = true
  local loaded, problem = limits.try("load", function() return project:compile(file)() end)
  close()
  if not loaded then tests[#tests + 1] = { file = file, name = "(loading the file)", problem = problem } end
  if #tests == 0 then
    tests[1] = { file = file, name = "(loading the file)", problem = file .. ":1: it has no tests; `it` adds one" }
  end
  for _, test in ipairs(tests) do
    if test.problem or not options.filter or test.name:find(options.filter, 1, true) then
      listener.start(test)
      if test.body then run_test(test) end
      test.body, test.group = nil, nil
      listener.result(test)
    end
  end
end

return runner
