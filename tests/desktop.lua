-- A real window on an X server of its own, whose screen is a file that the tests read.
local support = require "support"

local Desktop = {}
Desktop.__index = Desktop

function Desktop.open(files, arguments, width, height)
  local self = setmetatable({ folder = support.folder(files), width = width or 400, height = height or 300 }, Desktop)
  self.folder:start(
    ("Xvfb -displayfd 1 -screen 0 %dx%dx24 -fbdir . -nolisten tcp >display 2>xvfb.log"):format(self.width, self.height)
  )
  self.environment = "env -u WAYLAND_DISPLAY DISPLAY=:"
    .. support.wait_for("Xvfb", function() return (self.folder:read "display" or ""):match "(%d+)\n" end)
  local command = ("%s %s/moonlit %s --size %dx%d"):format(
    self.environment,
    support.build,
    arguments,
    self.width,
    self.height
  )
  self.folder:start(
    ("sh -c %s >log 2>&1"):format(support.quoted(command .. " & echo $! >id; wait $!; echo $? >status"))
  )
  self.id = support.wait_for(
    "the window's process",
    function() return (self.folder:read "id" or ""):match "(%d+)\n" end
  )
  table.insert(self.folder.started, self.id)
  return self
end

function Desktop:__close() getmetatable(self.folder).__close(self.folder) end

function Desktop:input(actions) assert(self.folder:shell(self.environment .. " xdotool " .. actions) == 0) end

-- The screen as it is now: a function from x and y to red, green and blue. The file is in XWD format.
function Desktop:screen()
  local dump = self.folder:read "Xvfb_screen0"
  local start, pitch =
    string.unpack(">I4", dump, 1) + 12 * string.unpack(">I4", dump, 77), string.unpack(">I4", dump, 49)
  return function(x, y)
    local blue, green, red = dump:byte(start + y * pitch + x * 4 + 1, start + y * pitch + x * 4 + 3)
    return float3(red, green, blue)
  end
end

function Desktop:shows(x, y, color)
  support.wait_for(
    ("%s at (%d, %d); %s"):format(color, x, y, self.folder:read "log"),
    function() return distance(self:screen()(x, y), color) < 3 end
  )
end

function Desktop:status()
  return tonumber(
    support.wait_for("the window to close", function() return (self.folder:read "status" or ""):match "%d+" end)
  )
end

return Desktop
