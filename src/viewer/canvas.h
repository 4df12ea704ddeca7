/* Draws rectangles, lines, pictures and text onto 32-bit pixels. */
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

typedef struct {
    float x, y;
} Point;

void canvas_fill(const Canvas *canvas, Box box, Ink ink);

/* Smooth, with round ends; one of no length is a disc. */
void canvas_line(const Canvas *canvas, Point from, Point to, float width, Ink ink);

/* Stretches a picture, whose pixels have red in the low byte, over the box. */
void canvas_picture(const Canvas *canvas, Box box, const uint32_t *rgba, int width, int height);

/* Paints through a mask of one byte for each pixel of the box. */
void canvas_stencil(const Canvas *canvas, Box box, const uint8_t *mask, Ink ink);
