#include "assets/mipmaps.h"

#include "base/color.h"
#include "base/memory.h"
#include <stdlib.h>
#include <string.h>

typedef float Rgba __attribute__((vector_size(16), aligned(4)));
typedef int32_t WideRgba __attribute__((vector_size(16)));
typedef uint16_t ShortRgba __attribute__((vector_size(8)));

typedef struct {
    char *origin;
    ptrdiff_t texel_size, row_size;
    int width, height;
} Level;

static ptrdiff_t texel_size(const Texels *texels) {
    return texels->format == TEXELS_FLOAT ? sizeof(Rgba) : sizeof(ShortRgba);
}
static char *texel(Level level, int x, int y) { return level.origin + y * level.row_size + x * level.texel_size; }

size_t mipmaps_size(const Texels *texels) {
    size_t rows = (size_t)texels->height + 2 + (size_t)MAX(1, texels->height / 2) + 2;
    return rows * (size_t)texels->stride * (size_t)texel_size(texels);
}

static Level find_level(const Texels *texels, int number) {
    Level level = {texels->data, texel_size(texels), texel_size(texels) * texels->stride,
                   MAX(1, texels->width >> number), MAX(1, texels->height >> number)};
    int x = number ? texels->width - (texels->width >> (number - 1)) + LEVEL_GAP * (number - 1) : 0;
    level.origin = texel(level, x + 1, (number ? texels->height + 2 : 0) + 1);
    return level;
}

static Rgba get(Level level, int x, int y) {
    if (level.texel_size == sizeof(Rgba)) return *(const Rgba *)texel(level, x, y);
    return __builtin_convertvector(__builtin_convertvector(*(const ShortRgba *)texel(level, x, y), WideRgba), Rgba);
}

static void put(Level level, int x, int y, Rgba value) {
    if (level.texel_size == sizeof(Rgba))
        *(Rgba *)texel(level, x, y) = value;
    else
        *(ShortRgba *)texel(level, x, y) =
            __builtin_convertvector(__builtin_convertvector(value + 0.5F, WideRgba), ShortRgba);
}

/* How much of source texel `at` lies under texel `target`. Where a size is odd, two targets share one. */
static float overlap(int at, int target, double ratio) {
    return (float)((MIN(at + 1, (target + 1) * ratio) - MAX(at, target * ratio)) / ratio);
}

static Rgba box(Level from, Level to, int x, int y) {
    if (from.width == 2 * to.width && from.height == 2 * to.height)
        return (get(from, 2 * x, 2 * y) + get(from, 2 * x + 1, 2 * y) + get(from, 2 * x, 2 * y + 1) +
                get(from, 2 * x + 1, 2 * y + 1)) *
               0.25F;
    double across = (double)from.width / to.width, up = (double)from.height / to.height;
    Rgba sum = {0};
    for (int j = 2 * y; j < MIN(2 * y + 2 + from.height % 2, from.height); j++)
        for (int i = 2 * x; i < MIN(2 * x + 2 + from.width % 2, from.width); i++)
            sum += get(from, i, j) * (overlap(i, x, across) * overlap(j, y, up));
    return sum;
}

static void add_border(Level level) {
    for (int y = 0; y < level.height; y++) {
        memcpy(texel(level, -1, y), texel(level, level.width - 1, y), (size_t)level.texel_size);
        memcpy(texel(level, level.width, y), texel(level, 0, y), (size_t)level.texel_size);
    }
    size_t row = (size_t)level.texel_size * (size_t)(level.width + 2);
    memcpy(texel(level, -1, -1), texel(level, -1, level.height - 1), row);
    memcpy(texel(level, -1, level.height), texel(level, -1, 0), row);
}

static void copy_integers(Level level, const Image *image, bool decode) {
    bool bytes = image->format == PIXELS_BYTE;
    int top = bytes ? UINT8_MAX : UINT16_MAX;
    uint16_t *color = memory_zeroed((size_t)top + 1, sizeof(uint16_t));
    for (int k = 0; k <= top; k++)
        color[k] = (uint16_t)lrint(UINT16_MAX * (decode ? srgb_decode((double)k / top) : (double)k / top));
    size_t at = 0;
    for (int y = level.height - 1; y >= 0; y--) {
        uint16_t *out = (uint16_t *)texel(level, 0, y);
        for (int k = 0; k < 4 * level.width; k++, at++) {
            int value = bytes ? ((const uint8_t *)image->pixels)[at] : ((const uint16_t *)image->pixels)[at];
            out[k] = k % 4 < 3 ? color[value] : (uint16_t)(bytes ? value * 257 : value);
        }
    }
    free(color);
}

static void copy_floats(Level level, const Image *image) {
    size_t row = (size_t)level.width * sizeof(Rgba);
    for (int y = 0; y < level.height; y++)
        memcpy(texel(level, 0, level.height - 1 - y), (const char *)image->pixels + (size_t)y * row, row);
}

bool mipmaps_build(Texels *texels, const Image *image, bool decode, Error *error) {
    int levels = 32 - __builtin_clz((unsigned)MAX(image->width, image->height));
    *texels = (Texels){NULL,         image->format == PIXELS_FLOAT ? TEXELS_FLOAT : TEXELS_UNORM16,
                       image->width, image->height,
                       levels,       image->width + LEVEL_GAP * levels + 2};
    texels->data = memory_try_large(mipmaps_size(texels));
    if (!texels->data) return fail(error, "not enough memory for a %dx%d texture", image->width, image->height);
    Level level = find_level(texels, 0);
    if (image->format == PIXELS_FLOAT)
        copy_floats(level, image);
    else
        copy_integers(level, image, decode);
    add_border(level);
    for (int number = 1; number < levels; number++) {
        Level finer = level;
        level = find_level(texels, number);
        for (int y = 0; y < level.height; y++)
            for (int x = 0; x < level.width; x++) put(level, x, y, box(finer, level, x, y));
        add_border(level);
    }
    return true;
}
