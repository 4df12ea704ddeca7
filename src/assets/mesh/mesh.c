#include "assets/mesh/mesh.h"

#include "assets/mesh/normals.h"
#include "assets/mesh/tangents.h"
#include "base/hash.h"
#include "base/memory.h"
#include <cglm/vec3.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { INDEX_PADDING = 64 };

bool mesh_create(Mesh *mesh, int64_t vertex_count, int64_t triangle_count, Error *error) {
    *mesh = (Mesh){0};
    if (triangle_count > MAX_TRIANGLES)
        return error_set(error, "a mesh of %" PRId64 " triangles is past the limit of 100 million", triangle_count);
    if (vertex_count > 3 * (int64_t)MAX_TRIANGLES)
        return error_set(error, "a mesh of %" PRId64 " vertices is past the limit of 300 million", vertex_count);
    mesh->vertex_count = (int)vertex_count;
    mesh->triangle_count = (int)triangle_count;
    mesh->indices = calloc(3 * (size_t)triangle_count + INDEX_PADDING, sizeof(uint32_t));
    if (!mesh->indices) return error_set(error, "not enough memory for the mesh");
    return mesh_add_attribute(mesh, VERTEX_POSITION, 3, error);
}

bool mesh_add_attribute(Mesh *mesh, int first, int size, Error *error) {
    for (int k = first; k < first + size; k++) {
        mesh->plane[k] = calloc((size_t)mesh->vertex_count + 1, sizeof(float));
        mesh->owns[k] = true;
        if (!mesh->plane[k]) return error_set(error, "not enough memory for the mesh");
    }
    return true;
}

bool mesh_number_corners(Mesh *mesh, const Mesh *source, Error *error) {
    if (!mesh_create(mesh, 3 * (int64_t)source->triangle_count, source->triangle_count, error)) return false;
    for (int k = 0; k < VERTEX_INPUTS; k++) {
        if (!mesh->plane[k] && !mesh_add_attribute(mesh, k, 1, error)) return false;
        for (int v = 0; v < mesh->vertex_count; v++) mesh->plane[k][v] = source->plane[k][source->indices[v]];
    }
    float *handedness = mesh->plane[VERTEX_TANGENT + 3];
    for (int v = 0; v < mesh->vertex_count; v++) {
        mesh->indices[v] = (uint32_t)v;
        handedness[v] = copysignf((float)(v % 3 + 1), handedness[v]);
    }
    return mesh_finish(mesh, error);
}

bool mesh_join(Mesh *mesh, const Mesh *parts, int count, Error *error) {
    int64_t vertices = 0, triangles = 0;
    for (int k = 0; k < count; k++) {
        vertices += parts[k].vertex_count;
        triangles += parts[k].triangle_count;
    }
    if (!mesh_create(mesh, vertices, triangles, error) ||
        !mesh_add_attribute(mesh, VERTEX_NORMAL, VERTEX_INPUTS - VERTEX_NORMAL, error))
        return false;
    uint32_t first = 0, *index = mesh->indices;
    for (const Mesh *part = parts; part < parts + count; part++) {
        for (int k = 0; k < VERTEX_INPUTS; k++)
            memcpy(mesh->plane[k] + first, part->plane[k], sizeof(float) * (size_t)part->vertex_count);
        for (size_t k = 0; k < 3 * (size_t)part->triangle_count; k++) *index++ = first + part->indices[k];
        first += (uint32_t)part->vertex_count;
    }
    return mesh_finish(mesh, error);
}

void mesh_drop_attribute(Mesh *mesh, int first, int size) {
    for (int k = first; k < first + size; k++) {
        if (mesh->owns[k]) free(mesh->plane[k]);
        mesh->plane[k] = NULL;
        mesh->owns[k] = false;
    }
}

void mesh_release(Mesh *mesh) {
    mesh_drop_attribute(mesh, 0, VERTEX_INPUTS);
    free(mesh->indices);
    *mesh = (Mesh){0};
}

static void find_bounds(Mesh *mesh) {
    for (int k = 0; k < 3; k++) {
        float low = INFINITY, high = -INFINITY;
        for (int v = 0; v < mesh->vertex_count; v++) {
            float value = mesh->plane[VERTEX_POSITION + k][v];
            if (!isfinite(value)) continue;
            low = MIN(low, value);
            high = MAX(high, value);
        }
        mesh->min[k] = low <= high ? low : 0;
        mesh->max[k] = low <= high ? high : 0;
    }
}

/* Hashes a position on a fine grid, so that those which differ only by rounding, as along a seam, get the same hash. */
static uint64_t hash_position(const Mesh *mesh, const vec3 position, float size) {
    uint64_t cell = 0;
    for (int k = 0; k < 3; k++) cell = cell << 21 ^ (uint64_t)lrintf((position[k] - mesh->min[k]) / size * 99991);
    return hash_word(0, cell);
}

/* Sets is_closed and is_slab. In a closed mesh each edge is used once in each direction, so an antisymmetric function
 * of its ends sums to zero. The volume is the sum of signed tetrahedra (the divergence theorem), and is positive if the
 * mesh faces outwards. */
static void classify(Mesh *mesh) {
    vec3 size;
    glm_vec3_sub(mesh->max, mesh->min, size);
    uint64_t open_edges = 0;
    double volume = 0, room = (double)size[0] * (double)size[1] * (double)size[2];
    for (size_t k = 0; k < (size_t)mesh->triangle_count; k++) {
        vec3 corner[3], across;
        uint64_t hash[3];
        for (int c = 0; c < 3; c++) {
            mesh_get(mesh, VERTEX_POSITION, 3, mesh->indices[3 * k + (size_t)c], corner[c]);
            hash[c] = hash_position(mesh, corner[c], glm_vec3_max(size));
            glm_vec3_sub(corner[c], mesh->min, corner[c]);
        }
        for (int c = 0; c < 3; c++)
            open_edges += hash[c] * (hash[(c + 1) % 3] >> 7) - hash[(c + 1) % 3] * (hash[c] >> 7);
        glm_vec3_cross(corner[1], corner[2], across);
        volume += (double)glm_vec3_dot(corner[0], across) / 6;
    }
    mesh->is_closed = open_edges == 0 && volume > 0;
    mesh->is_slab = room == 0 || (mesh->is_closed && fabs(volume - room) < room / 1000);
}

static bool add_white(Mesh *mesh, Error *error) {
    if (!mesh_add_attribute(mesh, VERTEX_COLOR, 1, error)) return false;
    for (int v = 0; v < mesh->vertex_count; v++) mesh->plane[VERTEX_COLOR][v] = 1;
    for (int k = 1; k < 4; k++) mesh->plane[VERTEX_COLOR + k] = mesh->plane[VERTEX_COLOR];
    return true;
}

bool mesh_finish(Mesh *mesh, Error *error) {
    if (!mesh->plane[VERTEX_NORMAL] && !mesh_add_smooth_normals(mesh, error)) return false;
    if (!mesh->plane[VERTEX_TANGENT] && !mesh_add_tangents(mesh, PLAIN_TANGENT_UVS, error)) return false;
    if (!mesh->plane[VERTEX_UV] && !mesh_add_attribute(mesh, VERTEX_UV, 2, error)) return false;
    if (!mesh->plane[VERTEX_COLOR] && !add_white(mesh, error)) return false;
    for (int k = 0; k < 2; k++)
        if (!mesh->plane[VERTEX_UV2 + k]) mesh->plane[VERTEX_UV2 + k] = mesh->plane[VERTEX_UV + k];
    find_bounds(mesh);
    classify(mesh);
    return true;
}
