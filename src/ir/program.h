/* A finished function: the lowered nodes that its outputs and effects need, and the steps that compute its uniforms.
 *
 * A program owns all that it points to, and nothing changes it between program_build and program_release. So one thread
 * may compile it while another fills its blocks. The numbers that change belong to the caller. */
#pragma once

#include "ir/ir.h"
#include "kernel.h"

/* One uniform operation, by places in the caller's numbers. */
typedef struct {
    Op op;
    int result, in[3];
} UniformStep;

/* One value that lanes read, from its place in the caller's numbers. Its place in the block is its index. */
typedef struct {
    unsigned source : 31;
    bool is_rounded : 1; /* to a 32-bit float */
} UniformExport;

typedef struct {
    ARRAY(UniformStep) steps;
    ARRAY(UniformExport) block;
} Prologue;

typedef struct {
    Ir *ir;
    ARRAY(Node *) code; /* the lanes' nodes, in order */
    int *block_slot;    /* by program_slot_index: where lanes find a uniform in the block of its rate */
    int *table_slot;    /* likewise by table, for its first item */
    Prologue prologue[RATE_TRIP];
    /* What the numbers start as. The uniforms that are given come first, by their ids in the lifter's IR. Those that
     * are computed follow, among the constants. */
    ARRAY(Number) initial;
    int *places;   /* These say where each needed uniform is in the numbers, by its id. */
    uint64_t hash; /* equal for programs that make the same kernel */
    bool reads[MAX_PLANES];
    double likely_cost; /* in vector instructions, for a guess at how long its loops run */
    int *owners;        /* how many copies share all this */
    bool needs_quads, discards, loops, traps;
    bool keeps_sites; /* Its kernel is to know the site of each instruction. Its owner sets this before any request. */
} Program;

/* Besides its outputs, a program keeps every loop and trap; or only the loops that its discards and other traps depend
 * on. */
typedef enum { KEEP_ERRORS, KEEP_DISCARDS } Kept;

/* Runs the passes on an IR from the lifter, and keeps nothing of that IR. */
void program_build(Program *program, const Ir *lifted, Kept kept);

/* Gives a copy that keeps the program alive until it too is released. Both calls belong to one thread. */
Program program_share(const Program *program);
void program_release(Program *program);

/* Gives the numbers that program_fill_block works in. There are `initial.count`, and the caller frees them. */
Number *program_new_numbers(const Program *program);

/* Computes the uniforms of one rate from those that are given in `numbers`, and fills that rate's block. A draw's
 * uniforms use the frame's, so the frame's must have been computed in the same numbers. */
void program_fill_block(const Program *program, Rate rate, Number *numbers, Uniform *block);

/* A float has one slot for the nodes that are wide, and another for the rest. `number` is a uniform's id or a table's.
 */
static inline int program_slot_index(int number, Type type, bool wide) {
    return 2 * number + (wide && type == TYPE_FLOAT);
}

static inline int program_block_size(const Program *program, Rate rate) { return program->prologue[rate].block.count; }

/* Gives the least status of a lane that enters a loop. Absent and trapped lanes stay out, as with their inputs it might
 * never end. Helpers enter for derivatives. */
static inline int program_least_looping(const Program *program) {
    return program->needs_quads ? LANE_HELPER : LANE_LIVE;
}

/* Whether lanes that are no longer live leave a loop on the next trip. */
static inline bool program_drops_lanes(const Program *program) { return program->discards && !program->needs_quads; }
