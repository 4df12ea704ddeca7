#include "assets/model/primitive.h"

#include "assets/mesh/normals.h"
#include "assets/mesh/placing.h"
#include "assets/mesh/welding.h"
#include "assets/model/lines.h"
#include "assets/model/model.h"
#include <cglm/cglm.h>
#include <stdlib.h>

static const struct {
    int plane, size;
} ATTRIBUTES[PRIMITIVE_ATTRIBUTES] = {{VERTEX_POSITION, 3}, {VERTEX_NORMAL, 3}, {VERTEX_TANGENT, 4},
                                      {VERTEX_UV, 2},       {VERTEX_UV2, 2},    {VERTEX_COLOR, 4}};

/* Gives the place in the list of indices that a triangle's corner is at (section 3.7.2.1). A point or a line is a
 * triangle whose last corner is repeated. */
static uint32_t listed_at(PrimitiveMode mode, uint32_t triangle, uint32_t corner) {
    if (mode == MODE_POINTS) return triangle;
    if (mode < MODE_TRIANGLES) return (mode == MODE_LINES ? 2 * triangle : triangle) + (corner > 0);
    if (mode == MODE_STRIP) return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    if (mode == MODE_FAN) return corner == 2 ? 0 : triangle + corner + 1;
    return 3 * triangle + corner;
}

static bool read_triangles(Mesh *mesh, const Primitive *primitive, Error *error) {
    bool is_indexed = primitive->indices.components;
    uint32_t vertices = primitive->targets->attributes->count,
             listed = is_indexed ? primitive->indices.count : vertices;
    if (!mesh_create(mesh, 0, primitive->count, error)) return false;
    for (uint32_t k = 0; k < 3 * (uint32_t)mesh->triangle_count; k++) {
        uint32_t at = listed_at(primitive->mode, k / 3, k % 3) % listed; /* A loop ends at its start. */
        mesh->indices[k] = is_indexed ? accessor_get_index(&primitive->indices, at, 0) : at;
        if (mesh->indices[k] >= vertices)
            return error_set(error, "it has the index %u, but only %u vertices", mesh->indices[k], vertices);
    }
    return true;
}

/* Many primitives may share one long list of vertices, so each takes only those that it uses. Gives the element that
 * each is read from, which the caller frees. */
static uint32_t *keep_used_vertices(Mesh *mesh) {
    uint32_t *end = mesh->indices + 3 * (size_t)mesh->triangle_count, least = UINT32_MAX, most = 0;
    for (const uint32_t *index = mesh->indices; index < end; index++) {
        least = MIN(least, *index);
        most = MAX(most, *index);
    }
    uint32_t *renamed = memory_zeroed((size_t)(most - least) + 1, sizeof(uint32_t)); /* counted from 1 */
    ARRAY(uint32_t) elements = {0};
    for (uint32_t *index = mesh->indices; index < end; index++) {
        if (!renamed[*index - least]) {
            PUSH(elements, *index);
            renamed[*index - least] = (uint32_t)elements.count;
        }
        *index = renamed[*index - least] - 1;
    }
    free(renamed);
    mesh_drop_attribute(mesh, VERTEX_POSITION, 3);
    mesh->vertex_count = elements.count;
    return elements.at;
}

/* A colour with no alpha has 1, and glTF's v runs down where ours runs up. */
static bool read_attribute(Mesh *mesh, const Primitive *primitive, int number, const uint32_t *elements, Error *error) {
    int plane = ATTRIBUTES[number].plane, size = ATTRIBUTES[number].size;
    if (!primitive->targets->attributes[number].components) return true;
    if (!mesh_add_attribute(mesh, plane, size, error)) return false;
    for (int v = 0; v < mesh->vertex_count; v++) {
        vec4 value = {[3] = 1};
        accessor_get(&primitive->targets->attributes[number], elements[v], size, value);
        for (int k = 1; k < primitive->target_count; k++) {
            vec4 shift = {0};
            accessor_get(&primitive->targets[k].attributes[number], elements[v], size, shift);
            glm_vec4_muladds(shift, primitive->targets[k].weight, value);
        }
        if (plane == VERTEX_UV || plane == VERTEX_UV2) value[1] = 1 - value[1];
        if (plane == VERTEX_COLOR) glm_vec4_clamp(value, 0, 1);
        mesh_set(mesh, plane, size, (uint32_t)v, value);
    }
    return true;
}

