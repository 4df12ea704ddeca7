#include "render/target.h"

Picture *target_picture(lua_State *L, int index, const char *name) {
    lua_getfield(L, index, name);
    Picture *picture = userdata_test(L, -1, &picture_kind);
    lua_pop(L, 1);
    return picture;
}

Rows target_rows(const Picture *picture) {
    const Image *image = &picture->image;
    if (picture->is_target) return (Rows){mipmaps_level(&picture->mipmaps[0], 0).origin, picture->mipmaps[0].stride};
    return (Rows){(char *)image->pixels + image_size(image) - image_size(image) / (size_t)image->height, -image->width};
}

void target_read(lua_State *L, Frame *frame) {
    Picture *colors = target_picture(L, AT_STEP, "image"), *depths = target_picture(L, AT_STEP, "depths");
    const Picture *either = colors ? colors : depths;
    if (!either) return;
    frame->width = either->image.width;
    frame->height = either->image.height;
    if (depths) frame->depths = target_rows(depths);
    get_vector(L, AT_STEP, "depth_curve", frame->depth_curve, 4);
    if (!colors) return;
    frame->colors = target_rows(colors);
    frame->format = colors->image.format;
    colors->image.linear = frame->linear && frame->format == PIXELS_FLOAT;
}

void target_finish(DrawList *list, const Frame *frame) {
    lua_State *L = list->L;
    const Picture *pictures[] = {target_picture(L, AT_STEP, "image"), target_picture(L, AT_STEP, "depths")};
    for (int k = 0; k < COUNT_OF(pictures); k++)
        if (pictures[k] && pictures[k]->is_target)
            mipmaps_finish(&pictures[k]->mipmaps[0], !get_flag(L, AT_STEP, "has_box_levels"), list->runtime->pool,
                           frame->threads[SHADER_VERTEX]);
}
