#include "assets/image/texture_map.h"

#include "base/color.h"
#include "base/memory.h"
#include <stdlib.h>
#include <string.h>

enum { ALPHA = 3, CURVE_STEPS = 4096 };

typedef float Texel[4];

static size_t count_of(const Image *image) { return (size_t)image->width * (size_t)image->height; }

/* Gives whether every texel has a colour. Alpha is left as 1 in those that have, and 0 in the others. */
static bool divide_by_coverage(const Image *image) {
    bool is_full = true;
    for (Texel *texel = image->pixels, *end = texel + count_of(image); texel < end; texel++) {
        float covered = 1 - (*texel)[ALPHA];
        bool is_drawn = covered > 1e-4F;
        for (int c = 0; c < ALPHA && covered < 1 && is_drawn; c++) (*texel)[c] /= covered;
        (*texel)[ALPHA] = is_drawn;
        is_full &= is_drawn;
    }
    return is_full;
}

/* A breadth-first search from all the drawn texels at once. */
bool texture_map_pad(const Image *image, Error *error) {
    if (divide_by_coverage(image)) return true;
    Texel *texels = image->pixels;
    uint32_t width = (uint32_t)image->width, count = (uint32_t)count_of(image), waiting = 0;
    uint32_t *queue = malloc(count * sizeof(uint32_t));
    if (!queue) return error_set(error, "not enough memory to pad a %dx%d map", image->width, image->height);
    for (uint32_t at = 0; at < count; at++)
        if (texels[at][ALPHA] != 0) queue[waiting++] = at;
    for (uint32_t taken = 0; taken < waiting; taken++) {
        uint32_t at = queue[taken], x = at % width;
        uint32_t neighbours[] = {x ? at - 1 : at + width - 1, x + 1 < width ? at + 1 : at - x,
                                 at < width ? at + count - width : at - width, at + width < count ? at + width : x};
        for (int k = 0; k < COUNT_OF(neighbours); k++) {
            if (texels[neighbours[k]][ALPHA] != 0) continue;
            memcpy(texels[neighbours[k]], texels[at], sizeof(Texel));
            queue[waiting++] = neighbours[k];
        }
    }
    for (uint32_t at = 0; !waiting && at < count; at++) texels[at][ALPHA] = 1;
    free(queue);
    return true;
}

float texture_map_peak(const Image *image) {
    float peak = 0;
    for (Texel *texel = image->pixels, *end = texel + count_of(image); texel < end; texel++)
        peak = MAX(peak, MAX((*texel)[0], MAX((*texel)[1], (*texel)[2])));
    return peak;
}

void texture_map_take_alpha(const Image *image, const Image *from) {
    Texel *texels = image->pixels, *given = from->pixels;
    for (size_t k = 0; k < count_of(image); k++) texels[k][ALPHA] = given[k][0];
}

/* Looks sRGB's curve up by the square root, in which it is nearly straight. */
static float encoded(const float curve[CURVE_STEPS + 2], float value) {
    float place = sqrtf(value) * CURVE_STEPS;
    int step = (int)place;
    return curve[step] + (curve[step + 1] - curve[step]) * (place - (float)step);
}

void texture_map_store(const Image *stored, const Image *image, MapEncoding encoding) {
    const float half = 0.502F; /* and a little, for a half that rounding has left just short */
    float curve[CURVE_STEPS + 2], most = stored->format == PIXELS_SHORT ? UINT16_MAX : UINT8_MAX;
    bool encodes = encoding.is_color && image->linear;
    for (int k = 0; encodes && k < COUNT_OF(curve); k++) curve[k] = (float)srgb_encode(pow((double)k / CURVE_STEPS, 2));
    Texel *texels = image->pixels;
    for (size_t k = 0; k < count_of(image); k++) {
        uint16_t levels[4];
#pragma GCC unroll 4
        for (int c = 0; c < 4; c++) {
            float value =
                c == ALPHA ? texels[k][c] : texels[k][encoding.channel < 0 ? c : encoding.channel] * encoding.scale;
            value = MIN(MAX(value, 0.0F), 1.0F);
            levels[c] = (uint16_t)((encodes && c != ALPHA ? encoded(curve, value) : value) * most + half);
        }
        if (stored->format == PIXELS_SHORT) memcpy((uint16_t *)stored->pixels + 4 * k, levels, sizeof levels);
        for (size_t c = 0; stored->format == PIXELS_BYTE && c < 4; c++)
            ((uint8_t *)stored->pixels)[4 * k + c] = (uint8_t)levels[c];
    }
}
