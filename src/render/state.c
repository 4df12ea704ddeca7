#include "render/state.h"

const Kind state_kind = {"pass state"};

/* These read a field of the table on top of the stack. */
static int integer(lua_State *L, const char *name) { return (int)get_number(L, -1, name); }

static Blending read_blending(lua_State *L, const char *name) {
    Blending blending = {0};
    if (lua_getfield(L, -1, name) == LUA_TTABLE)
        blending = (Blending){integer(L, "source"), integer(L, "destination"), integer(L, "equation")};
    lua_pop(L, 1);
    return blending;
}

static Stencil read_stencil(lua_State *L) {
    Stencil stencil = {0};
    if (lua_getfield(L, -1, "stencil") == LUA_TTABLE)
        stencil = (Stencil){.is_used = true,
                            .test = integer(L, "test"),
                            .ref = integer(L, "ref"),
                            .read_mask = integer(L, "read_mask"),
                            .write_mask = integer(L, "write_mask"),
                            .pass = integer(L, "pass"),
                            .fail = integer(L, "fail"),
                            .depth_fail = integer(L, "depth_fail")};
    lua_pop(L, 1);
    return stencil;
}

static RasterState read_raster_state(lua_State *L) {
    return (RasterState){.cull = integer(L, "cull"),
                         .depth_test = integer(L, "depth_test"),
                         .depth_write = get_flag(L, -1, "depth_write"),
                         .blends = get_flag(L, -1, "color"),
                         .color = read_blending(L, "color"),
                         .alpha = read_blending(L, "alpha"),
                         .channels = (unsigned)integer(L, "channels"),
                         .covers = get_flag(L, -1, "covers"),
                         .slope_offset = (float)get_number(L, -1, "slope_offset"),
                         .depth_offset = (float)get_number(L, -1, "depth_offset"),
                         .stencil = read_stencil(L)};
}

void state_push(lua_State *L) {
    PassState state = {&state_kind,
                       read_raster_state(L),
                       integer(L, "queue"),
                       get_flag(L, -1, "goes_far_to_near"),
                       get_flag(L, -1, "may_go_near_to_far"),
                       get_flag(L, -1, "each_light"),
                       get_flag(L, -1, "skips_main_light"),
                       get_flag(L, -1, "casts"),
                       get_flag(L, -1, "is_rigid"),
                       get_flag(L, -1, "is_reader")};
    *(PassState *)userdata_push(L, &state_kind, sizeof state, STATE_SOURCE) = state;
    lua_getfield(L, -2, "pass");
    lua_setiuservalue(L, -2, STATE_PASS);
    lua_pushvalue(L, -2);
    lua_setiuservalue(L, -2, STATE_SOURCE);
}
