/* The two halves of raster_draw, for those who move the vertices in between. */
#pragma once

#include "raster/work.h"

/* Runs the vertex kernels. */
FrameResult raster_place(Raster *raster, Pool *pool, const Frame *frame, Trapped *trapped, Error *error);

/* Has the positions and the shares of the frame last placed. */
const Work *raster_work(const Raster *raster);

/* Room for 16 bytes for each of those vertices, or NULL. It lasts until it is asked for again. */
void *raster_spare_positions(Raster *raster);

/* Draws the triangles. The frame may differ from the one that was placed in all but its meshes, pipelines and threads.
 */
FrameResult raster_fill(Raster *raster, Pool *pool, const Frame *frame, Trapped *trapped, Error *error);
