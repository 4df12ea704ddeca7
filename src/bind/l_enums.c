/* native.enums: the names of C's enums, in their order. */
#include "bind/native.h"

#include "render/scene_walk.h"

#define NAME(member, name) name,
#define NAMES_OF(list) ((const char *[]){list(NAME) NULL})

static void add_names(lua_State *L, const char *name, const char *const *names) {
    lua_newtable(L);
    for (int k = 0; names[k]; k++) {
        lua_pushstring(L, names[k]);
        lua_rawseti(L, -2, k + 1);
    }
    lua_setfield(L, -2, name);
}

void native_add_enums(lua_State *L) {
    lua_newtable(L);
    add_names(L, "cull", NAMES_OF(RASTER_CULLS));
    add_names(L, "test", NAMES_OF(RASTER_TESTS));
    add_names(L, "factor", NAMES_OF(RASTER_FACTORS));
    add_names(L, "equation", NAMES_OF(RASTER_EQUATIONS));
    add_names(L, "stencil", NAMES_OF(RASTER_STENCIL_OPS));
    add_names(L, "tone_map", NAMES_OF(RASTER_TONE_MAPS));
    add_names(L, "wrap", texture_wrap_names);
    add_names(L, "filter", texture_filter_names);
    add_names(L, "object", scene_walk_fields);
    lua_setfield(L, -2, "enums");
}
