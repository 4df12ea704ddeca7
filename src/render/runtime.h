/* What one Lua state keeps from frame to frame in order to draw. */
#pragma once

#include "jit/jit.h"
#include "raster/raster.h"
#include "value/value.h"

typedef struct {
    const Kind *kind;
    Shading shading;
    Pool *pool;
    Jit *jit;
    Raster *raster;
    unsigned walks, binds; /* These count, so that work is done once for each. */
    bool is_drawing;
} Runtime;
