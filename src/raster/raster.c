/* Shares a frame's stages out among the threads. The work itself is in simd/. */
#include "raster/raster.h"

#include "raster/steps.h"
#include "raster/vast.h"
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    VERTICES_PER_JOB = 8 * KERNEL_BATCH,
    LEAST_STRETCH = 2048, /* Fewer triangles than this are not worth a binning job of their own. */
    STRETCHES_PER_THREAD = 16,
    MAX_BINS = 1 << 22,
    TILES_PER_COUNT = 8, /* Progress goes up in steps, or else the threads would contend for its counter. */
    DRAW_WEIGHT = 16,    /* Starting on a draw costs about as much as this many of its vertices or triangles. */
};

typedef struct {
    void *memory;
    size_t size;
} Buffer;

struct Raster {
    Work work;
    const Stages *stages;
    Buffer shares, positions, spare_positions, varyings, bins;
    atomic_int tile_total;
};

static const Stages *stages_for(Isa isa) {
#ifdef __x86_64__
    if (isa != ISA_BASELINE) return isa == ISA_AVX512 ? &stages_avx512 : &stages_avx2;
#endif
    (void)isa;
    return &stages_baseline;
}

Raster *raster_create(void) { return memory_zeroed(1, sizeof(Raster)); }

void raster_destroy(Raster *raster) {
    if (!raster) return;
    for (int k = 0; k < MAX_THREADS; k++) {
        Workspace *space = raster->work.workspaces[k];
        if (!space) continue;
        EACH (slab, space->slabs) free(*slab);
        free(space->slabs.at);
        free(space->triangles.at);
        free(space->gradients.at);
        free(space->tile);
        free(space->scratch);
        free(space);
    }
    free(raster->shares.memory);
    free(raster->positions.memory);
    free(raster->spare_positions.memory);
    free(raster->varyings.memory);
    free(raster->bins.memory);
    free(raster);
}

void raster_cancel(Raster *raster) { atomic_store(&raster->work.cancelled, true); }

double raster_progress(const Raster *raster) {
    return fmin((double)atomic_load(&raster->work.tiles_begun) / MAX(atomic_load(&raster->tile_total), 1), 1);
}

void raster_encode(const float *rgba, uint8_t *bytes, size_t pixels, bool linear) {
    stages_for(cpu_best_isa())->encode(rgba, bytes, pixels, linear);
}

static void *reserve(Buffer *buffer, size_t size) {
    if (!buffer->memory || size > buffer->size) {
        free(buffer->memory);
        buffer->size = size + size / 8;
        buffer->memory = memory_try_large(buffer->size);
    }
    return buffer->memory;
}

static bool prepare_workspace(Raster *raster, int worker) {
    Workspace **space = &raster->work.workspaces[worker];
    if (!*space) {
        *space = memory_try_large(sizeof(Workspace));
        if (!*space) return false;
        memset(*space, 0, sizeof(Workspace));
    }
    /* The widest vectors make the largest tile, so it serves for any instruction set. */
    if (!(*space)->tile) (*space)->tile = memory_try_large(stages_for(cpu_best_isa())->tile_size);
    if (!(*space)->scratch) {
        (*space)->scratch = memory_try_large(KERNEL_SCRATCH);
        if ((*space)->scratch) memset((char *)(*space)->scratch + KERNEL_SCRATCH - KERNEL_MEMO, 0, KERNEL_MEMO);
    }
    (*space)->trapped_job = INT_MAX;
    return (*space)->tile && (*space)->scratch;
}

/* Each sample has a column and a row of the pixel to itself (the N-rooks pattern). The rows are ordered by the
 * fractions of multiples of the golden ratio, which for four samples gives the usual rotated grid. */
static void place_samples(Jitter *jitter, int count) {
    double golden[MAX_SAMPLES];
    for (int k = 0; k < count; k++) golden[k] = fmod((k + 1) * (sqrt(5) - 1) / 2, 1);
    for (int k = 0; k < count; k++) {
        int row = 0;
        for (int other = 0; other < count; other++) row += golden[other] < golden[k];
        jitter[k] =
            (Jitter){(2 * k + 1 - count) * SUBPIXELS / (2 * count), (2 * row + 1 - count) * SUBPIXELS / (2 * count)};
    }
}

/* Finds where each draw starts in the frame's arrays, and gives their total sizes. */
static Share share_out(const Frame *frame, Share *shares) {
    Share next = {0};
    for (int k = 0; k < frame->draw_count; k++) {
        const Draw *draw = &frame->draws[k];
        bool is_shaded = frame->colors.bottom_row || draw->pipeline->kernel[SHADER_FRAGMENT].discards;
        next.stride = is_shaded ? (draw->pipeline->varying_count + 3) / 4 * 4 : 0;
        shares[k] = next;
        next.vertex += draw->mesh->vertex_count;
        next.triangle += draw->mesh->triangle_count;
        next.varyings += (size_t)next.stride * (size_t)draw->mesh->vertex_count;
    }
    return shares[frame->draw_count] = next;
}

