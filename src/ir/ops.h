/* Every operation of the IR, once: OP(name, result type, operands, cost, its value for known operands a, b and c).
 * The cost is about how many vector instructions it takes. No operation can fail, so any may run for any lane. */

/* Floats. */
OP(ADD, FLOAT, 2, 1, a.f + b.f)
OP(SUB, FLOAT, 2, 1, a.f - b.f)
OP(MUL, FLOAT, 2, 1, (a.f * b.f))
OP(DIV, FLOAT, 2, 6, a.f / b.f)
OP(FMA, FLOAT, 3, 1, (a.f * b.f) + c.f) /* rounded once in a lane */
OP(NEG, FLOAT, 1, 1, -a.f)
OP(ABS, FLOAT, 1, 1, fabs(a.f))
OP(MIN, FLOAT, 2, 1, a.f < b.f ? a.f : b.f) /* b where either is NaN */
OP(MAX, FLOAT, 2, 1, a.f > b.f ? a.f : b.f)
OP(SQRT, FLOAT, 1, 8, sqrt(a.f))
OP(FLOOR, FLOAT, 1, 1, floor(a.f))
OP(CEIL, FLOAT, 1, 1, ceil(a.f))
OP(TRUNC, FLOAT, 1, 1, trunc(a.f))
OP(ROUND, FLOAT, 1, 1, rint(a.f))

/* libm's, for known and uniform operands. For lanes, approximate.c spells each with the other operations. */
OP(SIN, FLOAT, 1, 0, sin(a.f))
OP(COS, FLOAT, 1, 0, cos(a.f))
OP(TAN, FLOAT, 1, 0, tan(a.f))
OP(ASIN, FLOAT, 1, 0, asin(a.f))
OP(ACOS, FLOAT, 1, 0, acos(a.f))
OP(ATAN2, FLOAT, 2, 0, atan2(a.f, b.f))
OP(SINH, FLOAT, 1, 0, sinh(a.f))
OP(COSH, FLOAT, 1, 0, cosh(a.f))
OP(TANH, FLOAT, 1, 0, tanh(a.f))
OP(EXP, FLOAT, 1, 0, exp(a.f))
OP(EXP2, FLOAT, 1, 0, exp2(a.f))
OP(LOG, FLOAT, 1, 0, log(a.f))
OP(LOG2, FLOAT, 1, 0, log2(a.f))
OP(LOG10, FLOAT, 1, 0, log10(a.f))
OP(POW, FLOAT, 2, 0, pow(a.f, b.f))
OP(FMOD, FLOAT, 2, 0, fmod(a.f, b.f))
OP(MOD, FLOAT, 2, 0, floored_fmod(a.f, b.f))

/* Integers, which wrap at 64 bits. */
OP(IADD, INT, 2, 1, a.u + b.u)
OP(ISUB, INT, 2, 1, a.u - b.u)
OP(IMUL, INT, 2, 1, (a.u * b.u))
OP(IDIV, INT, 2, 24, floored_quotient(a.i, b.i)) /* by zero: anything */
OP(IMOD, INT, 2, 26, a.u - (b.u * (uint64_t)floored_quotient(a.i, b.i)))
OP(IMIN, INT, 2, 1, a.i < b.i ? a.i : b.i)
OP(IMAX, INT, 2, 1, a.i > b.i ? a.i : b.i)
OP(IAND, INT, 2, 1, (a.u & b.u))
OP(IOR, INT, 2, 1, a.u | b.u)
OP(IXOR, INT, 2, 1, a.u ^ b.u)
OP(SHL, INT, 2, 1, a.u << (b.u & 63))
OP(SHR, INT, 2, 1, a.u >> (b.u & 63))
OP(SAR, INT, 2, 1, a.i >> (b.u & 63))
OP(ASSUME, INT, 3, 0, a.i) /* a promise that a lies in b..c for the lanes that use it */

/* Conversions. Those to integers truncate, and give their least value for a float that does not fit; but in a
 * lane TO_INT gives anything. */
OP(TO_FLOAT, FLOAT, 1, 1, (double)a.i)
OP(TO_INT, INT, 1, 2, a.f >= -0x1p63 && a.f < 0x1p63 ? (int64_t)a.f : INT64_MIN)
OP(TO_INT32, INT, 1, 1, a.f >= 128 - 0x1p31 && a.f <= 0x1p31 - 128 ? (int64_t)a.f : INT32_MIN)
OP(TO_BITS, INT, 1, 0, ((Float32){.f = (float)a.f}).bits)
OP(FROM_BITS, FLOAT, 1, 0, (double)((Float32){.bits = (uint32_t)a.u}).f)

/* Booleans. */
OP(LT, BOOL, 2, 1, a.f < b.f)
OP(LE, BOOL, 2, 1, a.f <= b.f)
OP(EQ, BOOL, 2, 1, a.f == b.f)
OP(ILT, BOOL, 2, 1, a.i < b.i)
OP(IEQ, BOOL, 2, 1, a.i == b.i)
OP(ULT, BOOL, 2, 1, a.u < b.u)
OP(AND, BOOL, 2, 1, a.i ? b.i : 0)
OP(OR, BOOL, 2, 1, a.i ? 1 : b.i)
OP(NOT, BOOL, 1, 0, !a.i)
OP(SELECT, ANY, 3, 1, a.i ? b.i : c.i)

/* Memory. FETCH takes the 16 bytes at address a + b c, where b is below 2^32 and c is known. WORD is the b-th 32 bits
 * of them. */
OP(FETCH, INT, 3, 32, a.u + c.u * (uint64_t)(uint32_t)b.u)
OP(WORD, INT, 2, 0, word_at(a.u + 4 * b.u))

/* From here on a node means more than its operands. */
OP(LOOKUP, ANY, 1, 16, 0)  /* item a of table `detail`, or some item where a is out of range */
OP(QUAD, ANY, 1, 1, 0)     /* each lane k of a quad takes a from the lane in bits 2k and 2k + 1 of `detail` */
OP(CALL, BOOL, 0, 0, 0)    /* `detail` among the calls; this and the next three are only in an IR that is verbatim */
OP(PART, ANY, 1, 0, 0)     /* component `detail` of what call a gives */
OP(ROUTINE, BOOL, 0, 0, 0) /* what stands before its END is routine `detail`, and runs only where that is called */
OP(PARAMETER, ANY, 0, 0, 0)
OP(UNIFORM, ANY, 0, 0, 0)  /* filled in from outside, for a frame or a draw */
OP(INPUT, FLOAT, 0, 1, 0)  /* plane `detail` */
OP(REGION, BOOL, 1, 0, 0)  /* what stands before its END matters only to the lanes in a, and may be skipped */
OP(END, BOOL, 0, 0, 0)     /* of the innermost region */
OP(LOOP, BOOL, 2, 4, 0)    /* the lanes on this trip: a on the first, then b; `detail` is its trap for overruns */
OP(PHI, ANY, 2, 0, 0)      /* a on the first trip, then b as the trip before left it */
OP(LATCH, ANY, 2, 1, 0)    /* after the loop: b as it was on the trip where a held */
OP(REPEAT, BOOL, 0, 4, 0)  /* ends the innermost loop, and goes round while a lane is left */
OP(TRAP, BOOL, 1, 3, 0)    /* the live lanes in a get status `detail` */
OP(DISCARD, BOOL, 1, 3, 0) /* the live lanes in a become helpers */
OP(OUTPUT, FLOAT, 1, 1, 0) /* to plane `detail` */
OP(TRACE, BOOL, 2, 0, 0)   /* tells the interpreter's watcher of b, for the lanes in a */
