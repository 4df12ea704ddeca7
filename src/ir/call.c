#include "ir/call.h"

#include "ir/scalar.h"
#include <assert.h>

static Neighbours whole_quad(void) { return (Neighbours){s_bool(true), s_int(0)}; }

void ir_call_visit(const IrCall *call, void (*visit)(void *context, Scalar scalar), void *context) {
    for (const IrArgument *a = call->arguments; a < call->arguments + call->count; a++) {
        const Scalar *at = a->sampler ? a->sampler->field : a->at;
        int count = a->sampler ? SAMPLER_FIELDS : a->rows * a->columns;
        for (int k = 0; k < count; k++) visit(context, at[k]);
    }
    visit(context, call->neighbours.present);
    visit(context, call->neighbours.index);
}

static bool same_call(const IrCall *a, const IrCall *b) {
    if (a->intrinsic != b->intrinsic || a->routine != b->routine || a->count != b->count) return false;
    for (int k = 0; k < a->count; k++) {
        const IrArgument *x = &a->arguments[k], *y = &b->arguments[k];
        if (x->rows != y->rows || x->columns != y->columns) return false;
        for (int c = 0; c < x->rows * x->columns; c++)
            if (!s_same(x->at[c], y->at[c])) return false;
    }
    return s_same(a->neighbours.present, b->neighbours.present) && s_same(a->neighbours.index, b->neighbours.index);
}

static IrCall *copy_call(Arena *arena, const IrCall *call) {
    IrCall *copy = arena_copy(arena, call, sizeof *call);
    copy->arguments = arena_copy(arena, call->arguments, (size_t)call->count * sizeof(IrArgument));
    for (IrArgument *a = copy->arguments; a < copy->arguments + copy->count; a++) {
        a->at = arena_copy(arena, a->at, (size_t)(a->rows * a->columns) * sizeof(Scalar));
        if (a->sampler) a->sampler = arena_copy(arena, a->sampler, sizeof(Sampler));
    }
    return copy;
}

typedef struct {
    uint64_t hash;
    Rate rate;
} Summary;

static void summarise(void *context, Scalar scalar) {
    Summary *summary = context;
    summary->hash = hash_word(summary->hash, (uintptr_t)scalar.node + scalar.known.u);
    summary->rate = MAX(summary->rate, scalar.node->rate);
}

static Scalar call_node(Ir *ir, const IrCall *call) {
    Summary summary = {(uint64_t)call->routine, call->intrinsic ? RATE_FRAME : RATE_LANE};
    ir_call_visit(call, summarise, &summary);
    int *number = map_get(&ir->calls_made, (uintptr_t)call->intrinsic, summary.hash);
    if (!number || !same_call(ir->calls.at[*number], call)) {
        number = arena_copy(&ir->arena, &ir->calls.count, sizeof(int));
        map_set(&ir->calls_made, (uintptr_t)call->intrinsic, summary.hash, number);
        PUSH(ir->calls, copy_call(&ir->arena, call));
    }
    Scalar none = s_bool(false);
    return ir_share(ir, (Node){OP_CALL, TYPE_BOOL, summary.rate, .detail = *number, .in = {none, none, none}});
}

static Scalar part_node(Scalar call, int part, Type type, Range range) {
    Node model = {OP_PART, type, call.node->rate, .detail = part, .in = {call, s_bool(false), s_bool(false)}};
    model.range = type == TYPE_INT ? range : RANGE_ALL;
    return ir_share(call.node->ir, model);
}

/* The argument borrows from the operand. */
static IrArgument argument_of(const Operand *a) {
    if (a->kind != OPERAND_TEXTURE) return (IrArgument){a->rows, a->columns, NULL, (Scalar *)a->at};
    assert(a->sampler);
    return (IrArgument){1, 1, a->sampler, (Scalar *)&a->sampler->field[SAMPLER_ADDRESS]};
}

