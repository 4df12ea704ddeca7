#include "assets/image/mipmaps.h"

#include "base/color.h"
#include "base/memory.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef int32_t WideRgba __attribute__((vector_size(16)));
typedef uint16_t ShortRgba __attribute__((vector_size(8)));
typedef uint8_t ByteRgba __attribute__((vector_size(4)));

enum { ROWS_PER_JOB = 16, FIRST_SOFT_LEVEL = 3, READ_BYTES = 16 /* A read may run this far past a texel's start. */ };

/* Up to these many pixels, a picture of bytes gets more bits for each channel. Its levels are then more exact, and its
 * reads need no decoding. Past them, memory counts for more. */
enum { MOST_WIDENED = 512 * 512, MOST_WIDENED_TO_DECODE = 2048 * 2048 };

/* Past this many pixels, 16 bits a channel no longer fit a core's own cache. So 10 are used where they will do. */
enum { MOST_CACHED = 256 * 256 };

/* sRGB's curve both ways, between a byte and 16 bits of light. */
static float decoded[UINT8_MAX + 1];
static uint8_t encoded[UINT16_MAX + 1];

static void fill_srgb_tables(void) {
    for (int code = 0, light = 0; code <= UINT8_MAX; code++) {
        decoded[code] = (float)(UINT16_MAX * srgb_decode((double)code / UINT8_MAX));
        double next = UINT16_MAX * srgb_decode((code + 0.5) / UINT8_MAX);
        for (; light <= UINT16_MAX && light < next; light++) encoded[light] = (uint8_t)code;
    }
}

size_t mipmaps_size(const Texels *texels) {
    size_t rows = (size_t)texels->height + 2 + (size_t)(texels->levels > 1 ? MAX(1, texels->height / 2) : 1) + 2;
    return rows * (size_t)texels->stride * (size_t)texel_size(texels->format) + READ_BYTES;
}

MipLevel mipmaps_level(const Texels *texels, int number) {
    ptrdiff_t size = texel_size(texels->format);
    MipLevel level = {
        texels->data,  size, size * texels->stride, MAX(1, texels->width >> number), MAX(1, texels->height >> number),
        texels->format};
    int x = number ? texels->width - (texels->width >> (number - 1)) + LEVEL_GAP * (number - 1) : 0;
    level.origin = mipmaps_texel(level, x + 1, (number ? texels->height + 2 : 0) + 1);
    return level;
}

static inline Rgba get(MipLevel level, int x, int y) {
    const void *texel = mipmaps_texel(level, x, y);
    const uint8_t *bytes = texel;
    switch (level.format) {
    case TEXELS_UNORM8:
        return __builtin_convertvector(__builtin_convertvector(*(const ByteRgba *)texel, WideRgba), Rgba) * 257;
    case TEXELS_SRGB8: return (Rgba){decoded[bytes[0]], decoded[bytes[1]], decoded[bytes[2]], (float)bytes[3] * 257};
    case TEXELS_RGB10: {
        int32_t word = *(const int32_t *)texel;
        WideRgba fields = {word, word >> RGB10_BITS, word >> 2 * RGB10_BITS, RGB10_ONE};
        return __builtin_convertvector(fields & RGB10_MASK, Rgba) * ((float)UINT16_MAX / RGB10_ONE);
    }
    case TEXELS_UNORM16:
        return __builtin_convertvector(__builtin_convertvector(*(const ShortRgba *)texel, WideRgba), Rgba);
    default: return *(const Rgba *)texel;
    }
}

Rgba mipmaps_get(MipLevel level, int x, int y) { return get(level, x, y); }

/* With fewer than 16 bits, halves are rounded up and down by turns, or each level would be brighter than the last. */
static inline void put(MipLevel level, int x, int y, Rgba value) {
    void *texel = mipmaps_texel(level, x, y);
    if (level.format == TEXELS_FLOAT) {
        *(Rgba *)texel = value;
        return;
    }
    WideRgba shorts = __builtin_convertvector(value + 0.5F, WideRgba);
    if (level.format == TEXELS_UNORM16) {
        *(ShortRgba *)texel = __builtin_convertvector(shorts, ShortRgba);
        return;
    }
    float scale = level.format == TEXELS_RGB10 ? (float)RGB10_ONE / UINT16_MAX : 1.0F / 257;
    WideRgba codes = __builtin_convertvector(value * scale + ((x ^ y) & 1 ? 0.49F : 0.51F), WideRgba);
    if (level.format == TEXELS_RGB10) {
        *(int32_t *)texel = codes[0] | codes[1] << RGB10_BITS | codes[2] << 2 * RGB10_BITS;
        return;
    }
    for (int c = 0; c < 4; c++)
        ((uint8_t *)texel)[c] =
            level.format == TEXELS_SRGB8 && c < 3 ? encoded[MIN(shorts[c], UINT16_MAX)] : (uint8_t)codes[c];
}

