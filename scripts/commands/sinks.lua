-- Where `moonlit render` puts its frames: a picture, numbered pictures, a video or a stream.
local native = require "native"
local errors = require "core.errors"
local files = require "core.files"
local paths = require "core.paths"

local sinks = {}

---@class Sink
---@field put fun(image: Image, number: integer)
---@field finish fun()? after the last frame
---@field wants_floats boolean?

-- H.264 in 4:2:0 plays everywhere, and needs even sides. GIF gets a palette of the video's own colours.
local VIDEO_OPTIONS = {
  mp4 = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:flags=accurate_rnd -pix_fmt yuv420p -crf 18 "
    .. "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -movflags +faststart -f mp4",
  gif = "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse -f gif",
}

---@param done any
---@param problem string?
local function insist(done, problem)
  if not done then error(problem, 0) end
end

--- Whatever scripts print goes to standard error from here on, so the stream stays clean.
---@return Sink
local function stream()
  if native.is_terminal(1) then errors.misuse "-o - writes raw pixels; send them to a file or a pipe" end
  local output = assert(native.take_output())
  local function put(image)
    local written, problem = output:write(native.image_bytes(image))
    if written then
      written, problem = output:flush()
    end
    if written then return end
    io.stderr:write("standard output: ", problem, "\n")
    os.exit(1, true)
  end
  return { put = put }
end

---@param path string
local function check_folder(path)
  local writable, problem = native.is_writable(paths.folder(path))
  insist(writable, ("cannot write %s: %s"):format(path, problem))
end

---@param path string
---@return string path with its links followed
function sinks.destination(path)
  local kind, real = native.stat(path), native.real_path(path)
  if kind and kind ~= "file" then error(path .. ": cannot write over a folder or a device", 0) end
  for input in pairs(real and files.project and files.project.watch.seen or {}) do
    if native.real_path(input) == real then error(path .. ": that would overwrite a file that it is made from", 0) end
  end
  return real or path
end

---@param output string
---@param frames integer
---@return Sink
local function pictures(output, frames)
  local before, digits, after = output:match "^(.*)(%%0?%d?d)([^/]*)$"
  if frames > 1 and not digits then
    errors.misuse("%d frames cannot go into one picture; number them, as in frames/%%04d.png", frames)
  end
  if digits then insist(files.make_folders(paths.folder(output))) end
  check_folder(output)
  sinks.destination(output)
  local is_hdr = paths.extension(output) == "hdr"
  local function put(image, number)
    insist(
      native.save_image(image, sinks.destination(digits and before .. digits:format(number) .. after or output), is_hdr)
    )
  end
  return { put = put, wants_floats = is_hdr }
end

---@param output string
---@param fps number
---@return Sink
local function video(output, fps)
  check_folder(output)
  sinks.destination(output)
  local encoder
  local function check(done, problem) return done or error(("%s: %s"):format(output, problem), 0) end
  local function start(image)
    local words, line = {}, "ffmpeg -v error -nostdin -y -f rawvideo -pix_fmt rgba -s %dx%d -framerate %.17g -i - %s"
    for word in line:format(image.width, image.height, fps, VIDEO_OPTIONS[paths.extension(output)]):gmatch "%S+" do
      words[#words + 1] = word
    end
    sinks.destination(output)
    local _ <close> = encoder -- of a recording that failed
    encoder = check(native.start_video(table.unpack(words)))
  end
  local function put(image, number)
    if number == 0 then start(image) end
    check(native.feed_video(encoder, native.image_bytes(image)))
  end
  return { put = put, finish = function() check(native.finish_video(encoder, sinks.destination(output))) end }
end

---@param output string
---@return boolean
function sinks.is_video(output) return VIDEO_OPTIONS[paths.extension(output)] ~= nil end

--- Checks the destination at once.
---@param given table<string, any> the command line, with its `frames`
---@return Sink
function sinks.open(given)
  local output, extension = given.output, paths.extension(given.output)
  if output == "-" then return stream() end
  if given.alpha and (extension == "mp4" or extension == "hdr") then
    errors.misuse("a .%s file has no alpha; with --alpha write .png or .gif", extension)
  end
  if sinks.is_video(output) then return video(output, given.fps or 60) end
  if extension ~= "png" and extension ~= "hdr" then
    errors.misuse("cannot write '%s': OUT must end in .png, .hdr, .mp4 or .gif, or be -", output)
  end
  return pictures(output, given.frames)
end

return sinks
