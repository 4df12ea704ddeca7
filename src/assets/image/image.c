#include "assets/image/image.h"

#include "base/memory.h"
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool image_check_size(int64_t width, int64_t height, Error *error) {
    if (width < 1 || height < 1) return error_set(error, "a picture cannot be %" PRId64 "x%" PRId64, width, height);
    if (width > MAX_PICTURE_SIDE || height > MAX_PICTURE_SIDE || width * height > MAX_PICTURE_PIXELS)
        return error_set(error,
                         "%" PRId64 "x%" PRId64 " is past the limit for a picture: 32,768 a side and 2^28 pixels",
                         width, height);
    return true;
}

bool image_create(Image *image, int64_t width, int64_t height, PixelFormat format, Error *error) {
    if (!image_check_size(width, height, error)) return false;
    *image = (Image){.width = (int)width, .height = (int)height, .format = format};
    image->pixels = memory_try_large(image_size(image));
    return image->pixels || error_set(error, "not enough memory for a %dx%d picture", image->width, image->height);
}

void image_release(Image *image) {
    if (!image->borrowed_step) free(image->pixels);
    *image = (Image){0};
}

bool image_turn(Image *image, Turn turn, Error *error) {
    if (!turn.swaps && !turn.mirrors_x && !turn.mirrors_y) return true;
    Image upright;
    int width = turn.swaps ? image->height : image->width, height = turn.swaps ? image->width : image->height;
    if (!image_create(&upright, width, height, image->format, error)) return false;
    size_t size = (size_t)4 << image->format;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            int across = turn.mirrors_x ? width - 1 - x : x, down = turn.mirrors_y ? height - 1 - y : y;
            const char *from =
                image_row(image, turn.swaps ? across : down) + (size_t)(turn.swaps ? down : across) * size;
            memcpy(image_row(&upright, y) + (size_t)x * size, from, size);
        }
    }
    image_release(image);
    *image = upright;
    return true;
}

void image_get(const Image *image, int x, int y, float rgba[4]) {
    const void *row = image_row(image, y);
    size_t at = (size_t)x * 4;
    for (int c = 0; c < 4; c++, at++)
        rgba[c] = image->format == PIXELS_BYTE    ? (float)((const uint8_t *)row)[at] / UINT8_MAX
                  : image->format == PIXELS_SHORT ? (float)((const uint16_t *)row)[at] / UINT16_MAX
                                                  : ((const float *)row)[at];
}

void image_set(const Image *image, int x, int y, const float rgba[4]) {
    size_t at = ((size_t)y * (size_t)image->width + (size_t)x) * 4;
    for (int c = 0; c < 4; c++, at++) {
        if (image->format == PIXELS_BYTE) ((uint8_t *)image->pixels)[at] = (uint8_t)lrintf(rgba[c] * UINT8_MAX);
        if (image->format == PIXELS_SHORT) ((uint16_t *)image->pixels)[at] = (uint16_t)lrintf(rgba[c] * UINT16_MAX);
        if (image->format == PIXELS_FLOAT) ((float *)image->pixels)[at] = rgba[c];
    }
}

bool image_is_opaque(const Image *image) {
    bool is_opaque = true;
    for (size_t k = 3, count = image_size(image) >> image->format; k < count; k += 4)
        is_opaque &= image->format == PIXELS_BYTE    ? ((const uint8_t *)image->pixels)[k] == UINT8_MAX
                     : image->format == PIXELS_SHORT ? ((const uint16_t *)image->pixels)[k] == UINT16_MAX
                                                     : ((const float *)image->pixels)[k] == 1;
    return is_opaque;
}

void image_straighten(const Image *image) {
    for (float *rgba = image->pixels, *end = rgba + image_size(image) / sizeof(float); rgba < end; rgba += 4) {
        float brightest = MAX(rgba[0], MAX(rgba[1], rgba[2]));
        rgba[3] = MIN(MAX(rgba[3], brightest), 1);
        for (int c = 0; c < 3; c++) rgba[c] = rgba[3] > 0 ? rgba[c] / rgba[3] : 0;
    }
}
