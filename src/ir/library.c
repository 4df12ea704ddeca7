/* The intrinsics, with HLSL's meaning. To add one, write its formula here and give it a row in the table. */
#include "ir/intrinsic.h"

#include "ir/facts.h"
#include "ir/matrix.h"
#include "ir/scalar.h"
#include "ir/spread.h"

/* One component at a time. */

/* min and max prefer the operand that is not NaN. The IR's operations give their second, so that one is checked, unless
 * either is known to need no check. Where NaN need not be kept it becomes an infinity, and then the result needs none.
 */
static Scalar without_nan(Op op, Scalar a, Scalar b) {
    if (a.node->rate < b.node->rate) return without_nan(op, b, a);
    if (!s_varies(a) || facts_hold(b, FLOAT_NOT_NAN) || a.node->ir->precision != PRECISION_SINGLE)
        return s_select(s_eq(b, b), s_op2(op, a, b), a);
    if (facts_hold(a, FLOAT_NOT_NAN)) return s_op2(op, b, a);
    return s_op2(op, a, s_op2(op, b, s_float(op == OP_MIN ? HUGE_VAL : -HUGE_VAL)));
}

static Scalar minimum(const Scalar *x) { return without_nan(OP_MIN, x[0], x[1]); }
static Scalar maximum(const Scalar *x) { return without_nan(OP_MAX, x[0], x[1]); }
static Scalar clamp(const Scalar *x) { return without_nan(OP_MIN, without_nan(OP_MAX, x[0], x[1]), x[2]); }
static Scalar saturate(const Scalar *x) { return s_saturate(x[0]); }
static Scalar arc_tangent(const Scalar *x) { return s_op2(OP_ATAN2, x[0], s_float(1)); }
static Scalar degrees(const Scalar *x) { return s_scale(x[0], 180 / M_PI); }
static Scalar radians(const Scalar *x) { return s_scale(x[0], M_PI / 180); }
static Scalar frac(const Scalar *x) { return s_frac(x[0]); }
static Scalar lerp(const Scalar *x) { return s_lerp(x[0], x[1], x[2]); }
static Scalar rsqrt(const Scalar *x) { return s_inverse(s_sqrt(x[0])); }
static Scalar step(const Scalar *x) { return s_from_bool(s_le(x[0], x[1])); }
static Scalar floor_division(const Scalar *x) { return s_floor_div(x[0], x[1]); }
static Scalar is_nan(const Scalar *x) { return s_is_nan(x[0]); }
static Scalar is_finite(const Scalar *x) { return s_is_finite(x[0]); }
static Scalar is_infinite(const Scalar *x) { return s_eq(s_abs(x[0]), s_float(HUGE_VAL)); }

static Scalar sign(const Scalar *x) {
    return s_select(s_lt(x[0], s_float(0)), s_float(-1), s_from_bool(s_lt(s_float(0), x[0])));
}

static Scalar smoothstep(const Scalar *x) {
    Scalar t = s_saturate(s_mul(s_sub(x[2], x[0]), s_inverse(s_sub(x[1], x[0]))));
    return s_mul(s_mul(t, t), s_fma(t, s_float(-2), s_float(3)));
}

/* Whole vectors. */

static bool give(Call *call, OperandKind kind, Scalar value) {
    operand_shape(&call->result, kind, 1, 1);
    call->result.at[0] = value;
    return true;
}

static bool construct(Call *call) {
    operand_shape(&call->result, OPERAND_NUMERIC, 1, call->intrinsic->size);
    return matrix_gather(call);
}

/* Of two arguments that have been spread to the result's size. */
static Scalar dot_of(const Call *call, int a, int b) {
    return matrix_dot(call->arguments[a].at, call->arguments[b].at, 1, call->result.columns);
}

static bool dot(Call *call) { return spread_shapes(call, 2) && give(call, OPERAND_NUMERIC, dot_of(call, 0, 1)); }

static bool give_length(Call *call, const Operand *v) {
    return give(call, OPERAND_NUMERIC,
                v->columns == 1 ? s_abs(v->at[0]) : s_sqrt(matrix_dot(v->at, v->at, 1, v->columns)));
}

static bool length(Call *call) { return give_length(call, &call->arguments[0]); }
static bool distance(Call *call) { return spread_over_components(call) && give_length(call, &call->result); }

static bool normalize(Call *call) {
    spread_shapes(call, 1);
    Scalar scale = s_inverse(s_sqrt(dot_of(call, 0, 0)));
    for (int k = 0; k < call->result.columns; k++) call->result.at[k] = s_mul(call->arguments[0].at[k], scale);
    return true;
}

