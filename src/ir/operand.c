#include "ir/operand.h"

#include "ir/scalar.h"
#include <inttypes.h>

static const char *shape_with_article(int rows, int columns) {
    static const char *const vectors[] = {"a number", "a float2", "a float3", "a float4"};
    static const char *const matrices[] = {"a float2x2", "a float3x3", "a float4x4"};
    return rows > 1 ? matrices[rows - 2] : vectors[columns - 1];
}

const char *operand_shape_name(int rows, int columns) { return shape_with_article(rows, columns) + strlen("a "); }

const char *operand_name(const Operand *a) {
    switch (a->kind) {
    case OPERAND_NUMERIC: return shape_with_article(a->rows, a->columns);
    case OPERAND_BOOLEAN: return "a boolean";
    case OPERAND_TEXTURE: return "a texture";
    default: return a->other;
    }
}

static bool texture_field(const Sampler *sampler, const char *name, Operand *result, Error *error) {
    if (strcmp(name, "anisotropy") == 0) {
        operand_shape(result, OPERAND_NUMERIC, 1, 1);
        result->at[0] = sampler->field[SAMPLER_ANISOTROPY];
        return true;
    }
    int first = strcmp(name, "size") == 0     ? SAMPLER_WIDTH
                : strcmp(name, "tiling") == 0 ? SAMPLER_TILING
                : strcmp(name, "offset") == 0 ? SAMPLER_OFFSET
                                              : -1;
    if (first < 0)
        return error_set(
            error, "a texture has no field '%s', only size, tiling, offset and anisotropy; read it with tex2D", name);
    operand_shape(result, OPERAND_NUMERIC, 1, 2);
    for (int k = 0; k < 2; k++)
        result->at[k] = first == SAMPLER_WIDTH ? s_to_float(sampler->field[first + k]) : sampler->field[first + k];
    return true;
}

static int component_of(char letter) {
    switch (letter) {
    case 'x':
    case 'r': return 0;
    case 'y':
    case 'g': return 1;
    case 'z':
    case 'b': return 2;
    case 'w':
    case 'a': return 3;
    default: return -1;
    }
}

bool operand_field(const Operand *a, const char *name, Operand *result, Error *error) {
    if (a->kind == OPERAND_TEXTURE) return texture_field(a->sampler, name, result, error);
    if (a->rows > 1) return error_set(error, "%s has no field '%s'; m[1] is its first row", operand_name(a), name);
    int count = 0;
    for (; count < 4 && component_of(name[count]) >= 0; count++) {
        int component = component_of(name[count]);
        if (component >= a->columns) return error_set(error, "%s has no component '%c'", operand_name(a), name[count]);
        result->at[count] = a->at[component];
    }
    if (count == 0 || name[count])
        return error_set(error, "%s has no field '%s'; a swizzle is one to four of xyzw or rgba", operand_name(a),
                         name);
    operand_shape(result, OPERAND_NUMERIC, 1, count);
    return true;
}

bool operand_element(const Operand *a, int64_t index, Operand *result, Error *error) {
    if (a->kind == OPERAND_TEXTURE) return error_set(error, "a texture has no elements; read it with tex2D");
    if (index < 1 || index > a->columns)
        return error_set(error, "%s has no element %" PRId64 "; they count from 1 to %d", operand_name(a), index,
                         a->columns);
    operand_shape(result, OPERAND_NUMERIC, 1, a->rows > 1 ? a->columns : 1);
    for (int k = 0; k < result->columns; k++) result->at[k] = a->at[(index - 1) * result->columns + k];
    return true;
}

Scalar operand_equals(const Operand *a, const Operand *b) {
    if (a->rows != b->rows || a->columns != b->columns) return s_bool(false);
    Scalar equal = s_bool(true);
    for (int k = 0; k < operand_count(a); k++) equal = s_and(equal, s_eq(a->at[k], b->at[k]));
    return equal;
}
