-- Completion for three shells, from the tables that the command line is read with. The first command has no name on
-- the command line.
local native = require "native"
local options = require "commands.options"

local completion = {}

--- What may be typed in one place.
---@class Offer
---@field words string parted by spaces
---@field files boolean

---@param text string
---@return string
local function quoted(text) return "'" .. text:gsub("'", [['"'"']]) .. "'" end

---@param placeholder string from the help
---@return boolean
local function names_a_file(placeholder)
  return (placeholder:find "FILE" or placeholder:find "PATH" or placeholder:find "OUT" or placeholder:find "%.%a")
    ~= nil
end

--- An option that takes one of some words lists them as it refuses another.
---@param option Option
---@return Offer
local function values(option)
  local wanted = option.read and select(2, option.read "") or ""
  local words = (wanted:match "one of (.*)" or ""):gsub(",", "")
  if option.name == "from" then
    words = table.concat(assert(native.list_folder(native.root .. "/materials")), " "):gsub("%.lua", "")
  end
  return { words = words, files = names_a_file(option.value) }
end

---@param command Command
---@return Offer
local function arguments(command)
  local words = (command.usage:match "^%l+ (%l+|[%l|]+)" or ""):gsub("|", " ")
  return { words = words, files = names_a_file(command.usage) }
end

---@param command Command
---@return Option[]
local function options_of(command)
  local list = {}
  for name in command.options:gmatch "%S+" do
    list[#list + 1] = options.by_name[name]
  end
  list[#list + 1] = { name = "help", help = "lists the options" }
  return list
end

---@param commands Command[]
---@return string
local function names_of(commands)
  local names = {}
  for k = 2, #commands do
    names[k - 1] = commands[k].name
  end
  return table.concat(names, " ")
end

local BASH = [[
_moonlit() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} options words files
  # Bash parts --name=value into three words.
  if [ "$word" = = ]; then word=; elif [ "$before" = = ]; then before=${COMP_WORDS[COMP_CWORD-2]}; fi
  case ${COMP_WORDS[1]} in
%s
  esac
  if [ "$COMP_CWORD" = 1 ]; then words=%s files=1; fi
  case $before in
%s
    *) if [ "${word:0:1}" = - ]; then words=$options files=; fi ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" ${files:+-f} -- "$word")
}
complete -o filenames -F _moonlit moonlit]]

---@param commands Command[]
---@return string
function completion.bash(commands)
  local function setting(offer) return ("words=%s files=%s"):format(quoted(offer.words), offer.files and "1" or "") end
  local by_command, by_option = {}, {}
  for k, command in ipairs(commands) do
    local flags = {}
    for n, option in ipairs(options_of(command)) do
      flags[n] = "--" .. option.name
    end
    by_command[k == 1 and #commands or k - 1] = ("    %s) options=%s %s ;;"):format(
      k == 1 and "*" or command.name,
      quoted(table.concat(flags, " ")),
      setting(arguments(command))
    )
  end
  for _, option in ipairs(options.all) do
    local flags = "--" .. option.name .. (option.name == "output" and "|-o" or "")
    by_option[#by_option + 1] = option.value and ("    %s) %s ;;"):format(flags, setting(values(option))) or nil
  end
  return BASH:format(table.concat(by_command, "\n"), quoted(names_of(commands)), table.concat(by_option, "\n"))
end

local ZSH = [[
#compdef moonlit
local -a commands=(
%s
)
if (( CURRENT == 2 )) && [ "${PREFIX:0:1}" != - ]; then
  _describe command commands
  _files
  return 0
fi
case $words[2] in
%s
esac]]

---@param offer Offer
---@return string
local function zsh_action(offer)
  if offer.words == "" then return offer.files and "_files" or " " end
  return ("{compadd %s%s}"):format(offer.words, offer.files and "; _files" or "")
end

---@param command Command
---@return string
local function zsh_arguments(command)
  local specs = {}
  for _, option in ipairs(options_of(command)) do
    local rest = ("[%s]"):format(option.help:gsub("[][\\]", "\\%0"))
    if option.value then rest = ("%s:%s:%s"):format(rest, option.name, zsh_action(values(option))) end
    specs[#specs + 1] = quoted((option.repeats and "*--" or "--") .. option.name .. rest)
    specs[#specs + 1] = option.name == "output" and quoted("-o" .. rest) or nil
  end
  specs[#specs + 1] = quoted("*:argument:" .. zsh_action(arguments(command)))
  return "_arguments \\\n    " .. table.concat(specs, " \\\n    ")
end

---@param commands Command[]
---@return string
function completion.zsh(commands)
  local described, cases = {}, {}
  for k = 2, #commands do
    described[k - 1] = "  " .. quoted(commands[k].name .. ":" .. commands[k].help)
    cases[k - 1] = ("  %s) shift words; (( CURRENT-- )); %s ;;"):format(commands[k].name, zsh_arguments(commands[k]))
  end
  cases[#cases + 1] = ("  *) %s ;;"):format(zsh_arguments(commands[1]))
  return ZSH:format(table.concat(described, "\n"), table.concat(cases, "\n"))
end

---@param commands Command[]
---@return string
function completion.fish(commands)
  local lines = {}
  local function add(condition, rest)
    lines[#lines + 1] = ("complete -c moonlit -n %s %s"):format(quoted(condition), rest)
  end
  local function offering(offer) return (offer.files and "-F" or "-f") .. " -a " .. quoted(offer.words) end
  for k, command in ipairs(commands) do
    local chosen = "__fish_seen_subcommand_from " .. command.name
    if k == 1 then
      chosen = "not __fish_seen_subcommand_from " .. names_of(commands)
    else
      add("__fish_is_first_arg", ("-a %s -d %s"):format(command.name, quoted(command.help)))
      add(chosen, offering(arguments(command)))
    end
    for _, option in ipairs(options_of(command)) do
      local flags = "-l " .. option.name .. (option.name == "output" and " -s o" or "")
      add(
        chosen,
        ("%s -d %s%s"):format(flags, quoted(option.help), option.value and " -r " .. offering(values(option)) or "")
      )
    end
  end
  return table.concat(lines, "\n")
end

return completion
