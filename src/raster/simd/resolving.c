/* Turns a finished tile into rows of the picture. */
#include "raster/simd/tile.h"

#include "base/color.h"

/* The curve as a polynomial in the square root, within 0.03 of a level in 255. */
INLINE Floats srgb_level(Floats linear) {
    static const float terms[] = {-0.0426948172F, 1.59299931F, -2.12463608F, 5.15651482F,
                                  -8.52494524F,   8.57523233F, -4.71921814F, 1.08676671F};
    Floats x = root(linear), curve = floats(terms[7] * UINT8_MAX);
#pragma GCC unroll 8
    for (int k = 6; k >= 0; k--) curve = fused(curve, x, floats(terms[k] * UINT8_MAX));
    return choose(less(linear, floats((float)SRGB_LINEAR_END)), linear * (float)(SRGB_SLOPE * UINT8_MAX), curve);
}

INLINE Words level(Floats value, bool linear, bool clamps) {
    if (clamps) value = saturate(value);
    return (Words)nearest(linear ? srgb_level(value) : value * (float)UINT8_MAX);
}

INLINE Words packed(const Floats color[4], bool linear, bool clamps) {
    return level(color[0], linear, clamps) | level(color[1], linear, clamps) << 8 |
           level(color[2], linear, clamps) << 16;
}

void encode_pixels(const float *rgba, uint8_t *bytes, size_t pixels, bool linear) {
    for (size_t at = 0; at < pixels; at += LANES) {
        int count = (int)MIN(pixels - at, (size_t)LANES);
        Floats color[4];
        gather_by(rgba + 4 * at, ints_minimum(BY_LANE(LANE_NUMBER), ints(count - 1)), color);
        Words words = packed(color, linear, true) | level(color[3], false, true) << 24;
        memcpy(bytes + 4 * at, &words, 4 * (size_t)count);
    }
}

/* The lane of a cell that holds pixel k, when pixels are counted row by row. */
#define IN_ROWS(k)                                                                                                     \
    ((k) / CELL_WIDTH / 2 * 2 * CELL_WIDTH + (k) % CELL_WIDTH / 2 * 4 + (k) / CELL_WIDTH % 2 * 2 + (k) % 2)

/* Rows that are whole go straight to the picture, and the others by way of `spare`. */
INLINE void resolve_bytes(const Tile *tile, const Floats (*cells)[4], int step, bool linear, bool clamps) {
    uint32_t spare[CELL_HEIGHT][TILE_WIDTH], *pixels = tile->work->frame->target->pixels;
    Words words = packed(*cells, linear, clamps) | 0xff000000U;
    for (int y = 0; y < tile->height; y += CELL_HEIGHT) {
        uint32_t *rows[CELL_HEIGHT];
        for (int row = 0; row < CELL_HEIGHT; row++)
            rows[row] =
                tile->width == TILE_WIDTH && y + row < tile->height ? pixels + row_start(tile, y + row) : spare[row];
        for (int x = 0; x < TILE_WIDTH; x += CELL_WIDTH, cells += step) {
            if (step) words = SHUFFLE(packed(*cells, linear, clamps), words, IN_ROWS) | 0xff000000U;
            for (int row = 0; row < CELL_HEIGHT; row++)
                memcpy(&rows[row][x], (const uint32_t *)&words + (size_t)row * CELL_WIDTH,
                       sizeof(uint32_t) * CELL_WIDTH);
        }
        for (int row = 0; tile->width < TILE_WIDTH && row < CELL_HEIGHT && y + row < tile->height; row++)
            memcpy(pixels + row_start(tile, y + row), spare[row], sizeof(uint32_t) * (size_t)tile->width);
    }
}

static void resolve_floats(const Tile *tile, const Floats (*cells)[4], int step) {
    Four *pixels = tile->work->frame->target->pixels;
    for (int y = 0; y < tile->height; y++) {
        for (int x = 0; x < tile->width; x++) {
            const Floats *cell = cells[(y / CELL_HEIGHT * CELLS_ACROSS + x / CELL_WIDTH) * step];
            int lane = IN_ROWS(y % CELL_HEIGHT * CELL_WIDTH + x % CELL_WIDTH);
            pixels[row_start(tile, y) + (size_t)x] =
                (Four){cell[0][lane], cell[1][lane], cell[2][lane], tile->work->frame->keeps_alpha ? cell[3][lane] : 1};
        }
    }
}

void resolve_tile(const Tile *tile, const Floats (*cells)[4], int step) {
    const Frame *frame = tile->work->frame;
    if (frame->target->format == PIXELS_FLOAT)
        resolve_floats(tile, cells, step);
    else if (frame->hdr || !step)
        resolve_bytes(tile, cells, step, frame->linear, true);
    else if (frame->linear)
        resolve_bytes(tile, cells, 1, true, false);
    else
        resolve_bytes(tile, cells, 1, false, false);
}
