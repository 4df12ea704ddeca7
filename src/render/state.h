/* How a step draws one pass of a material. scripts/render/description.lua decides that, as a StepPass. */
#pragma once

#include "render/pass.h"

enum { STATE_PASS = 1, STATE_SOURCE }; /* These are its user values: the Pass, and the StepPass. */

typedef struct {
    const Kind *kind;
    RasterState raster;
    int queue;
    bool goes_far_to_near, may_go_near_to_far;
    bool each_light, skips_main_light; /* Without the first, it is drawn once, with the main light. */
    bool casts, is_rigid;
    bool is_reader; /* It has been seen to read the screen or its depth. */
    unsigned met;   /* This is the last binding that drew it. */
} PassState;

extern const Kind state_kind;

/* Pushes a PassState made from the StepPass on top of the stack. */
void state_push(lua_State *L);
