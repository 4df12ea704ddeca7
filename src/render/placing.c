#include "render/placing.h"

#include <limits.h>
#include <math.h>

static const char *const screen_names[] = {"screen", "depth"};

void placing_begin(DrawList *list) {
    lua_State *L = list->L;
    list->placed = NULL;
    list->model = get_components(L, AT_OBJECT, "model");
    list->model_inverse = get_components(L, AT_OBJECT, "model_inverse");
    list->normal_matrix = get_components(L, AT_OBJECT, "normal_matrix");
    for (int k = 0; k < COUNT_OF(screen_names); k++) {
        lua_getfield(L, AT_STEP, "blank");
        lua_getfield(L, -1, screen_names[k]);
        list->blanks[k] = texture_picture(L, -1);
        lua_pop(L, 2);
    }
}

/* The cofactors turn normals as the inverse transpose does, and still do for an object that is scaled flat. */
static void show_transforms(const DrawList *list, const float m[4][4]) {
    double cofactor[3][3], determinant = 0, largest = 0;
    for (int column = 0; column < 3; column++) {
        const float *a = m[(column + 1) % 3], *b = m[(column + 2) % 3];
        for (int row = 0; row < 3; row++) {
            cofactor[column][row] = (double)a[(row + 1) % 3] * (double)b[(row + 2) % 3] -
                                    (double)a[(row + 2) % 3] * (double)b[(row + 1) % 3];
            largest = MAX(largest, fabs(cofactor[column][row]));
        }
    }
    for (int row = 0; row < 3; row++) determinant += (double)m[0][row] * cofactor[0][row];
    double *model = list->model, *inverse = list->model_inverse, *normal = list->normal_matrix;
    double to_inverse = 1 / determinant, to_normal = (determinant < 0 ? -1 : 1) / largest;
    for (int row = 0; row < 3; row++) {
        inverse[row * 4 + 3] = 0;
        for (int column = 0; column < 4; column++) model[row * 4 + column] = (double)m[column][row];
        for (int column = 0; column < 3; column++) {
            normal[row * 3 + column] = cofactor[column][row] * to_normal;
            inverse[row * 4 + column] = cofactor[row][column] * to_inverse;
            inverse[row * 4 + 3] -= inverse[row * 4 + column] * (double)m[3][column];
        }
    }
}

/* A pass gets its queue's screen only once it is known to read that, as reading a blank is what tells. */
static int screen_queue(const Item *item) { return item->state->is_reader ? item->state->queue : INT_MIN; }

void placing_show(const Item *item) {
    DrawList *list = item->list;
    lua_State *L = list->L;
    const Item *before = list->placed;
    list->placed = item;
    if (!before || before->instance != item->instance) show_transforms(list, item->instance->model);
    if (before && before->light == item->light && screen_queue(before) == screen_queue(item)) return;
    lua_pushinteger(L, item->light);
    lua_pushinteger(L, screen_queue(item));
    call_method(L, AT_STEP, "place", 2);
    lua_pop(L, 1);
}

void placing_note_reads(const Item *item) {
    DrawList *list = item->list;
    for (int k = 0; k < COUNT_OF(screen_names); k++) {
        if (!list->blanks[k]->was_read) continue;
        list->blanks[k]->was_read = false;
        item_push(item, STATE_SOURCE);
        lua_pushstring(list->L, screen_names[k]);
        call_method(list->L, AT_STEP, "note_read", 2);
        lua_pop(list->L, 1);
    }
}
