#include "assets/image/exr.h"

#include "base/memory.h"
#include "kernel.h"
#include <ImfCRgbaFile.h>
#include <math.h>
#include <openexr.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PIXEL_BYTES = 4 * sizeof(float), ALPHA = 3 };

static const char CHANNELS[] = "RGBA";

typedef struct {
    const char *data;
    size_t size;
    exr_context_t file;
    exr_attr_box2i_t window; /* of the data */
    const char *names[4];    /* of the channels that fill R, G, B and A; NULL where the file has none */
} Source;

static int64_t read_bytes(exr_const_context_t file, void *source, void *into, uint64_t size, uint64_t offset,
                          exr_stream_error_func_ptr_t report) {
    (void)file;
    (void)report;
    const Source *from = source;
    size_t count = offset < from->size ? MIN(size, from->size - offset) : 0;
    if (count) memcpy(into, from->data + offset, count);
    return (int64_t)count;
}

static int64_t measure(exr_const_context_t file, void *source) {
    (void)file;
    return (int64_t)((const Source *)source)->size;
}

/* The library would otherwise print its errors as well as return them. */
static void keep_quiet(exr_const_context_t file, exr_result_t code, const char *message) {
    (void)file;
    (void)code;
    (void)message;
}

static bool check(exr_result_t result, Error *error) {
    return result == EXR_ERR_SUCCESS ||
           error_set(error, "the picture is damaged or cut short (%s)", exr_get_default_error_message(result));
}

static float *pixel_at(const Image *image, int64_t x, int64_t y) {
    return (float *)image->pixels + (y * image->width + x) * 4;
}

static const char *find_channel(const exr_attr_chlist_t *list, const char *layer, size_t length, char letter) {
    for (int k = 0; k < list->num_channels; k++) {
        const char *name = list->entries[k].name.str;
        if (strncmp(name, layer, length) == 0 && name[length] == letter && !name[length + 1]) return name;
    }
    return NULL;
}

static void choose_channels(Source *source, const exr_attr_chlist_t *list) {
    const char *red = find_channel(list, "", 0, 'R');
    for (int k = 0; !red && k < list->num_channels; k++) {
        const char *last_dot = strrchr(list->entries[k].name.str, '.');
        if (last_dot && strcmp(last_dot, ".R") == 0) red = list->entries[k].name.str;
    }
    for (int c = 0; c < 4; c++)
        source->names[c] = find_channel(list, red ?: "", red ? strlen(red) - 1 : 0, CHANNELS[c]);
    if (!red && !source->names[1] && !source->names[2])
        source->names[0] = find_channel(list, "", 0, 'Y') ?: list->entries[0].name.str;
}

static void interleave(const Source *source, const exr_coding_channel_info_t *channel, const float *plane,
                       const Image *image, float *corner) {
    for (int c = 0; c < 4; c++) {
        if (!source->names[c] || strcmp(source->names[c], channel->channel_name) != 0) continue;
        for (ptrdiff_t y = 0; y < channel->height; y++)
            for (ptrdiff_t x = 0; x < channel->width; x++)
                corner[(y * image->width + x) * 4 + c] = plane[y * channel->width + x];
    }
}

/* It goes through planes, as OpenEXR 3.1 interleaves halves in the file's order, whatever it is asked for. */
static exr_result_t read_chunk(const Source *source, const exr_chunk_info_t *chunk, const Image *image, float *corner) {
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t result = exr_decoding_initialize(source->file, 0, chunk, &decoder);
    if (result) return result;
    size_t area = (size_t)chunk->width * (size_t)chunk->height;
    float *planes = calloc(area * (size_t)decoder.channel_count, sizeof(float));
    for (int k = 0; planes && k < decoder.channel_count; k++) {
        exr_coding_channel_info_t *channel = &decoder.channels[k];
        channel->decode_to_ptr = (uint8_t *)(planes + area * (size_t)k);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_pixel_stride = channel->user_bytes_per_element = sizeof(float);
        channel->user_line_stride = channel->user_pixel_stride * chunk->width;
    }
    result = planes ? exr_decoding_choose_default_routines(source->file, 0, &decoder) : EXR_ERR_OUT_OF_MEMORY;
    result = result ?: exr_decoding_run(source->file, 0, &decoder);
    for (int k = 0; !result && k < decoder.channel_count; k++)
        interleave(source, &decoder.channels[k], planes + area * (size_t)k, image, corner);
    exr_decoding_destroy(source->file, &decoder);
    free(planes);
    return result;
}

