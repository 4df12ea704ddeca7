#include "render/scene_walk.h"

#include "value/value.h"
#include <cglm/affine.h>
#include <cglm/euler.h>

const char *const scene_walk_fields[] = {"mesh",       "material", "position",  "rotation", "scale",
                                         "properties", "children", "materials", NULL};

void scene_walk_ask(const SceneWalk *walk, const char *name, int arguments) {
    lua_State *L = walk->L;
    lua_createtable(L, walk->depth + 1, 0);
    for (int k = 0; k <= walk->depth; k++) {
        lua_pushinteger(L, walk->path[k]);
        lua_rawseti(L, -2, k + 1);
    }
    lua_setfield(L, walk->request, "path");
    call_method(L, walk->request, name, arguments);
}

__attribute__((noreturn)) static void reject(const SceneWalk *walk, const char *field, int value, const char *wanted) {
    lua_pushstring(walk->L, field);
    lua_pushvalue(walk->L, value);
    lua_pushstring(walk->L, wanted);
    scene_walk_ask(walk, "reject", 3);
    __builtin_unreachable();
}

void scene_walk_reject(const SceneWalk *walk, int fields, ObjectSlot slot, const char *wanted) {
    reject(walk, scene_walk_fields[slot], fields + (int)slot, wanted);
}

/* The scripts judge a key that is not ours, once in a walk. It is below its value on the stack. */
static void check_key(const SceneWalk *walk, int key) {
    lua_pushvalue(walk->L, key);
    scene_walk_ask(walk, "check_key", 1);
    lua_pushvalue(walk->L, key);
    lua_pushboolean(walk->L, true);
    lua_rawset(walk->L, walk->keys);
}

int scene_walk_read(const SceneWalk *walk) {
    lua_State *L = walk->L;
    int object = lua_gettop(L), fields = object + 1, key = fields + OBJECT_SLOTS;
    luaL_checkstack(L, OBJECT_SLOTS + 2 * LUA_MINSTACK, NULL);
    lua_settop(L, key);
    for (; lua_next(L, object); lua_settop(L, key)) {
        lua_pushvalue(L, key);
        int known = lua_rawget(L, walk->keys);
        if (known == LUA_TNUMBER) lua_copy(L, -2, fields + (int)lua_tointeger(L, -1));
        if (known == LUA_TNIL) check_key(walk, key);
    }
    if (!lua_getmetatable(L, object)) return fields;
    lua_pop(L, 1);
    for (int k = 0; scene_walk_fields[k]; k++) {
        lua_getfield(L, object, scene_walk_fields[k]);
        lua_replace(L, fields + k);
    }
    return fields;
}

static void read_vector(const SceneWalk *walk, int fields, ObjectSlot slot, vec3 result) {
    float value[4] = {slot == OBJECT_SCALE ? 1.0F : 0.0F};
    bool is_given = !lua_isnil(walk->L, fields + (int)slot);
    int size = is_given ? vector_read(walk->L, fields + (int)slot, false, value) : 1;
    if (size != 3 && (size != 1 || (is_given && slot != OBJECT_SCALE)))
        scene_walk_reject(walk, fields, slot, slot == OBJECT_SCALE ? "a number or a float3" : "a float3");
    for (int k = 0; k < 3; k++) result[k] = value[size == 3 ? k : 0];
}

/* An object is scaled, then turned about Z, X and Y, and then moved. */
static void read_transform(const SceneWalk *walk, int fields, mat4 model) {
    vec3 position, angles, scale;
    read_vector(walk, fields, OBJECT_POSITION, position);
    read_vector(walk, fields, OBJECT_ROTATION, angles);
    read_vector(walk, fields, OBJECT_SCALE, scale);
    glm_vec3_scale(angles, GLM_PIf / 180, angles);
    if (glm_vec3_eq(angles, 0))
        glm_mat4_identity(model);
    else
        glm_euler_yxz(angles, model);
    for (int column = 0; column < 3; column++) glm_vec3_scale(model[column], scale[column], model[column]);
    glm_vec3_copy(position, model[3]);
}

