/* Each part is a profile turned about an axis. A profile is the path of a belt round a list of wheels: arcs joined by
 * their common tangents. So it has no crease, every edge is a bevel, and its normals are exact. */
#include "assets/mesh/shader_ball.h"

#include "base/memory.h"
#include <cglm/vec3.h>
#include <stdlib.h>

/* A circle, `out` from the axis and `up` along it. The surface is convex round a positive radius, and concave round a
 * negative one. */
typedef struct {
    double out, up, radius;
} Wheel;

/* A point of a profile. `facing` is its normal's angle from the outward direction, and `along` the length so far. */
typedef struct {
    double out, up, facing, along;
} Ring;

typedef struct {
    vec3 centre, axis, seam;
    const Wheel *wheels; /* They go from the axis at the bottom to the axis at the top. */
    int wheel_count;
    Ring *rings;
    uint32_t ring_count;
} Part;

static const double GUTTER = 0.02; /* between the parts' uvs, as a length of profile */

static void add_ring(Part *part, Wheel wheel, double facing) {
    Ring ring = {MAX(wheel.out + wheel.radius * cos(facing), 0), wheel.up + wheel.radius * sin(facing), facing};
    if (part->ring_count) {
        const Ring *last = &part->rings[part->ring_count - 1];
        double step = hypot(ring.out - last->out, ring.up - last->up);
        if (step < 1e-6) return; /* The wheel touches the one before it. */
        ring.along = last->along + step;
    }
    part->rings[part->ring_count++] = ring;
}

/* Gives the way that the belt faces between two wheels. */
static double tangent_facing(Wheel from, Wheel to) {
    double out = to.out - from.out, up = to.up - from.up;
    return atan2(up, out) - acos(MAX(-1, MIN((from.radius - to.radius) / hypot(out, up), 1)));
}

/* A bevel is small, so it may turn three times as far in a step as the dome does. */
static void add_arc(Part *part, Wheel wheel, double from, double to, int64_t segments) {
    double way = wheel.radius < 0 ? -1 : 1, turns = way * (to - from) / (2 * M_PI);
    turns -= floor(turns);
    int steps = (int)ceil(turns * (double)segments / (fabs(wheel.radius) < 0.1 ? 3 : 1));
    for (int k = 0; k <= steps; k++) add_ring(part, wheel, from + way * 2 * M_PI * turns * k / MAX(steps, 1));
}

static bool trace_profile(Part *part, int64_t segments, Error *error) {
    part->rings = calloc((size_t)part->wheel_count * ((size_t)segments + 1), sizeof(Ring));
    if (!part->rings) return error_set(error, "not enough memory for the mesh");
    double facing = -M_PI / 2;
    for (int k = 0; k < part->wheel_count; k++) {
        const Wheel *wheel = &part->wheels[k];
        double leaving = k + 1 < part->wheel_count ? tangent_facing(wheel[0], wheel[1]) : M_PI / 2;
        if (wheel->radius == 0)
            add_ring(part, *wheel, leaving);
        else
            add_arc(part, *wheel, facing, leaving, segments);
        facing = leaving;
    }
    return true;
}

static void set_vertex(Mesh *mesh, uint32_t vertex, Part *part, const Ring *ring, const float uv[2]) {
    vec3 outward, position, normal;
    float tangent[4] = {[3] = 1};
    glm_vec3_copy(part->seam, outward);
    glm_vec3_rotate(outward, uv[0] < 1 ? 2 * GLM_PIf * uv[0] : 0, part->axis);
    glm_vec3_cross(part->axis, outward, tangent);
    glm_vec3_copy(part->centre, position);
    glm_vec3_muladds(part->axis, (float)ring->up, position);
    glm_vec3_muladds(outward, (float)ring->out, position);
    glm_vec3_scale(part->axis, (float)sin(ring->facing), normal);
    glm_vec3_muladds(outward, (float)cos(ring->facing), normal);
    mesh_set(mesh, VERTEX_POSITION, 3, vertex, position);
    mesh_set(mesh, VERTEX_NORMAL, 3, vertex, normal);
    mesh_set(mesh, VERTEX_TANGENT, 4, vertex, tangent);
    mesh_set(mesh, VERTEX_UV, 2, vertex, uv);
}

