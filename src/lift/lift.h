/* Turns a Lua closure into IR by running its bytecode on values that may be known, uniform or a lane's own. */
#pragma once

#include "ir/operand.h"
#include "lift/binding.h"
#include "lift/layout.h"

/* Code may rest on a guess that a trap checks. When that trap is taken, the function is lifted again with the next
 * guess, so guesses change speed and never results. All zeros are the first ones. */
typedef enum {
    GUESS_NONE,
    GUESS_SMALL_FLOORS, /* math.floor and its like give small integers */
    GUESS_RECURSION,    /* how deep calls go where that varies */
    GUESS_LIST_LENGTH,  /* how long a list grows where that varies */
    GUESS_KINDS,
} Guess;

typedef struct {
    const char *source; /* a chunk's name, as Lua's debug information has it */
    int line;
} Place;

typedef struct {
    Place place;
    const char *message;
    Guess guess;
    bool overrun; /* of a loop's budget */
} Trap;

/* Something that is right in Lua, but may not be what its author meant. The scripts judge, and word the notice. */
typedef enum {
    SLIP_TESTED_NUMBER, /* a condition that is always true; the text names what made the number */
    SLIP_REMARK,        /* one of our own functions had that text to say */
    SLIP_FIELD_GIVEN,   /* `surface` or `vertex` returned a field of that name */
    SLIP_FIELD_READ,    /* Some table's field of that name is read, which suppresses the slip above. */
    SLIP_KINDS,
} SlipKind;

extern const char *const slip_names[SLIP_KINDS];

typedef struct {
    SlipKind kind;
    Place place;
    const char *text;
} Slip;

typedef enum {
    TARGET_KERNEL,
    TARGET_SOURCE,          /* GLSL or HLSL, for export */
    TARGET_OUTLINED_SOURCE, /* the same, with its helpers and short loops kept */
    TARGET_KINDS,
} TargetKind;

/* What the debugger or the exporter wants of a function. */
typedef struct {
    bool traces;       /* every local, print and texture read, as OP_TRACE */
    const char *shown; /* or the last value of one local, for the builtin "shown" */
    int shown_line;    /* as it is assigned there; 0 for anywhere */
    TargetKind target;
    bool counts_trips; /* The builtin "shown" gives how many trips the lane's loops have made. */
    bool profiles;     /* Each node's site is a line, with the calls that led to it. */
} Inspection;

/* A call's arguments come before it, and what a function returns comes as locals before it leaves. A line is not
 * traced: it is the site of the nodes made there. */
typedef enum {
    TRACE_LINE,
    TRACE_LOCAL,
    TRACE_ARGUMENT,
    TRACE_PRINT,
    TRACE_TEXT,
    TRACE_TEXTURE,
    TRACE_ENTER,
    TRACE_LEAVE,
    TRACE_TRIP
} TraceRole;

/* A place where the probe is told a value, which comes in `parts` traces. A boolean is one. A number is three: whether
 * it is an integer, its float and its integer. A vector or matrix is its components. A string that is made as the code
 * runs is the number of the point that made it. */
typedef struct {
    TraceRole role;
    Place place;
    const char *name, *text;
    int type, parts, rows;
    int function;  /* for TRACE_TEXT, the check that read the function which makes the string */
    int last_line; /* of the function that is entered, or of the loop */
    int from;      /* the line that calls that function, or the instruction that heads that loop */
    int caller;    /* for a line that is profiled, the site that called its function */
} TracePoint;

/* Scalars that are one value in the source. */
typedef struct {
    const char *name; /* or NULL */
    int rank; /* The highest names a value: 1 is a parameter or field, 2 a local of ours, and 3 a local of the user's.
               */
    Operand value;
} Bundle;

/* A function that was lifted once for all its calls. */
typedef struct {
    const char *name;
    Bundle *parameters;
    int count;
    Operand result;
    Place place; /* where its definition starts */
    int last_line;
    bool is_external; /* It has only a name. */
} Routine;

/* What lifting one function has taught so far. All zeros to begin with. */
typedef struct {
    int misses[GUESS_KINDS];
    Map seen;           /* a hash of the value last found at each outside path */
    Map changing;       /* the paths where it has differed */
    Precision asked;    /* by its material */
    bool needs_doubles; /* In 32 bits a lane has failed where Lua may not. */
    Trap false_trap;    /* one that was taken even in doubles, though Lua got through; it then has a message */
    Arena arena;
} Lessons;

typedef struct {
    ShaderKind kind;
    bool decodes;
    const Layout *varyings; /* for a fragment function */
    Lessons *lessons;
    const Inspection *inspection; /* or NULL */
    /* Stack indices. `support` is the table that scripts/shader/stand_ins.lua makes; `choices` has a list for each
     * Choice; `owner` will keep what the binding needs. */
    int function, properties, choices, support, owner;
} LiftRequest;

/* A vertex function returns its clip position and a table of varyings; a fragment function returns a float4. */
typedef struct {
    Ir *ir;          /* NULL if the function cannot be compiled; `refusal` then says why */
    bool reads_time; /* It reads the time or the frame's number, so its picture moves. */
    bool shows;      /* It assigns the local that the inspection asks for. */
    Binding binding;
    Trap refusal;
    ARRAY(Trap) traps; /* A lane with status n has taken trap n - 1. */
    ARRAY(Slip) slips;
    Scalar position[4]; /* or a fragment function's colour */
    Scalar *varyings;   /* by plane */
    Layout layout;
    ARRAY(TracePoint) points; /* numbered from 1 */
    ARRAY(Bundle) bundles;    /* These two are only for source. */
    ARRAY(Routine) routines;
    int constant_origin[2]; /* the first sites that folded an infinity and a NaN */
    bool could_freeze;      /* Some of its uniforms could have been constants. */
    Arena arena;
} Lifted;

/* It raises only for want of memory. The binding holds for the state that Lua is in now, but has not been refreshed. */
void lift(lua_State *L, const LiftRequest *request, Lifted *lifted);
void lifted_release(lua_State *L, Lifted *lifted, int owner);

/* Learns that a lane took `trap` where Lua gets through. The next lifting is in doubles or, after that, a refusal. */
void lessons_note_false_trap(Lessons *lessons, Precision precision, const Trap *trap);

void lessons_release(Lessons *lessons);

/* Sets `source` and `line` in the table on top of the stack. */
void place_set_fields(lua_State *L, Place place);

/* Our own scripts' chunks are named so, and errors in them are reported at the user's line. */
static inline bool source_is_ours(const char *source) { return source[0] == '='; }
