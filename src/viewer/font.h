/* The system's monospace font, and whichever of its fonts has a character that this one lacks. */
#pragma once

#include "viewer/canvas.h"

typedef struct Font Font;

Font *font_open(Error *error);
void font_close(Font *font);

/* Draws one character, `size` pixels to the em, with its origin on the baseline; or only measures it, if there is no
 * canvas. Gives how far the next one starts. */
int font_draw(Font *font, const Canvas *canvas, uint32_t character, int size, int x, int y, Ink ink);
