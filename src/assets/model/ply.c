#include "assets/model/ply.h"

#include "assets/mesh/normals.h"
#include "assets/mesh/polygon.h"
#include "assets/mesh/welding.h"
#include "assets/model/ply_elements.h"
#include <assimp/material.h>
#include <stdlib.h>

static const char *const NAMES[VERTEX_INPUTS] = {
    [VERTEX_POSITION] = " x ",
    " y ",
    " z ",
    [VERTEX_NORMAL] = " nx ",
    " ny ",
    " nz ",
    [VERTEX_UV] = " s u texture_u texture_s tx ",
    " t v texture_v texture_t ty ",
    [VERTEX_COLOR] = " red r diffuse_red ",
    " green g diffuse_green ",
    " blue b diffuse_blue ",
    " alpha diffuse_alpha ",
};

typedef struct {
    int face;
    int corners[3]; /* These count along all the faces' lists of vertices. */
} Triangle;

typedef struct {
    Ply ply;
    Mesh points;                                /* It has the vertices, and no triangles. */
    const PlyColumn *vertices, *uvs, *pictures; /* of faces */
    bool has_face_colors;
    ARRAY(Triangle) triangles;
} Reading;

static int list_start(const PlyColumn *lists, int row) { return row ? lists->ends.at[row - 1] : 0; }

static const PlyColumn *column_of(const Reading *reading, const char *element, int plane) {
    return ply_column(&reading->ply, element, NAMES[plane], false);
}

static bool has_columns(const Reading *reading, const char *element, int first, int count) {
    for (int plane = first; plane < first + count; plane++)
        if (!column_of(reading, element, plane)) return false;
    return true;
}

/* An integer colour is a byte's worth unless it is declared as 16 bits. The one column that may be missing is alpha. */
static float value_at(const PlyColumn *column, int plane, int row) {
    if (!column) return 1;
    bool is_scaled = plane >= VERTEX_COLOR && column->type < SCALAR_FLOAT;
    return (float)(column->values.at[row] / (!is_scaled ? 1 : column->type == SCALAR_UINT16 ? UINT16_MAX : UINT8_MAX));
}

static bool read_attribute(Reading *reading, int first, int size, Error *error) {
    Mesh *points = &reading->points;
    if (!has_columns(reading, "vertex", first, MIN(size, 3))) return true;
    if (!points->plane[first] && !mesh_add_attribute(points, first, size, error)) return false;
    for (int plane = first; plane < first + size; plane++) {
        const PlyColumn *column = column_of(reading, "vertex", plane);
        for (int v = 0; v < points->vertex_count; v++) points->plane[plane][v] = value_at(column, plane, v);
    }
    return true;
}

static bool read_points(Reading *reading, Error *error) {
    if (!has_columns(reading, "vertex", VERTEX_POSITION, 3)) return error_set(error, "its vertices have no x, y and z");
    return mesh_create(&reading->points, column_of(reading, "vertex", VERTEX_POSITION)->values.count, 0, error) &&
           read_attribute(reading, VERTEX_POSITION, 3, error) && read_attribute(reading, VERTEX_NORMAL, 3, error) &&
           read_attribute(reading, VERTEX_UV, 2, error) && read_attribute(reading, VERTEX_COLOR, 4, error);
}

/* MeshLab may save colours both ways, of which one is a filler. */
static bool has_varied_colors(const Mesh *points) {
    for (int plane = VERTEX_COLOR; plane < VERTEX_COLOR + 3; plane++)
        for (int v = 1; points->plane[plane] && v < points->vertex_count; v++)
            if (points->plane[plane][v] != points->plane[plane][0]) return true;
    return false;
}

static void add_polygon(Reading *reading, int face, int start, int count) {
    if (count == 3) PUSH(reading->triangles, (Triangle){face, {start, start + 1, start + 2}});
    if (count <= 3) return;
    uint32_t *vertices = memory_zeroed(4 * (size_t)count, sizeof(uint32_t)), *cut = vertices + count;
    for (int k = 0; k < count; k++) vertices[k] = (uint32_t)reading->vertices->values.at[start + k];
    polygon_triangulate(&reading->points, vertices, (uint32_t)count, cut);
    for (; count >= 3; count--, cut += 3)
        PUSH(reading->triangles, (Triangle){face, {start + (int)cut[0], start + (int)cut[1], start + (int)cut[2]}});
    free(vertices);
}

/* An index of -1 starts another strip. */
static void add_strips(Reading *reading, int face, int start, int count) {
    for (int k = start, length = 0; k < start + count; k++) {
        length = reading->vertices->values.at[k] < 0 ? 0 : length + 1;
        if (length >= 3) PUSH(reading->triangles, (Triangle){face, {k - 1 - length % 2, k - 2 + length % 2, k}});
    }
}

