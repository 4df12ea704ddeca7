/* Shadow maps. A frame's vertices are shaded once, for the camera, and then moved into each light's views. So shadows
 * follow whatever the vertex functions do, and compile nothing. */
#pragma once

#include "raster/raster.h"
#include "raster/shadow_fit.h"

/* The camera and the lights. Each light's views go into its map one above the other, `shadow_pitch` rows apart. */
typedef struct {
    Viewpoint eye;
    Shadow *shadows;
    Rows *maps; /* each has room for MAX_CASCADES views, and gets how near the light the nearest caster is */
    int count;
} Casting;

/* Fits each shadow to the frame's draws, and draws its map. Only the frame's draws, threads and ISA matter, and the
 * draws are changed. */
FrameResult shadows_cast(Raster *raster, Pool *pool, const Frame *frame, Casting *casting, Trapped *trapped,
                         Error *error);
