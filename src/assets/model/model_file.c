#include "assets/model/model_file.h"

#include "assets/model/assimp_access.h"
#include "assets/model/assimp_scene.h"
#include "assets/model/mending.h"
#include "assets/model/ply.h"
#include "base/file.h"
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <stdlib.h>
#include <string.h>

enum { HEAD_BYTES = 8192 };

typedef struct {
    const char *path, *format;
    char *data;
    size_t size;
} Source;

static bool is_format(const Source *source, const char *format) { return strcmp(source->format, format) == 0; }

/* assimp is not asked to weld vertices or to make normals, as it takes several times as long as our own code. */
static bool read_by_assimp(Model *model, Source source, Error *error) {
    if (is_format(&source, "stl") ? !mending_stl_is_whole(source.data, source.size)
                                  : is_format(&source, "obj") && !mending_obj_is_whole(source.data, source.size))
        return error_set(error, "the model is damaged or cut short");
    char *tidied = is_format(&source, "obj") ? mending_tidy_obj(model, source.data, &source.size) : NULL;
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    AssimpAccess access = assimp_access(source.path, tidied ? tidied : source.data, source.size);
    const struct aiScene *scene = aiImportFileExWithProperties(
        source.path, aiProcess_ValidateDataStructure | aiProcess_Triangulate, &access.io, options);
    free(tidied);
    if (scene) return assimp_take_scene(model, scene, error);
    if (strstr(aiGetErrorString(), "bad_alloc"))
        return error_set(error, "not enough memory for what the model says it holds");
    return error_set(error, "the model cannot be read (%s)", aiGetErrorString());
}

static bool read_source(Model *model, const void *input, Error *error) {
    static const char BOM[] = "\xef\xbb\xbf";
    Source source = *(const Source *)input;
    source.data[source.size] = '\0';
    if (strncmp(source.data, BOM, strlen(BOM)) == 0 && !mending_stl_is_binary(source.data, source.size)) {
        source.data += strlen(BOM);
        source.size -= strlen(BOM);
    }
    if (source.size == 0) return error_set(error, "the file is empty");
    model_add_fact(model, (Fact){FACT_HEAD}, "", source.data, MIN(source.size, HEAD_BYTES));
    return is_format(&source, "ply") ? ply_read(model, source.data, source.size, error)
                                     : read_by_assimp(model, source, error);
}

bool model_load(Model *model, const char *path, const char *format, Patience patience, Error *error) {
    Source source = {path, format};
    source.data = file_read(path, INT_MAX, &source.size, error);
    if (!source.data) return false;
    Error cause;
    bool loaded = model_read_in_child(model, read_source, &source, source.size, patience, &cause);
    free(source.data);
    return loaded || error_set(error, "%s: %s", path, cause.message);
}
