/* Packs waiting pixels into batches, across the triangles of a draw, and runs the fragment kernel on them. */
#include "raster/simd/tile.h"

static void run_batch(Tile *tile, int draw) {
    Workspace *space = tile->space;
    const Draw *d = &tile->work->frame->draws[draw];
    if (tile->lane_count && !tile->stopped) {
        interpolate(tile, draw);
        tile->stopped = work_run_kernel(tile->work, space, d, SHADER_FRAGMENT, tile->lane_count) != KERNEL_DONE;
        if (tile->stopped) {
            space->trapped.x = (int)space->trapped.inputs[FRAGMENT_X][space->trapped.lane];
            space->trapped.y =
                tile->work->frame->target->height - 1 - (int)space->trapped.inputs[FRAGMENT_Y][space->trapped.lane];
        } else {
            merge_batch(tile, d->pipeline);
            if (tile->work->frame->first_unsound) find_unsound_pixels(tile, draw);
        }
        if (tile->work->frame->watch.seen) report_fragment(tile, draw);
        tile->stopped |= atomic_load_explicit(&tile->work->cancelled, memory_order_relaxed);
    }
    tile->piece_count = tile->lane_count = 0;
}

typedef struct {
    int index;
    Floats x, y; /* of its samples */
} Cell;

INLINE void add_piece(Tile *tile, int draw, bool uses_status, Cell cell, Ints triangles, unsigned taken, Mask covered) {
    int count = __builtin_popcount(taken);
    if (tile->lane_count + count > KERNEL_BATCH) run_batch(tile, draw);
    int at = tile->lane_count;
    store(&tile->lane_triangle[at], compress((Floats)triangles, taken));
    store(&tile->space->in[FRAGMENT_X].lane[at], compress(cell.x, taken));
    store(&tile->space->in[FRAGMENT_Y].lane[at], compress(cell.y, taken));
    if (uses_status)
        store(&tile->space->status[at],
              compress((Floats)choose_ints(covered, ints(LANE_LIVE), ints(LANE_HELPER)), taken));
    tile->pieces[tile->piece_count++] =
        (Piece){(uint16_t)cell.index, (uint16_t)at, (uint16_t)taken, (uint16_t)bits_of(covered)};
    tile->lane_count = at + count;
}

#define BESIDE(k) ((k) ^ 1)
#define ABOVE(k) ((k) ^ 2)

/* Derivatives need whole quads of one triangle, so a quad goes in once for each triangle that it shows. */
INLINE void add_quads(Tile *tile, int draw, bool uses_status, Cell cell, Ints triangles, Mask left) {
    do {
        Ints first = choose_ints(left, triangles, ints(INT32_MAX));
        first = ints_minimum(first, SHUFFLE(first, first, BESIDE));
        first = ints_minimum(first, SHUFFLE(first, first, ABOVE));
        Mask covered = left & ints_equal(triangles, first);
        add_piece(tile, draw, uses_status, cell, first, bits_of(ints_at_most(first, ints(INT32_MAX - 1))), covered);
        left &= ~covered;
    } while (bits_of(left));
}

void shade_span(Tile *tile, const Span *span) {
    const Pipeline *pipeline = tile->work->frame->draws[span->draw].pipeline;
    const Kernel kernel = pipeline->kernel[SHADER_FRAGMENT];
    const CellBounds cells = span->cells;
    bool in_order = shades_in_order(pipeline), overhangs = (tile->right - tile->left) % CELL_WIDTH || (tile->top - tile->bottom) % CELL_HEIGHT;
    Floats first_x = to_floats(BY_LANE(LANE_X) + tile->x) + (0.5F + (float)tile->jitter.x / SUBPIXELS);
    Floats first_y = to_floats(BY_LANE(LANE_Y) + tile->y) + (0.5F + (float)tile->jitter.y / SUBPIXELS);
    Ints first = ints(span->first), last = ints(span->end - 1);
    for (int up = cells.bottom; up <= cells.top; up++) {
        for (int across = cells.left; across <= cells.right; across++) {
            Cell cell = {up * CELLS_ACROSS + across, first_x + (float)(across * CELL_WIDTH),
                         first_y + (float)(up * CELL_HEIGHT)};
            Ints triangles = tile->triangle[cell.index];
            Mask waiting = ints_at_most(first, triangles) & ints_at_most(triangles, last);
            if (!bits_of(waiting)) continue;
            if (in_order) tile->triangle[cell.index] = ints(NO_TRIANGLE);
            if (overhangs) {
                waiting &= less(floats((float)tile->left), cell.x) & less(cell.x, floats((float)tile->right)) & less(floats((float)tile->bottom), cell.y) & less(cell.y, floats((float)tile->top));
                if (!bits_of(waiting)) continue;
            }
            if (kernel.needs_quads)
                add_quads(tile, span->draw, kernel.uses_status, cell, triangles, waiting);
            else
                add_piece(tile, span->draw, kernel.uses_status, cell, triangles, bits_of(waiting), waiting);
        }
    }
    run_batch(tile, span->draw);
}
