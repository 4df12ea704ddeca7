/* Models from files other than glTF, and Draco's meshes. scripts/import/model makes sense of their facts. */
#include "bind/native.h"

#include "assets/model/draco.h"
#include "assets/model/model_file.h"
#include "render/watchdog.h"
#include <stdlib.h>

static const Kind model_kind = {"model"};

typedef struct {
    const Kind *kind;
    Model model;
} HeldModel;

static int l_release(lua_State *L) {
    model_release(&((HeldModel *)lua_touserdata(L, 1))->model);
    return 0;
}

/* It is released when the calling function returns. */
static Model *push_model(lua_State *L) {
    HeldModel *held = userdata_push(L, &model_kind, sizeof(HeldModel), 0);
    lua_toclose(L, -1);
    return &held->model;
}

static bool asks_to_stop(void *L) { return watchdog_poll(L); }

/* Each fact is a list of its numbers, with its other fields by name. */
static void push_facts(lua_State *L, const Model *model) {
    static const char *const kinds[] = {"part", "property", "picture", "library", "head", "array", "blend_shapes"};
    lua_createtable(L, model->facts.count, 0);
    for (int k = 0; k < model->facts.count; lua_rawseti(L, -2, ++k)) {
        const Fact *fact = &model->facts.at[k];
        lua_newtable(L);
        for (int n = 0; n < fact->count; lua_rawseti(L, -2, ++n)) lua_pushnumber(L, (lua_Number)fact->numbers[n]);
        set_string(L, "kind", kinds[fact->kind]);
        set_string(L, "name", model->text.at + fact->name);
        set_integer(L, "material", fact->material);
        set_integer(L, "slot", fact->slot);
        lua_pushlstring(L, model->text.at + fact->value, (size_t)fact->value_size);
        lua_setfield(L, -2, "text");
    }
}

static void push_parts(lua_State *L, Model *model) {
    lua_createtable(L, model->parts.count, 0);
    for (int k = 0; k < model->parts.count; lua_rawseti(L, -2, ++k)) {
        Mesh *part = mesh_push(L);
        *part = model->parts.at[k];
        model->parts.at[k] = (Mesh){0};
        mesh_weigh(L, part);
    }
}

/* A child gets none of the other threads, and would wait for ever for a lock that one of them held. */
static Patience prepare_for_child(lua_State *L) {
    jit_pause(runtime_of(L)->jit);
    return (Patience){asks_to_stop, L};
}

/* load_model(path, format) gives the facts and the parts' meshes, or nil and what is wrong. */
static int l_load_model(lua_State *L) {
    const char *path = luaL_checkstring(L, 1), *format = luaL_checkstring(L, 2);
    Model *model = push_model(L);
    Error error;
    if (!model_load(model, path, format, prepare_for_child(L), &error)) return push_failure(L, error.message);
    push_facts(L, model);
    push_parts(L, model);
    return 2;
}

/* join_meshes(list) gives one mesh of them all, or nil and what is wrong. */
static int l_join_meshes(lua_State *L) {
    int count = (int)luaL_len(L, 1);
    Mesh *parts = lua_newuserdatauv(L, (size_t)count * sizeof(Mesh), 0);
    for (int k = 0; k < count; lua_pop(L, 1)) {
        lua_rawgeti(L, 1, k + 1);
        luaL_argcheck(L, mesh_test(L, -1), 1, "meshes expected");
        parts[k++] = *mesh_test(L, -1);
    }
    Mesh *whole = mesh_push(L);
    Error error;
    if (!mesh_join(whole, parts, count, &error)) return push_failure(L, error.message);
    mesh_weigh(L, whole);
    return 1;
}

typedef struct {
    const char *data;
    size_t size;
} Compressed;

typedef struct {
    Model *model;
    int number;
} Decoding;

static void take_array(void *context, int id, ScalarType type, int components, const void *bytes, size_t size) {
    const Decoding *decoding = context;
    Fact fact = {FACT_ARRAY, decoding->number, id, .count = 2, {(float)type, (float)components}};
    model_add_fact(decoding->model, fact, "", bytes, size);
}

static bool decode_all(Model *model, const void *input, Error *error) {
    Decoding decoding = {model, 1};
    for (const Compressed *mesh = input; mesh->data; mesh++, decoding.number++)
        if (!draco_decode(mesh->data, mesh->size, take_array, &decoding)) return error_set(error, "it is damaged");
    return true;
}

/* decode_draco(list of strings) gives the facts of their arrays, or nil and what is wrong. */
static int l_decode_draco(lua_State *L) {
    size_t count = (size_t)luaL_len(L, 1), total = 0;
    Compressed *meshes = lua_newuserdatauv(L, (count + 1) * sizeof(Compressed), 0);
    for (size_t k = 0; k < count; total += meshes[k++].size, lua_pop(L, 1)) {
        luaL_argcheck(L, lua_rawgeti(L, 1, (lua_Integer)k + 1) == LUA_TSTRING, 1, "strings expected");
        meshes[k].data = lua_tolstring(L, -1, &meshes[k].size);
    }
    meshes[count].data = NULL;
    Model *model = push_model(L);
    Error error;
    if (!model_read_in_child(model, decode_all, meshes, total, prepare_for_child(L), &error))
        return push_failure(L, error.message);
    push_facts(L, model);
    return 1;
}

void native_add_models(lua_State *L, Runtime *runtime) {
    static const luaL_Reg functions[] = {
        {"load_model", l_load_model}, {"join_meshes", l_join_meshes}, {"decode_draco", l_decode_draco}, {0}};
    set_functions(L, functions, runtime);
    userdata_define(L, &model_kind, (const luaL_Reg[]){{"__close", l_release}, {0}}, 0);
    lua_pop(L, 1);
}
