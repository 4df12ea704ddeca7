/* SDL's events, as the tables that scripts/window/input.lua describes. */
#pragma once

#include <SDL.h>
#include <lua.h>

/* Gives 1 if it pushed a table, and 0 for an event that scripts need not hear of. `modifiers` is kept from call to
 * call, because what SDL_GetModState says may be of a later moment than the event. */
int event_push(lua_State *L, const SDL_Event *event, int *modifiers);
