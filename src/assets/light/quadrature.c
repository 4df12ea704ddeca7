#include "assets/light/quadrature.h"

#include "assets/image/panorama.h"
#include "base/memory.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    USUAL_SET = 1, /* Mip levels and knots suit its spacing. */
    USUAL_WIDTH = 2 * GRID_WIDTH,
    IRRADIANCE_WIDTH = 256,
    SHADOW_BITS = 4,
    LAST_KNOT = 3, /* With coarser ones the two kinds of sample would no longer quite add up. */
};

/* These were found by trial against sums over every texel. The first is a mirror sample's texel over its spacing, and
 * the second a knot's texel over the spacing of the region's lights. */
static const double TEXEL_PER_SPACING = 0.5, KNOT_PER_SPACING = 0.38;

/* A shadow is cast from this share of the way from a light's centre to some point of its region. */
static const double SHADOW_SPREAD = 0.6;

/* A few more mirror samples go down to this slope, so that a lobe far sharper than a texel keeps its energy. */
static const double SHARPEST_SLOPE = 2e-4, SHARP_SHARE = 0.125;

static const double GOLDEN = 0.6180339887498949;

static double squared(double x) { return x * x; }

/* Gives the share of slopes, for the density 1 / ((t^2 + a^2) (t^2 + b^2)), whose squares are below `square`. */
static double share_below(double square, double a, double b) {
    return 1 - log((square + b * b) / (square + a * a)) / log(squared(b / a));
}

/* Gives that density for each unit of area in the plane of slopes. */
static double density_at(double square, double a, double b) {
    return (b * b - a * a) / ((square + a * a) * (square + b * b) * log(squared(b / a)) * M_PI);
}

static double spacing_at(double square) {
    return (square + squared(MIRROR_INNER_SLOPE)) * (square + squared(MIRROR_OUTER_SLOPE));
}

static double mixed(double (*f)(double, double, double), double square) {
    return (1 - SHARP_SHARE) * f(square, MIRROR_INNER_SLOPE, MIRROR_OUTER_SLOPE) +
           SHARP_SHARE * f(square, SHARPEST_SLOPE, MIRROR_INNER_SLOPE);
}

/* Gives the square of the slope that has this share of the samples below it. */
static double slope_for(double share) {
    double exponent = -16;
    for (int k = 0; k < 30; k++) exponent += ldexp(mixed(share_below, exp2(exponent)) < share ? 16 : -16, -k);
    return exp2(exponent);
}

static void store(float *entry, double x, double y, double z, double w) {
    memcpy(entry, (float[]){(float)x, (float)y, (float)z, (float)w}, sizeof(float[4]));
}

/* The samples of a set make one Fibonacci spiral, and each group takes every so many of them. */
static void add_mirrors(const Texels *table, int set) {
    int groups = quadrature_groups(set), count = groups * GROUP_MIRRORS;
    for (int k = 0; k < count; k++) {
        double square = slope_for((k + 0.5) / count), turn = 2 * M_PI * GOLDEN * k;
        store(quadrature_entry(table, set, ROW_MIRROR, k % groups * GROUP_MIRRORS + k / groups),
              sqrt(square) * cos(turn), sqrt(square) * sin(turn), spacing_at(square),
              4 / (M_PI * mixed(density_at, square) * GROUP_MIRRORS));
    }
}

/* Gives the level, of a panorama that is `width` across, whose texels are that wide. */
static double level_of(double angle, int width) { return log2(angle * width / (2 * M_PI)); }

/* Reflection makes a half vector's solid angle 4 cosine times as large (Walter et al., "Microfacet Models for
 * Refraction through Rough Surfaces", 2007, equation 14). */
static double level_bias(int width) {
    double density = density_at(0, MIRROR_INNER_SLOPE, MIRROR_OUTER_SLOPE) * spacing_at(0) * (1 - SHARP_SHARE);
    return level_of(TEXEL_PER_SPACING * sqrt(4 / (density * quadrature_groups(USUAL_SET) * GROUP_MIRRORS)), width);
}

/* A knot is whole, so that blending two levels of the remainder gives just what the lights leave. */
static int knot_of(Region region, int width) {
    double spacing = sqrt(region_solid_angle(region) / quadrature_groups(USUAL_SET));
    int knot = (int)lround(level_of(KNOT_PER_SPACING * spacing, USUAL_WIDTH));
    return MIN(MAX(knot, 0), LAST_KNOT) + width / USUAL_WIDTH - 1;
}

typedef struct {
    Quadrature *made;
    RegionSums *sums;
    Region regions[REGIONS];
    int knots[REGIONS];
    MipLevel grid;
} Builder;

