/* Passes and draw lists, and running Lua as a shader. scripts/types/drawing.lua describes each function. */
#include "bind/native.h"

#include "render/drawing.h"
#include "render/items.h"
#include "render/reports.h"
#include "render/scene_walk.h"
#include "render/watchdog.h"
#include <cglm/box.h>

static int l_new_pass(lua_State *L) {
    pass_push(L, 1);
    return 1;
}

static int l_release_pass(lua_State *L) {
    pass_release(L, lua_touserdata(L, 1));
    return 0;
}

static int l_new_state(lua_State *L) {
    state_push(L);
    return 1;
}

/* Lays out the stack as draw_list.h describes it. */
static DrawList *enter(lua_State *L) {
    DrawList *list = userdata_check(L, AT_LIST, &draw_list_kind);
    lua_settop(L, AT_STEP);
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    for (int k = AT_ANCHORS; k <= AT_SUPPORT; k++) lua_getiuservalue(L, AT_LIST, k - AT_STEP);
    lua_getfield(L, AT_SUPPORT, "object");
    list->L = L;
    list->runtime = runtime_of(L);
    return list;
}

static int l_new_list(lua_State *L) {
    userdata_push(L, &draw_list_kind, sizeof(DrawList), AT_SUPPORT - AT_STEP);
    lua_newtable(L);
    lua_rotate(L, AT_LIST, 2);
    for (int k = AT_SUPPORT; k >= AT_ANCHORS; k--) lua_setiuservalue(L, AT_LIST, k - AT_STEP);
    lua_pushinteger(L, draw_list_fill(enter(L)));
    lua_setfield(L, AT_REQUEST, "last_number");
    lua_settop(L, AT_LIST);
    return 1;
}

static int l_release_list(lua_State *L) {
    draw_list_release(userdata_check(L, 1, &draw_list_kind));
    return 0;
}

static int cancel(lua_State *L) { return luaL_error(L, "the frame was cancelled"); }

static int l_bind(lua_State *L) {
    DrawList *list = enter(L);
    bool is_bound = items_bind(list);
    if (!is_bound && watchdog_is_stopping()) return cancel(L);
    lua_newtable(L);
    if (is_bound) {
        reports_survey(list);
    } else {
        reports_push_failure(list->items.at[list->items.count - 1], NULL);
        lua_setfield(L, -2, "failure");
    }
    return 1;
}

static int l_draw(lua_State *L) {
    DrawList *list = enter(L);
    if (list->bind != list->runtime->binds) return luaL_error(L, "the list must be the last that was bound");
    lua_newtable(L);
    return drawing_run(list) ? 1 : cancel(L);
}

typedef struct {
    int objects; /* The stack index of their list. */
    vec3 box[2];
} Listing;

static void list_object(SceneWalk *walk, int fields, mat4 model) {
    Listing *listing = walk->context;
    lua_pushvalue(walk->L, fields - 1);
    lua_rawseti(walk->L, listing->objects, (lua_Integer)lua_rawlen(walk->L, listing->objects) + 1);
    const Mesh *mesh = mesh_test(walk->L, fields + OBJECT_MESH);
    if (!mesh) return;
    vec3 box[2];
    glm_vec3_copy((float *)mesh->min, box[0]);
    glm_vec3_copy((float *)mesh->max, box[1]);
    glm_aabb_transform(box, model, box);
    glm_aabb_merge(listing->box, box, listing->box);
}

static int l_list_objects(lua_State *L) {
    lua_settop(L, 1);
    lua_newtable(L);
    Listing listing = {2};
    glm_aabb_invalidate(listing.box);
    scene_walk(&(SceneWalk){L, 1, list_object, &listing});
    if (!glm_aabb_isvalid(listing.box)) return 1;
    vector_push(L, listing.box[0], 3);
    vector_push(L, listing.box[1], 3);
    return 3;
}

static int l_shade(lua_State *L) {
    Runtime *runtime = runtime_of(L);
    Shading before = runtime->shading;
    bool was_drawing = runtime->is_drawing, is_lane = get_flag(L, 1, "is_lane");
    runtime->shading =
        (Shading){get_flag(L, 1, "linear"), is_lane ? L : NULL, .samples = (int)get_number(L, 1, "samples")};
    runtime->is_drawing |= get_flag(L, 1, "is_shader");
    bool has_handler = lua_getfield(L, 1, "handler") != LUA_TNIL;
    lua_replace(L, 1);
    bool is_done = lua_pcall(L, lua_gettop(L) - 2, 1, has_handler) == LUA_OK;
    if (is_lane && runtime->shading.discarded) {
        lua_pushnil(L);
        is_done = true;
    }
    runtime->shading = before;
    runtime->is_drawing = was_drawing;
    return is_done ? 1 : lua_error(L);
}

static int l_progress(lua_State *L) {
    lua_pushnumber(L, runtime_of(L)->is_drawing ? raster_progress(runtime_of(L)->raster) : 0);
    return 1;
}

void native_add_drawing(lua_State *L, Runtime *runtime) {
    static const luaL_Reg functions[] = {{"new_pass", l_new_pass},
                                         {"new_state", l_new_state},
                                         {"new_list", l_new_list},
                                         {"release_list", l_release_list},
                                         {"list_objects", l_list_objects},
                                         {"bind", l_bind},
                                         {"draw", l_draw},
                                         {"shade", l_shade},
                                         {"progress", l_progress},
                                         {0}};
    set_functions(L, functions, runtime);
    userdata_define(L, &draw_list_kind, (const luaL_Reg[]){{"__gc", l_release_list}, {0}}, 0);
    userdata_define(L, &pass_kind, (const luaL_Reg[]){{"__gc", l_release_pass}, {0}}, 0);
    userdata_define(L, &state_kind, (const luaL_Reg[]){{0}}, 0);
    userdata_define(L, &material_kind, (const luaL_Reg[]){{0}}, 0);
    lua_pop(L, 4);
}
