#include "jit/plan.h"

enum { SKIP_COST = 24 }; /* a shorter region costs less to run than a mispredicted branch now and then */

static IntegerMode mode_for(Range range) {
    return range_within(range, RANGE_INT32)    ? READS_SIGNED_32
           : range_within(range, RANGE_UINT32) ? READS_UNSIGNED_32
                                               : READS_64;
}

IntegerMode plan_integer_mode(const NodePlan *plan, const Node *node) {
    Range a = s_range(node->in[0]), b = s_range(node->in[1]);
    IntegerMode low_bits = plan_is_narrow(plan, node) ? READS_SIGNED_32 : READS_64;
    bool short_shift = range_within(b, (Range){0, 31});
    switch (node->op) {
    case OP_IDIV:
    case OP_IMOD:
    case OP_IMIN:
    case OP_IMAX:
    case OP_ILT:
    case OP_IEQ: return mode_for(range_join(a, b));
    case OP_ULT: return READS_64;
    case OP_SHL: return short_shift ? low_bits : READS_64;
    case OP_SHR: return short_shift && range_within(a, RANGE_UINT32) ? READS_UNSIGNED_32 : READS_64;
    case OP_SAR: return short_shift ? mode_for(a) : READS_64;
    case OP_TO_FLOAT: return mode_for(a);
    case OP_FROM_BITS:
    case OP_FETCH:
    case OP_WORD:
    case OP_LOOKUP: return READS_UNSIGNED_32;
    default: return low_bits; /* the low bits of its result come from the low bits of its operands */
    }
}

static bool find_per_lane(const Program *program, NodePlan *plan) {
    bool changed = false;
    EACH (at, program->code) {
        const Node *node = *at;
        bool per_lane = node->op == OP_INPUT || node->op == OP_LOOP || node->op == OP_LATCH;
        for (int k = 0; k < op_info[node->op].operands; k++)
            per_lane |= s_varies(node->in[k]) && plan[node->in[k].node->id].per_lane;
        changed |= per_lane != plan[node->id].per_lane;
        plan[node->id].per_lane = per_lane;
    }
    return changed;
}

static bool find_high_needed(const Program *program, NodePlan *plan) {
    bool changed = false;
    for (int at = program->code.count - 1; at >= 0; at--) {
        const Node *node = program->code.at[at];
        for (int k = 0; k < op_info[node->op].operands; k++) {
            const Node *operand = node->in[k].node;
            if (operand->stage != STAGE_LANE || operand->type != TYPE_INT || plan[operand->id].high_needed) continue;
            if (plan_integer_mode(plan, node) == READS_64) changed = plan[operand->id].high_needed = true;
        }
    }
    return changed;
}

static void note_use(NodePlan *plan, Scalar value, int position) {
    if (s_varies(value)) plan[value.node->id].last_use = MAX(plan[value.node->id].last_use, position);
}

static void find_last_uses(const Program *program, NodePlan *plan) {
    for (int at = 0; at < program->code.count; at++) {
        const Node *node = program->code.at[at];
        plan[node->id].position = at;
        for (int k = 0; k < op_info[node->op].operands; k++) note_use(plan, node->in[k], at);
        if (node->op != OP_REPEAT) continue;
        for (int header = plan[node->scope->id].position; header < at; header++) { /* it feeds them here */
            const Node *fed = program->code.at[header];
            if (fed != node->scope && fed->op != OP_PHI) break;
            note_use(plan, fed->in[1], at);
        }
    }
}

/* Returns the cost of the scope that opens at `*at`, less what regions inside it may skip, and moves past it. */
static int choose_skips(const Program *program, NodePlan *plan, int *at) {
    int cost = 0;
    while (*at < program->code.count) {
        const Node *node = program->code.at[(*at)++];
        if (node->op == OP_END || node->op == OP_REPEAT) break;
        if (node->op == OP_REGION) {
            int inside = choose_skips(program, plan, at);
            plan[node->id].skips = inside >= SKIP_COST;
            cost += plan[node->id].skips ? 2 : inside;
        } else {
            cost += node->op == OP_LOOP ? SKIP_COST + choose_skips(program, plan, at) : op_info[node->op].cost;
        }
    }
    return cost;
}

NodePlan *plan_program(const Program *program) {
    NodePlan *plan = memory_zeroed((size_t)program->ir->lanes.count, sizeof(NodePlan));
    while (find_per_lane(program, plan)) continue;
    while (find_high_needed(program, plan)) continue;
    find_last_uses(program, plan);
    choose_skips(program, plan, &(int){0});
    return plan;
}
