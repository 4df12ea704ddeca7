#include "assets/model/assimp_scene.h"

#include "assets/mesh/normals.h"
#include "assets/mesh/placing.h"
#include "assets/mesh/welding.h"
#include "assets/model/assimp_skin.h"
#include <assimp/material.h>
#include <cglm/cglm.h>
#include <string.h>

static bool copy_vertices(Mesh *part, const struct aiMesh *source, Error *error) {
    bool has_tangents = source->mNormals && source->mTangents && source->mBitangents;
    const struct {
        const void *values;
        int plane, size, stride;
    } attributes[] = {{source->mVertices, VERTEX_POSITION, 3, 3},
                      {source->mNormals, VERTEX_NORMAL, 3, 3},
                      {has_tangents ? source->mTangents : NULL, VERTEX_TANGENT, 3, 3},
                      {source->mTextureCoords[0], VERTEX_UV, 2, 3},
                      {source->mTextureCoords[1], VERTEX_UV2, 2, 3},
                      {source->mColors[0], VERTEX_COLOR, 4, 4}};
    for (int k = 0; k < COUNT_OF(attributes); k++) {
        const float *values = attributes[k].values;
        int plane = attributes[k].plane, size = attributes[k].size;
        if (values && !part->plane[plane] && !mesh_add_attribute(part, plane, size, error)) return false;
        for (uint32_t v = 0; values && v < source->mNumVertices; v++)
            mesh_set(part, plane, size, v, values + (size_t)v * (size_t)attributes[k].stride);
    }
    if (has_tangents && !mesh_add_attribute(part, VERTEX_TANGENT + 3, 1, error)) return false;
    for (uint32_t v = 0; has_tangents && v < source->mNumVertices; v++) {
        vec3 across;
        glm_vec3_cross((float *)&source->mNormals[v], (float *)&source->mTangents[v], across);
        part->plane[VERTEX_TANGENT + 3][v] = glm_vec3_dot(across, (float *)&source->mBitangents[v]) < 0 ? -1 : 1;
    }
    return true;
}

static int64_t count_triangles(const struct aiMesh *source) {
    int64_t count = 0;
    for (unsigned k = 0; k < source->mNumFaces; k++) count += source->mFaces[k].mNumIndices == 3;
    return count;
}

static TangentUvs normal_map_uvs(const struct aiMaterial *material) {
    TangentUvs uvs = PLAIN_TANGENT_UVS;
    int set = 0;
    aiGetMaterialInteger(material, AI_MATKEY_UVWSRC(aiTextureType_NORMALS, 0), &set);
    if (set == 1) uvs.plane = VERTEX_UV2;
    return uvs;
}

static bool make_part(Mesh *part, const struct aiMesh *source, const struct aiNode *node, TangentUvs uvs,
                      Error *error) {
    if (!mesh_create(part, source->mNumVertices, count_triangles(source), error) || !copy_vertices(part, source, error))
        return false;
    uint32_t *index = part->indices;
    for (const struct aiFace *face = source->mFaces; face < source->mFaces + source->mNumFaces; face++)
        for (int k = 0; k < 3 && face->mNumIndices == 3; k++) *index++ = face->mIndices[k];
    assimp_pose(part, source, node);
    return mesh_weld(part, error) && model_complete_part(part, mesh_add_creased_normals, uvs, error);
}

static int64_t triangles_under(const struct aiScene *scene, const struct aiNode *node) {
    int64_t count = 0;
    for (unsigned k = 0; k < node->mNumMeshes; k++) count += scene->mMeshes[node->mMeshes[k]]->mNumFaces;
    for (unsigned k = 0; k < node->mNumChildren; k++) count += triangles_under(scene, node->mChildren[k]);
    return count;
}

static double setting(const struct aiMetadata *settings, const char *name) {
    for (unsigned k = 0; settings && k < settings->mNumProperties; k++) {
        const struct aiMetadataEntry *entry = &settings->mValues[k];
        if (strcmp(settings->mKeys[k].data, name) != 0) continue;
        if (entry->mType == AI_INT32) return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT) return (double)*(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE) return *(const double *)entry->mData;
    }
    return 0;
}

