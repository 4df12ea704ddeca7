-- Times the first frame of generated materials, which is nearly all compiling, at one size and at four times that.
local function material_of(body) return assert(load(body .. "\nreturn Material { screen = true, fragment = shade }"))() end

local function branches(count)
  local lines = { "local function shade(i) local x, y, n = i.uv.x, i.uv.y, 0" }
  for k = 1, count do
    lines[k + 1] = ("if x * %d %% 1 > y then x, n = x * 0.9 + y * 0.1, n + 1 elseif y > %g then y = y * 0.97 end"):format(
      k,
      k / count
    )
  end
  return table.concat(lines, "\n") .. "\nreturn float3(x, y, n / 50) end"
end

local function nested(depth)
  local text = "s = s + sin(s + k1) if s > 40 then break end"
  for k = depth, 1, -1 do
    text = ("for k%d = 1, n + %d do %s s = s * 0.9 end"):format(k, k % 2, text)
  end
  return "local function shade(i) local s, n = i.uv.x, math.floor(i.uv.y * 2)\n" .. text .. "\nreturn s end"
end

local HELPER = [[
function H.f@(q, t)
  local a = q * (1 + @ / 200) + float3(0.1, 0.2, 0.3)
  local b = dot(a, float3(0.3, 0.5, 0.2))
  local c = frac(b + t)
  local r
  if c > 0.5 then
    r = a.yzx * 0.5
  elseif c > 0.25 then
    r = a.zxy * 0.6
  else
    r = a * 0.7
  end
  local s = 0
  for k = 1, 2 do
    s = s + r[k] * c
  end
  local u = { point = r, weight = saturate(s) }
  u.weight = lerp(u.weight, t, 0.5)
  return u.point, u.weight
end
]]

local function helpers(count)
  local parts, calls = { "local H = {}" }, {}
  for k = 1, count do
    parts[k + 1], calls[k] = HELPER:gsub("@", k), ("q, t = H.f%d(q, t)"):format(k)
  end
  return table.concat(parts, "\n")
    .. "local function shade(i) local q, t = float3(i.uv, 1), 0.3\n"
    .. table.concat(calls, "\n")
    .. "\nreturn q * t end"
end

render(material_of "local function shade() return 0 end", { width = 1, height = 1 })
for _, row in ipairs {
  { "branches in a row", branches, 50, 200 },
  { "loops deep", nested, 5, 20 },
  { "helpers of 20 lines", helpers, 100, 400 },
} do
  for k = 3, 4 do
    local material, start = material_of(row[2](row[k])), os.clock()
    render(material, { width = 4, height = 4, samples = 1, threads = 1, engine = "native" })
    print(("%4d %-22s%8.1f ms"):format(row[k], row[1], (os.clock() - start) * 1000))
  end
end
