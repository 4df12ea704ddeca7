#include "viewer/canvas.h"

#include "base/memory.h"
#include <math.h>
#include <string.h>

typedef uint32_t Four __attribute__((vector_size(16)));

static Box clipped(const Canvas *canvas, Box box) {
    Box clip = canvas->clip;
    int left = MAX(box.x, clip.x), top = MAX(box.y, clip.y);
    return (Box){left, top, MIN(box.x + box.width, clip.x + clip.width) - left,
                 MIN(box.y + box.height, clip.y + clip.height) - top};
}

static uint8_t *pixel_at(const Canvas *canvas, int x, int y) {
    return canvas->pixels + (ptrdiff_t)y * canvas->pitch + (ptrdiff_t)x * 4;
}

static void paint(const Canvas *canvas, uint8_t *pixel, Ink ink, int mask) {
    int cover = mask * ink.rgba[3] / UINT8_MAX;
    for (int c = 0; c < 3; c++) {
        uint8_t *under = &pixel[canvas->channel[c]];
        *under = (uint8_t)((ink.rgba[c] * cover + *under * (UINT8_MAX - cover) + UINT8_MAX / 2) / UINT8_MAX);
    }
}

void canvas_stencil(const Canvas *canvas, Box box, const uint8_t *mask, Ink ink) {
    Box in = clipped(canvas, box);
    for (int y = in.y; y < in.y + in.height; y++)
        for (int x = in.x; x < in.x + in.width; x++)
            paint(canvas, pixel_at(canvas, x, y), ink, mask ? mask[(y - box.y) * box.width + x - box.x] : UINT8_MAX);
}

void canvas_fill(const Canvas *canvas, Box box, Ink ink) {
    Box in = clipped(canvas, box);
    int painted = ink.rgba[3] == UINT8_MAX ? MIN(in.height, 1) : in.height; /* opaque rows are all alike */
    canvas_stencil(canvas, (Box){in.x, in.y, in.width, painted}, NULL, ink);
    for (int y = in.y + painted; y < in.y + in.height && in.width > 0; y++)
        memcpy(pixel_at(canvas, in.x, y), pixel_at(canvas, in.x, in.y), (size_t)in.width * 4);
}

void canvas_line(const Canvas *canvas, Point from, Point to, float width, Ink ink) {
    float reach = width / 2 + 0.5F, dx = to.x - from.x, dy = to.y - from.y, square = MAX(dx * dx + dy * dy, 1e-9F);
    Box in = clipped(canvas, (Box){(int)floorf(MIN(from.x, to.x) - reach), (int)floorf(MIN(from.y, to.y) - reach),
                                   (int)(fabsf(dx) + 2 * reach) + 2, (int)(fabsf(dy) + 2 * reach) + 2});
    for (int y = in.y; y < in.y + in.height; y++) {
        for (int x = in.x; x < in.x + in.width; x++) {
            float px = (float)x + 0.5F - from.x, py = (float)y + 0.5F - from.y;
            float along = MIN(MAX((px * dx + py * dy) / square, 0), 1);
            px -= along * dx;
            py -= along * dy;
            float cover = reach - sqrtf(px * px + py * py);
            if (cover > 0) paint(canvas, pixel_at(canvas, x, y), ink, (int)(MIN(cover, 1) * UINT8_MAX));
        }
    }
}

void canvas_picture(const Canvas *canvas, Box box, const uint32_t *rgba, int width, int height) {
    Box in = clipped(canvas, box);
    int red = 8 * canvas->channel[0], green = 8 * canvas->channel[1], blue = 8 * canvas->channel[2];
    for (int y = in.y; y < in.y + in.height && in.width > 0; y++) {
        const uint32_t *row = rgba + (int64_t)(y - box.y) * height / box.height * width;
        uint32_t *out = (uint32_t *)pixel_at(canvas, in.x, y);
        int x = 0, first = in.x - box.x;
#define ARRANGED(p) (((p)&0xff) << red | ((p) >> 8 & 0xff) << green | ((p) >> 16 & 0xff) << blue)
        for (Four four; width == box.width && x + 4 <= in.width; x += 4) {
            memcpy(&four, row + first + x, sizeof four);
            four = ARRANGED(four);
            memcpy(out + x, &four, sizeof four);
        }
        for (int64_t step = ((int64_t)width << 32) / box.width; x < in.width; x++)
            out[x] = ARRANGED(row[((first + x) * step + step / 2) >> 32]);
    }
}
