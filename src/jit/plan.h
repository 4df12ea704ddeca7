/* Decides how each node of a program is held in registers. */
#pragma once

#include "ir/program.h"

typedef struct {
    bool per_lane;    /* otherwise one scalar serves all lanes, as for the counter of a loop */
    bool high_needed; /* something reads more than this integer's low 32 bits */
    bool skips;       /* a region that is worth a branch */
    int position, last_use;
} NodePlan;

/* How an integer operation reads its operands. */
typedef enum { READS_64, READS_SIGNED_32, READS_UNSIGNED_32 } IntegerMode;

/* Indexed by the id of a lane's node; the caller frees it. */
NodePlan *plan_program(const Program *program);

static inline bool fits_32_bits(Range range) {
    return range_within(range, RANGE_INT32) || range_within(range, RANGE_UINT32);
}

static inline bool plan_is_narrow(const NodePlan *plan, const Node *node) {
    return fits_32_bits(node->range) || !plan[node->id].high_needed;
}

IntegerMode plan_integer_mode(const NodePlan *plan, const Node *node);
