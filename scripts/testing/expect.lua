-- What tests assert with.
local native = require "native"
local confine = require "host.confine"
local errors = require "errors.messages"
local explain = require "errors.explain"
local files = require "host.files"
local frame = require "render.frame"
local images = require "scene.image"
local lights = require "scene.lights"
local paths = require "host.paths"
local render = require "render.render"

local M = {}

--- With this set, `matches` rewrites a picture that differs, and tells it the path.
---@type (fun(path: string))?
M.updated = nil

--- The expected pictures that have been matched or written in this run, by their real paths, and the line that did so.
---@type table<string, string>
M.settled = {}

--- Is told of each entry of `settled`.
---@type (fun(path: string, line: string))?
M.on_settled = nil

local DIFFERENCE = "%d of %d pixels differ by more than %g/255, between (%d, %d) and (%d, %d); "
  .. "at worst, (%d, %d) is %s, not %s"

local expect = {}
M.functions = expect

--- Those that take the test's project first.
local in_project = {}
M.in_project = in_project

---@param value any
---@param depth integer?
---@return string
local function shown(value, depth)
  depth = depth or 0
  if type(value) == "string" then return (("%q"):format(value):gsub("\\\n", "\\n")) end
  if type(value) ~= "table" or native.metafield(value, "__tostring") then return tostring(value) end
  local parts = {}
  for k, key in ipairs(native.keys(value)) do
    parts[k] = (k > 12 or depth > 2) and "..."
      or (key == k and "" or tostring(key) .. " = ") .. shown(rawget(value, key), depth + 1)
    if parts[k] == "..." then break end
  end
  local maker = lights.kind_of(value) and "Light." .. lights.kind_of(value) or native.metafield(value, "__name")
  return ("%s{ %s }"):format(maker and tostring(maker) .. " " or "", table.concat(parts, ", "))
end

--- Where two values first differ, as a path into them; or nil.
---@param actual any
---@param expected any
---@param same fun(a: any, b: any): boolean for anything but two tables
---@param seen table
---@return string? path
---@return any, any
local function difference(actual, expected, same, seen)
  if type(actual) ~= "table" or type(expected) ~= "table" then
    return not same(actual, expected) and "" or nil, actual, expected
  end
  if lights.kind_of(actual) ~= lights.kind_of(expected) then return "", actual, expected end
  local tag, other_tag = native.metafield(actual, "__name"), native.metafield(expected, "__name")
  if tag and other_tag and tag ~= other_tag then return "", actual, expected end
  if actual == expected or seen[actual] == expected then return nil end
  seen[actual] = expected
  for _, side in ipairs { expected, actual } do
    for _, key in ipairs(native.keys(side)) do
      local path, a, b = difference(rawget(actual, key), rawget(expected, key), same, seen)
      if path then return (type(key) == "string" and "." .. key or "[" .. tostring(key) .. "]") .. path, a, b end
    end
  end
end

---@param actual any
---@param expected any
---@param same fun(a: any, b: any): boolean
---@param within string
---@param note any
local function compare(actual, expected, same, within, note)
  local path, a, b = difference(actual, expected, same, {})
  if not path then return end
  errors.raise(
    "%s%sexpected %s%s, but got %s",
    note and tostring(note) .. ": " or "",
    path ~= "" and "at " .. path .. ", " or "",
    shown(b),
    within,
    shown(a)
  )
end

--- Tables are compared by their contents.
---@param actual any
---@param expected any
---@param note string?
function expect.equal(actual, expected, note)
  compare(actual, expected, function(a, b) return a == b end, "", note)
end

--- A number as `expected` stands for every component. NaN is near nothing.
---@param actual any
---@param expected any
---@param tolerance number?
---@param note string?
function expect.near(actual, expected, tolerance, note)
  tolerance = tolerance or 1e-5
  if type(tolerance) ~= "number" or not (tolerance >= 0) then
    errors.raise("a tolerance is a number from 0 up, but this is %s", shown(tolerance))
  end
  local function near(a, b)
    local kind = native.kind_of(a)
    if kind == "number" and type(b) == "number" then return a == b or math.abs(a - b) <= tolerance end
    if not kind:find "^float" or type(b) ~= "number" and native.kind_of(b) ~= kind then return a ~= nil and a == b end
    for k = 1, #a do
      if not near(a[k], type(b) == "number" and b or b[k]) then return false end
    end
    return true
  end
  compare(actual, expected, near, (" within %g"):format(tolerance), note)
end