void ir_call_routine(Ir *ir, int routine, const Operand *arguments, int count, const Operand *model, Operand *result) {
    IrArgument passed[MAX_OPERANDS];
    for (int k = 0; k < count; k++) passed[k] = argument_of(&arguments[k]);
    Scalar node = call_node(ir, &(IrCall){NULL, routine, count, passed, whole_quad(), model->rows, model->columns});
    operand_shape(result, model->kind, model->rows, model->columns);
    for (int k = 0; k < operand_count(model); k++)
        result->at[k] = part_node(node, k, model->at[k].node->type, s_range(model->at[k]));
}

static Rate rate_of(const Operand *a) {
    if (a->kind == OPERAND_TEXTURE) return a->sampler->field[SAMPLER_ADDRESS].node->rate;
    Rate rate = RATE_KNOWN;
    for (int k = 0; k < operand_count(a); k++) rate = MAX(rate, a->at[k].node->rate);
    return rate;
}

static bool is_known(const Call *call) {
    for (int k = 0; k < call->count; k++)
        if (rate_of(&call->arguments[k]) != RATE_KNOWN) return false;
    return true;
}

/* Runs the formula on zeros, to learn the shape of its result or why the sizes of its arguments do not fit. */
static bool find_shape(Call *call) {
    if (intrinsic_reads_texture(call->intrinsic)) {
        operand_shape(&call->result, OPERAND_NUMERIC, 1, call->intrinsic->size);
        return true;
    }
    Call zeros;
    zeros.intrinsic = call->intrinsic;
    zeros.count = call->count;
    for (int k = 0; k < 4; k++) zeros.ddx[k] = zeros.ddy[k] = s_float(0);
    for (int k = 0; k < call->count; k++) {
        const Operand *a = &call->arguments[k];
        operand_shape(&zeros.arguments[k], a->kind, a->rows, a->columns);
        for (int c = 0; c < operand_count(a); c++) zeros.arguments[k].at[c] = s_float(0);
    }
    if (!intrinsic_apply(&zeros)) return error_set(&call->error, "%s", zeros.error.message);
    operand_shape(&call->result, zeros.result.kind, zeros.result.rows, zeros.result.columns);
    return true;
}

static void call_whole(Ir *ir, Call *call, Neighbours neighbours) {
    IrArgument passed[MAX_OPERANDS];
    for (int k = 0; k < call->count; k++) passed[k] = argument_of(&call->arguments[k]);
    Operand *result = &call->result;
    Scalar node =
        call_node(ir, &(IrCall){call->intrinsic, 0, call->count, passed, neighbours, result->rows, result->columns});
    for (int k = 0; k < operand_count(result); k++) result->at[k] = part_node(node, k, TYPE_FLOAT, RANGE_ALL);
    if (intrinsic_has(call->intrinsic, REPORTS_LEVEL))
        call->level = part_node(node, operand_count(result), TYPE_FLOAT, RANGE_ALL);
}

static bool is_spelled(const Call *call) {
    return intrinsic_has(call->intrinsic, call->result.rows > 1 ? SPELLED_MATRICES : SPELLED);
}

bool ir_call_intrinsic(Ir *ir, Call *call, Neighbours neighbours, CallForm form) {
    const Intrinsic *intrinsic = call->intrinsic;
    for (int k = 0; k < 4; k++) call->ddx[k] = call->ddy[k] = s_float(0);
    bool is_zero =
        intrinsic->differentiates && !intrinsic_reads_texture(intrinsic) && s_same(neighbours.present, s_bool(false));
    if (intrinsic_has(intrinsic, INLINED) || is_zero || is_known(call)) return intrinsic_apply(call);
    if (form == CALL_SCALARS && !intrinsic->whole) return intrinsic_apply(call);
    if (!find_shape(call)) return false;
    if (form == CALL_VECTORS && !is_spelled(call)) return intrinsic_apply(call);
    bool needs_neighbours = form == CALL_SCALARS && intrinsic->differentiates &&
                            rate_of(&call->arguments[intrinsic->differentiates - 1]) == RATE_LANE;
    call_whole(ir, call, needs_neighbours ? neighbours : whole_quad());
    return true;
}
