-- A file that is kept up to date. What is new is built aside and takes over only once it has drawn a picture.
local native = require "native"
local Project = require "project.project"
local Renderer = require "render.renderer"
local explain = require "errors.explain"
local limits = require "host.limits"
local paths = require "host.paths"
local scene = require "scene.scene"

local SETTLE_SECONDS = 0.15 -- an error waits this long, in case the file was only half written
local MODEL_SECONDS, UNMARKED = 0.25, { obj = true, mtl = true } -- nothing marks their end, so they must rest this long
local SLOW_LOAD_SECONDS = 0.02 -- a scene that loads faster is simply run again

--- Draws what has been loaded, or raises.
---@alias Accept fun(project: Project, subject: Material|Scene)

---@class Live
---@field path string
---@field given CommandLine
---@field accept Accept
---@field renderer Renderer that all its projects share
---@field project Project? of the last good load
---@field subject Material|Scene|nil
---@field watch Watch of the last attempt
---@field problem string?
---@field failed_at number?
---@field unchanged_at number when the files were last found to be as they were loaded
---@field load_seconds number
---@field keeps_earlier boolean? a reload must leave the scene before it as it was
local Live = {}
Live.__index = Live

---@param path string
---@param given CommandLine
---@param accept Accept
---@return Live
function Live.new(path, given, accept)
  local self = setmetatable({ path = path, given = given, accept = accept, load_seconds = 0, unchanged_at = 0 }, Live)
  self.renderer = Renderer.new()
  self:load()
  self.failed_at = self.problem and -math.huge
  return self
end

--- Runs `f` until it ends or a newer save comes.
---@param f function
---@return boolean
function Live:attempt(f)
  local _ <close> = limits.interrupt_with(function(outer_asks) return outer_asks or #self.watch:changes() > 0 end)
  local done, problem = xpcall(f, explain.handler)
  self.problem, self.failed_at = not done and (problem.message or problem) or nil, not done and native.clock() or nil
  if self.project then self.project:enter() end
  return done
end

function Live:load()
  local project, start = Project.new(self.path, self.given, self.renderer), native.clock()
  project.keeps_loads, self.watch = true, project.watch
  self:attempt(function()
    local subject = project:open()
    local seconds = native.clock() - start
    project:enter()
    self.accept(project, subject)
    self.project, self.subject, self.load_seconds = project, subject, seconds
  end)
end

--- The materials to load again, if that would come to the same as running the whole scene again.
---@param changed string[]
---@return Load[]?
function Live:loads_to_patch(changed)
  local project = self.project
  if
    not project
    or self.keeps_earlier
    or self.watch ~= project.watch
    or not scene.is(self.subject)
    or self.load_seconds < SLOW_LOAD_SECONDS
  then
    return nil
  end
  local used, stale = {}, {}
  local is_sound, objects = pcall(scene.objects, self.subject)
  for _, object in ipairs(is_sound and objects or {}) do
    used[object.material or false] = true
  end
  for _, path in ipairs(changed) do
    if project.files[path] then return nil end
  end
  for _, load in ipairs(project.loads) do
    local affected = false
    for _, path in ipairs(changed) do
      affected = affected or load.files[path]
    end
    if affected and not (load.is_pure and used[load.material] and Project.is_as_loaded(load)) then return nil end
    stale[#stale + 1] = affected and load or nil
  end
  return #stale > 0 and stale or nil
end

---@param a table
---@param b table
local function swap_fields(a, b)
  local names = {}
  for name in pairs(a) do
    names[name] = true
  end
  for name in pairs(b) do
    names[name] = true
  end
  for name in pairs(names) do
    a[name], b[name] = rawget(b, name), rawget(a, name)
  end
end

--- Gives false if the whole file must be run after all.
---@param stale Load[]
---@param changed string[]
---@return boolean
function Live:patch(stale, changed)
  local project, fresh = assert(self.project), {}
  for _, path in ipairs(changed) do
    self.watch:forget(path)
    self.watch:add(path)
    for real, module in pairs(project.modules) do
      project.modules[real] = not module.files[path] and module or nil
    end
  end
  local function swap()
    for k, load in ipairs(stale) do
      swap_fields(load.material, fresh[k].material)
    end
  end
  return self:attempt(function()
    for k, load in ipairs(stale) do
      fresh[k] = limits.run("load", project.run_material, project, load.path)
      assert(fresh[k].is_pure)
    end
    swap()
    local accepted, problem = pcall(self.accept, project, self.subject)
    if not accepted then
      swap()
      error(problem, 0)
    end
    for k, load in ipairs(stale) do
      load.files, load.as_loaded = fresh[k].files, fresh[k].as_loaded
    end
  end)
end

--- Reloads if a file has changed, and gives whether one had.
---@return boolean
function Live:poll()
  local now, changed = native.clock(), self.watch:changes()
  self.unchanged_at = #changed == 0 and now or self.unchanged_at
  for _, path in ipairs(changed) do
    local kind, _, age = native.stat(path)
    if kind and age < MODEL_SECONDS and UNMARKED[paths.extension(path)] then return false end
  end
  if #changed > 0 then
    local stale = self:loads_to_patch(changed)
    if not (stale and self:patch(stale, changed)) then self:load() end
  end
  return #changed > 0
end

--- The last load's error, once the files have stayed as they are for a moment.
---@return string?
function Live:settled_problem()
  return self.failed_at and self.unchanged_at - self.failed_at > SETTLE_SECONDS and self.problem or nil
end

return Live
