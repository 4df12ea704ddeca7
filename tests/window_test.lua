local Desktop, support = require "desktop", require "support"

local function ball(color)
  return "return Material { preview = { color_space = 'gamma', background = 0 },\n fragment = function(i) return "
    .. color
    .. " end }"
end

local RED, GREEN, BLACK, ERROR = float3(255, 0, 0), float3(0, 255, 0), float3(0), float3(242, 85, 90)

describe("the window", function()
  it("follows an edit, keeps the picture under an error, and recovers", function()
    local desktop <close> = Desktop.open({ ["m.lua"] = ball "float3(1, 0, 0)" }, "m.lua")
    desktop:shows(200, 120, RED)
    desktop.folder:write("m.lua", ball "float3(0, 1, 0)")
    desktop:shows(200, 120, GREEN)
    desktop.folder:write("m.lua", ball "float3(0, 1, oops)")
    desktop:shows(1, 298, ERROR)
    desktop:shows(200, 120, GREEN)
    support.holds(desktop.folder:read "log", "m.lua:2: ")
    local screen, lit = desktop:screen(), 0
    for x = 10, 399 do
      for y = 260, 299 do
        lit = lit + (screen(x, y).b > 150 and 1 or 0)
      end
    end
    assert(lit > 200, "no text is drawn")
    desktop.folder:write("m.lua", ball "float3(1, 0, 0)")
    desktop:shows(200, 120, RED)
    desktop:shows(1, 298, BLACK)
    desktop:input "mousemove 9 9 key Escape"
    expect.equal(desktop:status(), 0)
  end)

  it("orbits and zooms, and keeps the view across a save", function()
    local desktop <close> =
      Desktop.open({ ["m.lua"] = ball "i.normal.z > 0.7 and float3(1, 0, 0) or float3(0, 1, 0)" }, "m.lua")
    desktop:shows(200, 150, RED)
    desktop:input "mousemove 100 150 mousedown 1 mousemove 200 150 mousemove 300 150 mouseup 1"
    desktop:shows(200, 150, GREEN)
    desktop:shows(200, 20, BLACK)
    desktop:input "click --repeat 3 --delay 5 4"
    desktop:shows(200, 20, GREEN)
    desktop.folder:write("m.lua", ball "i.normal.z > 0.7 and 0 or 1")
    desktop:shows(200, 20, float3(255))
  end)

  it("says so where there is no display", function()
    local folder <close> = support.folder { ["m.lua"] = ball "1" }
    local status, _, message =
      folder:shell("env -u DISPLAY -u WAYLAND_DISPLAY -u XDG_RUNTIME_DIR " .. support.build .. "/moonlit m.lua")
    expect.equal(status, 1)
    support.holds(message, "moonlit render m.lua -o picture.png")
  end)
end)
