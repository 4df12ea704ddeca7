/* The fields have their numbers in the Truevision TGA File Format Specification, version 2.0. */
#include "assets/image/tga.h"

#include <string.h>

enum { HEADER = 18, FOOTER = 26, EXTENSION_AREA = 495, LONGEST_RUN = 128 };
enum { MAPPED = 1, TRUE_COLOR, GREY, HAS_RUNS = 8 };                          /* field 3 */
enum { ALPHA_BITS = 15, FROM_RIGHT = 16, FROM_TOP = 32, INTERLEAVED = 0xc0 }; /* field 5.6 */
enum { ALPHA_STRAIGHT = 3, ALPHA_PREMULTIPLIED };                             /* field 24 */

typedef struct {
    const uint8_t *at, *end, *colors;
    int kind, alpha; /* The second is as in field 24. */
    size_t pixel_size, color_size, first_color, color_count;
} Tga;

static size_t number_at(const uint8_t *at, size_t size) {
    size_t value = 0;
    while (size--) value = value << 8 | at[size];
    return value;
}

/* An extension area says what alpha means. Without one, it counts only if the header gives it bits. */
static int alpha_kind(const uint8_t *data, size_t size) {
    static const char SIGNATURE[] = "TRUEVISION-XFILE.";
    bool has_footer =
        size >= HEADER + FOOTER && memcmp(data + size - sizeof SIGNATURE, SIGNATURE, sizeof SIGNATURE) == 0;
    size_t area = has_footer ? number_at(data + size - FOOTER, 4) : 0;
    if (area && area + EXTENSION_AREA <= size) return data[area + EXTENSION_AREA - 1];
    return data[17] & ALPHA_BITS ? ALPHA_STRAIGHT : 0;
}

static void unpack(const Tga *tga, const uint8_t *from, size_t size, uint8_t rgba[4]) {
    size_t word = number_at(from, size);
    for (int c = 0; c < 3; c++)
        rgba[c] = tga->kind == GREY ? from[0]
                  : size > 2        ? from[2 - c]
                                    : (uint8_t)(((word >> (10 - 5 * c) & 31) * 255 + 15) / 31);
    bool has_alpha = size % 2 == 0 && (tga->alpha == ALPHA_STRAIGHT || tga->alpha == ALPHA_PREMULTIPLIED);
    rgba[3] = !has_alpha                       ? UINT8_MAX
              : size == 4 || tga->kind == GREY ? from[size - 1]
                                               : (uint8_t)(word >> 15) * UINT8_MAX;
    for (int c = 0; tga->alpha == ALPHA_PREMULTIPLIED && rgba[3] && c < 3; c++)
        rgba[c] = rgba[c] >= rgba[3] ? UINT8_MAX : (uint8_t)((rgba[c] * UINT8_MAX + rgba[3] / 2) / rgba[3]);
}

static bool read_pixel(Tga *tga, uint8_t rgba[4], Error *error) {
    if ((size_t)(tga->end - tga->at) < tga->pixel_size) return error_set(error, "the picture is cut short");
    size_t index = tga->kind == MAPPED ? number_at(tga->at, tga->pixel_size) - tga->first_color : 0;
    if (tga->kind != MAPPED)
        unpack(tga, tga->at, tga->pixel_size, rgba);
    else if (index < tga->color_count)
        unpack(tga, tga->colors + index * tga->color_size, tga->color_size, rgba);
    else
        return error_set(error, "the picture is damaged (a colour is not in its map)");
    tga->at += tga->pixel_size;
    return true;
}

/* A run may go on into the next row. */
static bool read_pixels(Tga *tga, bool has_runs, const Image *image, Error *error) {
    for (uint8_t *rgba = image->pixels, *end = rgba + image_size(image); rgba < end;) {
        if (tga->at == tga->end) return error_set(error, "the picture is cut short");
        int packet = has_runs ? *tga->at++ : LONGEST_RUN - 1;
        for (int k = 0; k <= packet % LONGEST_RUN && rgba < end; k++, rgba += 4) {
            if (k > 0 && packet >= LONGEST_RUN)
                memcpy(rgba, rgba - 4, 4);
            else if (!read_pixel(tga, rgba, error))
                return false;
        }
    }
    return true;
}

static bool is_color_depth(int bits) { return bits == 15 || bits == 16 || bits == 24 || bits == 32; }

static bool is_known(const uint8_t *header) {
    int kind = header[2] & ~HAS_RUNS, bits = header[16];
    if (header[1] > 1 || header[17] & INTERLEAVED) return false;
    if (kind == TRUE_COLOR) return is_color_depth(bits);
    return (bits == 8 || bits == 16) && (kind == GREY || (kind == MAPPED && header[1] && is_color_depth(header[7])));
}

bool tga_decode(Image *image, const uint8_t *data, size_t size, Error *error) {
    if (size < HEADER) return error_set(error, "the picture is cut short");
    if (!is_known(data)) return error_set(error, "the picture is damaged, or a kind of TGA that is not read");
    Tga tga = {.end = data + size,
               .kind = data[2] & ~HAS_RUNS,
               .alpha = alpha_kind(data, size),
               .pixel_size = (data[16] + 7U) / 8,
               .color_size = (data[7] + 7U) / 8,
               .first_color = number_at(data + 3, 2),
               .color_count = data[1] ? number_at(data + 5, 2) : 0};
    size_t start = HEADER + data[0] + tga.color_count * tga.color_size;
    if (start > size) return error_set(error, "the picture is cut short");
    tga.colors = data + HEADER + data[0];
    tga.at = data + start;
    return image_create(image, (int64_t)number_at(data + 12, 2), (int64_t)number_at(data + 14, 2), PIXELS_BYTE,
                        error) &&
           read_pixels(&tga, data[2] & HAS_RUNS, image, error) &&
           image_turn(image, (Turn){.mirrors_x = data[17] & FROM_RIGHT, .mirrors_y = !(data[17] & FROM_TOP)}, error);
}
