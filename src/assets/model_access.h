/* The files that assimp may open: the model, from memory, and the .bin and .mtl files that it names. A model from
 * anywhere can name any file, and would otherwise have it read as vertices. */
#pragma once

#include "assets/model.h"
#include <assimp/cfileio.h>

typedef struct {
    struct aiFileIO io;
    const char *path;
    char *data;
    size_t size;
    Model *model; /* is told of each other file, found or not */
} ModelAccess;

/* Borrows `path` and `data`. assimp is given the result's `io`, in place. */
ModelAccess model_access(const char *path, char *data, size_t size, Model *model);