/* An FBX names its axes, and its unit in centimetres. Only some versions of assimp put those into the root's transform,
 * so that is made again from the settings. */
static void replace_with_axes(const struct aiMetadata *settings, mat4 root) {
    static const char *const names[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    float metres = (float)(setting(settings, "UnitScaleFactor") / 100);
    if (!(metres > 0)) return;
    mat4 axes = {[3][3] = 1};
    for (int ours = 0; ours < 3; ours++)
        for (int theirs = 0; theirs < 3; theirs++)
            if (setting(settings, names[ours][0]) == theirs)
                axes[theirs][ours] = setting(settings, names[ours][1]) < 0 ? -1 : 1;
    if (glm_mat4_det(axes) == 0) glm_mat4_identity(axes);
    glm_scale_to(axes, (vec3){metres, metres, metres}, root);
}

static bool take_node(Model *model, const struct aiScene *scene, const struct aiNode *node, mat4 parent, Error *error) {
    mat4 transform;
    assimp_get_matrix(&node->mTransformation, transform);
    glm_mat4_mul(parent, transform, transform);
    if (node == scene->mRootNode) replace_with_axes(scene->mMetaData, transform);
    for (unsigned k = 0; k < node->mNumMeshes; k++) {
        const struct aiMesh *source = scene->mMeshes[node->mMeshes[k]];
        if (count_triangles(source) == 0) continue;
        Mesh *part = model_add_part(model, node->mName.data, (int)source->mMaterialIndex, source->mColors[0]);
        if (!make_part(part, source, node, normal_map_uvs(scene->mMaterials[source->mMaterialIndex]), error))
            return false;
        mesh_place(part, 0, 1, transform);
        if (source->mNumAnimMeshes) model_add_fact(model, (Fact){FACT_BLEND_SHAPES}, "", "", 0);
    }
    for (unsigned k = 0; k < node->mNumChildren; k++)
        if (!take_node(model, scene, node->mChildren[k], transform, error)) return false;
    return true;
}

/* assimp keeps a flag or an option as a buffer of its bytes, and a texture's transform as one of floats. */
static void take_property(Model *model, const struct aiMaterial *material, const struct aiMaterialProperty *property,
                          int number) {
    Fact fact = {FACT_PROPERTY, number, (int)property->mSemantic};
    struct aiString text = {0};
    unsigned count = COUNT_OF(fact.numbers);
    if (property->mType == aiPTI_String)
        aiGetMaterialString(material, property->mKey.data, property->mSemantic, 0, &text);
    else if (property->mType == aiPTI_Buffer && property->mDataLength <= sizeof(int32_t))
        fact.numbers[fact.count++] = (float)(uint8_t)property->mData[0];
    else if (aiGetMaterialFloatArray(material, property->mKey.data, property->mSemantic, 0, fact.numbers, &count) ==
             aiReturn_SUCCESS)
        fact.count = (int)count;
    model_add_fact(model, fact, property->mKey.data, text.data, text.length);
}

bool assimp_take_scene(Model *model, const struct aiScene *scene, Error *error) {
    if (triangles_under(scene, scene->mRootNode) > MAX_TRIANGLES)
        return error_set(error, "the model is past the limit of 100 million triangles");
    if (!take_node(model, scene, scene->mRootNode, GLM_MAT4_IDENTITY, error)) return false;
    for (unsigned k = 0; k < scene->mNumMaterials; k++) {
        const struct aiMaterial *material = scene->mMaterials[k];
        for (unsigned p = 0; p < material->mNumProperties; p++)
            if (material->mProperties[p]->mIndex == 0) take_property(model, material, material->mProperties[p], (int)k);
    }
    for (unsigned k = 0; k < scene->mNumTextures; k++) {
        const struct aiTexture *picture = scene->mTextures[k]; /* If its height is 0, it holds a whole file. */
        model_add_fact(model, (Fact){FACT_PICTURE}, picture->mFilename.data, picture->pcData,
                       picture->mHeight ? 0 : picture->mWidth);
    }
    return true;
}
