#include "assets/model.h"

#include <stdlib.h>
#include <string.h>

static int add_text(Model *model, const void *text, size_t size) {
    RESERVE(model->text, model->text.count + (int)size);
    memcpy(model->text.at + model->text.count, text, size);
    return (model->text.count += (int)size) - (int)size;
}

void model_add_fact(Model *model, Fact fact, const char *name, const void *value, size_t value_size) {
    fact.name = add_text(model, name, strlen(name) + 1);
    fact.value = add_text(model, value, value_size), fact.value_size = (int)value_size;
    PUSH(model->facts, fact);
}

void model_release(Model *model) {
    EACH (part, model->parts) mesh_release(part);
    free(model->parts.at);
    free(model->facts.at);
    free(model->text.at);
    *model = (Model){0};
}
