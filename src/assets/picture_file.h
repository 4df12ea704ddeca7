/* Pictures as files. Errors start with the path. */
#pragma once

#include "assets/image.h"

/* PNG, JPEG, TGA, BMP or HDR. Sixteen-bit channels are kept. */
bool picture_load(Image *image, const char *path, Error *error);

/* `image` holds bytes. The file has an alpha channel only if some pixel needs one. */
bool picture_save_png(const Image *image, const char *path, Error *error);
