#include "viewer/canvas.h"

#include "base/memory.h"

void canvas_stencil(const Canvas *canvas, Box box, const uint8_t *mask, Ink ink) {
    Box clip = canvas->clip;
    int left = MAX(box.x, clip.x), right = MIN(box.x + box.width, clip.x + clip.width);
    for (int y = MAX(box.y, clip.y); y < MIN(box.y + box.height, clip.y + clip.height); y++) {
        for (int x = left; x < right; x++) {
            uint8_t *pixel = canvas->pixels + (ptrdiff_t)y * canvas->pitch + (ptrdiff_t)x * 4;
            int cover = mask ? mask[(y - box.y) * box.width + x - box.x] * ink.rgba[3] / UINT8_MAX : ink.rgba[3];
            for (int c = 0; c < 3; c++) {
                uint8_t *under = &pixel[canvas->channel[c]];
                *under = (uint8_t)((ink.rgba[c] * cover + *under * (UINT8_MAX - cover) + UINT8_MAX / 2) / UINT8_MAX);
            }
        }
    }
}

void canvas_fill(const Canvas *canvas, Box box, Ink ink) { canvas_stencil(canvas, box, NULL, ink); }
