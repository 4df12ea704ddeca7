#include "render/occluding.h"

#include "render/target.h"

Occlusion *occluding_read(DrawList *list) {
    lua_State *L = list->L;
    Occlusion *occlusion = NULL;
    if (lua_getfield(L, AT_STEP, "occlusion") == LUA_TTABLE) {
        const double *centre = get_components(L, -1, "centre"), *turn = get_components(L, -1, "turn");
        double size = get_number(L, -1, "half_size");
        occlusion = NEW(&list->arena, Occlusion, 1);
        *occlusion = (Occlusion){{.position = {centre[0], centre[1], centre[2] + size},
                                  .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                  .half_size = {size, size},
                                  .distance = size,
                                  .is_orthographic = true},
                                 target_picture(L, -1, "lights")->mipmaps,
                                 (int)get_number(L, -1, "set"),
                                 {turn[0], turn[1]},
                                 target_rows(target_picture(L, -1, "target"))};
    }
    lua_pop(L, 1);
    return occlusion;
}

/* Gives 0 if a shader has a say in the shape of some caster. */
static lua_Integer hash_casters(const DrawList *list, const Occlusion *occlusion) {
    uint64_t hash = hash_bytes(0, occlusion->eye.position, sizeof occlusion->eye.position);
    hash = hash_bytes(hash_word(hash, (Number){.f = occlusion->eye.distance}.u), occlusion->turn, sizeof(double[2]));
    for (QuadratureRow row = 0; row < ROW_MIRROR; row++)
        hash = hash_bytes(hash, quadrature_entry(occlusion->lights, 1, row, 0), sizeof(float[4]) * 4 * GROUP_LIGHTS);
    EACH (at, list->items) {
        const Item *item = *at;
        if (!item->state->is_rigid || item->variant->pipeline.kernel[SHADER_FRAGMENT].discards) return 0;
        hash = hash_word(hash, (uintptr_t)item->instance->mesh);
        hash = hash_bytes(hash, item->instance->model, sizeof item->instance->model);
        hash = hash_word(hash, item->state->raster.cull * 2 + item->state->casts);
    }
    return (lua_Integer)(hash | 1);
}

bool occluding_holds(DrawList *list, const Occlusion *occlusion) {
    lua_State *L = list->L;
    lua_getfield(L, AT_STEP, "occlusion");
    bool holds = lua_getfield(L, -1, "hash") == LUA_TNUMBER && lua_tointeger(L, -1) == hash_casters(list, occlusion);
    lua_pop(L, 1);
    if (!holds) set_boolean(L, "hash", false); /* Drawing may be cancelled half way. */
    lua_pop(L, 1);
    return holds;
}

void occluding_write(DrawList *list, const Occlusion *occlusion) {
    lua_State *L = list->L;
    lua_getfield(L, AT_STEP, "occlusion");
    lua_Integer hash = hash_casters(list, occlusion);
    if (hash) set_integer(L, "hash", hash);
    lua_newtable(L); /* The hash has the meshes' addresses, which no other mesh may then take. */
    for (int k = 0; hash && k < list->instances.count; k++) {
        lua_rawgeti(L, AT_ANCHORS, list->instances.at[k].mesh_anchor);
        lua_rawseti(L, -2, k + 1);
    }
    lua_setfield(L, -2, "meshes");
    set_integer(L, "drawn_set", occlusion->set);
    lua_pop(L, 1);
}