static bool cross(Call *call) {
    const Scalar *a = call->arguments[0].at, *b = call->arguments[1].at;
    operand_shape(&call->result, OPERAND_NUMERIC, 1, 3);
    for (int k = 0; k < 3; k++) /* not fused, so that parallel vectors give exactly zero */
        call->result.at[k] = s_sub(s_mul(a[(k + 1) % 3], b[(k + 2) % 3]), s_mul(a[(k + 2) % 3], b[(k + 1) % 3]));
    return true;
}

static bool reflect(Call *call) {
    if (!spread_shapes(call, 2)) return false;
    Scalar push = s_scale(dot_of(call, 0, 1), -2);
    for (int k = 0; k < call->result.columns; k++)
        call->result.at[k] = s_fma(call->arguments[1].at[k], push, call->arguments[0].at[k]);
    return true;
}

static bool refract(Call *call) {
    if (!spread_shapes(call, 2)) return false;
    Scalar eta = call->arguments[2].at[0], cosine = dot_of(call, 0, 1), one = s_float(1);
    Scalar square = s_sub(one, s_mul(s_mul(eta, eta), s_sub(one, s_mul(cosine, cosine))));
    Scalar push = s_neg(s_fma(eta, cosine, s_sqrt(square)));
    for (int k = 0; k < call->result.columns; k++) {
        Scalar bent = s_fma(call->arguments[1].at[k], push, s_mul(eta, call->arguments[0].at[k]));
        call->result.at[k] = s_select(s_lt(square, s_float(0)), s_float(0), bent);
    }
    return true;
}

static bool faceforward(Call *call) {
    if (!spread_shapes(call, 3)) return false;
    Scalar facing = s_lt(dot_of(call, 1, 2), s_float(0));
    for (int k = 0; k < call->result.columns; k++)
        call->result.at[k] = s_select(facing, call->arguments[0].at[k], s_neg(call->arguments[0].at[k]));
    return true;
}

/* There are no vectors of booleans: a test of a vector gives ones and zeros, which any and all take. */
static bool test(Call *call) {
    spread_over_components(call);
    if (call->result.columns == 1) return give(call, OPERAND_BOOLEAN, call->result.at[0]);
    for (int k = 0; k < call->result.columns; k++) call->result.at[k] = s_from_bool(call->result.at[k]);
    return true;
}

/* Joins a test of each component with the intrinsic's operation. */
static bool reduce(Call *call) {
    const Operand *a = &call->arguments[0];
    if (a->kind == OPERAND_BOOLEAN) return give(call, OPERAND_BOOLEAN, a->at[0]);
    Scalar joined = call->intrinsic->each(a->at);
    for (int k = 1; k < a->columns; k++) joined = s_op2(call->intrinsic->op, joined, call->intrinsic->each(&a->at[k]));
    return give(call, OPERAND_BOOLEAN, joined);
}

static Scalar is_not_zero(const Scalar *x) { return s_not(s_eq(x[0], s_float(0))); }
static Scalar is_negative(const Scalar *x) { return s_lt(x[0], s_float(0)); }
static bool discard(Call *call) { return give(call, OPERAND_BOOLEAN, s_bool(true)); }

/* Derivatives and textures. */

static Scalar along_x(const Scalar *x) { return x[0]; }
static Scalar along_y(const Scalar *x) { return x[1]; }
static Scalar along_both(const Scalar *x) { return s_add(s_abs(x[0]), s_abs(x[1])); }

static bool derivative(Call *call) {
    spread_shapes(call, 1);
    for (int k = 0; k < call->result.columns; k++)
        call->result.at[k] = call->intrinsic->each((Scalar[]){call->ddx[k], call->ddy[k]});
    return true;
}

static bool read_texture(Call *call, Scalar level) {
    operand_shape(&call->result, OPERAND_NUMERIC, 1, call->intrinsic->size);
    const Operand *place = &call->arguments[1];
    call->level = (place->columns == 3 ? sample_panorama : sample_texture)(call->arguments[0].sampler, place->at, level,
                                                                           call->result.at);
    return true;
}

static Scalar natural_level(const Call *call) {
    const Sampler *sampler = call->arguments[0].sampler;
    if (sampler->is_flat) return s_float(0);
    return call->arguments[1].columns == 3 ? sample_panorama_level(sampler, call->arguments[1].at, call->ddx, call->ddy)
                                           : sample_level(sampler, call->ddx, call->ddy);
}
static bool tex2D(Call *call) { return read_texture(call, natural_level(call)); }
static bool tex2Dbias(Call *call) { return read_texture(call, s_add(natural_level(call), call->arguments[2].at[0])); }
static bool tex2Dlod(Call *call) { return read_texture(call, call->arguments[2].at[0]); }

static bool tex2Dgrad(Call *call) {
    return read_texture(call, sample_level(call->arguments[0].sampler, call->arguments[2].at, call->arguments[3].at));
}

