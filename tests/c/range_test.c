/* Every integer operation, on operands with random ranges: what ir_apply builds must give the value that folding
 * gives, inside the range that it claims. */
#include "ir/scalar.h"
#include "ir/simplify.h"
#include <stdio.h>
#include <stdlib.h>

enum { TRIALS = 200000, DEPTH = 3 };

static uint64_t next_random(void) {
    static uint64_t state;
    return state = hash_word(state, 1);
}

static int64_t random_integer(void) {
    static const int64_t edges[] = {0, 1, -1, 31, 32, 63, 64, INT32_MAX, INT32_MIN, UINT32_MAX, INT64_MAX, INT64_MIN};
    return next_random() % 3 ? (int64_t)next_random() >> next_random() % 64 : edges[next_random() % COUNT_OF(edges)];
}

typedef struct {
    Scalar built;
    Number value;
} Sample;

static Number evaluate(Scalar s, const Number *given) {
    if (s_is_known(s)) return s.known;
    const Node *node = s.node;
    if (node->op == OP_UNIFORM) return given[node->id];
    return fold(node->op, evaluate(node->in[0], given), evaluate(node->in[1], given), evaluate(node->in[2], given));
}

static Sample random_expression(Ir *ir, Number *given, int depth) {
    if (depth == 0 || next_random() % 4 == 0) {
        int64_t a = random_integer(), b = random_integer(), value = random_integer();
        if (next_random() % 3 == 0) return (Sample){s_int(value), {.i = value}};
        Scalar leaf = ir_uniform(ir, TYPE_INT, RATE_FRAME, (Range){MIN(MIN(a, b), value), MAX(MAX(a, b), value)});
        return (Sample){leaf, given[leaf.node->id] = (Number){.i = value}};
    }
    static const Op ops[] = {OP_IADD, OP_ISUB, OP_IMUL, OP_IDIV, OP_IMOD, OP_IMIN, OP_IMAX,
                             OP_IAND, OP_IOR,  OP_IXOR, OP_SHL,  OP_SHR,  OP_SAR};
    Op op = ops[next_random() % COUNT_OF(ops)];
    Sample a = random_expression(ir, given, depth - 1), b = random_expression(ir, given, depth - 1);
    if ((op == OP_IDIV || op == OP_IMOD) && b.value.i == 0) return a;
    return (Sample){s_op2(op, a.built, b.built), fold(op, a.value, b.value, a.value)};
}

int main(void) {
    for (int trial = 0; trial < TRIALS; trial++) {
        Ir *ir = ir_create();
        if (trial % 2) ir->lower = reduce_strength;
        Number given[256];
        Sample sample = random_expression(ir, given, DEPTH);
        bool holds = evaluate(sample.built, given).i == sample.value.i &&
                     range_within((Range){sample.value.i, sample.value.i}, s_range(sample.built));
        ir_destroy(ir);
        if (holds) continue;
        printf("trial %d is wrong\n", trial);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
