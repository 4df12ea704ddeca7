/* Tables that tell the scripts about one function of one item. scripts/types/drawing.lua describes them. */
#pragma once

#include "render/draw_list.h"

/* `message` may be NULL, and so may the place's source. */
void reports_push(const Item *item, ShaderKind kind, Place place, const char *message);

/* Reports the lane in the list's `trapped`. `trap` is NULL if it failed in the Lua engine. */
void reports_push_failure(Item *item, const Trap *trap);

/* Fills in the Survey on top of the stack, for a list that has been bound, and tells the step what deserves a notice.
 */
void reports_survey(const DrawList *list);