const Intrinsic intrinsics[] = {
    {"float2", "*", INLINED, .whole = construct, .size = 2},
    {"float3", "*", INLINED, .whole = construct, .size = 3},
    {"float4", "*", INLINED, .whole = construct, .size = 4},
    {"float2x2", "*", INLINED, .whole = matrix_construct, .size = 2},
    {"float3x3", "*", INLINED, .whole = matrix_construct, .size = 3},
    {"float4x4", "*", INLINED, .whole = matrix_construct, .size = 4},
    {"abs", "x", SPELLED | NEVER_NEGATIVE, .op = OP_ABS},
    {"acos", "x", SPELLED, .op = OP_ACOS},
    {"all", "b", INLINED, is_not_zero, reduce, .op = OP_AND},
    {"any", "b", INLINED, is_not_zero, reduce, .op = OP_OR},
    {"asin", "x", SPELLED, .op = OP_ASIN},
    {"atan", "x", SPELLED, .each = arc_tangent},
    {"atan2", "xx", SPELLED, .op = OP_ATAN2, .glsl = "atan($*)"},
    {"ceil", "x", SPELLED, .op = OP_CEIL},
    {"clamp", "xxx", SPELLED, .each = clamp, .glsl_numbers = "23"},
    {"clip", "v", INLINED | DISCARDS, is_negative, reduce, OP_OR},
    {"cos", "x", SPELLED, .op = OP_COS},
    {"cosh", "x", SPELLED, .op = OP_COSH},
    {"cross", "33", SPELLED, .whole = cross},
    {"ddx", "v", SPELLED, along_x, derivative, .differentiates = 1, .glsl = "dFdx($1)"},
    {"ddy", "v", SPELLED, along_y, derivative, .differentiates = 1, .glsl = "dFdy($1)"},
    {"degrees", "x", SPELLED, .each = degrees},
    {"determinant", "m", SPELLED, .whole = matrix_determinant},
    {"discard", "", INLINED | DISCARDS, .whole = discard},
    {"distance", "vv", SPELLED | NEVER_NEGATIVE, .whole = distance, .op = OP_SUB},
    {"dot", "vv", SPELLED, .whole = dot},
    {"exp", "x", SPELLED | NEVER_NEGATIVE, .op = OP_EXP},
    {"exp2", "x", SPELLED | NEVER_NEGATIVE, .op = OP_EXP2},
    {"faceforward", "vvv", SPELLED, .whole = faceforward},
    {"floor", "x", SPELLED, .op = OP_FLOOR},
    {"fmod", "xx", SPELLED, .op = OP_FMOD},
    {"frac", "x", SPELLED | NEVER_NEGATIVE | AT_MOST_ONE, .each = frac, .glsl = "fract($1)"},
    {"fwidth", "v", SPELLED | NEVER_NEGATIVE, along_both, derivative, .differentiates = 1},
    {"inverse", "m", .whole = matrix_inverse},
    {"isfinite", "v", INLINED, is_finite, .whole = test},
    {"isinf", "v", INLINED, is_infinite, .whole = test},
    {"isnan", "v", INLINED, is_nan, .whole = test},
    {"length", "v", SPELLED | NEVER_NEGATIVE, .whole = length},
    {"lerp", "xxx", SPELLED, .each = lerp, .glsl = "mix($*)", .glsl_numbers = "3"},
    {"log", "x", SPELLED, .op = OP_LOG},
    {"log10", "x", SPELLED, .op = OP_LOG10, .glsl = "(log($1) * 0.4342945)"},
    {"log2", "x", SPELLED, .op = OP_LOG2},
    {"max", "xx", SPELLED, .each = maximum, .glsl_numbers = "2"},
    {"min", "xx", SPELLED, .each = minimum, .glsl_numbers = "2"},
    {"mul", "xx", SPELLED | SPELLED_MATRICES, .whole = matrix_multiply, .op = OP_MUL, .glsl = "*"},
    {"normalize", "v", SPELLED, .whole = normalize},
    {"pow", "xx", SPELLED, .op = OP_POW},
    {"radians", "x", SPELLED, .each = radians},
    {"reflect", "vv", SPELLED, .whole = reflect},
    {"refract", "vvn", SPELLED, .whole = refract, .glsl_numbers = "3"},
    {"round", "x", SPELLED, .op = OP_ROUND, .glsl = "roundEven($1)"},
    {"rsqrt", "x", SPELLED | NEVER_NEGATIVE, .each = rsqrt, .glsl = "inversesqrt($1)"},
    {"saturate", "x", SPELLED | NEVER_NEGATIVE | AT_MOST_ONE, .each = saturate, .glsl = "clamp($1, 0.0, 1.0)"},
    {"sign", "x", SPELLED, .each = sign, .hlsl = "$T(sign($1))"},
    {"sin", "x", SPELLED, .op = OP_SIN},
    {"sinh", "x", SPELLED, .op = OP_SINH},
    {"smoothstep", "xxx", SPELLED | NEVER_NEGATIVE | AT_MOST_ONE, .each = smoothstep, .glsl_numbers = "12"},
    {"sqrt", "x", SPELLED | NEVER_NEGATIVE, .op = OP_SQRT},
    {"step", "xx", SPELLED | LOOKS_BOOLEAN | NEVER_NEGATIVE | AT_MOST_ONE, .each = step, .glsl_numbers = "1"},
    {"tan", "x", SPELLED, .op = OP_TAN},
    {"tanh", "x", SPELLED, .op = OP_TANH},
    {"tex2D", "t2", SPELLED | REPORTS_LEVEL, .whole = tex2D, .differentiates = 2, .size = 4, .glsl = "texture($*)"},
    {"tex2Dbias", "t2n", SPELLED | REPORTS_LEVEL, .whole = tex2Dbias, .differentiates = 2, .size = 4,
     .glsl = "texture($*)", .hlsl = "tex2Dbias($1, float4($2, 0.0, $3))"},
    {"tex2Dgrad", "t222", SPELLED | REPORTS_LEVEL, .whole = tex2Dgrad, .size = 4, .glsl = "textureGrad($*)"},
    {"tex2Dlod", "t2n", SPELLED | REPORTS_LEVEL, .whole = tex2Dlod, .size = 4, .glsl = "textureLod($*)",
     .hlsl = "tex2Dlod($1, float4($2, 0.0, $3))"},
    {"texCUBE", "t3", SPELLED | REPORTS_LEVEL, .whole = tex2D, .differentiates = 2, .size = 4, .glsl = "texture($*)"},
    {"texCUBElod", "t3n", SPELLED | REPORTS_LEVEL, .whole = tex2Dlod, .size = 4, .glsl = "textureLod($*)",
     .hlsl = "texCUBElod($1, float4($2, $3))"},
    {"transpose", "m", SPELLED | SPELLED_MATRICES, .whole = matrix_transpose},
    {"trunc", "x", SPELLED, .op = OP_TRUNC},
    {0},
};