/* Neighbouring regions give their parts to the groups in different orders, so that no group leans one way. */
static void add_region(void *context, int number, int worker) {
    (void)worker;
    const Builder *builder = context;
    const Texels *table = &builder->made->table;
    for (int set = 0; set < QUADRATURE_SETS; set++) {
        int groups = quadrature_groups(set), order = (int)(fmod(number * GOLDEN, 1) * groups);
        for (int group = 0; group < groups; group++) {
            int sample = group * GROUP_LIGHTS + number, part_number = group ^ order;
            Region part = region_part(builder->sums, builder->regions[number], 2 * set, (unsigned)part_number);
            unsigned spot = (unsigned)(fmod((number * groups + part_number) * M_SQRT2, 1) * (1 << SHADOW_BITS));
            RegionLight light = region_light(builder->sums, part);
            RegionLight caster = region_light(builder->sums, region_part(builder->sums, part, SHADOW_BITS, spot));
            const double *to = light.direction, *color = light.color, scale = groups / M_PI;
            double from[3];
            for (int k = 0; k < 3; k++) from[k] = to[k] + (caster.direction[k] - to[k]) * SHADOW_SPREAD;
            store(quadrature_entry(table, set, ROW_LIGHT_DIRECTION, sample), to[0], to[1], to[2],
                  builder->knots[number]);
            store(quadrature_entry(table, set, ROW_LIGHT_COLOR, sample), color[0] * scale, color[1] * scale,
                  color[2] * scale, region_solid_angle(part) * scale);
            store(quadrature_entry(table, set, ROW_LIGHT_SHADOW, sample), from[0], from[1], from[2], 0);
        }
    }
}

/* Texels near a pole are narrow, so each takes in as many of its neighbours as make it square. */
static void widen_row(Rgba *row, int width, double out) {
    Rgba before[GRID_WIDTH];
    int reach = MIN((int)(0.5 / out), (width - 1) / 2);
    memcpy(before, row, sizeof(Rgba) * (size_t)width);
    for (int x = 0; x < width && reach; x++) {
        for (int k = 1; k <= reach; k++) row[x] += before[(x + k) % width] + before[(x - k + width) % width];
        row[x] /= (float)(2 * reach + 1);
    }
}

/* Shares a texel of the grid among the four nearest of a level, which keeps a small bright thing in its place. The
 * fourth channel gathers the solid angle. */
static void splat(MipLevel level, int x, int y, Rgba value) {
    float scale = (float)level.width / GRID_WIDTH, s = ((float)x + 0.5F) * scale + 0.5F;
    float t = ((float)y + 0.5F) * scale + 0.5F, right = s - (float)(int)s, up = t - (float)(int)t;
    for (int k = 0; k < 4; k++) {
        int column = ((int)s - 1 + k % 2) & (level.width - 1), row = MIN(MAX((int)t - 1 + k / 2, 0), level.height - 1);
        *(Rgba *)mipmaps_texel(level, column, row) += value * ((k % 2 ? right : 1 - right) * (k / 2 ? up : 1 - up));
    }
}

static void splat_region(const Builder *builder, MipLevel level, Region region, float share) {
    for (int y = (int)region.low[1]; y < (int)region.high[1]; y++) {
        float area = (float)region_solid_angle((Region){{0, y}, {1, y + 1}});
        for (int x = (int)region.low[0]; x < (int)region.high[0]; x++) {
            Rgba value = *(const Rgba *)mipmaps_texel(builder->grid, x, y) * (share * area);
            value[3] = area;
            splat(level, x, y, value);
        }
    }
}

/* Levels that are finer than the grid lie below every knot, so they keep the whole panorama. */
static void fill_remainder(void *context, int number, int worker) {
    (void)worker;
    const Builder *builder = context;
    MipLevel level = mipmaps_level(&builder->made->remainder, number);
    if (level.width > GRID_WIDTH) return;
    for (int y = 0; y < level.height; y++) memset(mipmaps_texel(level, 0, y), 0, sizeof(Rgba) * (size_t)level.width);
    for (int k = 0; k < REGIONS; k++) {
        int left = MIN(MAX(builder->knots[k] + HANDOVER_LEVELS - number, 0), HANDOVER_LEVELS);
        splat_region(builder, level, builder->regions[k], (float)left / HANDOVER_LEVELS);
    }
    for (int y = 0; y < level.height; y++) {
        Rgba *row = (Rgba *)mipmaps_texel(level, 0, y);
        for (int x = 0; x < level.width; x++) row[x] /= row[x][3];
        widen_row(row, level.width, cos(((y + 0.5) / level.height - 0.5) * M_PI));
    }
    mipmaps_add_border(level);
}

