/* Shows one item's part of `world` to its shaders, and sees what they read of it. */
#pragma once

#include "render/draw_list.h"

/* Call it before a list is bound. */
void placing_begin(DrawList *list);

/* Makes `world` show the item's transforms, its light and the screen of its queue. */
void placing_show(const Item *item);

/* Call it after the item's uniforms are fetched, or its functions run. It tells the step if they read a blank screen.
 */
void placing_note_reads(const Item *item);
