#include "raster/shadow_fit.h"

#include "base/memory.h"
#include <cglm/cglm.h>

static const float PIXELS_PER_TEXEL = 1.6F;
static const float COARSEST = 3;        /* times that, where a finer cascade takes over */
static const float WIDEST = 2.5F;       /* the tangent of half a view; past it a cube is sharper */
static const float DEPTH_RATIO = 1e-3F; /* of the nearest caster to the farthest, which floats still tell apart */

typedef struct {
    const Extent *at;
    int count;
    int left_out; /* or -1 */
} Extents;

static void look_along(Shadow *shadow, const vec3 from, const vec3 direction) {
    vec3 ahead, up = {0, 1, 0};
    glm_vec3_normalize_to((float *)direction, ahead);
    if (fabsf(ahead[1]) > 0.99F) glm_vec3_copy((vec3){0, 0, -1}, up);
    glm_lookat(GLM_VEC3_ZERO, ahead, up, shadow->to_light);
    glm_translate(shadow->to_light, (vec3){-from[0], -from[1], -from[2]});
}

/* A directional light's origin stays put while the camera moves a little, so that its texels do. */
void shadow_aim(Shadow *shadow, const Viewpoint *eye) {
    const float grid = 256;
    vec3 origin;
    for (int k = 0; k < 3; k++) origin[k] = roundf(eye->to_world[3][k] / grid) * grid;
    look_along(shadow, shadow->is_directional ? origin : shadow->position, shadow->direction);
}

static bool is_present(const Extent *extent) { return extent->box[0][0] <= extent->box[1][0]; }

static void add_point(vec3 box[2], vec3 point) {
    glm_vec3_minv(box[0], point, box[0]);
    glm_vec3_maxv(box[1], point, box[1]);
}

static void corner_of(const vec3 box[2], int corner, vec3 point) {
    for (int k = 0; k < 3; k++) point[k] = box[corner >> k & 1][k];
}

/* Keeps x and y inside another box. Gives whether anything is left. */
static bool cut_to(vec3 box[2], vec3 other[2]) {
    for (int k = 0; k < 2; k++) box[0][k] = fmaxf(box[0][k], other[0][k]), box[1][k] = fminf(box[1][k], other[1][k]);
    return box[0][0] < box[1][0] && box[0][1] < box[1][1];
}

static void join(Extents extents, bool casters_only, vec3 box[2]) {
    glm_aabb_invalidate(box);
    for (int k = 0; k < extents.count; k++)
        if (k != extents.left_out && (extents.at[k].casts || !casters_only))
            glm_aabb_merge(box, (vec3 *)extents.at[k].box, box);
}

/* A slab's shadows all involve something else, so the others' bounds hold them. That keeps a wide floor from
 * spreading the texels thin. */
static int largest_slab(const Extent *extents, int count) {
    int largest = -1;
    for (int k = 0; k < count; k++) {
        if (!extents[k].is_slab || !is_present(&extents[k])) continue;
        if (largest < 0 || glm_aabb_size((vec3 *)extents[k].box) > glm_aabb_size((vec3 *)extents[largest].box))
            largest = k;
    }
    return largest;
}

static float box_distance(const vec3 *box, const vec3 point) {
    vec3 outside;
    for (int k = 0; k < 3; k++) outside[k] = fmaxf(fmaxf(box[0][k] - point[k], point[k] - box[1][k]), 0);
    return glm_vec3_norm(outside);
}

/* The size of a texel that looks sharp at some distance from the camera. */
static float sharp_texel(const Viewpoint *eye, float distance) {
    return PIXELS_PER_TEXEL * 2 * eye->half_size[1] * (eye->is_orthographic ? 1 : distance) / (float)eye->rows;
}

/* How far the camera is from the nearest thing that it sees. */
static float nearest_seen(const Shadow *shadow, const Viewpoint *eye, Extents extents) {
    vec3 camera;
    glm_mat4_mulv3((vec4 *)shadow->to_light, (float *)eye->to_world[3], 1, camera);
    float nearest = INFINITY, unseen = INFINITY;
    for (int k = 0; k < extents.count; k++) {
        if (k == extents.left_out || !is_present(&extents.at[k])) continue;
        float to_box = box_distance(extents.at[k].box, camera);
        nearest = fminf(nearest, extents.at[k].is_coarse ? to_box : extents.at[k].nearest);
        unseen = fminf(unseen, to_box);
    }
    return fmaxf(isfinite(nearest) ? nearest : unseen, eye->near);
}

/* Texels come in a few sizes and lie on a grid, so that shadows do not crawl as things move. */
static Crop crop_round(vec3 box[2], float texel, int side) {
    float widest = fmaxf(box[1][0] - box[0][0], box[1][1] - box[0][1]);
    texel = exp2f(ceilf(4 * log2f(fmaxf(texel, widest / (float)(side - 4 * SHADOW_MARGIN - 4)))) / 4);
    Crop crop = {.density = 1 / texel};
    for (int k = 0; k < 2; k++) {
        float low = floorf(box[0][k] / texel) - SHADOW_MARGIN, high = ceilf(box[1][k] / texel) + SHADOW_MARGIN;
        crop.centre[k] = (low + high) / 2 * texel;
        crop.half_size[k] = fminf(high - low, (float)(side - 2 * SHADOW_MARGIN)) / 2 * texel;
    }
    return crop;
}

