#include "ir/sample.h"

#include "ir/scalar.h"

typedef struct {
    Scalar size[2]; /* floats */
    Scalar origin;  /* the index of its bottom left texel */
} Level;

/* A float's bits, read as an integer, are its log2 in straight segments; a parabola takes the error to 0.008. */
static Scalar quick_log2(Scalar x) {
    Scalar bits = s_iand(s_to_bits(x), s_int(INT32_MAX));
    Scalar straight = s_fma(s_to_float(bits), s_float(0x1p-23), s_float(-127)), part = s_frac(straight);
    return s_fma(s_fma(part, s_float(-0.3466), s_float(0.3466)), part, straight);
}

static Scalar squared_texels(const Sampler *sampler, const Scalar step[2]) {
    Scalar x = s_mul(step[0], s_to_float(sampler->field[SAMPLER_WIDTH]));
    Scalar y = s_mul(step[1], s_to_float(sampler->field[SAMPLER_HEIGHT]));
    return s_fma(x, x, s_mul(y, y));
}

Scalar sample_level(const Sampler *sampler, const Scalar ddx[2], const Scalar ddy[2]) {
    return s_scale(quick_log2(s_max(squared_texels(sampler, ddx), squared_texels(sampler, ddy))), 0.5);
}

static Scalar wrapped(Wrap wrap, Scalar u) {
    switch (wrap) {
    case WRAP_REPEAT: return s_max(s_frac(u), s_float(0));
    case WRAP_MIRROR: return s_saturate(s_abs(s_fma(s_round(s_scale(u, 0.5)), s_float(-2), u)));
    default: return s_saturate(u);
    }
}

static Level find_level(const Sampler *sampler, Scalar number) {
    Scalar width = sampler->field[SAMPLER_WIDTH], height = sampler->field[SAMPLER_HEIGHT];
    Scalar stride = sampler->field[SAMPLER_STRIDE], first = s_iadd(stride, s_int(1));
    Scalar band = s_iadd(s_iadd(first, s_imul(s_iadd(height, s_int(2)), stride)), s_isub(width, s_int(LEVEL_GAP)));
    Scalar along = s_isub(s_imul(number, s_int(LEVEL_GAP)), s_shr(s_iadd(width, width), number));
    return (Level){
        {s_to_float(s_imax(s_shr(width, number), s_int(1))), s_to_float(s_imax(s_shr(height, number), s_int(1)))},
        s_select(s_ieq(number, s_int(0)), first, s_iadd(band, along)),
    };
}

static Scalar texel_index(const Sampler *sampler, Level level, const Scalar whole[2]) {
    return s_iadd(s_iadd(level.origin, s_to_int32(whole[0])),
                  s_imul(s_to_int32(whole[1]), sampler->field[SAMPLER_STRIDE]));
}

/* The texel at `index` and the next one, `rows` further up. Sixteen-bit channels are left unscaled. */
static void fetch_pair(const Sampler *sampler, Scalar index, int rows, Scalar pair[2][4]) {
    bool floats = sampler->format == TEXELS_FLOAT;
    int64_t texel_size = floats ? 16 : 8;
    Scalar row =
        s_iadd(sampler->field[SAMPLER_ADDRESS], s_imul(sampler->field[SAMPLER_STRIDE], s_int(rows * texel_size)));
    for (int k = 0; k < 2; k++) {
        Scalar fetched = floats ? s_op2(OP_FETCH, s_iadd(row, s_int(k * texel_size)), s_iadd(index, index))
                                : s_op2(OP_FETCH, row, index);
        for (int channel = 0; channel < 4; channel++) {
            Scalar word = s_op2(OP_WORD, fetched, s_int(floats ? channel : 2 * k + channel / 2));
            pair[k][channel] = floats
                                   ? s_from_bits(word)
                                   : s_to_float(channel % 2 ? s_shr(word, s_int(16)) : s_iand(word, s_int(UINT16_MAX)));
        }
    }
}

static void read_nearest(const Sampler *sampler, Level level, const Scalar uv[2], Scalar rgba[4]) {
    Scalar whole[2], pair[2][4];
    for (int k = 0; k < 2; k++)
        whole[k] = s_min(s_floor(s_mul(uv[k], level.size[k])), s_sub(level.size[k], s_float(1)));
    fetch_pair(sampler, texel_index(sampler, level, whole), 0, pair);
    memcpy(rgba, pair[0], sizeof pair[0]);
}

static void read_bilinear(const Sampler *sampler, Level level, const Scalar uv[2], Scalar rgba[4]) {
    Scalar whole[2], part[2], rows[2][4];
    for (int k = 0; k < 2; k++) {
        Scalar at = s_fma(uv[k], level.size[k], s_float(-0.5));
        if (sampler->wrap != WRAP_REPEAT) at = s_clamp(at, s_float(0), s_sub(level.size[k], s_float(1)));
        whole[k] = s_floor(at);
        part[k] = s_sub(at, whole[k]);
    }
    Scalar index = texel_index(sampler, level, whole);
    for (int row = 0; row < 2; row++) {
        Scalar pair[2][4];
        fetch_pair(sampler, index, row, pair);
        for (int c = 0; c < 4; c++) rows[row][c] = s_lerp(pair[0][c], pair[1][c], part[0]);
    }
    for (int c = 0; c < 4; c++) rgba[c] = s_lerp(rows[0][c], rows[1][c], part[1]);
}

/* The assumption lets shifts by a level be 32 bits wide; the clamp in `sample` makes it true of every lane. */
static Scalar level_number(Scalar whole) { return s_assume(s_to_int32(whole), (Range){0, 15}); }

static void read_trilinear(const Sampler *sampler, const Scalar uv[2], Scalar level, Scalar rgba[4]) {
    Scalar number = level_number(level), part = s_frac(level), between = s_lt(s_float(0), part), coarse[4];
    read_bilinear(sampler, find_level(sampler, number), uv, rgba);
    if (s_same(between, s_bool(false))) return;
    Ir *ir = s_is_known(between) ? NULL : between.node->ir;
    if (ir) ir_open_region(ir, between);
    Scalar next = s_imin(s_iadd(number, s_int(1)), sampler->field[SAMPLER_LAST_LEVEL]);
    read_bilinear(sampler, find_level(sampler, next), uv, coarse);
    if (ir) ir_close_region(ir);
    for (int c = 0; c < 4; c++) rgba[c] = s_select(between, s_lerp(rgba[c], coarse[c], part), rgba[c]);
}

Scalar sample(const Sampler *sampler, const Scalar uv[2], Scalar level, Scalar rgba[4]) {
    Scalar inside[] = {wrapped(sampler->wrap, uv[0]), wrapped(sampler->wrap, uv[1])};
    bool finest = s_is_known(level) && !(level.known.f > 0);
    level = finest ? s_float(0) : s_clamp(level, s_float(0), s_to_float(sampler->field[SAMPLER_LAST_LEVEL]));
    if (sampler->filter == FILTER_TRILINEAR) {
        read_trilinear(sampler, inside, level, rgba);
    } else {
        Level nearest = find_level(sampler, level_number(s_round(level)));
        (sampler->filter == FILTER_POINT ? read_nearest : read_bilinear)(sampler, nearest, inside, rgba);
    }
    if (sampler->format == TEXELS_UNORM16)
        for (int c = 0; c < 4; c++) rgba[c] = s_scale(rgba[c], 1.0 / UINT16_MAX);
    return level;
}