static bool read_faces(Reading *reading, Error *error) {
    const Ply *ply = &reading->ply;
    const PlyColumn *faces = ply_column(ply, "face", " vertex_indices vertex_index ", true);
    reading->vertices = faces ? faces : ply_column(ply, "tristrips", " vertex_indices ", true);
    if (!reading->vertices) return true;
    EACH (vertex, reading->vertices->values)
        if (!(*vertex >= (faces ? 0 : -1) && *vertex < reading->points.vertex_count))
            return error_set(error, "a face has the vertex %g, but there are %d", *vertex,
                             reading->points.vertex_count);
    for (int face = 0; face < reading->vertices->ends.count; face++) {
        int start = list_start(reading->vertices, face);
        (faces ? add_polygon : add_strips)(reading, face, start, reading->vertices->ends.at[face] - start);
    }
    if (!faces) return true;
    reading->uvs = ply_column(ply, "face", " texcoord ", true);
    reading->pictures = ply_column(ply, "face", " texnumber ", false);
    reading->has_face_colors = has_columns(reading, "face", VERTEX_COLOR, 3) && !has_varied_colors(&reading->points);
    return true;
}

/* This and the next are for a part with a vertex for each corner of these triangles. */
static bool add_corner_uvs(const Reading *reading, const Triangle *triangles, Mesh *part, Error *error) {
    if (!part->plane[VERTEX_UV] && !mesh_add_attribute(part, VERTEX_UV, 2, error)) return false;
    for (int v = 0; v < part->vertex_count; v++) {
        int face = triangles[v / 3].face,
            corner = triangles[v / 3].corners[v % 3] - list_start(reading->vertices, face);
        int at = list_start(reading->uvs, face) + 2 * corner;
        for (int k = 0; k < 2 && at + 2 <= reading->uvs->ends.at[face]; k++)
            part->plane[VERTEX_UV + k][v] = (float)reading->uvs->values.at[at + k];
    }
    return true;
}

static bool add_face_colors(const Reading *reading, const Triangle *triangles, Mesh *part, Error *error) {
    if (!part->plane[VERTEX_COLOR] && !mesh_add_attribute(part, VERTEX_COLOR, 4, error)) return false;
    for (int plane = VERTEX_COLOR; plane < VERTEX_COLOR + 4; plane++) {
        const PlyColumn *column = column_of(reading, "face", plane);
        for (int v = 0; v < part->vertex_count; v++)
            part->plane[plane][v] = value_at(column, plane, triangles[v / 3].face);
    }
    return true;
}

static bool make_part(const Reading *reading, const Triangle *triangles, int count, Mesh *part, Error *error) {
    const Mesh *points = &reading->points;
    if (!mesh_create(part, 3 * (int64_t)count, count, error)) return false;
    for (int v = 0; v < part->vertex_count; v++)
        part->indices[v] = (uint32_t)reading->vertices->values.at[triangles[v / 3].corners[v % 3]];
    for (int plane = 0; plane < VERTEX_INPUTS; plane++) {
        if (points->plane[plane] && !part->plane[plane] && !mesh_add_attribute(part, plane, 1, error)) return false;
        for (int v = 0; points->plane[plane] && v < part->vertex_count; v++)
            part->plane[plane][v] = points->plane[plane][part->indices[v]];
    }
    for (int v = 0; v < part->vertex_count; v++) part->indices[v] = (uint32_t)v;
    return (!reading->uvs || add_corner_uvs(reading, triangles, part, error)) &&
           (!reading->has_face_colors || add_face_colors(reading, triangles, part, error)) && mesh_weld(part, error) &&
           model_complete_part(part, mesh_add_creased_normals, PLAIN_TANGENT_UVS, error);
}

/* A face with no picture has the number after the last. */
static int picture_of(const Reading *reading, const Triangle *triangle) {
    double number = reading->pictures ? reading->pictures->values.at[triangle->face] : 0;
    return number >= 0 && number < reading->ply.pictures.count ? (int)number : reading->ply.pictures.count;
}

static int by_picture(const void *a, const void *b, void *reading) {
    int step = picture_of(reading, a) - picture_of(reading, b);
    return step ? step : ((const Triangle *)a)->face - ((const Triangle *)b)->face;
}

static bool make_parts(Reading *reading, Model *model, Error *error) {
    Triangle *triangles = reading->triangles.at;
    int count = reading->triangles.count;
    if (reading->pictures && count) qsort_r(triangles, (size_t)count, sizeof(Triangle), by_picture, reading);
    for (int first = 0, end = 0; first < count; first = end) {
        int picture = picture_of(reading, &triangles[first]);
        while (end < count && picture_of(reading, &triangles[end]) == picture) end++;
        Mesh *part =
            model_add_part(model, "", picture, reading->has_face_colors || reading->points.plane[VERTEX_COLOR]);
        if (!make_part(reading, triangles + first, end - first, part, error)) return false;
    }
    for (int k = 0; k < reading->ply.pictures.count; k++) {
        const char *name = reading->ply.pictures.at[k];
        model_add_fact(model, (Fact){FACT_PROPERTY, k, aiTextureType_DIFFUSE}, _AI_MATKEY_TEXTURE_BASE, name,
                       strlen(name));
    }
    return true;
}

bool ply_read(Model *model, const char *data, size_t size, Error *error) {
    Reading reading = {0};
    bool is_read = ply_parse(&reading.ply, data, size, error) && read_points(&reading, error) &&
                   read_faces(&reading, error) && make_parts(&reading, model, error);
    ply_release(&reading.ply);
    mesh_release(&reading.points);
    free(reading.triangles.at);
    return is_read;
}