/* The window shows a copy in an object's place, with the user's edits to its properties. */
static int read_dressed(const SceneWalk *walk) {
    lua_State *L = walk->L;
    lua_getfield(L, walk->request, "dress");
    lua_pushvalue(L, -2);
    lua_pushinteger(L, walk->number);
    lua_call(L, 2, 2);
    lua_insert(L, -2);
    int fields = scene_walk_read(walk);
    lua_copy(L, fields - 2, fields + OBJECT_EDITS);
    return fields;
}

static void walk_list(SceneWalk *walk, int list, mat4 parent);

static void walk_children(SceneWalk *walk, const void *parent, int fields, mat4 model) {
    lua_State *L = walk->L;
    int children = fields + OBJECT_CHILDREN;
    if (!lua_istable(L, children)) scene_walk_reject(walk, fields, OBJECT_CHILDREN, "a list of objects");
    for (int k = 0; k < walk->depth; k++)
        if (walk->ancestors[k] == parent)
            scene_walk_reject(walk, fields, OBJECT_CHILDREN, "a list that does not lead back to the object itself");
    if (walk->depth == MAX_NESTING && lua_rawlen(L, children))
        scene_walk_reject(walk, fields, OBJECT_CHILDREN, "nested within the limit of 256 deep");
    if (walk->depth == MAX_NESTING) return;
    walk->ancestors[walk->depth++] = parent;
    walk_list(walk, children, model);
    walk->depth--;
}

/* The object is on top of the stack. */
static void walk_object(SceneWalk *walk, mat4 parent) {
    lua_State *L = walk->L;
    if (!lua_istable(L, -1))
        reject(walk, NULL, lua_gettop(L), "a table such as { mesh = Mesh.sphere(), material = m }");
    if (walk->number > MAX_OBJECTS) reject(walk, NULL, lua_gettop(L), "within the limit of 1 million objects");
    const void *object = lua_topointer(L, -1);
    int fields = walk->dresses ? read_dressed(walk) : scene_walk_read(walk);
    mat4 model;
    read_transform(walk, fields, model);
    if (parent) glm_mul(parent, model, model);
    walk->visit(walk, fields, model);
    if (!lua_isnil(L, fields + OBJECT_CHILDREN)) walk_children(walk, object, fields, model);
}

/* Says whether a table's keys are just 1 to `count`. */
static bool is_plain_list(lua_State *L, int list, int count) {
    int keys = 0;
    for (lua_pushnil(L); lua_next(L, list); lua_pop(L, 1)) {
        lua_Integer key = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        keys += key >= 1 && key <= count ? 1 : count + 1;
        if (keys > count) break;
    }
    return keys == count;
}

static void walk_list(SceneWalk *walk, int list, mat4 parent) {
    lua_State *L = walk->L;
    int top = lua_gettop(L), count = (int)lua_rawlen(L, list);
    if (!is_plain_list(L, list, count)) {
        lua_pushvalue(L, list);
        scene_walk_ask(walk, "check_list", 1);
    }
    for (int k = 1; k <= count; k++) {
        lua_settop(L, top);
        lua_rawgeti(L, list, k);
        if (!lua_toboolean(L, -1)) continue; /* `visible and object` leaves a false in the list. */
        walk->path[walk->depth] = k;
        walk->number++;
        walk_object(walk, parent);
    }
    lua_settop(L, top);
}

void scene_walk(SceneWalk *walk) {
    lua_State *L = walk->L;
    lua_newtable(L);
    walk->keys = lua_gettop(L);
    for (int k = 0; scene_walk_fields[k]; k++) set_integer(L, scene_walk_fields[k], k);
    if (lua_getfield(L, walk->request, "backdrop") == LUA_TTABLE) walk_object(walk, NULL);
    walk->number = (int)get_number(L, walk->request, "first_number");
    walk->dresses = get_flag(L, walk->request, "dress");
    vec3 pivot;
    mat4 turn;
    get_vector(L, walk->request, "pivot", pivot, 3);
    glm_rotate_atm(turn, pivot, glm_rad((float)get_number(L, walk->request, "turn")), GLM_YUP);
    lua_getfield(L, walk->request, "objects");
    walk_list(walk, lua_gettop(L), get_flag(L, walk->request, "turn") ? turn : NULL);
    lua_settop(L, walk->keys - 1);
}
