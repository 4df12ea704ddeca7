/* Draws a list that has just been bound: gets its kernels, rasterizes, and sees to a trap. */
#pragma once

#include "render/draw_list.h"

/* Fills in the Outcome that is on top of the stack. Gives false if the frame is cancelled. */
bool drawing_run(DrawList *list);
