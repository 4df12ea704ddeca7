/* A pass is a vertex and a fragment function, with the variants that have been compiled from them. A variant holds for
 * as long as what it read from outside does, so a draw takes the first that still holds, and lifts a new one only when
 * none does. */
#pragma once

#include "lift/lift.h"
#include "render/runtime.h"

/* What a step needs from a fragment function. A shadow map needs at most to know where it discards. */
typedef enum { NEEDS_COLOR, NEEDS_DISCARDS, NEEDS_NOTHING } Needs;

typedef struct {
    bool decodes;
    bool uses_lua; /* Every function is to run in the Lua engine. */
    Needs needs;
} Settings;

typedef struct Variant {
    Settings settings;
    Lifted lifted[SHADER_KINDS]; /* Each gives up its IR once its program is built. */
    Program program[SHADER_KINDS];
    Compiled *compiled[SHADER_KINDS]; /* Each is NULL until it is asked for. */
    Isa isa;                          /* They are for this one. */
    Uniform *frame_block[SHADER_KINDS];
    Layout layout; /* That of the varyings. */
    int varyings[MAX_PLANES];
    Pipeline pipeline;
    bool has_all_inputs; /* It is given even those that its fragment kernel does not read. */
    bool has_no_notices;
    bool is_spent;                              /* One of its guesses has failed. */
    unsigned checked, used, surveyed, profiled; /* Each is the number of the last binding of a list that did so. */
    bool holds;                                 /* Its reads at the frame's rate held when it was last checked. */
    struct Variant *next;
} Variant;

/* Its user value is the table that it was made from, which also keeps what its variants' bindings hold. */
typedef struct {
    const Kind *kind;
    Lessons lessons[SHADER_KINDS];
    Variant *variants; /* The most recently used is first. */
    bool wants_all_inputs;
    Inspection inspection; /* The table keeps its text alive. */
} Pass;

extern const Kind pass_kind;

/* Pushes a Pass made from the table at `index`. */
void pass_push(lua_State *L, int index);
void pass_release(lua_State *L, Pass *pass);

/* Pushes one of the functions of the pass at `index`. */
void pass_push_function(lua_State *L, int index, ShaderKind kind);

typedef struct {
    Runtime *runtime;
    Settings settings;
    int pass, properties, choices, support, anchors; /* These are stack indices. */
    /* Says what a vertex function in the Lua engine returns for this draw; gives false if it fails. */
    bool (*find_layout)(void *context, Layout *layout);
    void *context;
} Request;

/* Gives the variant for one draw, with its `given` uniforms fetched; or NULL if find_layout failed. */
Variant *pass_choose(lua_State *L, const Request *request);

static inline bool variant_is_native(const Variant *variant, ShaderKind kind) { return variant->program[kind].ir; }

/* Adds the variant's native kernels to those that the jit is to have ready, for so many vertices and pixels. */
void variant_request_kernels(Variant *variant, Jit *jit, Isa isa, const double lanes[SHADER_KINDS]);
