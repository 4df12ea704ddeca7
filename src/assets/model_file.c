/* assimp aborts or hangs on some damaged files, so a child process with a time limit runs it, and leaves its answer in
 * a temporary file. */
#include "assets/model_file.h"

#include "assets/model_access.h"
#include "base/file.h"
#include "base/memory.h"
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LEAST_SECONDS = 2, BYTES_PER_SECOND = 1000000, GLTF_SECONDS = 120, WAIT_MICROSECONDS = 2000 };

static const float CREASE_DEGREES = 60; /* where a file has no normals, sharper edges stay sharp */

typedef struct {
    int vertex_count, triangle_count;
    bool has[VERTEX_INPUTS];
    Error error;
} Answer;

/* assimp loses a vertex after a BOM, and takes a binary PLY's first byte for part of the header if it is a newline. */
static char *mended(char *data, size_t *size, const char *format) {
    static const char BOM[] = "\xef\xbb\xbf", HEADER_END[] = "end_header\n";
    if (*size >= strlen(BOM) && memcmp(data, BOM, strlen(BOM)) == 0 && strcmp(format, "stl") != 0)
        data += strlen(BOM), *size -= strlen(BOM);
    const char *end = strcmp(format, "ply") == 0 ? memmem(data, *size, HEADER_END, strlen(HEADER_END)) : NULL;
    if (!end) return data;
    size_t newline = (size_t)(end - data) + strlen(HEADER_END) - 1;
    char *copy = memory_zeroed(*size + 1, 1);
    memcpy(copy, data, newline); // NOLINT(bugprone-not-null-terminated-result): bytes, not a string
    copy[newline] = '\r';
    memcpy(copy + newline + 1, data + newline, (*size)++ - newline);
    return copy;
}

static const struct aiScene *import(const char *path, char *data, size_t size, const char *format) {
    unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_PreTransformVertices |
                     aiProcess_SortByPType | aiProcess_GenSmoothNormals | aiProcess_JoinIdenticalVertices;
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyFloat(options, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, CREASE_DEGREES);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    data = mended(data, &size, format);
    ModelAccess access = model_access(path, data, size);
    return aiImportFileExWithProperties(path, steps, &access.io, options);
}

static bool has_triangles(const struct aiMesh *part) { return part->mPrimitiveTypes & aiPrimitiveType_TRIANGLE; }

static bool add_part(Mesh *mesh, const struct aiMesh *part, uint32_t first_vertex, uint32_t *indices, Error *error) {
    const struct {
        const void *values;
        int plane, size, stride;
    } attributes[] = {{part->mVertices, VERTEX_POSITION, 3, 3},
                      {part->mNormals, VERTEX_NORMAL, 3, 3},
                      {part->mTextureCoords[0], VERTEX_UV, 2, 3},
                      {part->mTextureCoords[1], VERTEX_UV2, 2, 3},
                      {part->mColors[0], VERTEX_COLOR, 4, 4}};
    for (int k = 0; k < COUNT_OF(attributes); k++) {
        const float *values = attributes[k].values;
        int plane = attributes[k].plane, size = attributes[k].size;
        bool is_new = values && !mesh->plane[plane];
        if (is_new && !mesh_add_attribute(mesh, plane, size, error)) return false;
        for (int v = 0; is_new && plane == VERTEX_COLOR && v < mesh->vertex_count; v++)
            mesh_set(mesh, plane, size, (uint32_t)v, (float[]){1, 1, 1, 1}); /* for the parts that have none */
        for (uint32_t v = 0; values && v < part->mNumVertices; v++)
            mesh_set(mesh, plane, size, first_vertex + v, values + (size_t)v * (size_t)attributes[k].stride);
    }
    for (size_t k = 0; k < 3 * (size_t)part->mNumFaces; k++)
        indices[k] = first_vertex + part->mFaces[k / 3].mIndices[k % 3];
    return true;
}

