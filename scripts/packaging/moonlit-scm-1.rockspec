rockspec_format = "3.0"
package = "moonlit"
version = "scm-1"

-- `make rockspec` writes a copy with the repository's own path here. `luarocks make` does not read it.
source = { url = "git+file:///path/to/moonlit" }

description = {
  summary = "A playground for materials written in Lua",
  detailed = "Compiles Lua functions to SIMD shaders and draws them on the CPU: in a live window, or in tests.",
  license = "MIT",
}

supported_platforms = { "linux" }
dependencies = { "lua >= 5.4, < 5.5" }

build = {
  type = "make",
  build_variables = { CFLAGS = "$(CFLAGS)" },
  install_variables = {
    PREFIX = "$(PREFIX)",
    BINDIR = "$(BINDIR)",
    LUA_LIBDIR = "$(LIBDIR)",
    LUA_SHAREDIR = "$(LUADIR)",
  },
  copy_directories = {},
}
