/* Texture reads, as formulas that both engines share. kernel.h describes the sheet of texels. */
#pragma once

#include "ir/ir.h"
#include "kernel.h"

enum {
    SAMPLER_ADDRESS, /* integers first */
    SAMPLER_STRIDE,
    SAMPLER_WIDTH,
    SAMPLER_HEIGHT,
    SAMPLER_LAST_LEVEL,
    SAMPLER_TILING,
    SAMPLER_OFFSET = SAMPLER_TILING + 2,
    SAMPLER_FIELDS = SAMPLER_OFFSET + 2,
};

/* The modes are compiled in. The fields are known or uniform, so another texture needs no other kernel. */
typedef struct {
    TexelFormat format;
    Wrap wrap;
    Filter filter;
    Scalar field[SAMPLER_FIELDS];
} Sampler;

/* The mip level whose texels are as large as a pixel, given how uv changes from one pixel to the next. */
Scalar sample_level(const Sampler *sampler, const Scalar ddx[2], const Scalar ddy[2]);

/* Stays inside the sheet for any uv and level, NaN included. Gives the level, clamped to those there are. */
Scalar sample(const Sampler *sampler, const Scalar uv[2], Scalar level, Scalar rgba[4]);
