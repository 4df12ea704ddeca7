-- moonlit render FILE -o OUT
local native = require "native"
local Live = require "core.live"
local files = require "core.files"
local frame = require "core.frame"
local options = require "commands.options"
local paths = require "core.paths"
local render = require "core.render"
local subject = require "commands.subject"

local POLL_SECONDS = 0.004

---@alias Sink fun(image: Image, frame: integer)

---@param done any
---@param problem string?
local function insist(done, problem)
  if not done then error(problem, 0) end
end

--- Whatever scripts print goes to standard error from here on, so the stream stays clean.
---@return Sink
local function stream_sink()
  if native.is_terminal(1) then options.refuse "-o - writes raw pixels; send them to a file or a pipe" end
  local stream = assert(native.take_output())
  return function(image)
    local written, problem = stream:write(native.image_bytes(image))
    if written then
      written, problem = stream:flush()
    end
    if written then return end
    io.stderr:write("standard output: ", problem, "\n")
    os.exit(1, true)
  end
end

---@param path string
local function check_destination(path)
  local kind, real = native.stat(path), native.real_path(path)
  if kind and kind ~= "file" then error(path .. ": cannot write a picture over a folder or a device", 0) end
  for input in pairs(real and files.project.watch.seen or {}) do
    if native.real_path(input) == real then
      error(path .. ": the picture would overwrite a file that it is made from", 0)
    end
  end
end

---@param output string
---@param frames integer
---@return Sink
local function file_sink(output, frames)
  if paths.extension(output) ~= "png" then
    options.refuse("cannot write '%s': OUT must end in .png, or be -", output)
  end
  local before, digits, after = output:match "^(.*)(%%0?%d?d)([^/]*)$"
  if frames > 1 and not digits then
    options.refuse("%d frames cannot go into one picture; number them, as in frames/%%04d.png", frames)
  end
  if digits then insist(files.make_folders(paths.folder(output))) end
  local writable, problem = native.is_writable(paths.folder(output))
  insist(writable, ("cannot write %s: %s"):format(output, problem))
  return function(image, number)
    local path = digits and before .. digits:format(number) .. after or output
    check_destination(path)
    insist(native.save_image(image, native.real_path(path) or path))
  end
end

---@param shot Shot
---@param given table<string, any>
---@param sink Sink
local function draw_frames(shot, given, sink)
  local image, frames = native.new_image(render.defaults.width, render.defaults.height), given.frames or 1
  shot.options.fast = render.is_long(image.width * image.height * (given.samples or 4) * frames)
  local draw = given.show and require("debugging.show").drawer(given.show) or frame.draw
  for number = 0, frames - 1 do
    shot.options.frame, shot.options.time = number, render.defaults.time + number / (given.fps or 60)
    frame.update(shot.scene, shot.options.time)
    render.tell(draw(shot.scene, image, shot.options))
    sink(image, number)
  end
end

---@param given table<string, any>
---@param sink Sink
local function watch(given, sink)
  local live = Live.new(
    given[1],
    given.trust,
    function(loaded) draw_frames(subject.shot(loaded, given), given, sink) end
  )
  local told = nil
  while true do
    if live:settled_problem() and told ~= live.failed_at then
      io.stderr:write(live.problem, "\n")
      told = live.failed_at
    end
    if not live:poll() then native.sleep(POLL_SECONDS) end
  end
end

---@param given table<string, any>
return function(given)
  if not given.output then options.refuse "render needs -o OUT, as in -o picture.png" end
  local sink = given.output == "-" and stream_sink() or file_sink(given.output, given.frames or 1)
  subject.check_kind(given[1])
  if given.watch then return watch(given, sink) end
  draw_frames((subject.open(given[1], given)), given, sink)
end
