#include "ir/verbatim.h"

#include "base/words.h"
#include "ir/rewrite.h"

static bool same_call(const IrCall *a, const IrCall *b) {
    if (a->name != b->name || a->routine != b->routine || a->count != b->count) return false;
    for (int k = 0; k < a->count; k++) {
        const Operand *x = &a->arguments[k], *y = &b->arguments[k];
        if (x->rows != y->rows || x->columns != y->columns) return false;
        for (int c = 0; c < operand_count(x); c++)
            if (!s_same(x->at[c], y->at[c])) return false;
    }
    return true;
}

static int share_call(Ir *ir, IrCall call, Stage *stage) {
    uint64_t hash = hash_word((uintptr_t)call.name, (uint64_t)call.routine);
    for (const Operand *a = call.arguments; a < call.arguments + call.count; a++) {
        for (int c = 0; c < operand_count(a); c++) {
            hash = hash_word(hash, (uintptr_t)a->at[c].node + a->at[c].known.u);
            *stage = MAX(*stage, a->at[c].node->stage);
        }
    }
    const int *known = map_get(&ir->shared, UINT64_MAX, hash);
    if (known && same_call(ir->calls.at[*known], &call)) return *known;
    call.arguments = arena_copy(&ir->arena, call.arguments, (size_t)call.count * sizeof(Operand));
    map_set(&ir->shared, UINT64_MAX, hash, arena_copy(&ir->arena, &ir->calls.count, sizeof(int)));
    PUSH(ir->calls, arena_copy(&ir->arena, &call, sizeof call));
    return ir->calls.count - 1;
}

void verbatim_call(Ir *ir, IrCall call, Stage least, const Operand *model, Operand *result) {
    call.rows = model->rows, call.columns = model->columns;
    Node node = {OP_CALL, TYPE_BOOL, least, .in = {s_bool(false), s_bool(false), s_bool(false)}, .range = RANGE_ALL};
    node.detail = share_call(ir, call, &node.stage);
    node.in[0] = ir_shared(ir, node);
    node.op = OP_PART;
    operand_shape(result, model->kind, model->rows, model->columns);
    for (node.detail = 0; node.detail < operand_count(model); node.detail++) {
        node.type = model->at[node.detail].node->type;
        node.range = node.type == TYPE_INT ? s_range(model->at[node.detail]) : RANGE_ALL;
        result->at[node.detail] = ir_shared(ir, node);
    }
}

/* The intrinsics that scripts/export can spell in both languages. Any other is exported as its formula. */
static const char SPELLED[] = "abs acos asin atan atan2 ceil clamp cos cosh cross degrees determinant distance dot exp "
                              "exp2 faceforward floor fmod frac length lerp log log10 log2 max min mul normalize pow "
                              "radians reflect refract round rsqrt saturate sign sin sinh smoothstep sqrt step tan "
                              "tanh transpose trunc '+' '-' '*' '/' '//' '%' '^'";
static const char SPELLED_FOR_MATRICES[] = "mul transpose '+' '-' '*'";

bool verbatim_apply(Ir *ir, Call *call) {
    const Intrinsic *intrinsic = call->intrinsic;
    bool is_known = true, reads_texture = intrinsic->takes[0] == 't';
    Call shape = *call;
    for (int k = 0; k < call->count; k++) {
        Operand *a = &call->arguments[k];
        if (a->kind == OPERAND_TEXTURE) a->at[0] = a->sampler->field[SAMPLER_ADDRESS];
        for (int c = 0; c < operand_count(a); c++)
            is_known &= s_is_known(a->at[c]), shape.arguments[k].at[c] = s_float(0);
    }
    bool stays_a_call = reads_texture || intrinsic->differentiates || word_in(SPELLED, intrinsic->name);
    if (is_known || !stays_a_call) return false;
    for (int k = 0; k < 4; k++) shape.ddx[k] = shape.ddy[k] = shape.result.at[k] = s_float(0);
    operand_shape(&shape.result, OPERAND_NUMERIC, 1, 4);
    if (!reads_texture && !intrinsic_apply(&shape)) return false;
    if (shape.result.rows > 1 && !word_in(SPELLED_FOR_MATRICES, intrinsic->name)) return false;
    IrCall kept = {intrinsic->name, 0, call->count, call->arguments};
    verbatim_call(ir, kept, intrinsic->differentiates ? STAGE_LANE : STAGE_FRAME, &shape.result, &call->result);
    return true;
}

/* A count that a loop steps has no bounds that the lifter can prove, but cannot get far in the trips that it has. */
static bool only_steps(const Node *phi, Scalar next, int depth) {
    if (next.node == phi || range_within(s_range(next), RANGE_MODEST)) return true;
    if (depth == 0 || s_is_known(next)) return false;
    const Scalar *in = next.node->in;
    switch (next.node->op) {
    case OP_SELECT: return only_steps(phi, in[1], depth - 1) && only_steps(phi, in[2], depth - 1);
    case OP_LATCH: return only_steps(phi, in[1], depth - 1);
    case OP_PHI:
        return only_steps(phi, in[0], depth - 1) &&
               (next.node->id < phi->id || only_steps(next.node, in[1], depth - 1));
    case OP_ASSUME: return only_steps(phi, in[0], depth - 1);
    case OP_ISUB:
    case OP_IADD:
        return (range_within(s_range(in[1]), RANGE_MODEST) && only_steps(phi, in[0], depth - 1)) ||
               (range_within(s_range(in[0]), RANGE_MODEST) && only_steps(phi, in[1], depth - 1));
    default: return false;
    }
}

void verbatim_bound_counts(const Ir *ir) {
    const int depth = 12;
    EACH (at, ir->lanes) {
        Node *node = *at;
        if (node->type != TYPE_INT || range_within(node->range, RANGE_MODEST)) continue;
        if (node->op == OP_PHI && only_steps(node, node->in[0], depth) && only_steps(node, node->in[1], depth))
            node->range = RANGE_MODEST;
        if (node->op == OP_LATCH) node->range = s_range(node->in[1]);
        if (node->op < OP_LOOKUP) node->range = range_of(node->op, node->in);
    }
}
