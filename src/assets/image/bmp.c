#include "assets/image/bmp.h"

#include "base/memory.h"
#include <stb_image.h>
#include <string.h>

typedef struct {
    const uint8_t *at, *end;
    /* This is stb's own buffer. It is filled ahead of need, so a short read into it is no overrun. */
    const char *buffer;
    bool overran;
} Reader;

/* Gives zeros past the end. */
static int read_bytes(void *context, char *into, int size) {
    Reader *reader = context;
    if (!reader->buffer) reader->buffer = into;
    int count = (int)MIN(size, reader->end - reader->at);
    memcpy(into, reader->at, (size_t)count);
    reader->at += count;
    if (count == size || (count > 0 && into == reader->buffer)) return count;
    reader->overran = true;
    memset(into + count, 0, (size_t)(size - count));
    return size;
}

static void skip_bytes(void *context, int count) {
    Reader *reader = context;
    reader->at += MIN(count, reader->end - reader->at);
}

static int is_at_end(void *context) { return ((const Reader *)context)->overran; }

bool bmp_decode(Image *image, const uint8_t *data, size_t size, Error *error) {
    static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    Reader reader = {data, data + size};
    int width, height, channels;
    void *pixels = stbi_load_from_callbacks(&callbacks, &reader, &width, &height, &channels, 4);
    if (pixels && !reader.overran) {
        *image = (Image){pixels, width, height, PIXELS_BYTE};
        return true;
    }
    stbi_image_free(pixels);
    if (reader.overran) return error_set(error, "the picture is cut short");
    return error_set(error, "the picture is damaged, or of a kind that is not read (%s)", stbi_failure_reason());
}