/* A chunk is a tile, or some whole rows. */
static bool read_floats(const Source *source, const Image *image, bool is_tiled, Error *error) {
    int32_t width = image->width, height = 1;
    exr_result_t result = is_tiled ? exr_get_tile_sizes(source->file, 0, 0, 0, &width, &height)
                                   : exr_get_scanlines_per_chunk(source->file, 0, &height);
    for (int y = 0; !result && y < image->height; y += height) {
        for (int x = 0; !result && x < image->width; x += width) {
            exr_chunk_info_t chunk;
            result = is_tiled ? exr_read_tile_chunk_info(source->file, 0, x / width, y / height, 0, 0, &chunk)
                              : exr_read_scanline_chunk_info(source->file, 0, source->window.min.y + y, &chunk);
            if (!result && (chunk.width > image->width - x || chunk.height > image->height - y))
                result = EXR_ERR_BAD_CHUNK_LEADER;
            result = result ?: read_chunk(source, &chunk, image, pixel_at(image, x, y));
        }
    }
    return check(result, error);
}

static bool read_rows_of_halves(ImfInputFile *file, const Source *source, const Image *image) {
    ImfRgba *row = calloc((size_t)image->width, sizeof(ImfRgba));
    bool read = row && ImfInputSetFrameBuffer(file, row - source->window.min.x, 1, 0);
    for (int y = 0; read && y < image->height; y++) {
        read = ImfInputReadPixels(file, source->window.min.y + y, source->window.min.y + y);
        ImfHalfToFloatArray(4 * image->width, &row->r, pixel_at(image, 0, y));
    }
    free(row);
    return read;
}

/* OpenEXR's core has neither the DWA codecs nor subsampled chroma. Both store halves, which its older interface reads,
 * though only from a path. */
static bool read_halves(const Source *source, const Image *image, Error *error) {
    int copy = memfd_create("exr", MFD_CLOEXEC);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", copy);
    bool copied = copy >= 0 && write(copy, source->data, source->size) == (ssize_t)source->size;
    ImfInputFile *file = copied ? ImfOpenInputFile(path) : NULL;
    bool has_colors = file && ImfInputChannels(file) & (IMF_WRITE_RGB | IMF_WRITE_Y);
    bool read = has_colors && read_rows_of_halves(file, source, image);
    if (file) ImfCloseInputFile(file);
    if (copy >= 0) close(copy);
    if (file && !has_colors)
        return error_set(error, "layers are not read with DWA compression; save it with ZIP or PIZ");
    return read || error_set(error, "the picture is damaged or cut short");
}

static void settle_pixels(const Image *image, bool is_grey, bool has_alpha) {
    for (float *rgba = image->pixels; rgba < pixel_at(image, 0, image->height); rgba += 4) {
        if (is_grey) rgba[1] = rgba[2] = rgba[0];
        if (!has_alpha) rgba[ALPHA] = 1;
        for (int c = ALPHA; c >= 0; c--) {
            float value = c < ALPHA && rgba[ALPHA] > 0 ? rgba[c] / rgba[ALPHA] : rgba[c];
            rgba[c] = isnan(value) ? 0 : isinf(value) ? copysignf(STORED_INFINITY, value) : value;
        }
    }
}

static bool create_cleared(Image *image, exr_attr_box2i_t box, Error *error) {
    if (!image_create(image, (int64_t)box.max.x - box.min.x + 1, (int64_t)box.max.y - box.min.y + 1, PIXELS_FLOAT,
                      error))
        return false;
    memset(image->pixels, 0, image_size(image));
    image->linear = image->is_stored = true;
    return true;
}

/* The data may cover less than the picture, or more. */
static bool frame(Image *image, exr_attr_box2i_t data, exr_attr_box2i_t display, Error *error) {
    if (memcmp(&data, &display, sizeof data) == 0) return true;
    Image framed;
    if (!create_cleared(&framed, display, error)) return false;
    int64_t left = MAX(data.min.x, display.min.x), width = MIN(data.max.x, display.max.x) - left + 1;
    for (int64_t y = MAX(data.min.y, display.min.y); width > 0 && y <= MIN(data.max.y, display.max.y); y++)
        memcpy(pixel_at(&framed, left - display.min.x, y - display.min.y),
               pixel_at(image, left - data.min.x, y - data.min.y), (size_t)width * PIXEL_BYTES);
    image_release(image);
    *image = framed;
    return true;
}