static double length_of(const Part *part) { return part->rings[part->ring_count - 1].along + GUTTER; }

/* u goes round the axis. The parts share v by the lengths of their profiles, which makes a texel about square. */
static bool turn_parts(Mesh *mesh, Part *parts, int count, int64_t segments, Error *error) {
    int64_t rings = 0;
    double length = 0, start = GUTTER / 2;
    for (int k = 0; k < count; k++) {
        rings += parts[k].ring_count;
        length += length_of(&parts[k]);
    }
    if (!mesh_create(mesh, rings * (segments + 1), 2 * (rings - count) * segments, error) ||
        !mesh_add_attribute(mesh, VERTEX_NORMAL, 3, error) || !mesh_add_attribute(mesh, VERTEX_TANGENT, 4, error) ||
        !mesh_add_attribute(mesh, VERTEX_UV, 2, error))
        return false;
    uint32_t vertex = 0, *index = mesh->indices, columns = (uint32_t)segments;
    for (Part *part = parts; part < parts + count; start += length_of(part++)) {
        for (uint32_t row = 0; row < part->ring_count; row++) {
            for (uint32_t column = 0; column <= columns; column++, vertex++) {
                const Ring *ring = &part->rings[row];
                float uv[] = {(float)column / (float)columns, (float)((start + ring->along) / length)};
                set_vertex(mesh, vertex, part, ring, uv);
                if (row + 1 == part->ring_count || column == columns) continue;
                uint32_t above = vertex + columns + 1;
                uint32_t corners[] = {vertex, vertex + 1, above + 1, vertex, above + 1, above};
                for (int k = 0; k < COUNT_OF(corners); k++) *index++ = corners[k];
            }
        }
    }
    return mesh_finish(mesh, error);
}

/* A wheel at a distance from the ball's centre, and an angle from its axis. */
static Wheel polar(double distance, double degrees, double radius) {
    return (Wheel){distance * sin(degrees * M_PI / 180), distance * cos(degrees * M_PI / 180), radius};
}

bool shader_ball_build(Mesh *mesh, int64_t segments, Error *error) {
    const Wheel ball[] = {
        {0, 0, 0.42},              /* the dome */
        polar(0.413, 50.6, 0.007), /* the groove */
        polar(0.405, 48.8, -0.005),
        polar(0.413, 47, 0.007),
        {0, 0, 0.42},
        polar(0.402, 39.5, 0.018), /* the lip of the cut-away */
        polar(0.372, 37.8, 0.008),
        polar(0.29, 50, -0.01),
        polar(0.352, 33.2, 0.004), /* a fin */
        polar(0.262, 43, -0.008),
        {0, 0.17, 0.165}, /* the core */
    };
    const Wheel base[] = {
        {0, 0, 0},
        {0.34, 0.01, 0.01}, /* the plinth */
        {0.34, 0.04, 0.01},
        {0.315, 0.065, 0.005},
        {0.28, 0.075, -0.005},
        {0.255, 0.085, 0.008},
        {0.215, 0.127, -0.03}, /* the neck */
        {0.275, 0.215, 0.004}, /* the thin rim of the cup */
        {0.15, 0.19, -0.01},
        {0, 0.175, 0},
    };
    Part parts[] = {
        {{0, -0.5F, 0}, {0, 1, 0}, {0, 0, -1}, base, COUNT_OF(base)},
        {{0, 0.08F, 0}, {0.64F, 0.22F, 0.74F}, {0, -1, 0}, ball, COUNT_OF(ball)},
    };
    bool built = true;
    for (Part *part = parts; part < parts + COUNT_OF(parts); part++) {
        glm_vec3_normalize(part->axis);
        glm_vec3_muladds(part->axis, -glm_vec3_dot(part->axis, part->seam), part->seam);
        glm_vec3_normalize(part->seam);
        built = built && trace_profile(part, segments, error);
    }
    built = built && turn_parts(mesh, parts, COUNT_OF(parts), segments, error);
    for (int k = 0; k < COUNT_OF(parts); k++) free(parts[k].rings);
    return built;
}
