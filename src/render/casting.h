/* The step's `casting`, which asks for the lights' shadow maps. */
#pragma once

#include "raster/shadows.h"
#include "render/draw_list.h"

/* Reads it into the list's arena; or gives NULL if the step has none. */
Casting *casting_read(DrawList *list);

/* Gives each light's request what a shader needs to read its map. */
void casting_write(lua_State *L, const Casting *casting);