/* One step from a level to the next. */
typedef struct {
    MipLevel from, to;
    MipRule rule;
    float opaque; /* a stored alpha of 1 */
} Shrinking;

static float weight_of(const Shrinking *step, float alpha) { return alpha / step->opaque + CLEAR_TEXEL_WEIGHT; }

static inline Rgba source_texel(const Shrinking *step, int x, int y) {
    Rgba texel = get(step->from, x, y);
    if (!step->rule.is_coverage) return texel;
    float alpha = step->rule.cutoff == 0 ? texel[3] : texel[3] >= step->rule.cutoff * step->opaque ? step->opaque : 0;
    texel *= weight_of(step, alpha);
    texel[3] = alpha;
    return texel;
}

/* Gives the weight of source texel `at` in texel `target`, along one axis. Where a size is odd, two targets share a
 * source. */
static float overlap(int at, int target, double ratio) {
    return (float)((MIN(at + 1, (target + 1) * ratio) - MAX(at, target * ratio)) / ratio);
}

/* Filters one texel of the next level with a box. Each source is weighted before it is added, so that the sum of very
 * bright ones does not overflow. */
static Rgba box(const Shrinking *step, int x, int y) {
    MipLevel from = step->from, to = step->to;
    if (from.width == 2 * to.width && from.height == 2 * to.height)
        return source_texel(step, 2 * x, 2 * y) * 0.25F + source_texel(step, 2 * x + 1, 2 * y) * 0.25F +
               source_texel(step, 2 * x, 2 * y + 1) * 0.25F + source_texel(step, 2 * x + 1, 2 * y + 1) * 0.25F;
    double across = (double)from.width / to.width, up = (double)from.height / to.height;
    Rgba sum = {0};
    for (int j = 2 * y; j < MIN(2 * y + 2 + from.height % 2, from.height); j++)
        for (int i = 2 * x; i < MIN(2 * x + 2 + from.width % 2, from.width); i++)
            sum += source_texel(step, i, j) * (overlap(i, x, across) * overlap(j, y, up));
    return sum;
}

void mipmaps_add_border(MipLevel level) {
    for (int y = 0; y < level.height; y++) {
        memcpy(mipmaps_texel(level, -1, y), mipmaps_texel(level, level.width - 1, y), (size_t)level.texel_size);
        memcpy(mipmaps_texel(level, level.width, y), mipmaps_texel(level, 0, y), (size_t)level.texel_size);
    }
    size_t row = (size_t)level.texel_size * (size_t)(level.width + 2);
    memcpy(mipmaps_texel(level, -1, -1), mipmaps_texel(level, -1, level.height - 1), row);
    memcpy(mipmaps_texel(level, -1, level.height), mipmaps_texel(level, -1, 0), row);
}

static void copy_integers(MipLevel level, const Image *image, bool decode) {
    bool bytes = image->format == PIXELS_BYTE;
    int top = bytes ? UINT8_MAX : UINT16_MAX;
    uint16_t *color = memory_zeroed((size_t)top + 1, sizeof(uint16_t));
    for (int k = 0; k <= top; k++)
        color[k] = (uint16_t)lrint(UINT16_MAX * (decode ? srgb_decode((double)k / top) : (double)k / top));
    for (int y = 0; y < level.height; y++) {
        const void *row = image_row(image, level.height - 1 - y);
        uint16_t *out = (uint16_t *)mipmaps_texel(level, 0, y);
        for (int k = 0; k < 4 * level.width; k++) {
            int value = bytes ? ((const uint8_t *)row)[k] : ((const uint16_t *)row)[k];
            out[k] = k % 4 < 3 ? color[value] : (uint16_t)(bytes ? value * 257 : value);
        }
    }
    free(color);
}

static void copy_rows(MipLevel level, const Image *image) {
    for (int y = 0; y < level.height; y++)
        memcpy(mipmaps_texel(level, 0, y), image_row(image, level.height - 1 - y),
               (size_t)(level.width * level.texel_size));
}

static void widen_bytes(MipLevel level) {
    MipLevel bytes = level;
    bytes.format = TEXELS_UNORM8;
    for (int y = 0; y < level.height; y++)
        for (int x = 0; x < level.width; x++) put(level, x, y, get(bytes, x, y));
}

static void decode_floats(MipLevel level) {
    for (int y = 0; y < level.height; y++) {
        float *channels = (float *)mipmaps_texel(level, 0, y);
        for (int k = 0; k < 4 * level.width; k++)
            if (k % 4 < 3) channels[k] = (float)srgb_decode((double)channels[k]);
    }
}

