-- The text between CGPROGRAM and ENDCG, for one pass under one of Unity's lights.
local Graph = require "export.graph"
local Source = require "export.source"
local Subject = require "export.subject"
local Terms = require "export.terms"
local bindings = require "export.unity.bindings"
local leaves = require "export.leaves"
local print_body = require "export.printer"
local shaderlab = require "export.unity.shaderlab"
local spellings = require("export.spellings").hlsl

---@class UnityFile
---@field subject Subject
---@field names Source holds those that all programs share
---@field spell fun(uniform: Uniform)

---@class UnityProgram
---@field file UnityFile
---@field listed Listings
---@field unlit table? the fragment's listing with no light, to be taken from it
---@field is_added boolean
---@field is_shadowed boolean? known once the fragment function is printed
---@field source Source
---@field varyings table[]
local Program = {}
Program.__index = Program

---@param file UnityFile
---@param listed Listings
---@param is_added boolean
---@param unlit table?
---@return UnityProgram
function Program.new(file, listed, is_added, unlit)
  local self = setmetatable({ file = file, listed = listed, is_added = is_added, unlit = unlit }, Program)
  self.source, self.varyings = Source.new(spellings, file.names.taken), Subject.varyings(listed.vertex)
  local members = { pos = true, screen_pos = true }
  for _, field in ipairs(self.varyings) do
    field.spelled = self.source:name(field.name, members)
  end
  return self
end

---@param listing table
---@param varyings table[]?
---@return Graph
function Program:graph(listing, varyings)
  return Graph.new(
    listing,
    bindings.context(self.file.subject, { spell = self.file.spell, varyings = varyings, is_added = self.is_added })
  )
end

--- Whether what has been printed reads a light.
---@return boolean
function Program:is_lit()
  for need in pairs(self.source.used) do
    if type(need) == "table" and need.kind == "light" then return true end
  end
  return false
end

--- A light's share is the colour with it, less the colour without.
---@return string functions that come first
---@return string body of the fragment function
function Program:shading()
  local graph = self:graph(self.listed.fragment, self.varyings)
  local unlit = self.unlit and self:graph(self.unlit, self.varyings)
  local color = graph:value(self.listed.fragment.result)
  local without = unlit and unlit:value { table.unpack(self.unlit.result, 1, 3) }
  if not (unlit and without) or Terms.constant_of(without) == 0 then
    return "", print_body(self.source, graph, { { format = "return %s;", term = color } })
  end
  local name = self.source:name "unlit"
  local before = ("float3 %s(v2f i) {\n%s\n}"):format(
    name,
    print_body(self.source, unlit, { { format = "return %s;", term = without } })
  )
  local taken = leaves.leaf(graph.terms, "float4", ("float4(%s(i), 0.0)"):format(name), { varies = true })
  return before,
    print_body(self.source, graph, { { format = "return %s;", term = graph.terms:arithmetic("-", color, taken) } })
end