/* Of what the camera sees up to some distance. */
static void view_bounds(const Shadow *shadow, const Viewpoint *eye, float distance, vec3 box[2]) {
    mat4 to_light;
    glm_mul((vec4 *)shadow->to_light, (vec4 *)eye->to_world, to_light);
    glm_aabb_invalidate(box);
    for (int corner = 0; corner < 8; corner++) {
        float depth = corner & 4 ? distance : eye->near, scale = eye->is_orthographic ? 1 : depth;
        vec3 point = {eye->half_size[0] * (corner & 1 ? scale : -scale),
                      eye->half_size[1] * (corner & 2 ? scale : -scale), -depth};
        glm_mat4_mulv3(to_light, point, 1, point);
        add_point(box, point);
    }
}

/* Casters lie well inside 0 to 1, so that an empty texel is behind them all, even once they are pushed back. */
static void spread_nearness(Shadow *shadow, vec3 casters[2]) {
    float room = glm_aabb_size(casters) / 8;
    shadow->nearness[0] = 1 / (casters[1][2] - casters[0][2] + 2 * room);
    shadow->nearness[1] = (room - casters[0][2]) * shadow->nearness[0];
}

static void fit_cascades(Shadow *shadow, const Viewpoint *eye, Extents extents) {
    vec3 region[2], casters[2], seen[2];
    join(extents, false, region);
    join((Extents){extents.at, extents.count, -1}, true, casters);
    spread_nearness(shadow, casters);
    float nearest = nearest_seen(shadow, eye, extents), reach = eye->near;
    for (int k = 0; k < extents.count; k++) reach = fmaxf(reach, fminf(extents.at[k].farthest, eye->far));
    for (bool goes_on = cut_to(region, casters); goes_on && shadow->views < MAX_CASCADES;) {
        view_bounds(shadow, eye, reach, seen);
        if (!cut_to(region, seen)) return;
        Crop crop = crop_round(region, sharp_texel(eye, nearest), shadow->side);
        if (shadow->views == 0 || crop.density > 1.5F * shadow->crops[shadow->views - 1].density)
            shadow->crops[shadow->views++] = crop;
        reach = fminf(1 / (crop.density * COARSEST * sharp_texel(eye, 1)), reach / 2);
        goes_on = !eye->is_orthographic && reach > nearest;
    }
}

/* The bounds of x and y over the distance ahead, once turned. They are infinite if something is not ahead. */
static void project(Extents extents, mat4 turn, vec3 region[2]) {
    glm_aabb_invalidate(region);
    for (int k = 0; k < extents.count; k++) {
        for (int corner = 0; corner < 8 && k != extents.left_out && is_present(&extents.at[k]); corner++) {
            vec3 point;
            corner_of(extents.at[k].box, corner, point);
            glm_mat4_mulv3(turn, point, 0, point);
            bool is_ahead = point[2] < 0;
            add_point(region, is_ahead ? (vec3){point[0] / -point[2], point[1] / -point[2]} : (vec3){FLT_MAX, FLT_MAX});
            if (!is_ahead) add_point(region, (vec3){-FLT_MAX, -FLT_MAX});
        }
    }
}

/* A wide light turns to face what it lights. Gives the turn. */
static void face(Shadow *shadow, vec3 middle, mat4 turn) {
    glm_mat4_identity(turn);
    if (shadow->spread <= WIDEST || !(glm_vec3_norm(middle) > FLT_EPSILON)) return;
    Shadow turned;
    look_along(&turned, GLM_VEC3_ZERO, middle);
    glm_mat4_copy(turned.to_light, turn);
}

static void fit_perspective(Shadow *shadow, const Viewpoint *eye, Extents extents) {
    vec3 all[2], region[2], middle;
    join(extents, false, all);
    if (!glm_aabb_isvalid(all)) return;
    glm_aabb_center(all, middle);
    float texel =
        sharp_texel(eye, nearest_seen(shadow, eye, extents)) / fmaxf(glm_vec3_norm(middle), glm_aabb_radius(all));
    mat4 turn;
    face(shadow, middle, turn);
    project(extents, turn, region);
    float cone = fminf(shadow->spread, FLT_MAX);
    if (!cut_to(region, (vec3[]){{-cone, -cone}, {cone, cone}})) return;
    if (fmaxf(-glm_vec3_min(region[0]), glm_vec3_max(region[1])) <= WIDEST) {
        glm_mul(turn, shadow->to_light, shadow->to_light);
        shadow->views = 1;
        shadow->crops[0] = crop_round(region, texel, shadow->side);
    } else {
        shadow->views = CUBE_FACES;
        float texels = glm_clamp(ceilf(2 / texel), 64, (float)(shadow_pitch(shadow) - 2 * SHADOW_MARGIN));
        shadow->crops[0] = (Crop){{0, 0}, {1, 1}, texels / 2};
    }
    float near = INFINITY, far = 0;
    for (int k = 0; k < extents.count; k++) {
        if (!extents.at[k].casts || !is_present(&extents.at[k])) continue;
        near = fminf(near, box_distance(extents.at[k].box, GLM_VEC3_ZERO));
        far = fmaxf(far, box_distance(extents.at[k].box, GLM_VEC3_ZERO) + glm_aabb_size((vec3 *)extents.at[k].box));
    }
    near = fmaxf(near / sqrtf(1 + 2 * WIDEST * WIDEST),
                 fminf(far, glm_vec3_norm(middle) + glm_aabb_radius(all)) * DEPTH_RATIO);
    glm_vec2_copy((vec2){near, 0}, shadow->nearness);
    if (!(far > 0)) shadow->views = 0;
}

void shadow_fit(Shadow *shadow, const Viewpoint *eye, const Extent *extents, int count) {
    shadow->views = 0;
    (shadow->is_directional ? fit_cascades : fit_perspective)(shadow, eye,
                                                              (Extents){extents, count, largest_slab(extents, count)});
    const Crop *widest = &shadow->crops[0];
    if (!isfinite(widest->density * (widest->half_size[0] + widest->half_size[1]) + shadow->nearness[0]))
        shadow->views = 0;
}
