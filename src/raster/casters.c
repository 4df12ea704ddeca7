#include "raster/casters.h"

#include "raster/steps.h"
#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

enum { VERTICES_PER_JOB = 4096 };

/* One job's vertices, which are all of one draw. */
typedef struct VertexRun {
    vec4 low, high;
    int draw, first, end;
} VertexRun;

static void each_run(Casters *casters, PoolJob *job) {
    pool_run(casters->pool, MAX(casters->frame.threads[0], casters->frame.threads[1]), casters->runs.count, job,
             casters);
}

static void cut_runs(Casters *casters) {
    const Share *shares = raster_work(casters->raster)->shares;
    for (int draw = 0; draw < casters->frame.draw_count; draw++)
        for (int64_t at = shares[draw].vertex; at < shares[draw + 1].vertex; at += VERTICES_PER_JOB)
            PUSH(casters->runs,
                 (VertexRun){.draw = draw, (int)at, (int)MIN(at + VERTICES_PER_JOB, shares[draw + 1].vertex)});
}

static void unproject_run(void *context, int job, int worker) {
    (void)worker;
    const Casters *casters = context;
    const Viewpoint *eye = casters->eye;
    VertexRun *run = &casters->runs.at[job];
    Unprojection how = {.is_orthographic = eye->is_orthographic, (float)eye->distance, (float)(2 * eye->half_size[1])};
    for (int k = 0; k < 3; k++) {
        how.right[k] = (float)(eye->axes[0][k] * eye->half_size[0]);
        how.up[k] = (float)(eye->axes[1][k] * eye->half_size[1]);
        how.ahead[k] = (float)-eye->axes[2][k];
    }
    raster_stages(casters->raster)
        ->unproject(&how, casters->points + run->first, run->end - run->first, run->low, run->high);
}

/* The box allows for rounding. It ends where even doubles could no longer cut it to the size of the picture. */
static Box box_round(const Viewpoint *eye, const vec4 low, const vec4 high) {
    Box box = {.half_size = {-1}};
    if (low[0] > high[0]) return box;
    double most = 0x1p36 * MAX(eye->distance, eye->is_orthographic ? eye->half_size[1] : 0), size = 0;
    for (int k = 0; k < 3; k++) {
        double from = MIN(MAX((double)low[k], -most), most), to = MIN(MAX((double)high[k], -most), most);
        box.centre[k] = (from + to) / 2;
        box.half_size[k] = (to - from) / 2;
        size += MAX(-from, to);
    }
    double error = size * (double)VERTEX_ERROR + shadow_grid_noise(eye);
    for (int k = 0; k < 3; k++) box.half_size[k] += error;
    return box;
}

static double height_over(const Linear *plane, const vec4 point) {
    return linear_at(plane, (double[]){(double)point[0], (double)point[1], (double)point[2]});
}

static Wall find_wall(const Mesh *mesh, vec4 *points) {
    Wall wall = {0};
    vec3 largest = {0};
    const float *corner = NULL;
    for (const uint32_t *at = mesh->indices; at < mesh->indices + 3 * (size_t)mesh->triangle_count; at += 3) {
        vec3 first, second, normal;
        glm_vec3_sub(points[at[1]], points[at[0]], first);
        glm_vec3_sub(points[at[2]], points[at[0]], second);
        glm_vec3_cross(first, second, normal);
        if (!(glm_vec3_norm2(normal) > glm_vec3_norm2(largest))) continue;
        glm_vec3_copy(normal, largest);
        corner = points[at[0]];
    }
    if (!corner) return wall;
    mesh_normalize(largest);
    for (int k = 0; k < 3; k++) wall.plane.slope[k] = (double)largest[k];
    wall.plane.offset = -height_over(&wall.plane, corner);
    for (int k = 0; k < mesh->vertex_count; k++)
        wall.thickness = MAX(wall.thickness, fabs(height_over(&wall.plane, points[k])));
    return wall;
}

/* Finds all that is the same for every light. An open mesh casts from both sides. A closed one keeps its culling, so a
 * bulb round a light lets it out. */
static void measure(Casters *casters) {
    cut_runs(casters);
    each_run(casters, unproject_run);
    for (int k = 0, run = 0; k < casters->frame.draw_count; k++) {
        const Draw *draw = &casters->frame.draws[k];
        vec4 low = {FLT_MAX, FLT_MAX, FLT_MAX}, high = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
        for (; run < casters->runs.count && casters->runs.at[run].draw == k; run++) {
            glm_vec4_minv(low, casters->runs.at[run].low, low);
            glm_vec4_maxv(high, casters->runs.at[run].high, high);
        }
        bool is_slab = draw->is_rigid && draw->mesh->is_slab;
        casters->objects[k] = (ShadowObject){box_round(casters->eye, low, high), draw->casts, is_slab};
        casters->each[k].cull = draw->mesh->is_closed ? draw->state->cull : CULL_OFF;
        if (is_slab && draw->casts)
            casters->each[k].wall =
                find_wall(draw->mesh, casters->points + raster_work(casters->raster)->shares[k].vertex);
    }
}

static void project_run(void *context, int job, int worker) {
    (void)worker;
    const Casters *casters = context;
    const VertexRun *run = &casters->runs.at[job];
    if (casters->frame.draws[run->draw].hidden) return;
    Reprojection how = casters->view;
    memcpy(how.shift, casters->each[run->draw].shift, sizeof how.shift);
    memcpy(how.columns[3], casters->each[run->draw].push, sizeof how.columns[3]);
    Position *positions = raster_work(casters->raster)->positions + run->first;
    raster_stages(casters->raster)->reproject(&how, casters->points + run->first, run->end - run->first, positions);
}

FrameResult casters_place(Casters *casters, const Frame *frame) {
    casters->frame = (Frame){.draws = frame->draws,
                             .draw_count = frame->draw_count,
                             .width = 2,
                             .height = 2,
                             .depth_curve = {1},
                             .has_signed_depth = true,
                             .samples = 1,
                             .threads = {frame->threads[0], frame->threads[1]},
                             .isa = frame->isa,
                             .max_trips = frame->max_trips};
    FrameResult result =
        raster_place(casters->raster, casters->pool, &casters->frame, casters->trapped, casters->error);
    if (result != FRAME_DONE) return result;
    casters->points = (vec4 *)raster_take_positions(casters->raster);
    if (!casters->points) {
        error_set(casters->error, "not enough memory for the frame's shadows");
        return FRAME_FAILED;
    }
    casters->objects = memory_zeroed((size_t)frame->draw_count + 1, sizeof(ShadowObject));
    casters->each = memory_zeroed((size_t)frame->draw_count + 1, sizeof(Caster));
    measure(casters);
    return FRAME_DONE;
}

FrameResult casters_draw(Casters *casters, const Linear rows[4], const double first[2], const int size[2],
                         Rows depths) {
    for (int k = 0; k < 3; k++)
        for (int c = 0; c < 4; c++) casters->view.columns[k][c] = (float)rows[c].slope[k];
    for (int k = 0; k < 2; k++) casters->view.first[k] = (float)first[k];
    each_run(casters, project_run);
    casters->frame.width = size[0];
    casters->frame.height = size[1];
    casters->frame.depths = depths;
    return raster_fill(casters->raster, casters->pool, &casters->frame, casters->trapped, casters->error);
}

void casters_release(Casters *casters) {
    free(casters->runs.at);
    free(casters->objects);
    free(casters->each);
}
