/* What one step draws into: a picture, or render targets for colours and depths. */
#pragma once

#include "render/draw_list.h"

/* Gives a field of the table at `index`, which keeps it alive; or NULL. */
Picture *target_picture(lua_State *L, int index, const char *name);

Rows target_rows(const Picture *picture);

/* Sets the frame's size and rows from the step's `image` and `depths`. */
void target_read(lua_State *L, Frame *frame);

/* Gives the render targets that were drawn their borders and mip levels. */
void target_finish(DrawList *list, const Frame *frame);
