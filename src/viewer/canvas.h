/* Draws rectangles and text onto 32-bit pixels. */
#pragma once

#include "base/error.h"
#include <stdint.h>

typedef struct {
    int x, y, width, height;
} Box;

typedef struct {
    uint8_t *pixels;
    int pitch;      /* in bytes */
    int channel[3]; /* the bytes of a pixel that hold red, green and blue */
    Box clip;       /* inside the pixels */
} Canvas;

typedef struct {
    uint8_t rgba[4];
} Ink;

void canvas_fill(const Canvas *canvas, Box box, Ink ink);

/* Paints through a mask of one byte for each pixel of the box. */
void canvas_stencil(const Canvas *canvas, Box box, const uint8_t *mask, Ink ink);
