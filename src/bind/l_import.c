/* Shaders in other languages, translated into Lua. scripts/import decides which files one may read. */
#include "bind/native.h"

#include "base/words.h"
#include "import/toy/toy.h"
#include "import/unity/unity.h"

/* The arguments of both functions. GLSL has a table in place of TEXT, and no FIND_SHADER. */
enum { PATH = 1, TEXT, BUILTINS, FIND_INCLUDE, FIND_SHADER, KEPT };

typedef struct {
    ImportHost host;
    lua_State *L;
} Host;

static const Kind translation_kind = {"translation"};

typedef struct {
    const Kind *kind;
    ImportResult material;
} Translation;

static int l_release(lua_State *L) {
    arena_release(&((Translation *)lua_touserdata(L, 1))->material.arena);
    return 0;
}

static ImportSource source_at(lua_State *L, int path, int text) {
    ImportSource source = {lua_tostring(L, path)};
    source.text = lua_tolstring(L, text, &source.size);
    return source;
}

/* A finder gives a path and its text, or raises. They stay on the stack until the next is called. */
static bool find(const ImportHost *host, int finder, const char *name, const char *from, ImportSource *found,
                 Error *error) {
    lua_State *L = ((const Host *)host)->L;
    lua_settop(L, KEPT);
    lua_pushvalue(L, finder);
    lua_pushstring(L, name);
    lua_pushstring(L, from);
    if (lua_pcall(L, 2, 2, 0) != LUA_OK)
        return error_set(error, "%s", lua_isstring(L, -1) ? lua_tostring(L, -1) : "it cannot be read");
    *found = source_at(L, -2, -1);
    return true;
}

static bool find_include(const ImportHost *host, const char *name, const char *from, ImportSource *found,
                         Error *error) {
    return find(host, FIND_INCLUDE, name, from, found, error);
}

static bool find_shader(const ImportHost *host, const char *name, const char *from, ImportSource *found, Error *error) {
    return find(host, FIND_SHADER, name, from, found, error);
}

static void push_material(lua_State *L, const ImportResult *material) {
    lua_createtable(L, 0, 3);
    set_string(L, "lua", material->lua);
    lua_createtable(L, material->lines.count, 0);
    for (int k = 0; k < material->lines.count; k++) {
        lua_createtable(L, 0, 3);
        set_string(L, "file", material->lines.at[k].file);
        set_string(L, "aliases", material->lines.at[k].aliases);
        lua_pushinteger(L, material->lines.at[k].line);
        lua_setfield(L, -2, "line");
        lua_rawseti(L, -2, k + 1);
    }
    lua_setfield(L, -2, "lines");
    lua_createtable(L, material->notices.count, 0);
    for (int k = 0; k < material->notices.count; k++) {
        lua_pushstring(L, material->notices.at[k]);
        lua_rawseti(L, -2, k + 1);
    }
    lua_setfield(L, -2, "notices");
}

static int finish(lua_State *L, Translation *translation, bool translated, const Error *error) {
    if (translated) push_material(L, &translation->material);
    arena_release(&translation->material.arena);
    return translated ? 1 : push_failure(L, error->message);
}

/* translate_unity(path, text, builtins, find_include, find_shader) gives a table of `lua`, `lines` and `notices`. */
static int l_translate_unity(lua_State *L) {
    for (int k = PATH; k <= FIND_SHADER; k++) luaL_checktype(L, k, k <= BUILTINS ? LUA_TSTRING : LUA_TFUNCTION);
    lua_settop(L, FIND_SHADER);
    Translation *translation = userdata_push(L, &translation_kind, sizeof(Translation), 0);
    Host host = {{source_at(L, PATH, BUILTINS), find_include}, L};
    host.host.builtins.path = "builtins.cginc";
    Error error;
    bool translated =
        unity_translate(&host.host, find_shader, source_at(L, PATH, TEXT), &translation->material, &error);
    return finish(L, translation, translated, &error);
}

/* Gives a string of the table on top of the stack, which keeps it alive, or NULL. */
static const char *string_field(lua_State *L, const char *name, size_t *size) {
    const char *text = lua_getfield(L, -1, name) == LUA_TSTRING ? lua_tolstring(L, -1, size) : NULL;
    lua_pop(L, 1);
    return text;
}

static ImportSource source_field(lua_State *L, const char *path, const char *text) {
    ImportSource source = {string_field(L, path, NULL)};
    source.text = string_field(L, text, &source.size);
    return source;
}

static ToyFields read_fields(lua_State *L, Arena *arena, const char *name) {
    lua_getfield(L, -1, name);
    ToyFields fields = {.count = (int)lua_rawlen(L, -1)};
    fields.at = NEW(arena, ToyField, fields.count);
    for (int k = 0; k < fields.count; k++) {
        lua_rawgeti(L, -1, k + 1);
        fields.at[k] = (ToyField){string_field(L, "name", NULL), string_field(L, "lua", NULL)};
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return fields;
}

static Toy read_toy(lua_State *L, Arena *arena) {
    lua_pushvalue(L, TEXT);
    Toy toy = {(ToyKind)word_index("fragment shadertoy brdf", string_field(L, "kind", NULL)), lua_tostring(L, PATH),
               string_field(L, "title", NULL)};
    toy.passes.count = (int)lua_rawlen(L, TEXT);
    toy.passes.at = NEW(arena, ToyPass, toy.passes.count);
    for (int k = 0; k < toy.passes.count; k++) {
        lua_rawgeti(L, TEXT, k + 1);
        toy.passes.at[k] = (ToyPass){string_field(L, "name", NULL),
                                     string_field(L, "declarations", NULL),
                                     source_field(L, "common_path", "common"),
                                     source_field(L, "path", "code"),
                                     read_fields(L, arena, "properties"),
                                     read_fields(L, arena, "channels")};
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return toy;
}

/* translate_glsl(path, toy, builtins, find_include) gives the same. scripts/import/glsl.lua describes a toy. */
static int l_translate_glsl(lua_State *L) {
    const int types[] = {LUA_TSTRING, LUA_TTABLE, LUA_TSTRING, LUA_TFUNCTION};
    for (int k = PATH; k <= FIND_INCLUDE; k++) luaL_checktype(L, k, types[k - PATH]);
    lua_settop(L, FIND_SHADER);
    Translation *translation = userdata_push(L, &translation_kind, sizeof(Translation), 0);
    Host host = {{source_at(L, PATH, BUILTINS), find_include}, L};
    host.host.builtins.path = "builtins.glsl";
    Toy toy = read_toy(L, &translation->material.arena);
    Error error;
    return finish(L, translation, toy_translate(&host.host, &toy, &translation->material, &error), &error);
}

void native_add_import(lua_State *L) {
    userdata_define(L, &translation_kind, (const luaL_Reg[]){{"__gc", l_release}, {0}}, 0);
    lua_pop(L, 1);
    luaL_setfuncs(
        L, (const luaL_Reg[]){{"translate_unity", l_translate_unity}, {"translate_glsl", l_translate_glsl}, {0}}, 0);
}
