#include "render/draw_list.h"

#include "render/scene_walk.h"
#include <stdlib.h>
#include <string.h>

const Kind draw_list_kind = {"draw list"};

/* These follow the list's own values on the stack. */
enum {
    AT_DESCRIBED = AT_OBJECT + 1, /* A table from the scripts' materials to their Materials. */
    AT_PLAIN,                     /* The material for an object that has none. */
    AT_FORCE,                     /* A function that gives the command line's values for a material, or nil. */
    AT_FORCED,                    /* A table from materials to the anchors of what that gave. */
};

typedef struct {
    DrawList *list;
    vec3 eye, forward;
} Filling;

static int anchor_table(DrawList *list, int index) {
    if (!lua_istable(list->L, index)) return 0;
    lua_pushvalue(list->L, index);
    return draw_list_anchor(list);
}

static int forced_values(DrawList *list, int source) {
    lua_State *L = list->L;
    if (lua_rawgetp(L, AT_FORCED, lua_topointer(L, source)) != LUA_TNIL) return (int)lua_tointeger(L, -1);
    lua_pushvalue(L, AT_FORCE);
    lua_pushvalue(L, source);
    lua_call(L, 1, 1);
    int anchor = anchor_table(list, lua_gettop(L));
    lua_pushinteger(L, anchor);
    lua_rawsetp(L, AT_FORCED, lua_topointer(L, source));
    return anchor;
}

static int edited_values(DrawList *list, int edits, int source) {
    if (!lua_istable(list->L, edits)) return 0;
    lua_pushvalue(list->L, source);
    lua_rawget(list->L, edits);
    return anchor_table(list, lua_gettop(list->L));
}

/* Pushes a new Material. It is for these layers of properties if there are any, and otherwise for all objects. */
static Material *describe(const SceneWalk *walk, int source, const int *layers) {
    lua_State *L = walk->L;
    lua_pushvalue(L, source);
    for (int k = 0; k < PROPERTY_LAYERS; k++) lua_rawgeti(L, AT_ANCHORS, layers ? layers[k] : 0);
    scene_walk_ask(walk, "describe", 1 + PROPERTY_LAYERS);
    return material_push(L, lua_gettop(L));
}

/* Leaves the Material on top of the stack. Each is checked once in a walk. */
static Material *find_material(const SceneWalk *walk, int source, const int *layers) {
    lua_State *L = walk->L;
    unsigned this_walk = ((Filling *)walk->context)->list->runtime->walks;
    lua_pushvalue(L, source);
    lua_rawget(L, AT_DESCRIBED);
    Material *material = lua_touserdata(L, -1);
    if (!material || (material->checked != this_walk && !material_holds(L, lua_gettop(L)))) {
        material = describe(walk, source, NULL);
        lua_pushvalue(L, source);
        lua_pushvalue(L, -2);
        lua_rawset(L, AT_DESCRIBED);
    }
    material->checked = this_walk;
    bool has_layers = layers[LAYER_OWN] || layers[LAYER_FORCED] || layers[LAYER_EDITS];
    return material->follows_properties && has_layers ? describe(walk, source, layers) : material;
}

static bool is_model(lua_State *L, int index) {
    if (!mesh_test(L, index)) return false;
    bool is_described = lua_getiuservalue(L, index, 1) == LUA_TTABLE;
    lua_pop(L, 1);
    return is_described;
}

/* A model's parts share one position, so each goes by its own centre. */
static void measure_distance(const Filling *filling, Instance *instance, bool is_by_centre, mat4 model) {
    vec3 place;
    glm_vec3_copy(model[3], place);
    if (is_by_centre) {
        glm_vec3_center((float *)instance->mesh->min, (float *)instance->mesh->max, place);
        glm_mat4_mulv3(model, place, 1, place);
    }
    instance->distance = glm_vec3_distance(place, (float *)filling->eye);
    instance->depth = glm_vec3_dot(place, (float *)filling->forward);
    if (isnan(instance->distance + instance->depth)) instance->distance = instance->depth = 0;
}