static bool merge_parts(Mesh *mesh, const struct aiScene *scene, Error *error) {
    int64_t vertices = 0, triangles = 0;
    for (unsigned k = 0; k < scene->mNumMeshes; k++)
        if (has_triangles(scene->mMeshes[k]))
            vertices += scene->mMeshes[k]->mNumVertices, triangles += scene->mMeshes[k]->mNumFaces;
    if (triangles == 0) return fail(error, "the model has no triangles");
    if (!mesh_create(mesh, vertices, triangles, error)) return false;
    vertices = triangles = 0;
    for (unsigned k = 0; k < scene->mNumMeshes; k++) {
        const struct aiMesh *part = scene->mMeshes[k];
        if (!has_triangles(part)) continue;
        if (!add_part(mesh, part, (uint32_t)vertices, mesh->indices + 3 * triangles, error)) return false;
        vertices += part->mNumVertices, triangles += part->mNumFaces;
    }
    return true;
}

static bool write_answer(FILE *out, const struct aiScene *scene) {
    Answer answer = {0};
    Mesh mesh = {0};
    if (!scene) fail(&answer.error, "the model cannot be read (%s)", aiGetErrorString());
    if (scene && merge_parts(&mesh, scene, &answer.error))
        answer.vertex_count = mesh.vertex_count, answer.triangle_count = mesh.triangle_count;
    for (int k = 0; k < VERTEX_INPUTS; k++) answer.has[k] = mesh.plane[k] && answer.triangle_count;
    fwrite(&answer, sizeof answer, 1, out);
    for (int k = 0; k < VERTEX_INPUTS; k++)
        if (answer.has[k]) fwrite(mesh.plane[k], sizeof(float), (size_t)mesh.vertex_count, out);
    if (answer.triangle_count) fwrite(mesh.indices, 3 * sizeof(uint32_t), (size_t)mesh.triangle_count, out);
    return fflush(out) == 0 && !ferror(out);
}

static bool read_answer(Mesh *mesh, FILE *in, Error *error) {
    Answer answer;
    bool whole = fseek(in, 0, SEEK_SET) == 0 && fread(&answer, sizeof answer, 1, in) == 1;
    if (whole && answer.triangle_count == 0) return fail(error, "%s", answer.error.message);
    if (whole && !mesh_create(mesh, answer.vertex_count, answer.triangle_count, error)) return false;
    for (int k = 0; whole && k < VERTEX_INPUTS; k++) {
        if (!answer.has[k]) continue;
        if (!mesh->plane[k] && !mesh_add_attribute(mesh, k, 1, error)) return false;
        whole = fread(mesh->plane[k], sizeof(float) * (size_t)mesh->vertex_count, 1, in) == 1;
    }
    if (!whole || fread(mesh->indices, 3 * sizeof(uint32_t) * (size_t)mesh->triangle_count, 1, in) != 1)
        return fail(error, "%s", strerror(errno));
    return mesh_finish(mesh, error);
}

static pid_t start_import(FILE *out, const char *path, char *data, size_t size, const char *format) {
    pid_t child = fork();
    if (child != 0) return child;
    rlim_t seconds = strcmp(format, "gltf") == 0 ? GLTF_SECONDS : LEAST_SECONDS + size / BYTES_PER_SECOND;
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    close(STDERR_FILENO);
    _exit(!write_answer(out, import(path, data, size, format)));
}

static bool await_import(pid_t child, Patience patience, Error *error) {
    if (child < 0) return fail(error, "%s", strerror(errno));
    int status = -1;
    bool stopped = false;
    while (waitpid(child, &status, WNOHANG) == 0) {
        usleep(WAIT_MICROSECONDS);
        if (!stopped && patience.asks_to_stop(patience.context)) stopped = kill(child, SIGKILL) == 0;
    }
    return status == 0 || fail(error, "%s", stopped ? "loading was stopped" : "the model is damaged or cut short");
}

bool model_load(Mesh *mesh, const char *path, const char *format, Patience patience, Error *error) {
    size_t size;
    char *data = file_read(path, INT_MAX, &size, error);
    if (!data) return false;
    Error cause;
    FILE *answer = tmpfile();
    bool loaded = (answer || fail(&cause, "%s", strerror(errno))) && (size > 0 || fail(&cause, "the file is empty")) &&
                  await_import(start_import(answer, path, data, size, format), patience, &cause) &&
                  read_answer(mesh, answer, &cause);
    if (answer) fclose(answer);
    free(data);
    return loaded || fail(error, "%s: %s", path, cause.message);
}
