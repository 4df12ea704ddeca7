/* The step's `occlusion`, which asks for an environment's shadow maps. */
#pragma once

#include "raster/occlusion.h"
#include "render/draw_list.h"

/* Reads it into the list's arena; or gives NULL if the step has none. */
Occlusion *occluding_read(DrawList *list);

/* Says whether its maps are kept from a frame that had the same rigid casters and lights. */
bool occluding_holds(DrawList *list, const Occlusion *occlusion);

/* Notes in it what was drawn. */
void occluding_write(DrawList *list, const Occlusion *occlusion);
