/* The one walk over a scene's objects: parents before their children, each with its transform. It runs for every object
 * in every frame, which is why it is in C. All that is rare or wrong goes to the methods of a request, which
 * scripts/scene/walk.lua makes. */
#pragma once

#include <cglm/mat4.h>
#include <lua.h>
#include <stdbool.h>

enum { MAX_OBJECTS = 1000000, MAX_NESTING = 256 };

/* An object's fields lie on the Lua stack in this order. The object itself lies just below them. */
typedef enum {
    OBJECT_MESH,
    OBJECT_MATERIAL,
    OBJECT_POSITION,
    OBJECT_ROTATION,
    OBJECT_SCALE,
    OBJECT_PROPERTIES,
    OBJECT_CHILDREN,
    OBJECT_MATERIALS,
    OBJECT_EDITS, /* This is no field: it is the properties that the request's `dress` gave, or nil. */
    OBJECT_SLOTS,
} ObjectSlot;

extern const char *const scene_walk_fields[OBJECT_EDITS + 1]; /* It ends with NULL. */

typedef struct SceneWalk SceneWalk;

/* Is called for each object, with the stack index of its first field. It may leave values on the stack. */
typedef void SceneVisitor(SceneWalk *walk, int fields, mat4 model);

/* The caller fills in the first four. */
struct SceneWalk {
    lua_State *L;
    int request; /* Its stack index. */
    SceneVisitor *visit;
    void *context;
    int number; /* That of the object in hand, from 1; the backdrop has 0. */
    int keys;   /* The index of a table from each key that an object may have to its slot, or to true. */
    bool dresses;
    const void *ancestors[MAX_NESTING];
    int path[MAX_NESTING + 1], depth;
};

/* Visits the request's `backdrop` and then its `objects`, which are numbered on from its `first_number`. */
void scene_walk(SceneWalk *walk);

/* Pushes the fields of the object on top of the stack, and gives the index of the first. */
int scene_walk_read(const SceneWalk *walk);

/* Sets the request's `path`, calls a method of it on the values on top of the stack, and leaves one result. */
void scene_walk_ask(const SceneWalk *walk, const char *name, int arguments);

/* Raises an error that says where a field of the object in hand is, and what it should be. */
__attribute__((noreturn)) void scene_walk_reject(const SceneWalk *walk, int fields, ObjectSlot slot,
                                                 const char *wanted);
