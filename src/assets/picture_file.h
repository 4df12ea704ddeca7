/* Pictures as files. Errors start with the path. */
#pragma once

#include "assets/image.h"

/* PNG, JPEG, TGA, BMP or HDR. Sixteen-bit channels are kept. */
bool picture_load(Image *image, const char *path, Error *error);

/* The same for a file that is in memory. */
bool picture_decode(Image *image, const char *name, const char *data, size_t size, Error *error);

/* Radiance's format, with the values as they are. */
bool picture_save_hdr(const Image *image, const char *path, Error *error);

/* `image` holds bytes. The file has an alpha channel only if some pixel needs one. */
bool picture_save_png(const Image *image, const char *path, Error *error);