--- Fills the statics that stand for inputs, so that helpers can read them too.
---@param body string
---@return string
function Program:fragment(body)
  local used, lines, is_screen = self.source.used, {}, self.file.subject.material.screen
  local head = ("float4 frag(v2f i%s) : SV_Target {"):format(used.is_front and ", float side : VFACE" or "")
  lines[#lines + 1] = used.is_front and "is_front = side > 0.0;" or nil
  lines[#lines + 1] = used.pixel and "pixel = i.screen_pos.xy / i.screen_pos.w * _ScreenParams.xy;" or nil
  self.is_shadowed = used.attenuation and not is_screen
  if self.is_shadowed then
    for _, field in ipairs(self.varyings) do
      if field.name == "world_pos" then used[field] = true end
    end
    used.FLIP = true
    lines[#lines + 1] = "UNITY_LIGHT_ATTENUATION(arriving, i, (i.world_pos * FLIP));\n    attenuation = arriving;"
  end
  return table.concat({ head, table.unpack(lines) }, "\n    ") .. "\n" .. body .. "\n}"
end

---@return string function
---@return string[] members of v2f
function Program:vertex()
  local used, listing, is_screen = self.source.used, self.listed.vertex, self.file.subject.material.screen
  local graph, members, after = self:graph(listing), { "float4 pos : SV_POSITION;" }, {}
  local function add(type, name) members[#members + 1] = ("%s %s : TEXCOORD%d;"):format(type, name, #members - 1) end
  local clip_pos = is_screen and leaves.leaf(graph.terms, "float4", "UnityObjectToClipPos(v.vertex)")
    or graph:value(listing.result)
  local endings = { { format = "o.pos = %s;", term = clip_pos } }
  for _, field in ipairs(self.varyings) do
    if used[field] then
      add(Terms.float_type(field.size), field.spelled)
      endings[#endings + 1] = { format = "o." .. field.spelled .. " = %s;", term = graph:value(field) }
    end
  end
  if used.pixel then
    add("float4", "screen_pos")
    used[Subject.ATTRIBUTES.uv] = used[Subject.ATTRIBUTES.uv] or is_screen
    after[1] = is_screen and "o.screen_pos = float4(v.uv, 0.0, 1.0);" or "o.screen_pos = ComputeScreenPos(o.pos);"
  end
  if self.is_shadowed then
    members[#members + 1], after[#after + 1] = ("SHADOW_COORDS(%d)"):format(#members - 1), "TRANSFER_SHADOW(o);"
  end
  after[#after + 1] = "return o;"
  local body = print_body(self.source, graph, endings)
  return ("v2f vert(appdata v) {\n    v2f o;\n%s\n    %s\n}"):format(body, table.concat(after, "\n    ")), members
end

---@return string[]
function Program:declarations()
  local used, lines = self.source.used, {}
  for _, uniform in ipairs(self.file.subject.uniforms) do
    if shaderlab.is_property(uniform) then
      local type, name = spellings.type(leaves.type_of(uniform)), uniform.spelled
      if type == "bool" or type == "int" then type = "float" end
      lines[#lines + 1] = used[uniform] and ("%s %s;"):format(type, name) or nil
      for _, suffix in ipairs { "_ST", "_TexelSize" } do
        lines[#lines + 1] = name and used[name .. suffix] and ("float4 %s%s;"):format(name, suffix) or nil
      end
    end
  end
  for _, declaration in ipairs(bindings.DECLARATIONS) do
    lines[#lines + 1] = used[declaration.name] and declaration[1] or nil
  end
  return lines
end

---@param name string
---@param lines string[]
---@return string
local function struct(name, lines) return ("struct %s {\n    %s\n};"):format(name, table.concat(lines, "\n    ")) end

---@return string
function Program:text()
  local unlit, body = self:shading()
  local fragment = self:fragment(body)
  local vertex, members = self:vertex()
  local attributes, head = {}, { "#pragma vertex vert", "#pragma fragment frag", "#pragma target 3.5" }
  for k, attribute in ipairs(Subject.ATTRIBUTES) do
    if k == 1 or self.source.used[attribute] then table.insert(attributes, bindings.ATTRIBUTES[attribute.name][1]) end
  end
  if self.is_shadowed then
    head[#head + 1] = "#pragma multi_compile_" .. (self.is_added and "fwdadd_fullshadows" or "fwdbase")
  end
  head[#head + 1] = '#include "UnityCG.cginc"'
  head[#head + 1] = self:is_lit() and '#include "UnityLightingCommon.cginc"' or nil
  head[#head + 1] = self.is_shadowed and '#include "AutoLight.cginc"' or nil
  local helpers = table.concat(self.source.definitions, "\n\n")
  return Source.paragraphs(
    head,
    self:declarations(),
    struct("appdata", attributes),
    struct("v2f", members),
    helpers,
    unlit,
    vertex,
    fragment
  )
end

return Program
