std = "lua54"
max_line_length = 120
max_string_line_length = false
self = false
ignore = { "581" } -- `not (a < b)` is how a comparison takes NaN into account

read_globals = {
  "world", "Color", "Range", "Choice", "Texture", "Material", "Scene", "Mesh", "Light", "Image", "Buffer", "render", "kernel_counts",
  "object_to_clip", "object_to_world", "object_to_world_normal", "object_to_world_dir", "transform_tex",
}
for name in io.open("src/ir/library.c"):read("*a"):gmatch '\n    {"([%w_]+)", "' do table.insert(read_globals, name) end

files["tests"] = { read_globals = { "describe", "it", "before_each", "after_each", "expect" } }
-- Tests hold Lua programs as long strings, one to a line.
files["tests"].max_line_length = false
-- These show Lua's corners on purpose: shadowing, assigning to a loop's variable, and code that never runs.
files["tests/language"] = { ignore = { "311", "411", "421", "423", "431", "511" } }
exclude_files = { "scripts/types" }
