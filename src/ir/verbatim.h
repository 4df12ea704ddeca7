/* What an IR keeps when it is to be printed as source: whole calls, routines, and which scalars belong together. */
#pragma once

#include "ir/intrinsic.h"

#define RANGE_MODEST ((Range){-(1 << 20), 1 << 20}) /* what exported code takes a floor or a count to be */

typedef struct IrCall {
    const char *name; /* an intrinsic's, or NULL */
    int routine;      /* otherwise */
    int count;
    Operand *arguments; /* a texture has its address as its one component */
    int rows, columns;  /* of what it gives */
} IrCall;

/* Does for a call that has been checked what intrinsic_apply does, but with one node. Gives false for those that are
 * better spelled out, and then has done nothing. */
bool verbatim_apply(Ir *ir, Call *call);

/* Fills in the components of `result`, whose shape and types are as those of `model`. */
void verbatim_call(Ir *ir, IrCall call, Stage least, const Operand *model, Operand *result);

/* Takes the integers that loops only step to be modest, and narrows the ranges that follow from them. */
void verbatim_bound_counts(const Ir *ir);