bool mipmaps_create(Texels *texels, int width, int height, TexelFormat format, int levels, Error *error) {
    levels = MIN(levels, 32 - __builtin_clz((unsigned)MAX(width, height)));
    Texels made = {NULL, format, width, height, levels, width + LEVEL_GAP * levels + 2};
    made.data = memory_try_large(mipmaps_size(&made));
    if (!made.data) return error_set(error, "not enough memory for a %dx%d texture", width, height);
    *texels = made;
    return true;
}

static void shrink_rows(void *context, int job, int worker) {
    (void)worker;
    const Shrinking step = *(const Shrinking *)context;
    for (int y = job * ROWS_PER_JOB; y < MIN((job + 1) * ROWS_PER_JOB, step.to.height); y++) {
        for (int x = 0; x < step.to.width; x++) {
            Rgba mean = box(&step, x, y);
            for (int c = 0; step.rule.is_coverage && c < 3; c++) mean[c] /= weight_of(&step, mean[3]);
            put(step.to, x, y, mean);
        }
    }
}

/* Blurs a line of floats in place, with the binomial weights 1, 2, 1. */
static void soften_line(char *at, ptrdiff_t step, int count) {
    Rgba before = *(Rgba *)at;
    for (; count > 0; count--, at += step) {
        Rgba here = *(Rgba *)at, after = count > 1 ? *(Rgba *)(at + step) : here;
        *(Rgba *)at = before * 0.25F + after * 0.25F + here * 0.5F;
        before = here;
    }
}

static void soften(MipLevel level) {
    for (int y = 0; y < level.height; y++) soften_line(mipmaps_texel(level, 0, y), level.texel_size, level.width);
    for (int x = 0; x < level.width; x++) soften_line(mipmaps_texel(level, x, 0), level.row_size, level.height);
}

static void make_levels(const Texels *texels, MipRule rule, bool softens, Pool *pool, int threads) {
    for (int number = 1; number < texels->levels; number++, rule.cutoff = 0) {
        Shrinking step = {mipmaps_level(texels, number - 1), mipmaps_level(texels, number), rule,
                          texels->format == TEXELS_FLOAT ? 1 : UINT16_MAX};
        pool_run(pool, threads, (step.to.height + ROWS_PER_JOB - 1) / ROWS_PER_JOB, shrink_rows, &step);
        if (softens && number >= FIRST_SOFT_LEVEL) soften(step.to);
    }
    for (int number = 0; number < texels->levels; number++) mipmaps_add_border(mipmaps_level(texels, number));
}

void mipmaps_finish(const Texels *texels, bool softens, Pool *pool, int threads) {
    make_levels(texels, (MipRule){0}, softens, pool, threads);
}

static bool is_opaque(const Image *image) {
    for (int y = 0; y < image->height; y++) {
        const uint8_t *row = (const uint8_t *)image_row(image, y);
        for (int x = 0; x < image->width; x++)
            if (row[4 * x + 3] != UINT8_MAX) return false;
    }
    return true;
}

static TexelFormat format_for(const Image *image, bool decodes) {
    if (image->format != PIXELS_BYTE) return image->format == PIXELS_FLOAT ? TEXELS_FLOAT : TEXELS_UNORM16;
    int pixels = image->width * image->height;
    if (decodes) return pixels <= MOST_WIDENED_TO_DECODE ? TEXELS_UNORM16 : TEXELS_SRGB8;
    if (pixels > MOST_WIDENED) return TEXELS_UNORM8;
    return pixels > MOST_CACHED && is_opaque(image) ? TEXELS_RGB10 : TEXELS_UNORM16;
}

static void lend_bytes(MipLevel level, Image *image) {
    if (!image->is_stored || image->borrowed_step) return;
    free(image->pixels);
    image->pixels = mipmaps_texel(level, 0, level.height - 1);
    image->borrowed_step = -level.row_size;
}

bool mipmaps_build(Texels *texels, Image *image, MipRule rule, Error *error) {
    static pthread_once_t has_tables = PTHREAD_ONCE_INIT;
    TexelFormat format = format_for(image, rule.decodes);
    if (format == TEXELS_SRGB8) pthread_once(&has_tables, fill_srgb_tables);
    if (!mipmaps_create(texels, image->width, image->height, format, ALL_LEVELS, error)) return false;
    MipLevel first = mipmaps_level(texels, 0);
    if (format == TEXELS_UNORM16)
        copy_integers(first, image, rule.decodes);
    else
        copy_rows(first, image);
    if (format == TEXELS_RGB10) widen_bytes(first);
    if (format == TEXELS_FLOAT && rule.decodes) decode_floats(first);
    if (format == TEXELS_UNORM8 || format == TEXELS_SRGB8) lend_bytes(first, image);
    make_levels(texels, rule, false, NULL, 1);
    return true;
}
