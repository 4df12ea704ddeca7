-- Typed expressions over whole vectors. Equal ones are one table, and what is trivial is simplified as it is made.

---@class Term
---@field op string
---@field type string "bool", "int", "uint", "float", "float3" or "float4x4"; or a sampler's
---@field detail any a constant's value, a swizzle's letters, or the name of an operator or a function
---@field id integer
---@field order number its place in the source
---@field depth integer of the innermost loop that changes it
---@field varies boolean from pixel to pixel
---@field name string?
---@field rank integer? of that name; from 2, it is worth a variable
---@field [integer] Term
---@field [string] any

---@class Terms
---@field made table<string, Term>
---@field count integer
---@field order number for those made next
local Terms = {}
Terms.__index = Terms

local LETTERS = "xyzw"
local OPPOSITES = { ["<"] = ">=", [">="] = "<", ["<="] = ">", [">"] = "<=", ["=="] = "!=", ["!="] = "==" }
local MIRRORS = { ["<"] = ">", [">"] = "<", ["<="] = ">=", [">="] = "<=", ["=="] = "==", ["!="] = "!=" }

---@return Terms
function Terms.new() return setmetatable({ made = {}, count = 0, order = 0 }, Terms) end

---@param size integer
---@param rows integer?
---@return string
function Terms.float_type(size, rows)
  return size == 1 and "float" or "float" .. size .. ((rows or 1) > 1 and "x" .. size or "")
end

---@param term Term
---@return integer columns
function Terms.size(term) return math.tointeger(term.type:match "%d") or 1 end

---@param term Term
---@return boolean
function Terms.is_matrix(term) return term.type:find "%dx" ~= nil end

--- The number that all its components are, if there is one.
---@param term Term
---@return any
function Terms.constant_of(term)
  if term.op == "constant" then return term.detail end
  if term.op == "splat" then return Terms.constant_of(term[1]) end
end

--- One that equals no other.
---@param term table
---@return Term
function Terms:unique(term)
  self.count = self.count + 1
  term.id, term.order, term.depth = self.count, term.order or self.order, term.depth or 0
  for _, operand in ipairs(term) do
    term.order, term.depth = math.max(term.order, operand.order), math.max(term.depth, operand.depth)
    term.varies = term.varies or operand.varies
  end
  return term
end

---@param op string
---@param type string
---@param detail any
---@param ... Term
---@return Term
function Terms:make(op, type, detail, ...)
  local key = { op, type, math.type(detail) == "float" and ("%a"):format(detail) or tostring(detail) }
  for k, operand in ipairs { ... } do
    key[k + 3] = tostring(operand.id)
  end
  local name = table.concat(key, " ")
  local term = self.made[name]
    or self:unique { op = op, type = type, detail = detail, order = op == "constant" and 0 or nil, ... }
  term.order = math.min(term.order, self.order) -- it stands where the source first has it
  for _, operand in ipairs(term) do
    term.order = math.max(term.order, operand.order)
  end
  self.made[name] = term
  return term
end

---@param value number|boolean
---@param type string? by default, the one that suits it
---@return Term
function Terms:constant(value, type)
  if type == "uint" then value = value & 0xffffffff end
  if type == "int" then value = (value + 0x80000000 & 0xffffffff) - 0x80000000 end
  return self:make("constant", type or (value == true or value == false) and "bool" or "float", value)
end

---@param term Term a number, or already of that type
---@param type string
---@return Term
function Terms:splat(term, type) return term.type == type and term or self:make("splat", type, nil, term) end

