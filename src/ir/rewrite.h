/* What the door into the IR consults before it makes a node. */
#pragma once

#include "ir/ir.h"

/* Gives a cheaper scalar if it knows one; few change the last bit. A known operand of a commutative operation is
 * the second. */
bool simplify(Op op, const Scalar in[3], Scalar *result);

/* Bounds for the result of an integer operation. */
Range range_of(Op op, const Scalar in[3]);

/* Spells one of libm's functions, for lanes, with the other operations. */
Scalar approximate(Op op, Scalar a, Scalar b);
