/* Reads OBJ, glTF, FBX, PLY and STL files. */
#pragma once

#include "assets/model.h"

typedef struct {
    bool (*asks_to_stop)(void *context); /* asked many times a second */
    void *context;
} Patience;

/* `format` is the file's extension in lower case. After a failure the model has the files that were tried, and needs
 * its release. */
bool model_load(Model *model, const char *path, const char *format, Patience patience, Error *error);