---@param term Term
---@param letters string
---@return Term
function Terms:swizzle(term, letters)
  local type = Terms.float_type(#letters)
  if letters == LETTERS:sub(1, Terms.size(term)) then return term end
  if term.op == "splat" then return self:splat(term[1], type) end
  if term.op == "swizzle" then
    return self:swizzle(term[1], (letters:gsub(".", function(letter) return term.detail:sub(LETTERS:find(letter)) end)))
  end
  return self:make("swizzle", type, letters, term)
end

---@param term Term
---@param index integer from 1; row after row in a matrix
---@return Term
function Terms:component(term, index)
  local size = Terms.size(term)
  if Terms.is_matrix(term) then term = self:make("row", Terms.float_type(size), (index - 1) // size, term) end
  return self:swizzle(term, LETTERS:sub((index - 1) % size + 1, (index - 1) % size + 1))
end

--- Neighbours from one vector become a swizzle of it.
---@param parts Term[] numbers
---@return Term
function Terms:vector(parts)
  local pieces, is_even, type = {}, true, Terms.float_type(#parts)
  for _, part in ipairs(parts) do
    local last = pieces[#pieces]
    is_even = is_even and part == parts[1]
    if last and part.op == "swizzle" and last.base == part[1] then
      last.letters = last.letters .. part.detail
    else
      pieces[#pieces + 1] = part.op == "swizzle" and { base = part[1], letters = part.detail } or { base = part }
    end
  end
  for k, piece in ipairs(pieces) do
    pieces[k] = piece.letters and self:swizzle(piece.base, piece.letters) or piece.base
  end
  if #pieces == 1 then return pieces[1] end
  return is_even and self:splat(parts[1], type) or self:make("vector", type, nil, table.unpack(pieces))
end

---@param rows Term[]
---@return Term
function Terms:matrix(rows)
  local type, whole = Terms.float_type(#rows, #rows), nil
  for k, row in ipairs(rows) do
    if row.op == "swizzle" and row.detail == LETTERS:sub(1, #rows) then row = row[1] end
    whole = row.op == "row" and row.detail == k - 1 and (k == 1 or row[1] == whole) and row[1] or nil
  end
  if whole then return whole.type == type and whole or self:make("cast", type, nil, whole) end
  return self:make("matrix", type, nil, table.unpack(rows))
end

--- Between "float", "int" and "uint".
---@param term Term
---@param type string
---@return Term
function Terms:cast(term, type)
  if term.type == type then return term end
  if term.op == "constant" and term.type ~= "float" then
    return self:constant(type == "float" and term.detail + 0.0 or term.detail, type)
  end
  if term.op == "cast" and term[1].type == type and (type ~= "float" or term[1].is_whole) then return term[1] end
  return self:make("cast", type, nil, term)
end

---@param term Term
---@return Term
function Terms:negative(term)
  if term.op == "constant" then return self:constant(-term.detail, term.type) end
  return term.op == "negative" and term[1] or self:make("negative", term.type, nil, term)
end

---@param operator string
---@param a Term
---@param b Term
---@return Term
function Terms:arithmetic(operator, a, b)
  local type, x, y = Terms.size(a) > 1 and a.type or b.type, Terms.constant_of(a), Terms.constant_of(b)
  local neutral = (operator == "*" or operator == "/") and 1 or (operator == "+" or operator == "-") and 0 or nil
  if not type:find "%dx" and neutral then
    if operator == "*" and (x == 0 or y == 0) then return self:splat(x == 0 and a or b, type) end
    if y == neutral then return self:splat(a, type) end
    if x == neutral and (operator == "+" or operator == "*") then return self:splat(b, type) end
    if operator == "+" and b.op == "constant" and y < 0 then return self:arithmetic("-", a, self:negative(b)) end
    if a.op == "splat" and b.type == type then a = a[1] end
    if b.op == "splat" and a.type == type then b = b[1] end
  end
  return self:make("operator", type, operator, a, b)
end

---@param operator string
---@param a Term
---@param b Term
---@return Term
function Terms:compare(operator, a, b)
  if a.op == "constant" and b.op ~= "constant" then return self:compare(MIRRORS[operator], b, a) end
  if operator == "==" and a == b and a.type == "float" then
    return self:opposite(self:make("call", "bool", "isnan", a))
  end
  return self:make("operator", "bool", operator, a, b)
end

--- A float may be NaN, so only its equality has a plain opposite.
---@param term Term
---@return Term
function Terms:opposite(term)
  if term.op == "constant" then return self:constant(not term.detail) end
  if term.op == "not" then return term[1] end
  local operator = term.op == "operator" and OPPOSITES[term.detail]
  if operator and (term[1].type ~= "float" or operator:find "[!=]=") then
    return self:compare(operator, term[1], term[2])
  end
  if (term.op == "&&" or term.op == "||") and not term.name then
    local opposites, gain = {}, 1
    for k, operand in ipairs(term) do
      opposites[k] = self:opposite(operand)
      gain = gain + (opposites[k].op == "not" and -1 or operand.op == "not" and 1 or 0)
    end
    if gain > 0 then return self:join(term.op == "&&" and "||" or "&&", opposites) end
  end
  return self:make("not", "bool", nil, term)
end

---@param op "&&"|"||"
---@param term Term
---@return Term[]
function Terms.members(op, term) return term.op == op and term or { term } end

---@param op "&&"|"||"
---@param operands Term[]
---@return Term
function Terms:join(op, operands)
  local kept, seen = {}, {}
  for _, operand in ipairs(operands) do
    for _, member in ipairs(operand.name and { operand } or Terms.members(op, operand)) do
      if member.detail == (op == "||") then return member end
      kept[#kept + 1], seen[member] = member.op ~= "constant" and not seen[member] and member or nil, true
    end
  end
  if #kept <= 1 then return kept[1] or self:constant(op == "&&") end
  return self:make(op, "bool", nil, table.unpack(kept))
end

---@param test Term
---@param yes Term
---@param no Term
---@return Term
function Terms:select(test, yes, no)
  if test.op == "constant" then return test.detail and yes or no end
  if test.op == "not" then return self:select(test[1], no, yes) end
  if yes.op == "select" and yes[1] == test then yes = yes[2] end
  if no.op == "select" and no[1] == test then no = no[3] end
  return yes == no and yes or self:make("select", yes.type, nil, test, yes, no)
end

return Terms
