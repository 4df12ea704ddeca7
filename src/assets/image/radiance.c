/* The format is in Ward's "Radiance File Formats", and its runs in "Real Pixels" (Graphics Gems II). */
#include "assets/image/radiance.h"

#include "base/memory.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 128, EXPONENT_BIAS = 128 + 8, RUN = 128, LEAST_SPLIT_WIDTH = 8 };

typedef struct {
    const uint8_t *at, *end;
} Cursor;

static bool cut_short(Error *error) { return error_set(error, "the picture is cut short"); }
static bool bad_run(Error *error) { return error_set(error, "the picture is damaged (a run does not fit its row)"); }

/* Keeps the start of a long line. */
static bool read_line(Cursor *cursor, char line[LONGEST_LINE]) {
    const uint8_t *end = memchr(cursor->at, '\n', (size_t)(cursor->end - cursor->at));
    if (!end) return false;
    snprintf(line, LONGEST_LINE, "%.*s", (int)MIN(end - cursor->at, LONGEST_LINE), (const char *)cursor->at);
    line[strcspn(line, "\r")] = '\0';
    cursor->at = end + 1;
    return true;
}

/* Reads a sign, an axis and a count, as in "-Y 512". */
static const char *read_axis(const char *text, char axis[2], long *count) {
    text += strspn(text, " ");
    if ((text[0] != '+' && text[0] != '-') || (text[1] != 'X' && text[1] != 'Y')) return NULL;
    memcpy(axis, text, 2);
    char *end;
    *count = strtol(text + 2, &end, 10);
    return end;
}

/* Makes the image in the shape that is stored. The first axis that is named is the one from row to row. */
static bool read_header(Cursor *cursor, Image *image, Turn *turn, Error *error) {
    char line[LONGEST_LINE], outer[2], inner[2];
    do {
        if (!read_line(cursor, line)) return cut_short(error);
        if (strncmp(line, "FORMAT=", strlen("FORMAT=")) == 0 && !strstr(line, "32-bit_rle_rgbe"))
            return error_set(error, "the picture's colours are not RGB, which is the one kind of HDR that is read");
    } while (line[0]);
    if (!read_line(cursor, line)) return cut_short(error);
    long rows, columns;
    const char *rest = read_axis(line, outer, &rows);
    if (!rest || !read_axis(rest, inner, &columns) || outer[1] == inner[1])
        return error_set(error, "the picture is damaged (its size cannot be read)");
    bool swaps = outer[1] == 'X';
    *turn = (Turn){swaps, (swaps ? outer : inner)[0] == '-', (swaps ? inner : outer)[0] == '+'};
    return image_create(image, columns, rows, PIXELS_FLOAT, error);
}

/* The newer form has one channel after another, each in runs and stretches of single bytes. */
static bool read_channel(Cursor *cursor, uint8_t *channel, int width, Error *error) {
    for (int x = 0; x < width;) {
        if (cursor->end - cursor->at < 2) return cut_short(error);
        int code = *cursor->at++, count = code > RUN ? code - RUN : code, stored = code > RUN ? 1 : code;
        if (count == 0 || count > width - x) return bad_run(error);
        if (cursor->end - cursor->at < stored) return cut_short(error);
        for (int k = 0; k < count; k++) channel[4 * x++] = cursor->at[code > RUN ? 0 : k];
        cursor->at += stored;
    }
    return true;
}

/* In the older form, 1, 1, 1 and a count repeats the pixel before, even that of the last row. Each such mark that
 * follows another counts 256 times as much. */
static bool read_whole_pixels(Cursor *cursor, uint8_t *row, int width, Error *error) {
    for (int x = 0, shift = 0; x < width; cursor->at += 4) {
        if (cursor->end - cursor->at < 4) return cut_short(error);
        bool repeats = memcmp(cursor->at, "\1\1\1", 3) == 0;
        int count = repeats ? cursor->at[3] << shift : 1;
        if (count > width - x || (repeats && shift > 8)) return bad_run(error);
        for (; count > 0; count--, x++)
            memmove(row + 4 * x, repeats ? row + 4 * ((x + width - 1) % width) : cursor->at, 4);
        shift = repeats ? shift + 8 : 0;
    }
    return true;
}

static bool read_row(Cursor *cursor, uint8_t *row, int width, Error *error) {
    const uint8_t *mark = cursor->at;
    if (cursor->end - mark < 4) return cut_short(error);
    if (width < LEAST_SPLIT_WIDTH || mark[0] != 2 || mark[1] != 2 || mark[2] >= RUN)
        return read_whole_pixels(cursor, row, width, error);
    if ((mark[2] << 8 | mark[3]) != width) return bad_run(error);
    cursor->at += 4;
    for (int c = 0; c < 4; c++)
        if (!read_channel(cursor, row + c, width, error)) return false;
    return true;
}

static bool read_rows(Cursor *cursor, const Image *image, Error *error) {
    float scales[UINT8_MAX + 1] = {0}, *out = image->pixels;
    for (int exponent = 1; exponent <= UINT8_MAX; exponent++) scales[exponent] = ldexpf(1, exponent - EXPONENT_BIAS);
    uint8_t *row = memory_zeroed((size_t)image->width, 4);
    int y = 0;
    for (; y < image->height && read_row(cursor, row, image->width, error); y++)
        for (const uint8_t *rgbe = row; rgbe < row + 4 * image->width; rgbe += 4)
            for (int c = 0; c < 4; c++) *out++ = c < 3 ? (float)rgbe[c] * scales[rgbe[3]] : 1;
    free(row);
    return y == image->height;
}

bool radiance_decode(Image *image, const uint8_t *data, size_t size, Error *error) {
    Cursor cursor = {data, data + size};
    Turn turn = {0};
    if (!read_header(&cursor, image, &turn, error) || !read_rows(&cursor, image, error) ||
        !image_turn(image, turn, error))
        return false;
    image->linear = image->is_rgbe = true;
    return true;
}
