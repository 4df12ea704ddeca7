#include "assets/image/picture_file.h"

#include "assets/image/bmp.h"
#include "assets/image/exif.h"
#include "assets/image/exr.h"
#include "assets/image/radiance.h"
#include "assets/image/tga.h"
#include "base/file.h"
#include "base/memory.h"
#include <errno.h>
#include <png.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>
#include <zlib.h>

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

static bool decode_webp(Image *image, const uint8_t *data, size_t size, Error *error) {
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(data, size, &features) != VP8_STATUS_OK)
        return error_set(error, "the picture is damaged or cut short");
    if (features.has_animation) return error_set(error, "the picture is an animated WebP; only still ones are read");
    if (!image_create(image, features.width, features.height, PIXELS_BYTE, error)) return false;
    return WebPDecodeRGBAInto(data, size, image->pixels, image_size(image), 4 * image->width) ||
           error_set(error, "the picture is damaged or cut short");
}

static bool decode_by_stb(Image *image, const char *data, size_t size, Error *error) {
    bool png = starts_with(data, size, PNG_START), jpeg = starts_with(data, size, JPEG_START);
    if (png ? !memmem(data, size, PNG_END, strlen(PNG_END)) : jpeg && !jpeg_is_whole(data, size))
        return error_set(error, "the picture is cut short");
    const stbi_uc *bytes = (const stbi_uc *)data;
    int width, height, channels;
    if (stbi_info_from_memory(bytes, (int)size, &width, &height, &channels) &&
        !image_check_size(width, llabs(height), error))
        return false; /* A BMP that is stored from the top has a negative height. */
    if (!png && !jpeg) return bmp_decode(image, bytes, size, error);
    bool deep = stbi_is_16_bit_from_memory(bytes, (int)size);
    void *pixels = deep ? (void *)stbi_load_16_from_memory(bytes, (int)size, &width, &height, &channels, 4)
                        : (void *)stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 4);
    if (!pixels) return error_set(error, "the picture is damaged (%s)", stbi_failure_reason());
    *image = (Image){pixels, width, height, deep ? PIXELS_SHORT : PIXELS_BYTE};
    return true;
}

/* A TGA has no mark of its own, so only its name tells. */
static bool decode(Image *image, const char *path, const char *data, size_t size, Error *error) {
    const uint8_t *bytes = (const uint8_t *)data;
    const char *extension = strrchr(path, '.');
    if (starts_with(data, size, PNG_START) || starts_with(data, size, JPEG_START) || starts_with(data, size, "BM"))
        return decode_by_stb(image, data, size, error);
    if (starts_with(data, size, EXR_START)) return exr_decode(image, data, size, error);
    if (starts_with(data, size, "RIFF")) return decode_webp(image, bytes, size, error);
    if (starts_with(data, size, "#?")) return radiance_decode(image, bytes, size, error);
    if (extension && strcasecmp(extension, ".tga") == 0) return tga_decode(image, bytes, size, error);
    return error_set(error, "not a PNG, JPEG, WebP, TGA, BMP, HDR or OpenEXR picture");
}

bool picture_decode(Image *image, const char *name, const char *data, size_t size, bool upright, Error *error) {
    Error cause;
    errno = 0; /* stb does not always say that an allocation failed. */
    bool turns = upright && starts_with(data, size, JPEG_START);
    if (decode(image, name, data, size, &cause) &&
        (!turns || exif_turn_upright(image, (const uint8_t *)data, size, &cause)))
        return image->is_stored = true;
    image_release(image);
    return error_set(error, "%s: %s", name, errno == ENOMEM ? "not enough memory to read the picture" : cause.message);
}

bool picture_load(Image *image, const char *path, bool upright, Error *error) {
    size_t size;
    char *data = file_read(path, INT_MAX, &size, error);
    bool decoded = data && picture_decode(image, path, data, size, upright, error);
    free(data);
    return decoded;
}

static void give_up(png_structp png, const char *message) {
    (void)message;
    png_longjmp(png, 1);
}

/* It uses one filter and run-length matches only, as a better search would take longer than drawing the picture. */
bool picture_write_png(FILE *stream, const void *integers) {
    const Image *image = integers;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info || setjmp(png_jmpbuf(png))) {
        png_destroy_write_struct(&png, &info);
        return false;
    }
    bool has_alpha = !image_is_opaque(image);
    png_init_io(png, stream);
    png_set_IHDR(png, info, (uint32_t)image->width, (uint32_t)image->height, 8 << image->format,
                 has_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_UP);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    png_set_swap(png); /* PNG is big-endian. */
    if (!has_alpha) png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (size_t y = 0; y < (size_t)image->height; y++)
        png_write_row(png, (const uint8_t *)image->pixels + (y * (size_t)image->width * 4 << image->format));
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return true;
}

static void append(void *stream, void *data, int size) { fwrite(data, 1, (size_t)size, stream); }

/* Gives a copy of the floats, clamped for Radiance's format, which has no sign and no infinity. */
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

bool picture_write_hdr(FILE *stream, const void *floats) {
    const Image *image = floats;
    float *light = storable_light(image);
    bool encoded = light && stbi_write_hdr_to_func(append, stream, image->width, image->height, 4, light);
    free(light);
    return encoded;
}
