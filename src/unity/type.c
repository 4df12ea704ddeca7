#include "unity/type.h"

enum { MAX_TYPE_SIZE = 65536, MAX_TYPE_DEPTH = 16 };

static const struct {
    const char *name;
    Base base;
} NUMBERS[] = {
    {"bool", BASE_BOOL},        {"int", BASE_INT},      {"uint", BASE_UINT},    {"float", BASE_FLOAT},
    {"half", BASE_FLOAT},       {"fixed", BASE_FLOAT},  {"double", BASE_FLOAT}, {"min16float", BASE_FLOAT},
    {"min10float", BASE_FLOAT}, {"min16int", BASE_INT}, {"min12int", BASE_INT}, {"min16uint", BASE_UINT},
    {"dword", BASE_UINT},
};

/* By TextureShape. */
static const char *const TEXTURES[] = {
    "sampler2D sampler2D_half sampler2D_float sampler1D sampler Texture2D Texture2D_half Texture2D_float texture2D",
    "samplerCUBE samplerCUBE_half samplerCUBE_float TextureCube TextureCube_half TextureCube_float",
    "sampler3D sampler3D_half sampler3D_float Texture3D Texture3D_half Texture3D_float",
    "Texture2DArray sampler2DArray",
};

static bool is_size(char c) { return c >= '1' && c <= '4'; }

/* A matrix of one row or one column is taken for a vector. */
static bool sized(Base base, const char *size, Type *type) {
    if (!size[0] || (is_size(size[0]) && !size[1])) {
        *type = vector_type(base, size[0] ? size[0] - '0' : 1);
        return true;
    }
    if (!is_size(size[0]) || size[1] != 'x' || !is_size(size[2]) || size[3]) return false;
    int rows = size[0] - '0', columns = size[2] - '0';
    *type = MIN(rows, columns) == 1 ? vector_type(base, rows * columns) : (Type){BASE_FLOAT, rows, columns};
    return true;
}

bool type_named(const char *name, Type *type) {
    for (int k = 0; k < COUNT_OF(NUMBERS); k++)
        if (name[0] == NUMBERS[k].name[0] && text_starts(name, NUMBERS[k].name))
            if (sized(NUMBERS[k].base, name + strlen(NUMBERS[k].name), type)) return true;
    *type = (Type){BASE_TEXTURE};
    if (text_is(name, "void")) return (type->base = BASE_VOID), true;
    if (!strchr("sStT", name[0])) return false;
    for (int k = 0; k < COUNT_OF(TEXTURES); k++)
        if (word_in(TEXTURES[k], name)) return (type->shape = (TextureShape)k), true;
    type->base = BASE_SAMPLER_STATE;
    return text_is(name, "SamplerState");
}

const char *type_name(Import *import, Type type) {
    switch (type.base) {
    case BASE_VOID: return "void";
    case BASE_TEXTURE: return word_at(import, TEXTURES[type.shape], 0);
    case BASE_SAMPLER_STATE: return "SamplerState";
    case BASE_STRUCT: return type.record->name;
    case BASE_ARRAY: return text_of(import, "%s[%d]", type_name(import, *type.element), type.length);
    default: break;
    }
    const char *base = NUMBERS[type.base - BASE_BOOL].name;
    if (is_matrix(type)) return text_of(import, "%s%dx%d", base, type.rows, type.columns);
    return is_scalar(type) ? base : text_of(import, "%s%d", base, type.columns);
}

/* These three walk a pointer. clang 14 turns recursion on a Type into a loop that overwrites the caller's copy. */

bool type_equals(Type first, Type second) {
    for (const Type *a = &first, *b = &second;; a = a->element, b = b->element) {
        bool alike = a->base == b->base && a->rows == b->rows && a->columns == b->columns && a->shape == b->shape &&
                     a->record == b->record && a->length == b->length;
        if (!alike || a->base != BASE_ARRAY) return alike;
    }
}

int type_size(Type type) {
    int count = 1;
    const Type *inner = &type;
    for (; inner->base == BASE_ARRAY; inner = inner->element) count *= inner->length;
    return count * MAX(inner->base == BASE_STRUCT ? inner->record->size : inner->rows * inner->columns, 1);
}

int type_depth(Type type) {
    int depth = 0;
    const Type *inner = &type;
    for (; inner->base == BASE_ARRAY; inner = inner->element) depth++;
    return depth + (inner->base == BASE_STRUCT ? inner->record->depth : 0);
}

Type type_checked(Import *import, Type type, Origin origin) {
    long size = type.base == BASE_ARRAY ? (long)type.length * type_size(*type.element) : type_size(type);
    if (size > MAX_TYPE_SIZE) import_refuse_size(import, origin, "numbers in an array or a struct", MAX_TYPE_SIZE);
    if (type_depth(type) > MAX_TYPE_DEPTH)
        import_refuse_size(import, origin, "levels of arrays and structs", MAX_TYPE_DEPTH);
    return type;
}

Type array_type(Import *import, Type element, int length, Origin origin) {
    const Type *kept = arena_copy(&import->material->arena, &element, sizeof element);
    return type_checked(import, (Type){BASE_ARRAY, .length = length, .element = kept}, origin);
}

int parts_in(Type type) { return type.base == BASE_STRUCT ? type.record->members.count : type.length; }

Type part_type(Type type, int index) {
    return type.base == BASE_STRUCT ? type.record->members.at[index].type : *type.element;
}

Member *struct_member(const Struct *record, const char *name) {
    EACH (member, record->members)
        if (text_is(member->name, name)) return member;
    return NULL;
}

int conversion_cost(Type from, Type to) {
    enum { PROMOTION = 1, DEMOTION = 2, SPLAT = 16, TRUNCATION = 256 };
    if (!is_numeric(from) || !is_numeric(to)) return type_equals(from, to) ? 0 : -1;
    int cost = from.base == to.base ? 0 : to.base == BASE_FLOAT || is_integral(from) ? PROMOTION : DEMOTION;
    cost += to.base == BASE_BOOL && cost;
    if (is_scalar(from)) return cost + (is_scalar(to) ? 0 : SPLAT);
    if (is_matrix(from) != is_matrix(to) && !is_scalar(to))
        return type_size(from) == type_size(to) ? cost + TRUNCATION : -1;
    if (to.rows > from.rows || to.columns > from.columns) return -1;
    return cost + TRUNCATION * (type_size(from) - type_size(to));
}
