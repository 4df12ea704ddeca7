/* Everything that a lifted function read from outside itself, as paths from its roots. Walking them again tells whether
 * its code still holds, and fetches its uniforms. */
#pragma once

#include "ir/sample.h"
#include <lua.h>

/* How a value is reached from the one before it on a path. */
typedef enum {
    STEP_FIXED,      /* a root that never changes: the function, or the table of stand-ins */
    STEP_PROPERTIES, /* the root that each draw brings: its properties */
    STEP_FIELD,
    STEP_UPVALUE,
    STEP_METATABLE,
    STEP_LENGTH,
    STEP_KEY_COUNT,
} Step;

/* What the value must be for the code to hold. */
typedef enum {
    EXPECT_SAME,  /* an equal value */
    EXPECT_TABLE, /* any table */
    EXPECT_ALIAS, /* what check `detail` found */
    /* The rest fill uniforms. */
    EXPECT_BOOLEAN,
    EXPECT_FLOAT,
    EXPECT_INTEGER, /* an integer, which is within RANGE_SMALL if `detail` is set */
    EXPECT_NUMBER,  /* such an integer or a float; it fills a float, an integer and a flag for which it is */
    EXPECT_NUMERIC, /* a vector or matrix of the same shape */
    EXPECT_TEXTURE, /* a texture with the modes in `detail` */
    EXPECT_CHOICE,  /* one of a list; fills its position */
} Expect;

#define RANGE_SMALL ((Range){-(1 << 30), 1 << 30}) /* This leaves room to add in 32 bits. */

/* One step of a path, and what must be found there. `parent` is the number of the check before it. */
typedef struct {
    Step step : 8;
    Expect expect : 8;
    Rate rate : 8;
    unsigned upvalue : 8;
    int parent, detail;
    int uniform; /* the number of the first uniform that it fills */
} Check;

/* Each check has these places in the binding's table. The value is the one that was found, or a Choice's list. */
enum { HELD_KEY = 1, HELD_VALUE, HELD_PER_CHECK = HELD_VALUE };

typedef struct {
    ARRAY(Check) checks;
    /* Those checks that can fail are kept side by side, with their parents, in a list and a table of their own. They
     * are walked in every frame, when none of them is in the cache. */
    ARRAY(Check) live;
    int live_held;
    int held; /* the binding's table, as a luaL_ref in the table of its owner */
    bool decodes;
    Number *given; /* This is by a uniform's id. Its owner may swap it for a longer array. */
} Binding;

static inline lua_Integer held_at(int check, int place) { return (lua_Integer)check * HELD_PER_CHECK + place; }

/* Pushes what a check's step leads to now. `held` is the index of the binding's table. */
void binding_follow(lua_State *L, const Check *check, int number, int held, int properties);

/* Stack indices. */
typedef struct {
    int owner, properties;
    int anchors; /* a table that keeps the textures alive while they are drawn with */
} BindingTables;

/* Gives whether the reads of one rate still hold, and if so leaves their uniforms in `given`. A frame's reads must be
 * refreshed before its draws'. */
bool binding_refresh(lua_State *L, Binding *binding, Rate rate, BindingTables tables);

/* Finds the live checks, once all are made. Most cannot fail: those of moonlit's own functions, and of the tables that
 * are keys of the one at `constants`. */
void binding_finish(lua_State *L, Binding *binding, int owner, int constants);

/* `owner` is a stack index, or 0 if the owner is being collected and takes the binding's table with it. */
void binding_release(lua_State *L, Binding *binding, int owner);
