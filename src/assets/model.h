/* What a model's file holds. Materials stay as assimp's lists of properties, which the scripts make sense of. */
#pragma once

#include "assets/mesh.h"
#include "base/memory.h"

typedef enum {
    FACT_PART,     /* one for each, in order: its node's name, its material, and 1 if it has vertex colours */
    FACT_PROPERTY, /* of a material: its key, and numbers or text */
    FACT_PICTURE,  /* one that is embedded: its name, and its file's bytes */
    FACT_FILE,     /* the path of another that the model names */
} FactKind;

typedef struct {
    FactKind kind;
    int material;
    int slot; /* assimp's kind of texture, for a property of one */
    int count;
    float numbers[4];
    int name, value, value_size; /* places in the model's text; a name ends with a zero */
} Fact;

/* All zeros is an empty one. */
typedef struct {
    ARRAY(Mesh) parts; /* in the model's space */
    ARRAY(Fact) facts;
    ARRAY(char) text;
} Model;

void model_add_fact(Model *model, Fact fact, const char *name, const void *value, size_t value_size);
void model_release(Model *model);