static bool reads_stored_alpha(Blending blending) {
    return MAX(blending.source, blending.destination) >= FACTOR_DST_ALPHA;
}

static int thread_count(const Frame *frame) {
    return MAX(frame->threads[SHADER_VERTEX], frame->threads[SHADER_FRAGMENT]);
}

static bool prepare_vertices(Raster *raster, const Frame *frame, Error *error) {
    Work *work = &raster->work;
    work->frame = frame;
    work->shares = reserve(&raster->shares, ((size_t)frame->draw_count + 1) * sizeof(Share));
    if (!work->shares) return error_set(error, "not enough memory for the frame's objects");
    Share total = share_out(frame, work->shares);
    if (total.triangle > MAX_TRIANGLES)
        return error_set(error, "a frame of %lld triangles is past the limit of 100 million",
                         (long long)total.triangle);
    if (total.vertex > 3 * (int64_t)MAX_TRIANGLES)
        return error_set(error, "a frame of %lld vertices is past the limit of 300 million", (long long)total.vertex);
    work->positions = reserve(&raster->positions, (size_t)total.vertex * sizeof(Position));
    work->varyings = reserve(&raster->varyings, total.varyings * sizeof(float));
    bool ready = work->positions && work->varyings;
    for (int k = 0; k < thread_count(frame); k++) ready &= prepare_workspace(raster, k);
    atomic_store(&work->cancelled, false);
    atomic_store(&work->first_trapped_job, INT_MAX);
    atomic_store(&work->tiles_begun, 0);
    raster->stages = stages_for(frame->isa);
    return ready || error_set(error, "not enough memory for a frame of %lld vertices", (long long)total.vertex);
}

static bool prepare_tiles(Raster *raster, const Frame *frame, Error *error) {
    Work *work = &raster->work;
    work->frame = frame;
    work->has_alpha = frame->keeps_alpha || frame->watch.seen;
    work->has_stencil = false;
    for (int k = 0; k < frame->draw_count; k++) {
        const RasterState *state = frame->draws[k].state;
        work->has_alpha |= state->blends && reads_stored_alpha(state->color);
        work->has_stencil |= state->stencil.is_used;
    }
    work->tiles_across = (frame->width + TILE_WIDTH - 1) / TILE_WIDTH;
    work->tile_count = work->tiles_across * ((frame->height + TILE_HEIGHT - 1) / TILE_HEIGHT);
    work->stretches = MIN((int)work->shares[frame->draw_count].triangle / LEAST_STRETCH + 1,
                          MIN(STRETCHES_PER_THREAD * thread_count(frame), MAX_BINS / work->tile_count));
    work->bins = reserve(&raster->bins, (size_t)work->stretches * (size_t)work->tile_count * sizeof(Bin));
    for (int k = 0; k < thread_count(frame); k++) work->workspaces[k]->blocks_used = 0;
    place_samples(work->jitter, frame->samples);
    atomic_store(&raster->tile_total, work->tile_count);
    return work->bins || error_set(error, "not enough memory for the frame's tiles");
}

/* Gives a draw's place on a line that holds all the frame's vertices or, for SHADER_FRAGMENT, all its triangles. Jobs
 * are equal parts of that line, so one may span several draws. */
static int64_t start_of(const Work *work, int draw, ShaderKind kind) {
    return (kind == SHADER_VERTEX ? work->shares[draw].vertex : work->shares[draw].triangle) +
           (int64_t)draw * DRAW_WEIGHT;
}

