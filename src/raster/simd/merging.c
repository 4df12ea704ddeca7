/* Takes a batch's colours back to their cells, and blends them in. */
#include "raster/simd/tile.h"

INLINE Floats factor(Factor which, int channel, const Floats source[4], const Floats under[4]) {
    Floats value;
    switch (which & ~1U) {
    case FACTOR_ZERO: value = floats(0); break;
    case FACTOR_SRC_COLOR: value = source[channel]; break;
    case FACTOR_SRC_ALPHA: value = source[3]; break;
    case FACTOR_DST_COLOR: value = under[channel]; break;
    case FACTOR_DST_ALPHA: value = under[3]; break;
    default: value = channel == 3 ? floats(1) : minimum(source[3], 1 - under[3]);
    }
    return which & 1 ? 1 - value : value;
}

INLINE Floats blend(RasterState state, int channel, const Floats source[4], const Floats under[4]) {
    Floats mine = factor(state.source, channel, source, under),
           theirs = under[channel] * factor(state.destination, channel, source, under);
    switch (state.equation) {
    case EQUATION_ADD: return fused(source[channel], mine, theirs);
    case EQUATION_SUBTRACT: return fused(source[channel], mine, -theirs);
    case EQUATION_REVERSE_SUBTRACT: return fused(-source[channel], mine, theirs);
    case EQUATION_MIN: return minimum(source[channel], under[channel]);
    default: return maximum(source[channel], under[channel]);
    }
}

/* NaN is stored as 0. */
INLINE Floats storable(Floats value, bool hdr) {
    return hdr ? choose(equal(value, value), value, floats(0)) : saturate(value);
}

/* Mixing two colours that are in range gives one that is. */
INLINE bool stays_in_range(RasterState state) {
    return state.source == FACTOR_SRC_ALPHA && state.destination == FACTOR_ONE_MINUS_SRC_ALPHA &&
           state.equation == EQUATION_ADD;
}

INLINE void merge_pieces(Tile *tile, const Pipeline *pipeline, RasterState state, bool hdr, bool discards) {
    const Workspace *space = tile->space;
    bool late_depth = discards && writes_depth_late(pipeline);
    for (const Piece *next = tile->pieces, *end = next + tile->piece_count; next < end; next++) {
        Piece piece = *next;
        Mask kept = mask_of(piece.covered);
        if (discards) kept &= ints_equal((Ints)expand(load(&space->status[piece.start]), piece.taken), ints(LANE_LIVE));
        if (late_depth) store_where(kept, &tile->depth[piece.cell], tile->depth_if_kept[piece.cell]);
        Floats source[4], under[4], *color = tile->color[piece.cell];
        for (int c = 0; c < 4; c++) {
            source[c] = storable(expand(load(&space->out[c].lane[piece.start]), piece.taken), hdr);
            under[c] = color[c];
        }
        for (int c = 0; c < 4; c++) {
            Floats value = state.blends ? blend(state, c, source, under) : source[c];
            if (state.blends && (hdr || !stays_in_range(state))) value = storable(value, hdr);
            if (state.channels >> c & 1) store_where(kept, &color[c], value);
        }
    }
}

INLINE void merge_as(Tile *tile, const Pipeline *pipeline, RasterState state, bool hdr) {
    if (pipeline->kernel[SHADER_FRAGMENT].discards)
        merge_pieces(tile, pipeline, state, hdr, true);
    else
        merge_pieces(tile, pipeline, state, hdr, false);
}

enum { RGB = 7 };
#define ADDING(from, to) ((RasterState){.blends = true, .source = (from), .destination = (to), .channels = RGB})

/* The usual states get loops of their own, in which the compiler has made every choice. */
void merge_batch(Tile *tile, const Pipeline *pipeline) {
    RasterState state = pipeline->state;
    if (!tile->work->has_alpha) state.channels &= RGB;
    bool usual = state.channels == RGB && !tile->work->frame->hdr;
    if (usual && !state.blends)
        merge_as(tile, pipeline, (RasterState){.channels = RGB}, false);
    else if (usual && stays_in_range(state))
        merge_as(tile, pipeline, ADDING(FACTOR_SRC_ALPHA, FACTOR_ONE_MINUS_SRC_ALPHA), false);
    else if (usual && state.source == FACTOR_ONE && state.destination == FACTOR_ONE && state.equation == EQUATION_ADD)
        merge_as(tile, pipeline, ADDING(FACTOR_ONE, FACTOR_ONE), false);
    else
        merge_as(tile, pipeline, state, tile->work->frame->hdr);
}
