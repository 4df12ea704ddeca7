#include "assets/picture_file.h"

#include "assets/exif.h"
#include "assets/plain_picture.h"
#include "base/file.h"
#include "base/memory.h"
#include <limits.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

static const char PNG_START[] = "\x89PNG", PNG_END[] = "IEND", JPEG_START[] = "\xff\xd8", JPEG_END[] = "\xff\xd9",
                  JPEG_SCAN[] = "\xff\xda";

static bool starts_with(const char *data, size_t size, const char *mark) {
    return size >= strlen(mark) && memcmp(data, mark, strlen(mark)) == 0;
}

/* stb makes up the rest of a JPEG that was cut. Each scan, a thumbnail's too, must be followed by an end mark. */
static bool jpeg_is_whole(const char *data, size_t size) {
    const char *end = data + size, *last_end = NULL;
    for (const char *at = data; (at = memmem(at, (size_t)(end - at), JPEG_END, 2)); at += 2) last_end = at;
    return last_end && (last_end - data > end - last_end || !memmem(last_end, (size_t)(end - last_end), JPEG_SCAN, 2));
}

/* A TGA has no mark of its own, so only its name tells. */
static bool is_plain(const char *path, const char *data, size_t size) {
    const char *extension = strrchr(path, '.');
    return starts_with(data, size, "BM") || starts_with(data, size, "#?") ||
           (extension && strcasecmp(extension, ".tga") == 0);
}

static bool decode(Image *image, const char *path, const char *data, size_t size, Error *error) {
    bool png = starts_with(data, size, PNG_START), jpeg = starts_with(data, size, JPEG_START);
    if (!png && !jpeg && !is_plain(path, data, size)) return fail(error, "not a PNG, JPEG, TGA, BMP or HDR picture");
    if (png ? !memmem(data, size, PNG_END, strlen(PNG_END)) : jpeg && !jpeg_is_whole(data, size))
        return fail(error, "the picture is cut short");
    const stbi_uc *bytes = (const stbi_uc *)data;
    int width, height, channels;
    if (stbi_info_from_memory(bytes, (int)size, &width, &height, &channels) &&
        !image_check_size(width, llabs(height), error))
        return false; /* a BMP that is stored from the top has a negative height */
    if (!png && !jpeg) return plain_picture_decode(image, bytes, size, error);
    bool deep = stbi_is_16_bit_from_memory(bytes, (int)size);
    void *pixels = deep ? (void *)stbi_load_16_from_memory(bytes, (int)size, &width, &height, &channels, 4)
                        : (void *)stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 4);
    if (!pixels) return fail(error, "the picture is damaged (%s)", stbi_failure_reason());
    *image = (Image){pixels, width, height, deep ? PIXELS_SHORT : PIXELS_BYTE};
    return png || exif_turn_upright(image, bytes, size, error);
}

bool picture_decode(Image *image, const char *name, const char *data, size_t size, Error *error) {
    Error cause;
    return decode(image, name, data, size, &cause) || fail(error, "%s: %s", name, cause.message);
}

bool picture_load(Image *image, const char *path, Error *error) {
    size_t size;
    char *data = file_read(path, INT_MAX, &size, error);
    bool decoded = data && picture_decode(image, path, data, size, error);
    free(data);
    return decoded;
}

typedef struct {
    const char *path;
    Error *error;
    bool written;
} Destination;

static void write_whole(void *context, void *data, int size) {
    Destination *to = context;
    to->written = file_write(to->path, data, (size_t)size, true, to->error);
}

static bool is_opaque(const Image *image) {
    uint8_t alpha = UINT8_MAX;
    for (size_t k = 3; k < image_size(image); k += 4) alpha &= ((const uint8_t *)image->pixels)[k];
    return alpha == UINT8_MAX;
}

static uint8_t *without_alpha(const Image *image) {
    uint8_t *rgb = malloc(image_size(image));
    for (size_t k = 0; rgb && k < image_size(image) / 4; k++)
        memcpy(rgb + 3 * k, (const uint8_t *)image->pixels + 4 * k, 4);
    return rgb;
}

bool picture_save_png(const Image *image, const char *path, Error *error) {
    Destination to = {path, error, fail(error, "%s: not enough memory to encode the picture", path)};
    uint8_t *rgb = is_opaque(image) ? without_alpha(image) : NULL;
    /* Trying every filter on every row, and searching long for matches, would take longer than drawing. */
    stbi_write_force_png_filter = 2;
    stbi_write_png_compression_level = 5;
    stbi_write_png_to_func(write_whole, &to, image->width, image->height, rgb ? 3 : 4, rgb ? rgb : image->pixels, 0);
    free(rgb);
    return to.written;
}

static void append(void *stream, void *data, int size) { fwrite(data, 1, (size_t)size, stream); }

/* The format has no sign, and no infinity. */
static float *storable_light(const Image *image) {
    float *rgba = malloc((size_t)image->width * (size_t)image->height * 4 * sizeof(float)), *at = rgba;
    for (int y = 0; rgba && y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            image_get(image, x, y, at);
            for (int c = 0; c < 4; c++, at++) *at = *at > 0 ? MIN(*at, 1e38F) : 0;
        }
    }
    return rgba;
}

bool picture_save_hdr(const Image *image, const char *path, Error *error) {
    char *data = NULL;
    size_t size;
    float *light = storable_light(image);
    FILE *stream = open_memstream(&data, &size);
    bool encoded = light && stream && stbi_write_hdr_to_func(append, stream, image->width, image->height, 4, light) &&
                   !ferror(stream);
    if (stream) encoded &= fclose(stream) == 0;
    bool saved = encoded ? file_write(path, data, size, true, error)
                         : fail(error, "%s: not enough memory to encode the picture", path);
    free(light);
    free(data);
    return saved;
}
