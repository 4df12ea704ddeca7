#include "bind/native.h"

#include "render/watchdog.h"

static const Kind runtime_kind = {"runtime"};

static int l_release(lua_State *L) {
    Runtime *runtime = lua_touserdata(L, 1);
    jit_destroy(runtime->jit);
    raster_destroy(runtime->raster);
    pool_destroy(runtime->pool);
    return 0;
}

int native_open(lua_State *L) {
    /* Made before any other userdata, so that closing the state releases it after them. */
    userdata_define(L, &runtime_kind, (const luaL_Reg[]){{"__gc", l_release}, {0}}, 0);
    Runtime *runtime = userdata_push(L, &runtime_kind, sizeof(Runtime), 0);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &runtime_kind);
    runtime->pool = pool_create();
    runtime->jit = jit_create();
    runtime->raster = raster_create();

    lua_newtable(L);
    value_open(L, &runtime->shading);
    watchdog_open(L, runtime->raster);
    native_add_services(L, runtime);
    native_add_heap(L);
    native_add_files(L);
    native_add_processes(L);
    native_add_json(L);
    native_add_images(L);
    native_add_targets(L, runtime);
    native_add_videos(L);
    native_add_meshes(L);
    native_add_models(L, runtime);
    native_add_gltf(L);
    native_add_baking(L);
    native_add_import(L);
    native_add_listings(L);
    native_add_compiler(L);
    native_add_enums(L);
    native_add_drawing(L, runtime);
    return 1;
}