static bool blend_joints(const Primitive *primitive, uint32_t element, mat4 blend, Error *error) {
    for (int set = 0; set < primitive->influence_count; set++) {
        vec4 weights = {0};
        accessor_get(&primitive->influences[set].weights, element, 4, weights);
        for (int k = 0; k < 4; k++) {
            if (!(weights[k] > 0)) continue;
            uint32_t joint = accessor_get_index(&primitive->influences[set].joints, element, k);
            if (joint >= (uint32_t)primitive->joint_count)
                return error_set(error, "it has the joint %u, but its skin has only %d", joint, primitive->joint_count);
            mat4 matrix = GLM_MAT4_IDENTITY_INIT;
            accessor_get(&primitive->inverse_binds, joint, 16, (float *)matrix);
            glm_mat4_mul(primitive->joints[joint], matrix, matrix);
            mesh_blend_joint(blend, matrix, weights[k]);
        }
    }
    return true;
}

static bool pose(Mesh *mesh, const Primitive *primitive, const uint32_t *elements, Error *error) {
    mat4 *blends = memory_zeroed((size_t)mesh->vertex_count, sizeof(mat4));
    bool is_whole = true;
    for (int v = 0; is_whole && v < mesh->vertex_count; v++)
        is_whole = blend_joints(primitive, elements[v], blends[v], error);
    if (is_whole) mesh_pose(mesh, blends);
    free(blends);
    return is_whole;
}

static bool read_vertices(Mesh *mesh, const Primitive *primitive, Error *error) {
    uint32_t *elements = keep_used_vertices(mesh);
    bool is_read = true;
    for (int k = 0; is_read && k < PRIMITIVE_ATTRIBUTES; k++)
        is_read = read_attribute(mesh, primitive, k, elements, error);
    is_read = is_read && (!primitive->influence_count || pose(mesh, primitive, elements, error));
    free(elements);
    return is_read && (primitive->indices.components || mesh_weld(mesh, error));
}

static void instance_transform(const Primitive *primitive, uint32_t instance, mat4 transform) {
    vec3 translation = {0}, scale = {1, 1, 1};
    versor rotation = GLM_QUAT_IDENTITY_INIT;
    accessor_get(&primitive->translations, instance, 3, translation);
    accessor_get(&primitive->rotations, instance, 4, rotation);
    accessor_get(&primitive->scales, instance, 3, scale);
    glm_quat_normalize(rotation);
    memcpy(transform, primitive->transform, sizeof(mat4));
    glm_translate(transform, translation);
    glm_quat_rotate(transform, rotation, transform);
    glm_scale(transform, scale);
}

static bool complete(Mesh *mesh, const Primitive *primitive, Error *error) {
    if (primitive->mode < MODE_TRIANGLES) return lines_expand(mesh, error);
    return model_complete_part(mesh, mesh_add_flat_normals, primitive->tangent_uvs, error);
}

bool primitive_build(Mesh *mesh, const Primitive *primitive, Error *error) {
    if (!read_triangles(mesh, primitive, error) || !read_vertices(mesh, primitive, error) ||
        !complete(mesh, primitive, error) || !mesh_repeat(mesh, primitive->instance_count, error))
        return false;
    for (uint32_t k = 0; k < primitive->instance_count; k++) {
        mat4 transform;
        instance_transform(primitive, primitive->first_instance + k, transform);
        mesh_place(mesh, (int)k, (int)primitive->instance_count, transform);
    }
    return mesh_finish(mesh, error);
}
