#include "render/material.h"

#include "base/hash.h"

const Kind material_kind = {"material"};

/* Whatever is not a number or a boolean counts by its address, so `kept` holds on to it, unless that is 0. */
static uint64_t hash_value(lua_State *L, int index, uint64_t hash, int kept) {
    int type = lua_type(L, index);
    if (type == LUA_TBOOLEAN) return hash_word(hash, (uint64_t)lua_toboolean(L, index));
    if (type == LUA_TNUMBER && lua_isinteger(L, index)) return hash_word(hash + 1, (uint64_t)lua_tointeger(L, index));
    if (type == LUA_TNUMBER) return hash_word(hash + 2, (Number){.f = lua_tonumber(L, index)}.u);
    if (kept) {
        lua_pushvalue(L, index);
        lua_rawsetp(L, kept, lua_topointer(L, -1));
    }
    return hash_word(hash + 3, (uintptr_t)lua_topointer(L, index));
}

static uint64_t fingerprint_of(lua_State *L, int material, int kept) {
    uint64_t hash = 0;
    int watched = lua_gettop(L) + 1, table = watched + 1;
    lua_getiuservalue(L, material, MATERIAL_WATCHED);
    for (int k = 1; lua_rawgeti(L, watched, k) == LUA_TTABLE; k++) {
        for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
            hash = hash_value(L, table + 2, hash_value(L, table + 1, hash, kept), kept);
        hash = lua_getmetatable(L, table) ? hash_value(L, table + 1, hash, kept) : hash_word(hash, 0);
        lua_settop(L, watched);
    }
    lua_settop(L, watched - 1);
    return hash;
}

Material *material_push(lua_State *L, int index) {
    static const char *const slots[] = {"defaults", "values", "choices", "by_use", "watched"};
    Material *material = userdata_push(L, &material_kind, sizeof(Material), MATERIAL_DESCRIPTION);
    int self = lua_gettop(L);
    for (int k = 0; k < COUNT_OF(slots); k++) {
        lua_getfield(L, index, slots[k]);
        lua_setiuservalue(L, self, k + 1);
    }
    lua_pushvalue(L, index);
    lua_setiuservalue(L, self, MATERIAL_DESCRIPTION);
    lua_getfield(L, index, "screen");
    material->screen = mesh_test(L, -1);
    material->borrows_surface = get_flag(L, index, "borrows_surface");
    material->follows_properties = get_flag(L, index, "follows_properties");
    material->is_volatile = get_flag(L, index, "is_volatile");
    lua_getfield(L, index, "kept");
    material->fingerprint = fingerprint_of(L, self, lua_gettop(L));
    lua_settop(L, self);
    return material;
}

bool material_holds(lua_State *L, int index) {
    const Material *material = lua_touserdata(L, index);
    return !material->is_volatile && !material->is_overridden && fingerprint_of(L, index, 0) == material->fingerprint;
}

/* Says whether a value can stand for a default as it is, once an integer that stands for a float has become one. */
static bool suits_default(lua_State *L, int value, int usual) {
    int type = lua_type(L, usual);
    if (lua_type(L, value) != type || type == LUA_TSTRING) return false;
    if (type == LUA_TNUMBER && !lua_isinteger(L, usual)) {
        lua_pushnumber(L, lua_tonumber(L, value));
        lua_replace(L, value);
    }
    if (type != LUA_TUSERDATA) return true;
    const Numeric *a = userdata_test(L, usual, &numeric_kind), *b = userdata_test(L, value, &numeric_kind);
    return a && b ? a->rows == b->rows && a->columns == b->columns
                  : userdata_test(L, usual, &texture_kind) && userdata_test(L, value, &texture_kind);
}

void material_override(lua_State *L, int index, int properties, int request) {
    int defaults = lua_gettop(L) + 1, values = defaults + 1, name = defaults + 2, value = defaults + 3;
    lua_getiuservalue(L, index, MATERIAL_DEFAULTS);
    lua_getiuservalue(L, index, MATERIAL_VALUES);
    for (lua_pushnil(L); lua_next(L, properties); lua_settop(L, name)) {
        lua_pushvalue(L, name);
        lua_rawget(L, defaults);
        if (!suits_default(L, value, value + 1)) {
            lua_getiuservalue(L, index, MATERIAL_DESCRIPTION);
            lua_pushvalue(L, name);
            lua_pushvalue(L, value);
            call_method(L, request, "coerce", 3);
            lua_replace(L, value);
        }
        lua_pushvalue(L, name);
        lua_pushvalue(L, value);
        lua_rawset(L, values);
    }
    lua_settop(L, defaults - 1);
}

void material_restore(lua_State *L, int index, int properties) {
    int defaults = lua_gettop(L) + 1, values = defaults + 1, name = defaults + 2;
    lua_getiuservalue(L, index, MATERIAL_DEFAULTS);
    lua_getiuservalue(L, index, MATERIAL_VALUES);
    for (lua_pushnil(L); lua_next(L, properties); lua_settop(L, name)) {
        lua_pushvalue(L, name);
        lua_pushvalue(L, name);
        lua_rawget(L, defaults);
        lua_rawset(L, values);
    }
    lua_settop(L, defaults - 1);
}
