/* Vectors, matrices, colours and textures as Lua values, and the intrinsics as Lua functions. */
#pragma once

#include "assets/image/mipmaps.h"
#include "assets/mesh/mesh.h"
#include "ir/intrinsic.h"
#include "value/userdata.h"

/* A vector or a matrix. A colour is a float4 that also carries its components decoded. */
typedef struct {
    const Kind *kind;
    uint8_t rows, columns;
    bool is_color;
    double at[];
} Numeric;

/* Mipmaps whose colours are weighted by alpha. */
typedef struct {
    MipRule rule;
    Texels texels;
} CoverageMipmaps;

/* Says that a render target is a blurred panorama, which is slow to make and so is made only if it is read. */
typedef struct {
    const Texels *source; /* Whoever holds the target must keep this alive. */
    Pool *pool;
    int threads;
} PendingBlur;

/* A picture, with the mipmaps that textures have asked of it: as it is, and decoded. A render target is one that
 * moonlit draws into for shaders to read: it has only the first mipmaps, and those may change. */
typedef struct {
    const Kind *kind;
    Image image;
    Texels mipmaps[2];
    ARRAY(CoverageMipmaps) by_coverage;
    PendingBlur blur;
    bool is_target;
    bool was_read; /* A shader has read it, or the compiler for one, since the reads were last taken. */
} Picture;

typedef struct {
    const Kind *kind;
    Mesh mesh;
    const Mesh *shared; /* Another's, to stand for its own. A user value keeps that alive. */
} HeldMesh;

/* What plain Lua calls know of the shader that they run in. */
typedef struct {
    bool decodes;          /* colours and textures are read as linear */
    lua_State *lane;       /* the coroutine of the pixel that the Lua engine is running, or NULL */
    bool discarded;        /* That pixel has been discarded. */
    bool wants_derivative; /* it has yielded for the derivatives of `value` */
    const void *call_mark; /* tells apart the calls on one line */
    int size;
    double value[4], ddx[4], ddy[4];
    int samples;  /* how many each pixel has in the picture being drawn; 0 outside one */
    double level; /* of the last texture read */
} Shading;

extern const Kind numeric_kind, picture_kind, texture_kind, mesh_kind;

/* Each is in the order of its enum, and ends with NULL. */
extern const char *const texture_wrap_names[], *const texture_filter_names[];

static inline const Mesh *mesh_test(lua_State *L, int index) {
    const HeldMesh *held = userdata_test(L, index, &mesh_kind);
    if (!held) return NULL;
    return held->shared ? held->shared : &held->mesh;
}

/* This folder's Lua functions have it as their first upvalue. */
static inline Shading *shading_of(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }

/* Adds `intrinsics` and the other functions of this folder to the table on top of the stack. */
void value_open(lua_State *L, Shading *shading);
void texture_open(lua_State *L, Shading *shading);
int numeric_index(lua_State *L); /* the __index of vectors, matrices and textures */

Numeric *numeric_push(lua_State *L, int rows, int columns);

static inline const double *numeric_components(const Numeric *numeric, bool decodes) {
    return numeric->is_color && decodes ? numeric->at + 4 : numeric->at;
}

/* Copies a vector, or a number as one component. Returns the count of components, or 0 for any other value. */
int vector_read(lua_State *L, int index, bool decodes, float components[4]);
/* Copies the first components of a vector that is a field of the table at `index`; zeros if it is missing. */
static inline void get_vector(lua_State *L, int index, const char *name, float *components, int count) {
    float all[4] = {0};
    lua_getfield(L, index, name);
    vector_read(L, -1, false, all);
    for (int k = 0; k < count; k++) components[k] = all[k];
    lua_pop(L, 1);
}

/* Gives the components of a vector or matrix that is a field of the table at `index`, which keeps them alive. */
static inline double *get_components(lua_State *L, int index, const char *name) {
    lua_getfield(L, index, name);
    Numeric *numeric = userdata_check(L, -1, &numeric_kind);
    lua_pop(L, 1);
    return numeric->at;
}

void vector_push(lua_State *L, const float *components, int count);

/* Known operands only. Reading a texture may raise, as its mipmaps are made on first use. */
void operand_read(lua_State *L, int index, bool decodes, Operand *operand);
void operand_push(lua_State *L, const Operand *operand);

/* These raise unless the value is a texture. */
Picture *texture_picture(lua_State *L, int index);
const Texels *texture_texels(lua_State *L, int index, bool decodes);

/* The sampler lives as long as the texture. Returns NULL for another value. */
const Sampler *texture_sampler(lua_State *L, int index, bool decodes);

/* Pushes the Lua function that calls an intrinsic. */
void intrinsic_push(lua_State *L, Shading *shading, const Intrinsic *intrinsic);

/* Gives the intrinsic behind a function, or NULL. */
const Intrinsic *intrinsic_at(lua_State *L, int index);