---@param f function
---@param text string? that the message must hold, as it is written
---@return any problem
function expect.error(f, text)
  if type(f) ~= "function" then
    errors.raise("expect.error takes a function to call, but got %s", errors.describe(f))
  end
  local done, problem = xpcall(f, explain.keeping_values)
  if done then errors.raise("expected an error%s, but there was none", text and " with " .. shown(text) or "") end
  if text and not tostring(problem):find(text, 1, true) then
    errors.raise("expected an error with %s, but got %s", shown(text), shown(problem))
  end
  return problem
end

---@param value any
---@param name string
local function check_image(value, name)
  if native.kind_of(value) ~= "image" then
    errors.raise("expect.%s takes a picture from render, but got %s", name, errors.describe(value))
  end
end

---@param project Project
---@param image Image
function in_project.finite(project, image)
  check_image(image, "finite")
  local known = project.renderer.non_finite[image]
  if known then errors.raise("expected finite colours, but %s", known) end
end

---@param project Project
---@param subject Material|Scene
---@param given table? options, as for render
function in_project.native(project, subject, given)
  local small = { width = 64, height = 64, samples = 1 }
  for name, value in pairs(given or {}) do
    small[name] = value
  end
  local scene, image, options = render.prepare(project, subject, small)
  options.engine = "native"
  local drawn, problem = pcall(frame.draw, scene, image, options)
  if not drawn then errors.raise("expected it to run natively, but %s", problem) end
end

--- What is wrong, or nil; and a picture of it.
---@param image Image
---@param expected Image
---@param tolerance number
---@return string?, Image?
local function mismatch(image, expected, tolerance)
  if image.width ~= expected.width or image.height ~= expected.height then
    return ("it is %dx%d, not %dx%d"):format(image.width, image.height, expected.width, expected.height)
  end
  local marks, d = native.compare_images(image, expected, tolerance * 255 + 1e-6)
  if d.count == 0 then return nil end
  local function worst(picture)
    local x, y = d.worst_x, d.worst_y
    return (tostring(d.as_floats and picture:pixel(x, y) or round(picture:encoded(x, y) * 255)):gsub("^float4", ""))
  end
  return (DIFFERENCE):format(
    d.count,
    image.width * image.height,
    tolerance * 255,
    d.left,
    d.top,
    d.right,
    d.bottom,
    d.worst_x,
    d.worst_y,
    worst(image),
    worst(expected)
  ),
    marks
end

---@param project Project
---@param image Image
---@param path string
---@param tolerance number
local function match_file(project, image, path, tolerance)
  local stem, expected, unreadable = path:gsub("%.[^.]*$", ""), native.load_image(path)
  local problem, marks = nil, nil
  if expected then
    problem, marks = mismatch(image, expected, tolerance)
  end
  if not expected then problem = native.stat(path) and unreadable or "there is no such picture (--update writes it)" end
  local folder = paths.folder(project.path)
  local function save(picture, name) images.save(project, picture, name, folder) end
  local actual = stem .. ".actual." .. (paths.holds_floats(path) and paths.extension(path) or "png")
  local diff = stem .. ".diff.png"
  for _, stale in ipairs { actual, diff } do
    if native.stat(stale) and pcall(confine.check_picture_write, project, stale, folder) then os.remove(stale) end
  end
  local rival = M.settled[native.real_path(path) or path]
  if problem and M.updated and not rival then
    save(image, path)
    M.updated(path)
    problem = nil
  end
  if not problem then
    local real, line = assert(native.real_path(path)), rival or errors.prefix(errors.caller()):sub(1, -3)
    M.settled[real] = line
    if M.on_settled then M.on_settled(real, line) end
    return
  end
  local saved = pcall(save, image, actual) and (not marks or pcall(save, marks, diff))
  errors.raise(
    "the picture does not match %s: %s%s%s",
    path,
    problem,
    M.updated and ("\n  it is not updated, as %s expects it as it is; give each test its own picture"):format(rival)
      or "",
    saved and ("\n  see %s%s"):format(actual, marks and " and " .. diff or "") or ""
  )
end

--- Compares the picture, as it would be saved, with a file beside the test or with another picture.
---@param project Project
---@param image Image
---@param expected string|Image
---@param tolerance number? for each channel, from 0 to 1
function in_project.matches(project, image, expected, tolerance)
  check_image(image, "matches")
  tolerance = tolerance or (2 / 255)
  if type(tolerance) ~= "number" or not (tolerance >= 0 and tolerance < 1) then
    errors.raise("a picture's tolerance is from 0 to under 1, as in 4 / 255, but this is %s", shown(tolerance))
  end
  if type(expected) == "string" then
    local path = files.find(project, { expected })
      or paths.join(paths.folder(errors.file(errors.caller().source)), expected)
    return match_file(project, image, path, tolerance)
  end
  check_image(expected, "matches")
  local problem = mismatch(image, expected, tolerance)
  if problem then errors.raise("the pictures differ: %s", problem) end
end

return M
