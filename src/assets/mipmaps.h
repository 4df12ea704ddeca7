/* Lays a picture out as the sheet of texels that kernel.h describes. */
#pragma once

#include "assets/image.h"
#include "kernel.h"

/* With `decode`, colours go from sRGB to linear before they are filtered. Release with free(texels->data). */
bool mipmaps_build(Texels *texels, const Image *image, bool decode, Error *error);

size_t mipmaps_size(const Texels *texels);
