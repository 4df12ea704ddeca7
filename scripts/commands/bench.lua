-- moonlit bench FILE
local native = require "native"
local frame = require "core.frame"
local json = require "core.json"
local render = require "core.render"
local shots = require "core.shots"

--- Every frame is drawn in full. The first, which compiles, is timed apart from the rest.
---@param given table<string, any>
return function(given)
  local output = assert(native.take_output())
  local shot = shots.open(given[1], given)
  local image, times, engine =
    native.new_image(render.defaults.width, render.defaults.height), {}, given.engine == "lua" and "lua" or "native"
  shot.options.samples, shot.options.fast = given.samples or 1, true
  for number = 0, given.frames or 30 do
    local start = native.clock()
    shot.options.frame, shot.options.time = number, render.defaults.time + number / 60
    frame.update(shot.scene, shot.options.time)
    local notices = frame.draw(shot.scene, image, shot.options)
    times[number] = (native.clock() - start) * 1000
    render.tell(notices)
    if #notices > 0 then engine = "lua" end
  end
  table.sort(times)
  local result = {
    median_ms = (times[(#times + 1) // 2] + times[#times // 2 + 1]) / 2,
    best_ms = times[1],
    first_frame_ms = times[0],
    engine = engine,
    frames = #times,
    width = image.width,
    height = image.height,
    threads = given.threads or native.cores,
    isa = native.instruction_sets[(render.defaults.isa or #native.instruction_sets - 1) + 1],
  }
  output:write(
    given.json and json.encode(result)
      or ("%s: %.2f ms a frame (the median of %d at %dx%d; %s, %s, %d threads); the first took %.0f ms"):format(
        given[1],
        result.median_ms,
        result.frames,
        result.width,
        result.height,
        engine,
        result.isa,
        result.threads,
        result.first_frame_ms
      ),
    "\n"
  )
  output:close()
end
