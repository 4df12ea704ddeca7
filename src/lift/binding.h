/* Everything that a lifted function read from outside itself, as paths from its roots. Walking them again tells whether
 * its code still holds, and fetches its uniforms. */
#pragma once

#include "ir/sample.h"
#include <lua.h>

typedef enum {
    STEP_FIXED,      /* a root that never changes */
    STEP_PROPERTIES, /* the root that each draw brings */
    STEP_FIELD,
    STEP_UPVALUE,
    STEP_METATABLE,
    STEP_LENGTH,
    STEP_KEY_COUNT,
} Step;

typedef enum {
    EXPECT_SAME,  /* an equal value */
    EXPECT_TABLE, /* any table */
    EXPECT_ALIAS, /* what check `detail` found */
    /* The rest fill uniforms. */
    EXPECT_BOOLEAN,
    EXPECT_FLOAT,
    EXPECT_INTEGER, /* a small one, if `detail` is set */
    EXPECT_NUMBER,  /* likewise, or a float; fills the float, the integer and which it is */
    EXPECT_NUMERIC, /* of the same shape */
    EXPECT_TEXTURE, /* with the modes in `detail` */
    EXPECT_CHOICE,  /* one of a list; fills its position */
} Expect;

#define RANGE_SMALL ((Range){-(1 << 30), 1 << 30}) /* with room to add to it in 32 bits */

typedef struct {
    Step step;
    Expect expect;
    Stage stage;
    int parent, upvalue, detail;
    int uniform; /* the id of the first that it fills */
} Check;

/* Each check has these places in the binding's table. */
enum { HELD_KEY = 1, HELD_EXPECTED, HELD_FOUND, HELD_PER_CHECK = 3 };

typedef struct {
    ARRAY(Check) checks;
    ARRAY(int) by_stage[STAGE_LANE];
    int held; /* a reference in its owner's table */
    bool decodes;
    Number *given; /* by a uniform's id */
} Binding;

static inline lua_Integer held_at(int check, int place) { return (lua_Integer)check * HELD_PER_CHECK + place; }

/* Pushes what a check's step leads to now. `held` is the index of the binding's table. */
void binding_follow(lua_State *L, const Check *check, int number, int held, int properties);

int texture_modes(const Sampler *sampler);

/* Stack indices. */
typedef struct {
    int owner, properties;
    int anchors; /* a table that keeps the textures alive while they are drawn with */
} BindingTables;

/* Whether the reads of one stage still hold; if so their uniforms are in `given`. The frame's come before a draw's. */
bool binding_refresh(lua_State *L, Binding *binding, Stage stage, BindingTables tables);

void binding_release(lua_State *L, Binding *binding, int owner); /* with an owner of 0, the table is left to it */
