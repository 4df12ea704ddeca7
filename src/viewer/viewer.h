/* The window: its events, and a few drawing calls for scripts/window to build on. */
#pragma once

#include <lua.h>

/* Adds `open_window` to the table on top of the stack. */
void viewer_open(lua_State *L);
