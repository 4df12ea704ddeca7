-- A message across the foot of the window.
local json = require "core.json"

local banner = {}

local SIZE, LINE, MARGIN, MAX_LINES = 14, 20, 12, 10
local PANEL, TEXT = 0x16181dee, 0xe8e9edff

banner.ERROR, banner.NOTICE = 0xf2555aff, 0xe8b339ff

---@param text string
---@param columns integer
---@return integer[][] lines of code points
local function wrapped(text, columns)
  local lines = {}
  for paragraph in json.valid_text(text):gsub("\t", "  "):gmatch "[^\n]+" do
    local line = {}
    for word in paragraph:gmatch "%s*%S+" do
      if #line > 0 and #line + utf8.len(word) > columns then
        lines[#lines + 1], line, word = line, {}, word:gsub("^%s+", "")
      end
      for _, character in utf8.codes(word) do
        if #line == columns then
          lines[#lines + 1], line = line, {}
        end
        line[#line + 1] = character
      end
    end
    lines[#lines + 1] = line
  end
  return lines
end

---@param window Window
---@param width integer
---@param height integer
---@param scale number
---@param text string
---@param accent integer
function banner.draw(window, width, height, scale, text, accent)
  local size, step, margin = SIZE * scale, LINE * scale, MARGIN * scale
  local lines = wrapped(text:sub(1, 4000), math.max((width - 3 * margin) // window:text({ 109 }, size), 1))
  local count = math.min(#lines, MAX_LINES)
  local top = height - count * step - 2 * margin
  window:fill(0, top, width, height - top, PANEL)
  window:fill(0, top, 4 * scale, height - top, accent)
  for k = 1, count do
    window:text(lines[k], size, 1.5 * margin, top + margin + (k - 0.3) * step, TEXT)
  end
end

return banner