static void add_instance(const SceneWalk *walk, int fields, int part, mat4 model) {
    lua_State *L = walk->L;
    Filling *filling = walk->context;
    DrawList *list = filling->list;
    int source = lua_isnil(L, fields + OBJECT_MATERIAL) ? AT_PLAIN : fields + OBJECT_MATERIAL;
    if (!lua_istable(L, source))
        scene_walk_reject(walk, fields, OBJECT_MATERIAL, "a Material, or one from Material.load");
    if (!lua_isnil(L, fields + OBJECT_PROPERTIES) && !lua_istable(L, fields + OBJECT_PROPERTIES))
        scene_walk_reject(walk, fields, OBJECT_PROPERTIES, "a table of names and values");
    Instance instance = {.number = walk->number, .part = part};
    instance.layers[LAYER_OWN] = anchor_table(list, fields + OBJECT_PROPERTIES);
    instance.layers[LAYER_FORCED] = lua_toboolean(L, AT_FORCE) && walk->number ? forced_values(list, source) : 0;
    instance.layers[LAYER_EDITS] = edited_values(list, fields + OBJECT_EDITS, source);
    instance.material = find_material(walk, source, instance.layers);
    instance.anchor = draw_list_anchor(list);
    instance.mesh = instance.material->screen ? instance.material->screen : mesh_test(L, fields + OBJECT_MESH);
    if (!instance.mesh) scene_walk_reject(walk, fields, OBJECT_MESH, "a mesh, such as Mesh.sphere()");
    lua_pushvalue(L, fields + OBJECT_MESH);
    instance.mesh_anchor = draw_list_anchor(list);
    memcpy(instance.model, model, sizeof instance.model);
    vec3 across;
    glm_vec3_cross(model[0], model[1], across);
    instance.is_mirrored = !instance.material->screen && glm_vec3_dot(across, model[2]) < 0;
    measure_distance(filling, &instance, is_model(L, fields + OBJECT_MESH), model);
    PUSH(list->instances, instance);
}

/* Says whether the object is drawn with its file's materials or surfaces, or with `materials`. */
static bool goes_by_parts(const SceneWalk *walk, int fields) {
    lua_State *L = walk->L;
    if (!lua_isnil(L, fields + OBJECT_MATERIALS)) return true;
    if (!is_model(L, fields + OBJECT_MESH)) return false;
    if (!lua_istable(L, fields + OBJECT_MATERIAL)) return lua_isnil(L, fields + OBJECT_MATERIAL);
    return find_material(walk, fields + OBJECT_MATERIAL, (int[PROPERTY_LAYERS]){0})->borrows_surface;
}

/* The scripts make an object of each part. */
static void visit(SceneWalk *walk, int fields, mat4 model) {
    lua_State *L = walk->L;
    if (lua_isnil(L, fields + OBJECT_MATERIAL) && lua_isnil(L, fields + OBJECT_MESH)) return;
    if (!goes_by_parts(walk, fields)) {
        add_instance(walk, fields, 0, model);
        return;
    }
    lua_pushvalue(L, fields - 1);
    lua_pushvalue(L, fields + OBJECT_EDITS);
    scene_walk_ask(walk, "parts", 2);
    int parts = lua_gettop(L);
    for (int k = 1; lua_rawgeti(L, parts, k) == LUA_TTABLE; k++) {
        add_instance(walk, scene_walk_read(walk), k, model);
        lua_settop(L, parts);
    }
}

int draw_list_fill(DrawList *list) {
    lua_State *L = list->L;
    lua_getfield(L, AT_REQUEST, "described");
    lua_getfield(L, AT_REQUEST, "plain");
    lua_getfield(L, AT_REQUEST, "forced");
    lua_newtable(L);
    Filling filling = {list};
    get_vector(L, AT_REQUEST, "eye", filling.eye, 3);
    get_vector(L, AT_REQUEST, "forward", filling.forward, 3);
    list->runtime->walks++;
    SceneWalk walk = {L, AT_REQUEST, visit, &filling};
    scene_walk(&walk);
    return walk.number;
}

void draw_list_release(DrawList *list) {
    arena_release(&list->arena);
    free(list->instances.at);
    free((void *)list->items.at);
    free(list->planes);
    free(list->fragments.at);
    *list = (DrawList){&draw_list_kind};
}

void item_push(const Item *item, int which) {
    lua_rawgetp(item->list->L, AT_ANCHORS, item->state);
    lua_getiuservalue(item->list->L, -1, which);
    lua_remove(item->list->L, -2);
}
