/* Render targets: the pictures that moonlit draws or computes for shaders to read. Users see only textures of them. */
#include "bind/native.h"

#include "assets/image/panorama.h"
#include "raster/occlusion.h"
#include <stdlib.h>
#include <string.h>

static Picture *push_target(lua_State *L) {
    Picture *target = picture_push(L);
    target->is_target = true;
    target->image.format = PIXELS_FLOAT;
    return target;
}

static Picture *check_target(lua_State *L, int index) {
    Picture *target = userdata_check(L, index, &picture_kind);
    luaL_argcheck(L, target->is_target, index, "target expected");
    return target;
}

static void make_room(lua_State *L, Picture *target, lua_Integer width, lua_Integer height, TexelFormat format,
                      int levels) {
    Texels texels;
    Error error;
    if (!image_check_size(width, height, &error) ||
        !mipmaps_create(&texels, (int)width, (int)height, format, levels, &error)) {
        luaL_error(L, "%s", error.message);
        __builtin_unreachable();
    }
    free(target->mipmaps[0].data);
    target->mipmaps[0] = texels;
    target->image.width = texels.width;
    target->image.height = texels.height;
    userdata_weigh(L, mipmaps_size(&texels));
}

/* new_target("color" or "depth") gives one texel of zeros. */
static int l_new_target(lua_State *L) {
    bool is_depth = luaL_checkoption(L, 1, NULL, (const char *[]){"color", "depth", NULL});
    Picture *target = push_target(L);
    make_room(L, target, 1, 1, is_depth ? TEXELS_DEPTH : TEXELS_FLOAT, 1);
    memset(target->mipmaps[0].data, 0, mipmaps_size(&target->mipmaps[0]));
    return 1;
}

/* size_target(target, width, height, has_levels) keeps what it holds if it is that size; or else gives true. */
static int l_size_target(lua_State *L) {
    Picture *target = check_target(L, 1);
    const Texels *now = &target->mipmaps[0];
    lua_Integer width = luaL_checkinteger(L, 2), height = luaL_checkinteger(L, 3);
    bool has_levels = lua_toboolean(L, 4) && MAX(width, height) > 1;
    bool differs = now->width != width || now->height != height || (now->levels > 1) != has_levels;
    if (differs) make_room(L, target, width, height, now->format, has_levels ? ALL_LEVELS : 1);
    lua_pushboolean(L, differs);
    return 1;
}

static int l_clear_target(lua_State *L) {
    const Texels *texels = &check_target(L, 1)->mipmaps[0];
    memset(texels->data, 0, mipmaps_size(texels));
    return 0;
}

/* Each takes what the other holds. */
static int l_swap_targets(lua_State *L) {
    Picture *a = check_target(L, 1), *b = check_target(L, 2), first = *a;
    a->image = b->image;
    a->mipmaps[0] = b->mipmaps[0];
    b->image = first.image;
    b->mipmaps[0] = first.mipmaps[0];
    return 0;
}

static int l_blur_panorama(lua_State *L) {
    PendingBlur blur = {check_target(L, 1)->mipmaps, runtime_of(L)->pool, (int)luaL_checkinteger(L, 2)};
    push_target(L)->blur = blur;
    return 1;
}

static int l_build_quadrature(lua_State *L) {
    const Texels *panorama = texture_texels(L, 1, lua_toboolean(L, 2));
    int threads = (int)luaL_checkinteger(L, 3);
    Picture *targets[] = {push_target(L), NULL, NULL};
    for (int k = 1; k < COUNT_OF(targets); k++) targets[k] = push_target(L);
    Quadrature made;
    Error error;
    bool is_built = quadrature_build(&made, panorama, runtime_of(L)->pool, threads, &error);
    targets[0]->mipmaps[0] = made.table;
    targets[1]->mipmaps[0] = made.remainder;
    targets[2]->mipmaps[0] = made.irradiance;
    if (!is_built) return luaL_error(L, "%s", error.message);
    userdata_weigh(L, mipmaps_size(&made.remainder));
    lua_pushnumber(L, made.level_bias);
    return 4;
}

static void add_quadrature_facts(lua_State *L) {
    lua_newtable(L);
    set_integer(L, "lights", GROUP_LIGHTS);
    set_integer(L, "mirrors", GROUP_MIRRORS);
    set_integer(L, "handover", HANDOVER_LEVELS);
    set_integer(L, "rows_per_set", ROWS_PER_SET);
    lua_pushnumber(L, MIRROR_INNER_SLOPE);
    lua_setfield(L, -2, "inner_slope");
    lua_pushnumber(L, MIRROR_OUTER_SLOPE);
    lua_setfield(L, -2, "outer_slope");
    vector_push(L, (float[]){OCCLUSION_WIDTH, OCCLUSION_HEIGHT}, 2);
    lua_setfield(L, -2, "occlusion_size");
    lua_newtable(L);
    set_integer(L, "direction", ROW_LIGHT_DIRECTION);
    set_integer(L, "color", ROW_LIGHT_COLOR);
    set_integer(L, "mirror", ROW_MIRROR);
    lua_setfield(L, -2, "rows");
    lua_setfield(L, -2, "quadrature");
}

/* panorama_of(six images) gives an image. */
static int l_panorama_of(lua_State *L) {
    const Image *faces[CUBE_SIDES];
    for (int k = 0; k < CUBE_SIDES; k++) faces[k] = &((Picture *)userdata_check(L, k + 1, &picture_kind))->image;
    Image *panorama = &picture_push(L)->image;
    Error error;
    if (!panorama_from_faces(panorama, faces, &error)) return luaL_error(L, "%s", error.message);
    userdata_weigh(L, image_size(panorama));
    return 1;
}

void native_add_targets(lua_State *L, Runtime *runtime) {
    static const luaL_Reg functions[] = {{"new_target", l_new_target},       {"size_target", l_size_target},
                                         {"clear_target", l_clear_target},   {"swap_targets", l_swap_targets},
                                         {"blur_panorama", l_blur_panorama}, {"build_quadrature", l_build_quadrature},
                                         {"panorama_of", l_panorama_of},     {0}};
    set_functions(L, functions, runtime);
    add_quadrature_facts(L);
}
