/* Reads the triangles of OBJ, glTF, FBX, PLY and STL files into one mesh. */
#pragma once

#include "assets/mesh.h"

typedef struct {
    bool (*asks_to_stop)(void *context); /* asked many times a second */
    void *context;
} Patience;

/* `format` is the file's extension in lower case. After a failure the mesh still needs its release. */
bool model_load(Mesh *mesh, const char *path, const char *format, Patience patience, Error *error);
