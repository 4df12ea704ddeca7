/* A material as the walk and the binding need it. Scripts may change a material's tables at any time, so
 * scripts/render/description.lua checks them and describes the result, which serves until they change. */
#pragma once

#include "value/value.h"

/* A Material's user values: fields of its Description, and then that itself. */
enum {
    MATERIAL_DEFAULTS = 1,
    MATERIAL_VALUES, /* Shaders get this as `p`. It has the defaults, but for what the object in hand overrides. */
    MATERIAL_CHOICES,
    MATERIAL_BY_USE,
    MATERIAL_WATCHED,
    MATERIAL_DESCRIPTION,
};

typedef struct {
    const Kind *kind;
    uint64_t fingerprint;    /* A hash of all that is in the watched tables. */
    unsigned checked;        /* The last walk in which that was seen to hold. */
    bool is_volatile;        /* Functions decide some of it, so it holds for one walk only. */
    bool follows_properties; /* They are given the properties, so an object that sets any needs its own description. */
    bool is_overridden;      /* Its values are not its defaults. An error may leave it so. */
    bool borrows_surface;    /* On a model, it lights each part's own surface. */
    const Mesh *screen;      /* A screen material's own mesh; otherwise NULL. */
} Material;

extern const Kind material_kind;

/* Pushes a Material made from the Description at `index`. */
Material *material_push(lua_State *L, int index);

/* Says whether the Material at `index` still describes its tables. */
bool material_holds(lua_State *L, int index);

/* Sets a table of properties among the values of the Material at `index`. The scripts convert those that need it, by
 * request:coerce(description, name, value). */
void material_override(lua_State *L, int index, int properties, int request);

/* Puts back the defaults of the properties in a table. */
void material_restore(lua_State *L, int index, int properties);
