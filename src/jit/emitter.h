/* The state and the vocabulary of the code generator. A kernel works on several machine vectors at once, called its
 * strands: their operations alternate, so that one strand's latency is another's turn. */
#pragma once

#include "base/cpu.h"
#include "jit/plan.h"
#include <llvm-c/Core.h>

enum { MAX_STRANDS = 4, MAX_VECTOR_LANES = 16 };

typedef struct {
    LLVMValueRef strand[MAX_STRANDS]; /* only the first, for a value that is not per lane */
} Emitted;

typedef struct {
    LLVMBasicBlockRef block; /* where it is good */
    LLVMValueRef value;
} Recent;

typedef struct {
    const Program *program;
    NodePlan *plan;
    Isa isa;
    int lanes, strands;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef i1, i8, i32, i64, f32, f64;
    LLVMValueRef function, blocks[STAGE_LANE], in, out, status, cancelled;
    LLVMValueRef first_lane, end; /* in bytes; the second is on the stack */
    LLVMValueRef slots, indices;
    int sweep, sweep_end;
    LLVMBasicBlockRef next_lanes, give_up;
    Emitted *values; /* by the id of a lane's node */
    Recent *splats;  /* by the id of a uniform, twice: for 32 bits and for 64 */
} Emitter;

/* How a value is wanted. */
typedef struct {
    bool per_lane, wide;
    int strand;
} Form;

LLVMTypeRef shaped(const Emitter *e, LLVMTypeRef element, bool per_lane);
LLVMTypeRef type_in(const Emitter *e, Type type, Form form);
Form form_of(const Emitter *e, const Node *node, int strand);
int strands_of(const Emitter *e, const Node *node);

LLVMValueRef constant(const Emitter *e, LLVMTypeRef type, int64_t value); /* an integer, or a vector of them */
LLVMValueRef splat(const Emitter *e, LLVMValueRef scalar);
LLVMValueRef shuffle(const Emitter *e, LLVMValueRef a, LLVMValueRef b, const int *picks, int count);
LLVMValueRef call_llvm(const Emitter *e, const char *name, LLVMValueRef *arguments, int count);
LLVMValueRef address_of(const Emitter *e, LLVMValueRef bytes, LLVMValueRef offset, LLVMTypeRef type);
LLVMValueRef load_from(const Emitter *e, LLVMValueRef bytes, LLVMValueRef offset, LLVMTypeRef type);

/* Booleans are i1 where the processor has mask registers, and otherwise 32 equal bits, as its comparisons give. */
LLVMValueRef as_mask(const Emitter *e, LLVMValueRef bits);
LLVMValueRef as_bits(const Emitter *e, LLVMValueRef mask);

/* Where one strand of the lanes in hand has its floats in a plane, or its value in a slot. */
LLVMValueRef place_in(const Emitter *e, LLVMValueRef planes, int plane, int strand, LLVMTypeRef element);
LLVMValueRef place_in_slot(const Emitter *e, int slot, Form form, LLVMTypeRef type);

LLVMValueRef operand(Emitter *e, Scalar value, Form form);

/* One strand of a node that only computes (arithmetic.c), or that reads memory (gather.c). */
LLVMValueRef emit_arithmetic(Emitter *e, const Node *node, Form form);
LLVMValueRef emit_lookup(Emitter *e, const Node *node, Form form);
void emit_fetch(Emitter *e, const Node *node, Form form, LLVMValueRef words[4]);

/* A module that holds the kernel under `name` (control.c). */
LLVMModuleRef emit_kernel(LLVMContextRef context, const Program *program, Isa isa, int strands, const char *name);