/* The radiance that every light has is integrated exactly, and only the rest is summed, so an even sky stays even. */
static void fill_irradiance_row(void *context, int y, int worker) {
    (void)worker;
    const Quadrature *made = context;
    MipLevel level = mipmaps_level(&made->irradiance, 0);
    double latitude = ((y + 0.5) / level.height - 0.5) * M_PI;
    float east[IRRADIANCE_WIDTH], south[IRRADIANCE_WIDTH], sums[4][IRRADIANCE_WIDTH] = {0};
    Rgba least = {FLT_MAX, FLT_MAX, FLT_MAX, 0};
    for (int x = 0; x < IRRADIANCE_WIDTH; x++) {
        double longitude = ((x + 0.5) / IRRADIANCE_WIDTH - 0.5) * 2 * M_PI;
        east[x] = (float)(cos(latitude) * sin(longitude));
        south[x] = (float)(-cos(latitude) * cos(longitude));
    }
    int groups = quadrature_groups(USUAL_SET);
    for (int k = 0; k < groups * GROUP_LIGHTS; k++) {
        const float *to = quadrature_entry(&made->table, USUAL_SET, ROW_LIGHT_DIRECTION, k);
        const float *color = quadrature_entry(&made->table, USUAL_SET, ROW_LIGHT_COLOR, k);
        float from_above = to[1] * (float)sin(latitude);
        for (int c = 0; c < 3; c++) least[c] = fminf(least[c], color[c] / color[3]);
        for (int x = 0; x < IRRADIANCE_WIDTH; x++) {
            float cosine = east[x] * to[0] + south[x] * to[2] + from_above, twice_facing = cosine + fabsf(cosine);
            for (int c = 0; c < 4; c++) sums[c][x] += color[c] * twice_facing;
        }
    }
    for (int x = 0; x < IRRADIANCE_WIDTH; x++) {
        Rgba rest = (Rgba){sums[0][x], sums[1][x], sums[2][x], 0} - least * sums[3][x];
        *(Rgba *)mipmaps_texel(level, x, y) = least + rest / (float)(2 * groups);
    }
}

static bool create_atlases(Quadrature *made, int width, Error *error) {
    int samples = quadrature_groups(QUADRATURE_SETS - 1) * GROUP_LIGHTS;
    int levels = LAST_KNOT + HANDOVER_LEVELS + width / USUAL_WIDTH;
    return mipmaps_create(&made->table, 4 * samples, QUADRATURE_SETS * ROWS_PER_SET, TEXELS_DEPTH, 1, error) &&
           mipmaps_create(&made->remainder, width, width / 2, TEXELS_FLOAT, levels, error) &&
           mipmaps_create(&made->irradiance, IRRADIANCE_WIDTH, IRRADIANCE_WIDTH / 2, TEXELS_FLOAT, 1, error);
}

/* The grid is copied out, as its own level is about to be written over. */
static bool copy_grid(Builder *builder, Texels *grid, Error *error) {
    const Texels *whole = &builder->made->remainder;
    if (!mipmaps_create(grid, GRID_WIDTH, GRID_HEIGHT, TEXELS_FLOAT, 1, error)) return false;
    MipLevel from = mipmaps_level(whole, whole->width / USUAL_WIDTH);
    builder->grid = mipmaps_level(grid, 0);
    for (int y = 0; y < GRID_HEIGHT; y++)
        memcpy(mipmaps_texel(builder->grid, 0, y), mipmaps_texel(from, 0, y), sizeof(Rgba) * GRID_WIDTH);
    builder->sums = regions_sum(builder->grid);
    return builder->sums || error_set(error, "not enough memory for the environment");
}

bool quadrature_build(Quadrature *quadrature, const Texels *panorama, Pool *pool, int threads, Error *error) {
    int width = panorama->width > USUAL_WIDTH ? 2 * USUAL_WIDTH : USUAL_WIDTH;
    *quadrature = (Quadrature){.level_bias = level_bias(width)};
    if (!create_atlases(quadrature, width, error)) return false;
    panorama_resample(&quadrature->remainder, panorama, pool, threads);
    Builder builder = {quadrature};
    Texels grid = {0};
    bool is_ready = copy_grid(&builder, &grid, error);
    if (is_ready) {
        regions_cut(builder.sums, builder.regions);
        for (int k = 0; k < REGIONS; k++) builder.knots[k] = knot_of(builder.regions[k], width);
        for (int set = 0; set < QUADRATURE_SETS; set++) add_mirrors(&quadrature->table, set);
        pool_run(pool, threads, REGIONS, add_region, &builder);
        pool_run(pool, threads, quadrature->remainder.levels, fill_remainder, &builder);
        pool_run(pool, threads, IRRADIANCE_WIDTH / 2, fill_irradiance_row, quadrature);
        mipmaps_add_border(mipmaps_level(&quadrature->irradiance, 0));
    }
    free(builder.sums);
    free(grid.data);
    return is_ready;
}