static bool read_part(Source *source, Image *image, Error *error) {
    const exr_attr_chlist_t *channels;
    exr_attr_box2i_t display;
    exr_compression_t compression;
    exr_storage_t storage;
    if (!check(exr_get_channels(source->file, 0, &channels), error) ||
        !check(exr_get_data_window(source->file, 0, &source->window), error) ||
        !check(exr_get_display_window(source->file, 0, &display), error) ||
        !check(exr_get_compression(source->file, 0, &compression), error) ||
        !check(exr_get_storage(source->file, 0, &storage), error))
        return false;
    if (storage > EXR_STORAGE_TILED || channels->num_channels < 1)
        return error_set(error, "a deep OpenEXR file is not read");
    choose_channels(source, channels);
    bool is_halves = compression >= EXR_COMPRESSION_DWAA;
    for (int k = 0; k < channels->num_channels; k++)
        is_halves |= channels->entries[k].x_sampling != 1 || channels->entries[k].y_sampling != 1;
    if (!create_cleared(image, source->window, error) ||
        !(is_halves ? read_halves(source, image, error)
                    : read_floats(source, image, storage == EXR_STORAGE_TILED, error)))
        return false;
    bool is_grey = !source->names[1] && !source->names[2] && !find_channel(channels, "R", 1, 'Y');
    settle_pixels(image, is_grey, source->names[ALPHA] && source->names[ALPHA] != source->names[0]);
    return frame(image, source->window, display, error);
}

bool exr_decode(Image *image, const char *data, size_t size, Error *error) {
    Source source = {data, size};
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.user_data = &source;
    options.read_fn = read_bytes;
    options.size_fn = measure;
    options.error_handler_fn = keep_quiet;
    *image = (Image){0};
    bool read = check(exr_start_read(&source.file, "picture", &options), error) && read_part(&source, image, error);
    exr_finish(&source.file);
    if (!read) image_release(image);
    return read;
}

static int64_t write_bytes(exr_const_context_t file, void *stream, const void *bytes, uint64_t size, uint64_t offset,
                           exr_stream_error_func_ptr_t report) {
    (void)file;
    (void)report;
    return fseeko(stream, (off_t)offset, SEEK_SET) == 0 ? (int64_t)fwrite(bytes, 1, size, stream) : -1;
}

static exr_result_t write_header(exr_context_t file, const Image *image) {
    exr_result_t result = exr_add_part(file, NULL, EXR_STORAGE_SCANLINE, &(int){0});
    result = result ?: exr_initialize_required_attr_simple(file, 0, image->width, image->height, EXR_COMPRESSION_ZIP);
    for (int c = 0; c < (image_is_opaque(image) ? 3 : 4); c++)
        result = result
                     ?: exr_add_channel(file, 0, (char[]){CHANNELS[c], 0}, EXR_PIXEL_FLOAT,
                                        EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    return result ?: exr_write_header(file);
}

/* A colour with no alpha at all is kept, as the format takes it for light that hides nothing. */
static void premultiply_rows(const Image *image, int top, int count, float *rgba) {
    for (int y = top; y < top + count; y++) {
        for (int x = 0; x < image->width; x++, rgba += 4) {
            image_get(image, x, y, rgba);
            for (int c = 0; c < ALPHA && rgba[ALPHA] > 0; c++) rgba[c] *= rgba[ALPHA];
        }
    }
}

static exr_result_t write_chunk(exr_context_t file, const Image *image, int top, float *rows) {
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t encoder = EXR_ENCODE_PIPELINE_INITIALIZER;
    exr_result_t result = exr_write_scanline_chunk_info(file, 0, top, &chunk);
    if (result) return result;
    premultiply_rows(image, top, chunk.height, rows);
    result = exr_encoding_initialize(file, 0, &chunk, &encoder);
    for (int k = 0; !result && k < encoder.channel_count; k++) {
        exr_coding_channel_info_t *channel = &encoder.channels[k];
        channel->encode_from_ptr = (const uint8_t *)&rows[strchr(CHANNELS, channel->channel_name[0]) - CHANNELS];
        channel->user_pixel_stride = PIXEL_BYTES;
        channel->user_line_stride = PIXEL_BYTES * image->width;
    }
    result = result ?: exr_encoding_choose_default_routines(file, 0, &encoder);
    result = result ?: exr_encoding_run(file, 0, &encoder);
    exr_encoding_destroy(file, &encoder);
    return result;
}

bool exr_write(FILE *stream, const void *picture) {
    enum { ZIP_ROWS = 16 };
    const Image *image = picture;
    exr_context_t file = NULL;
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.user_data = stream;
    options.write_fn = write_bytes;
    options.error_handler_fn = keep_quiet;
    float *rows = malloc((size_t)image->width * ZIP_ROWS * PIXEL_BYTES);
    exr_result_t result =
        rows ? exr_start_write(&file, "picture", EXR_WRITE_FILE_DIRECTLY, &options) : EXR_ERR_OUT_OF_MEMORY;
    result = result ?: write_header(file, image);
    for (int y = 0; !result && y < image->height; y += ZIP_ROWS) result = write_chunk(file, image, y, rows);
    free(rows);
    return exr_finish(&file) == EXR_ERR_SUCCESS && !result;
}
