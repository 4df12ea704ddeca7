/* HLSL's types. half and fixed are floats. */
#pragma once

#include "unity/token.h"

/* The numeric ones are in the order in which operands are promoted. */
typedef enum {
    BASE_VOID,
    BASE_BOOL,
    BASE_INT,
    BASE_UINT,
    BASE_FLOAT,
    BASE_TEXTURE,
    BASE_SAMPLER_STATE,
    BASE_STRUCT,
    BASE_ARRAY,
} Base;

typedef enum { TEXTURE_2D, TEXTURE_CUBE, TEXTURE_3D, TEXTURE_ARRAY } TextureShape;

typedef struct Type {
    Base base;
    int rows, columns; /* of a numeric type; a vector is one row */
    int length;        /* of an array; 0 until an initializer tells */
    TextureShape shape;
    const struct Type *element;
    struct Struct *record;
} Type;

typedef struct {
    const char *name, *semantic;
    Origin origin;
    Type type;
    Remarks remarks;
} Member;

typedef struct Struct {
    const char *name;
    ARRAY(Member) members;
    int size, depth;
} Struct;

static inline Type vector_type(Base base, int size) { return (Type){base, 1, size}; }

#define BOOL vector_type(BASE_BOOL, 1)
#define INT vector_type(BASE_INT, 1)
#define FLOAT vector_type(BASE_FLOAT, 1)

static inline bool is_numeric(Type type) { return type.base >= BASE_BOOL && type.base <= BASE_FLOAT; }
static inline bool is_integral(Type type) { return type.base == BASE_INT || type.base == BASE_UINT; }
static inline bool is_aggregate(Type type) { return type.base >= BASE_STRUCT; }
static inline bool is_matrix(Type type) { return type.rows > 1; }
static inline bool is_scalar(Type type) { return type.rows == 1 && type.columns == 1; }
static inline bool is_vector(Type type) { return type.rows == 1 && type.columns > 1; }
static inline bool is_square(Type type) { return type.rows == type.columns; }

/* Matrices are always of floats. */
static inline Type with_base(Type type, Base base) {
    return (Type){is_matrix(type) ? BASE_FLOAT : base, type.rows, type.columns};
}

/* Of the types that need no declaring, such as half3x3 and samplerCUBE. */
bool type_named(const char *name, Type *type);
const char *type_name(Import *import, Type type);
bool type_equals(Type a, Type b);

/* How many numbers and textures it holds, and how deep its tables go. */
int type_size(Type type);
int type_depth(Type type);

/* Refuses one that is too large. */
Type type_checked(Import *import, Type type, Origin origin);
Type array_type(Import *import, Type element, int length, Origin origin);

/* The members of a struct and the elements of an array are its parts. */
int parts_in(Type type);
Type part_type(Type type, int index);
Member *struct_member(const Struct *record, const char *name);

/* Of an array's elements, a matrix's rows or a vector's components. */
static inline int index_count(Type type) {
    return type.length ? type.length : is_matrix(type) ? type.rows : type.columns;
}

/* What an implicit conversion loses, as overloads are ranked; or -1 if there is none. */
int conversion_cost(Type from, Type to);
