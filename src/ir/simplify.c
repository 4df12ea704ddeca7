/* Rewrites that keep NaN, infinities and the sign of zero, so there is none for x * 0 or x + 0. Unless one says
 * otherwise, it changes no bit of a result. */
#include "ir/rewrite.h"

#include "ir/scalar.h"

static bool is_float(Scalar s, double f) { return s_same(s, s_float(f)); }
static bool is_int(Scalar s, int64_t i) { return s_same(s, s_int(i)); }

static bool give(Scalar *result, Scalar value) {
    *result = value;
    return true;
}

static bool is_power_of_two(Scalar s) {
    int exponent;
    return s_is_known(s) && fabs(frexp(s.known.f, &exponent)) == 0.5 && exponent > -100 && exponent < 100;
}

static bool is_whole(Scalar s) {
    return s_is(s, OP_FLOOR) || s_is(s, OP_CEIL) || s_is(s, OP_TRUNC) || s_is(s, OP_ROUND) || s_is(s, OP_TO_FLOAT);
}

/* The power of two that a lane's value was last multiplied by, or 0. That product is exact short of overflow, so it
 * may be fused with a sum or moved past one. */
static double scale_of(Scalar s) {
    return s_varies(s) && s_is(s, OP_MUL) && is_power_of_two(s.node->in[1]) ? s.node->in[1].known.f : 0;
}
static Scalar unscaled(Scalar s) { return s.node->in[0]; }

static bool simplify_scaled(Op op, Scalar a, Scalar b, Scalar c, Scalar *result) {
    double x = scale_of(a), y = scale_of(b);
    switch (op) {
    case OP_MUL:
        return x != 0 && is_power_of_two(b) && fabs(x * b.known.f) > 0x1p-60 && fabs(x * b.known.f) < 0x1p60 &&
               give(result, s_scale(unscaled(a), x * b.known.f));
    case OP_ADD:
        return (x != 0 && give(result, s_fma(unscaled(a), s_float(x), b))) ||
               (y != 0 && give(result, s_fma(unscaled(b), s_float(y), a)));
    case OP_SUB:
        if (x > 0 && x < 1 && x == y) return give(result, s_scale(s_sub(unscaled(a), unscaled(b)), x));
        return y != 0 && give(result, s_fma(unscaled(b), s_float(-y), a));
    case OP_FMA:
        if (scale_of(c) <= 0 || scale_of(c) >= 1 || (x != scale_of(c) && y != scale_of(c))) return false;
        return give(result,
                    s_scale(x == scale_of(c) ? s_fma(unscaled(a), b, unscaled(c)) : s_fma(a, unscaled(b), unscaled(c)),
                            scale_of(c)));
    default: return false;
    }
}

static Scalar as_lane_float(Scalar s) { return s_from_bits(s_to_bits(s)); }

/* The reciprocal in two parts gives the quotient to 45 bits, so one that a float can hold comes out exactly, and the
 * divider is left to the square roots. The parts have one sign, so that an infinite `a` stays infinite. */
static Scalar divided_by_uniform(Scalar a, Scalar b) {
    Scalar whole = s_inverse(as_lane_float(b)), high = as_lane_float(s_scale(whole, 1 - 0x1p-22));
    return s_fma(a, high, s_mul(a, s_select(s_is_finite(high), s_sub(whole, high), high)));
}

static bool simplify_float(Op op, Scalar a, Scalar b, Scalar c, Scalar *result) {
    switch (op) {
    case OP_SUB: return is_float(b, 0) && give(result, a);
    case OP_MUL: return is_float(b, 1) && give(result, a);
    case OP_DIV:
        if (is_power_of_two(b)) return give(result, s_scale(a, 1 / b.known.f));
        return s_varies(a) && !s_varies(b) && give(result, divided_by_uniform(a, b));
    case OP_FMA: return (is_float(b, 1) || s_is_known(a)) && give(result, s_add(s_mul(a, b), c));
    case OP_NEG: return s_is(a, OP_NEG) && give(result, a.node->in[0]);
    case OP_ABS: return (s_is(a, OP_ABS) || s_is(a, OP_NEG)) && give(result, s_abs(a.node->in[0]));
    case OP_FLOOR:
    case OP_CEIL:
    case OP_TRUNC:
    case OP_ROUND: return is_whole(a) && give(result, a);
    case OP_TO_INT:
    case OP_TO_INT32:
        return s_is(a, OP_TO_FLOAT) && range_within(s_range(a.node->in[0]), (Range){-(1 << 24), 1 << 24}) &&
               give(result, a.node->in[0]);
    default: return false;
    }
}

static int exact_log2(Scalar s) {
    return s_is_known(s) && s.known.i > 0 && (s.known.u & (s.known.u - 1)) == 0 ? __builtin_ctzll(s.known.u) : -1;
}

