/* A draw list is what one walk of some objects found. It is then bound, which gives each of their passes a variant and
 * its uniforms, and drawn; and that is done again for each step of the frame that shows those objects. */
#pragma once

#include "render/material.h"
#include "render/state.h"

/* While a function of a list runs, the Lua stack starts with these: its two arguments, and then the list's user values.
 * The anchors keep alive all that the list points to. The request is a DrawList of scripts/render/draw_list.lua. */
enum { AT_LIST = 1, AT_STEP, AT_ANCHORS, AT_REQUEST, AT_SUPPORT, AT_OBJECT };

/* Properties come from the object, then from the command line, and then from the window. */
enum { LAYER_OWN, LAYER_FORCED, LAYER_EDITS, PROPERTY_LAYERS };

/* One mesh with one material. */
typedef struct {
    const Mesh *mesh;
    Material *material;
    int anchor, mesh_anchor;     /* The first is that of the material. */
    int layers[PROPERTY_LAYERS]; /* The anchors of tables of properties; 0 for none. */
    int number;                  /* Its object's, in the order of the scene; 0 for the backdrop. */
    int part;                    /* Its place among its model's parts, from 1; 0 for a whole mesh. */
    float model[4][4];           /* By columns. */
    bool is_mirrored;
    float distance, depth; /* From the eye to its position (a model's centre), and the same along the view. */
} Instance;

typedef struct DrawList DrawList;

/* One pass of one instance under one light. It is the context of its kernels. */
typedef struct {
    DrawList *list;
    const Instance *instance;
    const PassState *state;
    Pass *pass;
    int light; /* Its index in the step's `lights`. */
    int order; /* It counts the items as they are made. */
    Variant *variant;
    Uniform *uniforms[SHADER_KINDS];
    Number *numbers[SHADER_KINDS]; /* A copy of its programs' own, for the probe. */
    int properties;                /* The anchor of a copy of its values, if the Lua engine may need them. */
} Item;

struct DrawList {
    const Kind *kind;
    lua_State *L;
    Runtime *runtime;
    ARRAY(Instance) instances;
    int anchors; /* How many there are. */

    /* Binding makes these. */
    unsigned bind; /* Its number. Another list's binding may free this one's variants. */
    Settings settings;
    Arena arena;
    ARRAY(Item *) items;                           /* They are in the order of drawing. */
    double *model, *model_inverse, *normal_matrix; /* These are the components that `world` shows. */
    Picture *blanks[2];                            /* These stand for the screen and its depth. */
    const Item *placed;                            /* `world` shows this one. */

    /* Drawing uses these. */
    lua_State *lanes[4];
    Plane *planes;
    lua_State *failed; /* The coroutine in which the Lua engine met an error, with its stack as it was. */
    Trapped trapped;
    uint32_t max_trips;
    ARRAY(Fragment) fragments; /* Those of the probed pixel. */
};

extern const Kind draw_list_kind;

/* Walks the request's objects, and gives the number of the last. */
int draw_list_fill(DrawList *list);

void draw_list_release(DrawList *list);

/* Pops a value, keeps it for the life of the list, and gives its anchor. */
static inline int draw_list_anchor(DrawList *list) {
    lua_rawseti(list->L, AT_ANCHORS, ++list->anchors);
    return list->anchors;
}

/* Pushes one of the user values of an item's state. */
void item_push(const Item *item, int which);
