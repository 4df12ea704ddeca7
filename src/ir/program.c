#include "ir/program.h"

#include "ir/fold.h"
#include "ir/passes.h"
#include "ir/print.h"
#include <stdlib.h>

typedef struct {
    Program *program;
    bool *lane_needed, *uniform_needed;
    int *table_place; /* where the numbers list the places of each table's items */
    ARRAY(const Node *) pending;
} Builder;

static void need(Builder *builder, const Node *node) {
    if (!node || node->rate == RATE_KNOWN) return;
    bool *needed = node->rate >= RATE_TRIP ? &builder->lane_needed[node->id] : &builder->uniform_needed[node->id];
    if (!*needed) PUSH(builder->pending, node);
    *needed = true;
}

static void need_operands(Builder *builder) {
    const Ir *ir = builder->program->ir;
    while (builder->pending.count) {
        const Node *node = builder->pending.at[--builder->pending.count];
        need(builder, node->scope);
        for (int k = 0; k < op_info[node->op].operands; k++) need(builder, node->in[k].node);
        if (node->op == OP_LOOKUP)
            for (int k = 0; k < ir->tables.at[node->detail].count; k++)
                need(builder, ir->tables.at[node->detail].items[k].node);
    }
}

static bool loops_are_needed(const Builder *builder, const Node *scope) {
    while (scope && (scope->op != OP_LOOP || builder->lane_needed[scope->id])) scope = scope->scope;
    return !scope;
}

static void mark_needed(Builder *builder, Kept kept) {
    const Ir *ir = builder->program->ir;
    /* A loop is an effect too: one that never ends is an error, even if nothing reads what it computes. */
    for (int k = 0; k < ir->lanes.count; k++) {
        const Node *node = ir->lanes.at[k];
        if (kept == KEEP_ERRORS ? op_is(node->op, OP_KIND_EFFECT) || node->op == OP_LOOP : node->op == OP_DISCARD)
            need(builder, node);
    }
    need_operands(builder);
    /* A trap may stand for a guess that the discards rest on. Later traps may bring in further loops. */
    for (int k = ir->lanes.count - 1; k >= 0 && kept == KEEP_DISCARDS; k--) {
        const Node *node = ir->lanes.at[k];
        if (node->op != OP_TRAP || !loops_are_needed(builder, node->scope)) continue;
        need(builder, node);
        need_operands(builder);
    }
}

static int place_of(Program *program, Scalar s) {
    if (!s_is_known(s)) return program->places[s.node->id];
    PUSH(program->initial, s.known);
    return program->initial.count - 1;
}

static int place_of_table(Builder *builder, int number) {
    Program *program = builder->program;
    if (builder->table_place[number]) return builder->table_place[number];
    const IrTable *table = &program->ir->tables.at[number];
    int first = builder->table_place[number] = program->initial.count;
    for (int k = 0; k < table->count; k++) PUSH(program->initial, (Number){0});
    for (int k = 0; k < table->count; k++) {
        int place = place_of(program, table->items[k]);
        program->initial.at[first + k].i = place;
    }
    return first;
}

static void add_step(Builder *builder, const Node *node) {
    Program *program = builder->program;
    program->places[node->id] = node->op == OP_UNIFORM ? node->detail : program->initial.count;
    if (node->op == OP_UNIFORM) return;
    UniformStep step = {.op = node->op, .result = program->initial.count};
    PUSH(program->initial, (Number){0});
    for (int k = 0; k < op_info[node->op].operands; k++) step.in[k] = place_of(program, node->in[k]);
    if (node->op == OP_LOOKUP) {
        step.in[1] = place_of_table(builder, node->detail);
        step.in[2] = program->ir->tables.at[node->detail].count;
    }
    PUSH(program->prologue[node->rate].steps, step);
}

static int add_to_block(Program *program, Rate rate, Scalar s, bool wide) {
    UniformExport entry = {(unsigned)place_of(program, s), s.node->type == TYPE_FLOAT && !wide};
    PUSH(program->prologue[rate].block, entry);
    return program->prologue[rate].block.count - 1;
}

static uint64_t assign_table(Program *program, const Node *lookup) {
    const IrTable *table = &program->ir->tables.at[lookup->detail];
    int *slot = &program->table_slot[program_slot_index(lookup->detail, lookup->type, lookup->wide)];
    if (*slot < 0) {
        *slot = program_block_size(program, table->rate);
        for (int k = 0; k < table->count; k++) add_to_block(program, table->rate, table->items[k], lookup->wide);
    }
    return hash_word(hash_word(table->rate, (uint64_t)table->count), (uint64_t)*slot);
}

/* Gives a uniform operand its slot. Returns what the kernel's code depends on. */
static uint64_t assign_operand(Program *program, Scalar s, bool wide, const int *position) {
    const Node *node = s.node;
    uint64_t hash = hash_word(node->rate, node->type);
    if (s_is_known(s)) return hash_word(hash, s.known.u);
    if (s_varies(s)) return hash_word(hash, (uint64_t)position[node->id]);
    int *slot = &program->block_slot[program_slot_index(node->id, node->type, wide)];
    if (*slot < 0) *slot = add_to_block(program, node->rate, s, wide);
    return hash_bytes(hash_word(hash, (uint64_t)*slot), &node->range, sizeof node->range);
}