/* Gives the draw that holds a place on that line. */
static int draw_at(const Work *work, int64_t place, ShaderKind kind) {
    int low = 0, high = work->frame->draw_count;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (start_of(work, middle, kind) <= place)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* Jobs before a trapped one still run, as one of them may hold an earlier trap. */
static bool is_wanted(const Work *work, int job) {
    return !atomic_load(&work->cancelled) && job < atomic_load(&work->first_trapped_job);
}

static void note_stop(Work *work, Workspace *space, int job) {
    if (atomic_load(&work->cancelled)) return;
    space->trapped_job = job;
    work_lower_to(&work->first_trapped_job, job);
}

static void vertex_job(void *context, int job, int worker) {
    Raster *raster = context;
    Work *work = &raster->work;
    int64_t from = (int64_t)job * VERTICES_PER_JOB, to = from + VERTICES_PER_JOB, start;
    for (int draw = draw_at(work, from, SHADER_VERTEX);
         draw < work->frame->draw_count && (start = start_of(work, draw, SHADER_VERTEX)) < to && is_wanted(work, job);
         draw++) {
        int first = (int)MAX(from - start, 0), end = (int)MIN(to - start, work->frame->draws[draw].mesh->vertex_count);
        if (!raster->stages->shade_vertices(work, work->workspaces[worker], draw, first, end))
            note_stop(work, work->workspaces[worker], job);
    }
}

static void binning_job(void *context, int job, int worker) {
    Raster *raster = context;
    const Work *work = &raster->work;
    Bin *bins = &work->bins[(size_t)job * (size_t)work->tile_count];
    memset(bins, 0, (size_t)work->tile_count * sizeof(Bin));
    int64_t total = start_of(work, work->frame->draw_count, SHADER_FRAGMENT);
    int64_t from = total * job / work->stretches, to = total * (job + 1) / work->stretches, start;
    for (int draw = draw_at(work, from, SHADER_FRAGMENT);
         draw < work->frame->draw_count && (start = start_of(work, draw, SHADER_FRAGMENT)) < to; draw++) {
        int first = (int)MAX(from - start, 0),
            end = (int)MIN(to - start, work->frame->draws[draw].mesh->triangle_count);
        if (!work->frame->draws[draw].hidden)
            raster->stages->bin_triangles(work, work->workspaces[worker], bins, draw, first, end);
    }
}

static void tile_job(void *context, int job, int worker) {
    Raster *raster = context;
    Work *work = &raster->work;
    if (job % TILES_PER_COUNT == 0) atomic_fetch_add(&work->tiles_begun, TILES_PER_COUNT);
    if (is_wanted(work, job) && !raster->stages->draw_tile(work, work->workspaces[worker], job))
        note_stop(work, work->workspaces[worker], job);
}

static FrameResult outcome(const Work *work, Trapped *trapped) {
    if (atomic_load(&work->cancelled)) return FRAME_CANCELLED;
    int job = atomic_load(&work->first_trapped_job), worker = 0;
    if (job == INT_MAX) return FRAME_DONE;
    while (work->workspaces[worker]->trapped_job != job) worker++;
    *trapped = work->workspaces[worker]->trapped;
    return FRAME_TRAPPED;
}

FrameResult raster_place(Raster *raster, Pool *pool, const Frame *frame, Trapped *trapped, Error *error) {
    const Work *work = &raster->work;
    if (!prepare_vertices(raster, frame, error)) return FRAME_FAILED;
    int64_t jobs = (start_of(work, frame->draw_count, SHADER_VERTEX) + VERTICES_PER_JOB - 1) / VERTICES_PER_JOB;
    pool_run(pool, frame->threads[SHADER_VERTEX], (int)jobs, vertex_job, raster);
    return outcome(work, trapped);
}

const Work *raster_work(const Raster *raster) { return &raster->work; }

const Stages *raster_stages(const Raster *raster) { return raster->stages; }

Position *raster_take_positions(Raster *raster) {
    const Share *total = &raster->work.shares[raster->work.frame->draw_count];
    if (!reserve(&raster->spare_positions, (size_t)total->vertex * sizeof(Position))) return NULL;
    Buffer taken = raster->positions;
    raster->positions = raster->spare_positions;
    raster->spare_positions = taken;
    raster->work.positions = raster->positions.memory;
    return taken.memory;
}

FrameResult raster_fill(Raster *raster, Pool *pool, const Frame *frame, Trapped *trapped, Error *error) {
    const Work *work = &raster->work;
    if (!prepare_tiles(raster, frame, error)) return FRAME_FAILED;
    pool_run(pool, thread_count(frame), work->stretches, binning_job, raster);
    int watched_row = (frame->height - 1 - frame->watch.y) / TILE_HEIGHT;
    if (frame->watch.seen)
        tile_job(raster, watched_row * work->tiles_across + frame->watch.x / TILE_WIDTH, 0);
    else
        pool_run(pool, frame->threads[SHADER_FRAGMENT], work->tile_count, tile_job, raster);
    return outcome(work, trapped);
}

typedef struct {
    VastMeshes cut;
    Watch watch;
} Recut;

/* Reports a watched fragment by the corners of the mesh that the caller gave, even if vast_cut has replaced that. */
static void watch_whole_meshes(void *context, const Fragment *fragment) {
    const Recut *recut = context;
    Fragment restored = *fragment;
    vast_restore_corners(&recut->cut, &restored);
    recut->watch.seen(recut->watch.context, &restored);
}

FrameResult raster_draw(Raster *raster, Pool *pool, const Frame *frame, Trapped *trapped, Error *error) {
    FrameResult result = raster_place(raster, pool, frame, trapped, error);
    if (result != FRAME_DONE) return result;
    Recut recut = {.watch = frame->watch};
    vast_cut(&recut.cut, &raster->work);
    Frame drawn = *frame;
    if (frame->watch.seen) drawn.watch = (Watch){frame->watch.x, frame->watch.y, watch_whole_meshes, &recut};
    if (recut.cut.count) result = raster_place(raster, pool, &drawn, trapped, error);
    if (result == FRAME_DONE) result = raster_fill(raster, pool, &drawn, trapped, error);
    vast_release(&recut.cut);
    raster->work.frame = NULL;
    return result;
}
