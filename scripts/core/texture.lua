-- Textures from files, pictures, names and functions.
local native = require "native"
local errors = require "core.errors"
local image = require "core.image"

local texture = {}

local MAX_SIDE = 32768

local OPTIONS = errors.set("srgb", "wrap", "filter", "tiling", "offset")
local COMPUTED = errors.set("width", "height", "texel", "wrap", "filter", "tiling", "offset")
local WRAPS, FILTERS = errors.set("repeat", "clamp", "mirror"), errors.set("trilinear", "bilinear", "point")

---@param size integer
---@param texel fun(x: integer, y: integer): number, number, number
---@return Image
local function pattern(size, texel)
  local texels = {}
  for k = 0, size * size - 1 do
    local r, g, b = texel(k % size, k // size)
    texels[k + 1] = string.pack("=I2I2I2I2", round(r * 65535), round(g * 65535), round(b * 65535), 65535)
  end
  return native.image_of_bytes(size, size, table.concat(texels), true)
end

---@param r number
---@param g number
---@param b number
---@return fun(): Image
local function plain(r, g, b)
  return function()
    return pattern(1, function() return r, g, b end)
  end
end

local function checker()
  local light, dark, rows = "\255\255\255\255", "\64\64\64\255", {}
  for k = 1, 8 do
    rows[k] = ((k % 2 == 1 and light or dark):rep(32) .. (k % 2 == 1 and dark or light):rep(32)):rep(4 * 32)
  end
  return native.image_of_bytes(256, 256, table.concat(rows))
end

local NAMED = {
  white = plain(1, 1, 1),
  black = plain(0, 0, 0),
  gray = plain(0.5, 0.5, 0.5),
  bump = plain(0.5, 0.5, 1),
  checker = checker,
}
NAMED.grey = NAMED.gray

local named_pictures = {}

---@type table<Texture, table>
local options_of = setmetatable({}, { __mode = "k" })

---@param picture Image
---@param check Checker of the options
---@param srgb boolean
---@return Texture
local function make(picture, check, srgb)
  local options = {
    srgb = check:get("srgb", srgb, "boolean"),
    wrap = check:option("wrap", "repeat", WRAPS),
    filter = check:option("filter", "trilinear", FILTERS),
    tiling = float2(check:get("tiling", 1, "float2", "number")),
    offset = float2(check:get("offset", 0, "float2", "number")),
  }
  local made =
    native.texture(picture, options.srgb, options.wrap, options.filter, float4(options.tiling, options.offset))
  options_of[made] = options
  return made
end

---@param source string|Image
---@param options table?
---@param beside Place?
---@return Texture
local function from(source, options, beside)
  local check = errors.checker(options == nil and {} or options, "a Texture"):only(OPTIONS)
  if NAMED[source] then
    named_pictures[source] = named_pictures[source] or NAMED[source]()
    if source == "bump" then check.table = setmetatable({ srgb = false }, { __index = check.table }) end
    return make(named_pictures[source], check, true)
  end
  if type(source) == "string" and not source:find "[./]" then
    errors.checker({ name = source }, "a Texture", beside):option("name", nil, NAMED)
  end
  return make(
    native.kind_of(source) == "image" and source --[[@as Image]] or image.load(source --[[@as string]], beside),
    check,
    true
  )
end

--- The name or path that each was made from.
---@type table<Texture, string?>
texture.names = setmetatable({}, { __mode = "k" })

---@param source string|Image
---@param options table?
---@param beside Place?
---@return Texture
function texture.from(source, options, beside)
  local made = from(source, options, beside)
  texture.names[made] = type(source) == "string" and source or nil
  return made
end

--- Textures made to stand for another, so that an object's path is not loaded again for every frame.
---@type table<Texture, table<any, Texture>>
local replacements = setmetatable({}, { __mode = "k" })

--- Another picture, read in the same way.
---@param model Texture
---@param source string|Image
---@param beside Place?
---@return Texture
function texture.like(model, source, beside)
  replacements[model] = replacements[model] or setmetatable({}, { __mode = "k" })
  local key = type(source) == "string" and (beside and beside.source or "") .. "\0" .. source or source
  replacements[model][key] = replacements[model][key] or texture.from(source, options_of[model], beside)
  return replacements[model][key]
end

---@alias DrawTexels fun(texel: function, width: integer, height: integer): Image

---@param spec table
---@param fields table<string, any> that it may have
---@param draw DrawTexels
---@return Image
function texture.texels(spec, fields, draw)
  local check = errors.checker(spec, "a computed picture"):only(fields)
  local width = check:integer("width", 256, 1, MAX_SIDE)
  local height = check:integer("height", width, 1, MAX_SIDE)
  return draw(check:get("texel", nil, "function") or check:reject("texel", "a function of uv"), width, height)
end

---@param spec table
---@param draw DrawTexels
---@return Texture
function texture.computed(spec, draw)
  return make(texture.texels(spec, COMPUTED, draw), errors.checker(spec, "a Texture"), false)
end

return texture