/* An item that is only ever rounded to 32 bits is rounded in the block, and not on each trip. */
static void narrow_lookups(const Program *program) {
    bool *is_read_wide = memory_zeroed((size_t)program->ir->lanes.count, sizeof(bool));
    EACH (node, program->code)
        for (int k = 0; k < op_info[(*node)->op].operands; k++)
            if (s_varies((*node)->in[k]) && ((*node)->wide || (*node)->op == OP_TRACE))
                is_read_wide[(*node)->in[k].node->id] = true;
    EACH (node, program->code)
        if ((*node)->op == OP_LOOKUP) (*node)->wide &= is_read_wide[(*node)->id];
    free(is_read_wide);
}

static double likely_cost_of(const Node *node) {
    enum { LIKELY_TRIPS = 24 };
    double cost = op_info[node->op].cost * (node->wide && node->rate == RATE_LANE ? 2 : 1);
    for (const Node *scope = node->scope; scope; scope = scope->scope) cost *= scope->op == OP_LOOP ? LIKELY_TRIPS : 1;
    return cost;
}

static void add_lane(Program *program, const Node *node, const int *position) {
    uint64_t detail = node->op == OP_LOOKUP ? assign_table(program, node) : (uint64_t)node->detail;
    uint64_t hash = hash_word(hash_word(hash_word(program->hash, node->op), node->type), detail);
    hash = hash_word(hash_word(hash, node->rate), node->wide);
    for (int k = 0; k < op_info[node->op].operands; k++)
        hash = hash_word(hash, assign_operand(program, node->in[k], node->wide, position));
    program->hash = hash_bytes(hash, &node->range, sizeof node->range);
    program->likely_cost += likely_cost_of(node);
    program->needs_quads |= node->op == OP_QUAD;
    program->discards |= node->op == OP_DISCARD;
    program->loops |= node->op == OP_LOOP;
    program->traps |= node->op == OP_TRAP || node->op == OP_LOOP;
    if (node->op == OP_INPUT) program->reads[node->detail] = true;
}

static int *unset_slots(int count) {
    int *slots = memory_zeroed((size_t)count, sizeof(int));
    for (int k = 0; k < count; k++) slots[k] = -1;
    return slots;
}

static void print_needed(const Builder *builder) {
    const Program *program = builder->program;
    EACH (node, program->ir->uniforms)
        if (builder->uniform_needed[(*node)->id]) ir_print_node(stderr, *node);
    EACH (node, program->code) ir_print_node(stderr, *node);
}

void program_build(Program *program, const Ir *lifted, Kept kept) {
    Ir *ir = passes_run(lifted);
    *program = (Program){
        ir, .block_slot = unset_slots(2 * ir->uniforms.count), .table_slot = unset_slots(2 * ir->tables.count),
        .places = memory_zeroed((size_t)ir->uniforms.count, sizeof(int)), .owners = memory_zeroed(1, sizeof(int))};
    ++*program->owners;
    Builder builder = {program, memory_zeroed((size_t)ir->lanes.count, 1), memory_zeroed((size_t)ir->uniforms.count, 1),
                       .table_place = memory_zeroed((size_t)ir->tables.count, sizeof(int))};
    mark_needed(&builder, kept);
    for (int k = 0; k <= lifted->uniforms.count; k++) PUSH(program->initial, (Number){0});
    for (int k = 0; k < ir->uniforms.count; k++)
        if (builder.uniform_needed[k]) add_step(&builder, ir->uniforms.at[k]);
    int *position = unset_slots(ir->lanes.count);
    for (int k = 0; k < ir->lanes.count; k++) {
        Node *node = ir->lanes.at[k];
        bool ends_scope = node->op == OP_END || node->op == OP_REPEAT;
        if (!builder.lane_needed[ends_scope ? node->scope->id : k]) continue;
        position[k] = program->code.count;
        PUSH(program->code, node);
    }
    narrow_lookups(program);
    EACH (node, program->code) add_lane(program, *node, position);
    if (passes_begin_printing("program")) print_needed(&builder);
    free(position);
    free(builder.lane_needed);
    free(builder.uniform_needed);
    free(builder.table_place);
    free(builder.pending.at);
}

Program program_share(const Program *program) {
    ++*program->owners;
    return *program;
}

static void free_program(const Program *program) {
    for (Rate rate = RATE_FRAME; rate < RATE_TRIP; rate++) {
        free(program->prologue[rate].steps.at);
        free(program->prologue[rate].block.at);
    }
    free(program->code.at);
    free(program->block_slot);
    free(program->table_slot);
    free(program->initial.at);
    free(program->places);
    free(program->owners);
    ir_destroy(program->ir);
}

void program_release(Program *program) {
    if (program->owners && --*program->owners == 0) free_program(program);
    *program = (Program){0};
}

Number *program_new_numbers(const Program *program) {
    Number *numbers = memory_zeroed((size_t)program->initial.count, sizeof(Number));
    for (int k = 0; k < program->initial.count; k++) numbers[k] = program->initial.at[k];
    return numbers;
}

void program_fill_block(const Program *program, Rate rate, Number *numbers, Uniform *block) {
    EACH (step, program->prologue[rate].steps) {
        const int *in = step->in;
        if (step->op == OP_LOOKUP)
            numbers[step->result] = numbers[numbers[in[1] + (int)MIN(numbers[in[0]].u, (uint64_t)in[2] - 1)].i];
        else
            numbers[step->result] = fold(step->op, numbers[in[0]], numbers[in[1]], numbers[in[2]]);
    }
    EACH (entry, program->prologue[rate].block) {
        Number value = numbers[entry->source];
        *block++ = entry->is_rounded ? (Uniform){.f = (float)value.f} : (Uniform){.i = value.i};
    }
}