static bool keeps_every_bit(Scalar mask, Range range) {
    bool low_bits = s_is_known(mask) && (mask.known.u & (mask.known.u + 1)) == 0;
    return low_bits && (mask.known.i == -1 || range_within(range, (Range){0, mask.known.i}));
}

static bool adds_a_constant(Scalar s) { return s_is(s, OP_IADD) && s_is_known(s.node->in[1]); }

static bool simplify_integer(Op op, Scalar a, Scalar b, Scalar c, Scalar *result) {
    Range x = s_range(a), y = s_range(b);
    switch (op) {
    case OP_IADD:
        if (s_is_known(b) && adds_a_constant(a)) return give(result, s_iadd(a.node->in[0], s_iadd(a.node->in[1], b)));
        return is_int(b, 0) && give(result, a);
    case OP_ISUB: return s_is_known(b) && give(result, s_iadd(a, s_isub(s_int(0), b)));
    case OP_IMUL: /* (x + 1) k shares its product with x k, as in the hashes of neighbouring cells */
        if (s_is_known(b) && adds_a_constant(a))
            return give(result, s_iadd(s_imul(a.node->in[0], b), s_imul(a.node->in[1], b)));
        return is_int(b, 1) && give(result, a);
    case OP_IDIV: return exact_log2(b) >= 0 && give(result, s_op2(OP_SAR, a, s_int(exact_log2(b))));
    case OP_IMOD:
        if (x.low >= 0 && x.high < y.low) return give(result, a);
        return exact_log2(b) >= 0 && give(result, s_iand(a, s_int(b.known.i - 1)));
    case OP_IMIN: return (x.high <= y.low && give(result, a)) || (y.high <= x.low && give(result, b));
    case OP_IMAX: return (x.high <= y.low && give(result, b)) || (y.high <= x.low && give(result, a));
    case OP_IAND: return keeps_every_bit(b, x) && give(result, a);
    case OP_IOR:
    case OP_IXOR:
    case OP_SHL:
    case OP_SHR:
    case OP_SAR: return is_int(b, 0) && give(result, a);
    case OP_ASSUME: return range_within(x, (Range){b.known.i, c.known.i}) && give(result, a);
    default: return false;
    }
}

static bool simplify_comparison(Op op, Scalar a, Scalar b, Scalar *result) {
    Range x = s_range(a), y = s_range(b);
    switch (op) {
    case OP_ULT: return x.low >= 0 && y.low >= 0 && give(result, s_ilt(a, b));
    case OP_ILT:
        if (x.high < y.low) return give(result, s_bool(true));
        return (x.low >= y.high || s_same(a, b)) && give(result, s_bool(false));
    case OP_IEQ:
        if (s_same(a, b)) return give(result, s_bool(true));
        return (x.high < y.low || y.high < x.low) && give(result, s_bool(false));
    default: return false;
    }
}

static bool simplify_select(Scalar test, Scalar yes, Scalar no, Scalar *result) {
    if (s_is_known(test)) return give(result, test.known.i ? yes : no);
    if (s_same(yes, no)) return give(result, yes);
    if (s_is(test, OP_NOT)) return give(result, s_select(test.node->in[0], no, yes));
    if (yes.node->type == TYPE_BOOL) {
        if (s_is_known(yes)) return give(result, yes.known.i ? s_or(test, no) : s_and(s_not(test), no));
        return s_is_known(no) && give(result, no.known.i ? s_or(s_not(test), yes) : s_and(test, yes));
    }
    if (!s_is(test, OP_LT) && !s_is(test, OP_ILT)) return false;
    Scalar low = test.node->in[0], high = test.node->in[1];
    bool floats = s_is(test, OP_LT);
    if (s_same(yes, low) && s_same(no, high)) return give(result, floats ? s_min(yes, no) : s_imin(yes, no));
    return s_same(yes, high) && s_same(no, low) && give(result, floats ? s_max(yes, no) : s_imax(yes, no));
}

static bool simplify_logic(Op op, Scalar a, Scalar b, Scalar *result) {
    if (op == OP_NOT) return s_is(a, OP_NOT) && give(result, a.node->in[0]);
    if (s_is_known(b)) return give(result, b.known.i == (op == OP_AND) ? a : b);
    return s_same(a, b) && give(result, a);
}

bool simplify(Op op, const Scalar in[3], Scalar *result) {
    if (op == OP_SELECT) return simplify_select(in[0], in[1], in[2], result);
    switch (in[0].node->type) {
    case TYPE_BOOL: return simplify_logic(op, in[0], in[1], result);
    case TYPE_FLOAT:
        return simplify_float(op, in[0], in[1], in[2], result) || simplify_scaled(op, in[0], in[1], in[2], result);
    default: return simplify_integer(op, in[0], in[1], in[2], result) || simplify_comparison(op, in[0], in[1], result);
    }
}