static bool reads_depths(Call *call) {
    return call->arguments[0].sampler->format == TEXELS_DEPTH ||
           error_set(&call->error, "a light's map must be its own");
}

static bool blocked_share(Call *call) {
    return give(call, OPERAND_NUMERIC, sample_blocked(call->arguments[0].sampler, call->arguments[1].at));
}

static bool read_entry(Call *call) {
    operand_shape(&call->result, OPERAND_NUMERIC, 1, 4);
    sample_depths(call->arguments[0].sampler, call->arguments[1].at, call->result.at);
    return true;
}

static Scalar quick_log2(const Scalar *x) { return sample_quick_log2(x[0]); }

const Intrinsic intrinsics_private[] = {
    {"quick_log2", "n", .each = quick_log2},
    {"blocked_share", "t3", .whole = blocked_share, .check = reads_depths, .size = 1},
    {"table_entry", "t2", .whole = read_entry, .check = reads_depths, .size = 4},
    {0},
};

/* In HLSL `*` multiplies matrices by component, and in GLSL it is their product. Refusing it misleads nobody. */
static bool is_no_matrix_product(Call *call) {
    const Operand *a = &call->arguments[0], *b = &call->arguments[1];
    if ((a->rows > 1 || b->rows > 1) && a->columns > 1 && b->columns > 1)
        return error_set(&call->error, "'*' does not multiply %s and %s; use mul(a, b)", operand_name(a),
                         operand_name(b));
    return true;
}

const Intrinsic intrinsic_operators[] = {
    [ARITH_ADD] = {"'+'", "xx", SPELLED | SPELLED_MATRICES, .op = OP_ADD},
    [ARITH_SUB] = {"'-'", "xx", SPELLED | SPELLED_MATRICES, .op = OP_SUB},
    [ARITH_MUL] = {"'*'", "xx", SPELLED | SPELLED_MATRICES, .op = OP_MUL, .check = is_no_matrix_product},
    [ARITH_MOD] = {"'%'", "xx", SPELLED, .op = OP_MOD},
    [ARITH_POW] = {"'^'", "xx", SPELLED, .op = OP_POW},
    [ARITH_DIV] = {"'/'", "xx", SPELLED, .op = OP_DIV},
    [ARITH_IDIV] = {"'//'", "xx", SPELLED, .each = floor_division},
    [ARITH_NEG] = {"'-'", "x", SPELLED | SPELLED_MATRICES, .op = OP_NEG},
};
