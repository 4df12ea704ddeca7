/* Chooses the views that a light's shadow map holds: no more texels than the picture can show, and only where a shadow
 * can fall. A light's space is like a camera's, which looks down -Z. */
#pragma once

#include <cglm/types.h>
#include <stdbool.h>

enum { MAX_CASCADES = 4, CUBE_FACES = 6, SHADOW_MARGIN = 3 /* texels round a view, for the filter */ };

typedef struct {
    mat4 to_world;
    vec2 half_size; /* of the picture: at a distance of 1, or at any if it is orthographic */
    float near, far;
    bool is_orthographic;
    int rows; /* of pixels, that shadows should look sharp in */
} Viewpoint;

/* Where one draw's vertices are, in a light's space. */
typedef struct {
    vec3 box[2];
    float nearest, farthest;        /* from the camera; the first is of those in view */
    bool casts, is_slab, is_coarse; /* the last, if it may fill the view with no vertex in it */
} Extent;

/* Of x and y in the light's space. Unless it is directional, they are first divided by the distance ahead. */
typedef struct {
    vec2 centre, half_size;
    float density; /* texels for each unit */
} Crop;

typedef struct {
    mat4 to_light;
    int views; /* 0 if nothing casts; CUBE_FACES for a light in the midst of things; or cascades, the widest first */
    Crop crops[MAX_CASCADES]; /* a cube's faces all have the first */
    vec2 nearness; /* times and plus: makes 0 to 1 of a directional light's z, and of another's 1 / distance */

    /* What the caller gives. */
    vec3 position, direction;
    float spread; /* the tangent of half its cone, which may be infinite */
    int side;     /* the most texels along one view */
    bool is_directional;
} Shadow;

/* Sets the `to_light` that extents are to be measured in. */
void shadow_aim(Shadow *shadow, const Viewpoint *eye);

/* Sets the rest, and may turn `to_light`. */
void shadow_fit(Shadow *shadow, const Viewpoint *eye, const Extent *extents, int count);

/* Rows from one view to the next. */
static inline int shadow_pitch(const Shadow *shadow) {
    return shadow->views == CUBE_FACES ? shadow->side * MAX_CASCADES / CUBE_FACES : shadow->side;
}
