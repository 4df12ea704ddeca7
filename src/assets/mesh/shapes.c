/* A simple shape is made of parametric patches over the unit square. From a patch's front, u runs right and v up. */
#include "assets/mesh/shapes.h"

#include "assets/mesh/shader_ball.h"
#include "base/memory.h"
#include <cglm/vec3.h>

typedef struct {
    vec3 position, normal;
    float uv[2]; /* It starts as the patch's own u and v. */
} Point;

typedef void Patch(int patch, double u, double v, Point *point);

struct Shape {
    const char *name;
    Patch *point;
    int patches, usual_segments, least_segments;
    int columns_per_row;                                       /* It is 0 for a shape with one row. */
    bool (*build)(Mesh *mesh, int64_t segments, Error *error); /* for a shape that has no patches */
};

static void set(vec3 v, double x, double y, double z) { glm_vec3_copy((vec3){(float)x, (float)y, (float)z}, v); }

/* Turns u into an angle. 1 gives exactly the same as 0, so that the seam, which is at the back, is closed. */
static double turn(double u) { return 2 * M_PI * ((u < 1 ? u : 0) - 0.5); }

static void sphere(int patch, double u, double v, Point *point) {
    (void)patch;
    double ring = v < 1 ? sin(v * M_PI) : 0;
    set(point->normal, ring * sin(turn(u)), -cos(v * M_PI), ring * cos(turn(u)));
    glm_vec3_scale(point->normal, 0.5F, point->position);
}

/* These are the right and up directions of each side of the cube. */
static const vec3 SIDES[6][2] = {{{1, 0, 0}, {0, 1, 0}},  {{1, 0, 0}, {0, 0, -1}}, {{-1, 0, 0}, {0, 1, 0}},
                                 {{0, 0, -1}, {0, 1, 0}}, {{0, 0, 1}, {0, 1, 0}},  {{1, 0, 0}, {0, 0, 1}}};

static void quad(int patch, double u, double v, Point *point) {
    glm_vec3_cross((float *)SIDES[patch][0], (float *)SIDES[patch][1], point->normal);
    glm_vec3_scale((float *)SIDES[patch][0], (float)(u - 0.5), point->position);
    glm_vec3_muladds((float *)SIDES[patch][1], (float)(v - 0.5), point->position);
}

static void plane(int patch, double u, double v, Point *point) { quad(patch + 1, u, v, point); }

static void cube(int patch, double u, double v, Point *point) {
    quad(patch, u, v, point);
    glm_vec3_muladds(point->normal, 0.5F, point->position);
}

static void cylinder(int patch, double u, double v, Point *point) {
    double x = sin(turn(u)), z = cos(turn(u));
    if (patch == 0) {
        set(point->normal, x, 0, z);
        set(point->position, x / 2, v - 0.5, z / 2);
        return;
    }
    double up = patch == 1 ? 1 : -1, radius = (patch == 1 ? 1 - v : v) / 2;
    set(point->normal, 0, up, 0);
    set(point->position, x * radius, up / 2, z * radius);
    point->uv[0] = (float)(0.5 + x * radius);
    point->uv[1] = (float)(0.5 - up * z * radius);
}

static void torus(int patch, double u, double v, Point *point) {
    (void)patch;
    const double tube = 0.15;
    set(point->normal, cos(turn(v)) * sin(turn(u)), sin(turn(v)), cos(turn(v)) * cos(turn(u)));
    set(point->position, (0.5 - tube) * sin(turn(u)), 0, (0.5 - tube) * cos(turn(u)));
    glm_vec3_muladds(point->normal, (float)tube, point->position);
}

/* This is a tube round the trefoil (sin t + 2 sin 2t, cos t - 2 cos 2t, -sin 3t). */
static void knot(int patch, double u, double v, Point *point) {
    (void)patch;
    const double tube = 0.088, scale = 0.136;
    double t = turn(u);
    vec3 along, out, side;
    set(point->position, sin(t) + 2 * sin(2 * t), cos(t) - 2 * cos(2 * t), -sin(3 * t));
    glm_vec3_scale(point->position, (float)scale, point->position);
    set(along, cos(t) + 4 * cos(2 * t), 4 * sin(2 * t) - sin(t), -3 * cos(3 * t));
    glm_vec3_crossn(along, (vec3){0, 0, 1}, out);
    glm_vec3_crossn(out, along, side);
    glm_vec3_scale(out, (float)cos(turn(v)), point->normal);
    glm_vec3_muladds(side, (float)sin(turn(v)), point->normal);
    glm_vec3_muladds(point->normal, (float)tube, point->position);
}

static const Shape shapes[] = {
    {"sphere", sphere, 1, 96, 3, 2},     {"cube", cube, 6, 1, 1, 1},
    {"plane", plane, 1, 1, 1, 1},        {"quad", quad, 1, 1, 1, 1},
    {"cylinder", cylinder, 3, 96, 3, 0}, {"torus", torus, 1, 96, 3, 2},
    {"knot", knot, 1, 320, 3, 10},       {"shader_ball", NULL, 0, 96, 3, 0, shader_ball_build},
};

const char *shape_name_at(int index) { return index < COUNT_OF(shapes) ? shapes[index].name : NULL; }

static void add_patch(Mesh *mesh, const Shape *shape, int patch, uint32_t columns, uint32_t rows) {
    uint32_t vertex = (uint32_t)patch * (columns + 1) * (rows + 1),
             *index = mesh->indices + (size_t)patch * 6 * columns * rows;
    for (uint32_t row = 0; row <= rows; row++) {
        for (uint32_t column = 0; column <= columns; column++, vertex++) {
            double u = (double)column / columns, v = (double)row / rows;
            Point point = {.uv = {(float)u, (float)v}};
            shape->point(patch, u, v, &point);
            mesh_set(mesh, VERTEX_POSITION, 3, vertex, point.position);
            mesh_set(mesh, VERTEX_NORMAL, 3, vertex, point.normal);
            mesh_set(mesh, VERTEX_UV, 2, vertex, point.uv);
            if (row == rows || column == columns) continue;
            uint32_t above = vertex + columns + 1,
                     corners[] = {vertex, vertex + 1, above + 1, vertex, above + 1, above};
            for (int k = 0; k < COUNT_OF(corners); k++) *index++ = corners[k];
        }
    }
}

bool shape_build(Mesh *mesh, int index, int64_t segments, Error *error) {
    const Shape *shape = &shapes[index];
    int64_t columns = segments ? MIN(segments, MAX_TRIANGLES) : shape->usual_segments;
    if (columns < shape->least_segments)
        return error_set(error, "a %s needs at least %d segments", shape->name, shape->least_segments);
    if (shape->build) return shape->build(mesh, columns, error);
    int64_t rows = shape->columns_per_row ? MAX(columns / shape->columns_per_row, shape->least_segments) : 1;
    if (!mesh_create(mesh, shape->patches * (columns + 1) * (rows + 1), 2 * columns * rows * shape->patches, error) ||
        !mesh_add_attribute(mesh, VERTEX_NORMAL, 3, error) || !mesh_add_attribute(mesh, VERTEX_UV, 2, error))
        return false;
    for (int patch = 0; patch < shape->patches; patch++)
        add_patch(mesh, shape, patch, (uint32_t)columns, (uint32_t)rows);
    return mesh_finish(mesh, error);
}
