/* The intermediate form: scalar operations in order, with nested regions and loops. Branches are gone; a lane that
 * takes one is a boolean. All nodes come in by one door, which folds, simplifies and shares them. */
#pragma once

#include "base/hash.h"
#include "base/memory.h"
#include <stdbool.h>

typedef enum {
#define OP(name, ...) OP_##name,
#include "ir/ops.h"
#undef OP
} Op;

typedef enum { TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_ANY } Type;

/* How often a value changes. Floats are doubles, as in Lua, in every stage but the last. */
typedef enum { STAGE_KNOWN, STAGE_FRAME, STAGE_DRAW, STAGE_LANE } Stage;

typedef union {
    double f;
    int64_t i; /* also a boolean */
    uint64_t u;
} Number;

typedef struct {
    int64_t low, high;
} Range;

typedef struct Node Node;
typedef struct Ir Ir;

/* A number or a node. A known number points at the marker for its type, so it needs no Ir and allocates nothing. */
typedef struct {
    Node *node;
    Number known;
} Scalar;

struct Node {
    Op op;
    Type type;
    Stage stage;
    int id;     /* the index in `lanes` or in `uniforms` */
    int detail; /* see ops.h */
    int site;   /* where in the source it was made; the numbers are the builder's own */
    int note;   /* the builder's own */
    int serial; /* the order in which all nodes were made */
    bool closed, dropped;
    Scalar in[3];
    Range range; /* of an integer */
    Node *scope; /* the innermost region or loop */
    Ir *ir;
};

typedef struct {
    Scalar *items; /* none is a lane's */
    int count;
    Stage stage;
} IrTable;

struct Ir {
    Arena arena;
    ARRAY(Node *) lanes;
    ARRAY(Node *) uniforms; /* hoisted out of every scope, and kept by a rollback */
    ARRAY(IrTable) tables;
    bool is_verbatim; /* for printing rather than running: nothing is lowered or reordered */
    ARRAY(struct IrCall *) calls;
    int made; /* nodes, those rolled back too */
    Map shared;
    Node *scope;
    int site;
    int work; /* nodes among `lanes` that compute a number */
};

typedef struct {
    int lanes, work;
    Node *scope;
} IrMark;

typedef struct {
    Type type;
    int operands, cost;
} OpInfo;

extern const OpInfo op_info[];
extern Node known_markers[TYPE_ANY];

static inline Scalar s_known(Type type, Number number) { return (Scalar){&known_markers[type], number}; }
static inline Scalar s_float(double f) { return s_known(TYPE_FLOAT, (Number){.f = f}); }
static inline Scalar s_int(int64_t i) { return s_known(TYPE_INT, (Number){.i = i}); }
static inline Scalar s_bool(bool b) { return s_known(TYPE_BOOL, (Number){.i = b}); }
static inline Scalar s_zero(Type type) { return s_known(type, (Number){0}); }
static inline Scalar s_node(Node *node) { return (Scalar){node, {0}}; }
static inline bool s_is_known(Scalar s) { return s.node->stage == STAGE_KNOWN; }
static inline bool s_varies(Scalar s) { return s.node->stage == STAGE_LANE; }
static inline bool s_same(Scalar a, Scalar b) { return a.node == b.node && a.known.u == b.known.u; }
static inline bool s_is(Scalar s, Op op) { return !s_is_known(s) && s.node->op == op; }
static inline Range s_range(Scalar s) { return s_is_known(s) ? (Range){s.known.i, s.known.i} : s.node->range; }

#define RANGE_ALL ((Range){INT64_MIN, INT64_MAX})
#define RANGE_INT32 ((Range){INT32_MIN, INT32_MAX})
#define RANGE_UINT32 ((Range){0, UINT32_MAX})

static inline bool range_within(Range a, Range b) { return a.low >= b.low && a.high <= b.high; }
static inline Range range_join(Range a, Range b) { return (Range){MIN(a.low, b.low), MAX(a.high, b.high)}; }

Ir *ir_create(void);
void ir_destroy(Ir *ir);

/* The door, for operations before OP_LOOKUP of which some operand is not known. scalar.h has the usual way in. */
Scalar ir_apply(Op op, Scalar a, Scalar b, Scalar c);

Scalar ir_uniform(Ir *ir, Type type, Stage stage, Range range);
Scalar ir_input(Ir *ir, int plane);
Scalar ir_lookup(const Scalar *items, int count, Scalar index);
Scalar ir_quad(Scalar value, int pattern);
void ir_effect(Ir *ir, Op op, int detail, Scalar a, Scalar b);

/* For verbatim.c. A marker is a lane's, and has no operands. */
Scalar ir_marker(Ir *ir, Op op, Type type, int detail, Range range);
Scalar ir_shared(Ir *ir, Node model);

void ir_open_region(Ir *ir, Scalar lanes);
void ir_close_region(Ir *ir);

/* A loop's phis come right after it opens, and its latches right before it closes. */
Scalar ir_open_loop(Ir *ir, Scalar lanes, int trap);
Scalar ir_phi(Ir *ir, Scalar first, Range range);
void ir_feed_phi(Scalar phi, Scalar next);
Scalar ir_latch(Ir *ir, Scalar lanes, Scalar value);
void ir_close_loop(Ir *ir, Scalar continuing);

/* Whether a value is sure to have been computed, for all lanes, by the time that the next node runs. */
bool ir_is_visible(const Node *node);

/* Every scope that is open at the mark must still be open at the rollback. */
IrMark ir_mark(const Ir *ir);
void ir_rollback(Ir *ir, IrMark mark);
