#include "render/casting.h"

#include "render/target.h"
#include <string.h>

/* Reads the camera from the table on top of the stack. */
static Viewpoint read_viewpoint(lua_State *L) {
    Viewpoint eye = {.near = get_number(L, -1, "near"),
                     .far = get_number(L, -1, "far"),
                     .distance = get_number(L, -1, "distance"),
                     .rows = get_number(L, -1, "rows"),
                     .is_orthographic = get_flag(L, -1, "is_orthographic")};
    memcpy(eye.position, get_components(L, -1, "position"), sizeof eye.position);
    memcpy(eye.half_size, get_components(L, -1, "half_size"), sizeof eye.half_size);
    const double *view = get_components(L, -1, "view");
    for (size_t row = 0; row < 3; row++) memcpy(eye.axes[row], view + 4 * row, sizeof eye.axes[row]);
    return eye;
}

/* Reads one light's request, which is on top of the stack. */
static Shadow read_shadow(lua_State *L) {
    const Picture *map = target_picture(L, -1, "target");
    Shadow shadow = {{.spread = get_number(L, -1, "spread"), .is_directional = get_flag(L, -1, "is_directional")},
                     {target_rows(map), map->image.width, map->image.height}};
    memcpy(shadow.light.position, get_components(L, -1, "position"), sizeof shadow.light.position);
    memcpy(shadow.light.direction, get_components(L, -1, "direction"), sizeof shadow.light.direction);
    return shadow;
}

Casting *casting_read(DrawList *list) {
    lua_State *L = list->L;
    Casting *casting = NULL;
    if (lua_getfield(L, AT_STEP, "casting") == LUA_TTABLE) {
        int count = (int)lua_rawlen(L, -1);
        casting = NEW(&list->arena, Casting, 1);
        *casting = (Casting){read_viewpoint(L), NEW(&list->arena, Shadow, count), count};
        for (int k = 0; k < count; k++) {
            lua_rawgeti(L, -1, k + 1);
            casting->shadows[k] = read_shadow(L);
            lua_pop(L, 1);
        }
    }
    lua_pop(L, 1);
    return casting;
}

/* Writes into the request on top of the stack. A grid's points are relative to the camera, and a shader's are not. */
static void write_shadow(lua_State *L, const Shadow *shadow, const Viewpoint *eye) {
    const ShadowGrid *grid = &shadow->grid;
    double world_origin[] = {-eye->position[0], -eye->position[1], -eye->position[2]};
    Numeric *to_light = numeric_push(L, 4, 4);
    for (size_t row = 0; row < 4; row++) {
        const Linear *function = row < 3 ? &grid->axes[row] : &grid->key;
        memcpy(&to_light->at[4 * row], function->slope, sizeof function->slope);
        to_light->at[4 * row + 3] = linear_at(function, world_origin);
    }
    lua_setfield(L, -2, "to_light");
    _Static_assert(COUNT_OF(grid->bounds) == 16, "the bounds of the slices fill a float4x4");
    memcpy(numeric_push(L, 4, 4)->at, grid->bounds, sizeof grid->bounds);
    lua_setfield(L, -2, "slices");
    Numeric *usual = numeric_push(L, 4, 4);
    for (int k = 0; k < 8; k++)
        usual->at[k] = (double)shadow_map_entry(&shadow->map, 0, SHADOW_TARGET_SLICE, k / 4)[k % 4];
    memcpy(&usual->at[8], &grid->bounds[SHADOW_TARGET_SLICE - 1], sizeof(double[2]));
    lua_setfield(L, -2, "usual");
    lua_pushboolean(L, grid->face_count == SHADOW_FACES);
    lua_setfield(L, -2, "is_cube");
}

void casting_write(lua_State *L, const Casting *casting) {
    lua_getfield(L, AT_STEP, "casting");
    for (int k = 0; k < casting->count; k++) {
        lua_rawgeti(L, -1, k + 1);
        write_shadow(L, &casting->shadows[k], &casting->eye);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}
