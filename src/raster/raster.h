/* Draws a list of meshes into a picture. Vertices are shaded, triangles are sorted into tiles, and then each tile is
 * finished by one worker in submission order, so the picture is the same for any number of threads. */
#pragma once

#include "assets/image.h"
#include "assets/mesh.h"
#include "base/cpu.h"
#include "base/pool.h"

enum { MAX_SAMPLES = 4096 };

typedef enum { CULL_BACK, CULL_FRONT, CULL_OFF } Cull;

/* A bit each for passing when less, equal and greater: OpenGL's order. */
typedef enum {
    TEST_NEVER,
    TEST_LESS,
    TEST_EQUAL,
    TEST_LEQUAL,
    TEST_GREATER,
    TEST_NOTEQUAL,
    TEST_GEQUAL,
    TEST_ALWAYS
} Test;

/* Each odd one is 1 less the one before it. */
typedef enum {
    FACTOR_ZERO,
    FACTOR_ONE,
    FACTOR_SRC_COLOR,
    FACTOR_ONE_MINUS_SRC_COLOR,
    FACTOR_SRC_ALPHA,
    FACTOR_ONE_MINUS_SRC_ALPHA,
    FACTOR_DST_COLOR,
    FACTOR_ONE_MINUS_DST_COLOR,
    FACTOR_DST_ALPHA,
    FACTOR_ONE_MINUS_DST_ALPHA,
    FACTOR_SRC_ALPHA_SATURATE,
} Factor;

typedef enum { EQUATION_ADD, EQUATION_SUBTRACT, EQUATION_REVERSE_SUBTRACT, EQUATION_MIN, EQUATION_MAX } Equation;

enum { ALL_CHANNELS = 15 };

typedef struct {
    Cull cull;
    Test depth_test;
    bool depth_write, blends;
    Factor source, destination;
    Equation equation;
    unsigned channels; /* a bit for each that is written, from red */
} RasterState;

typedef struct {
    Kernel kernel[SHADER_KINDS];
    const Uniform *frame_uniforms[SHADER_KINDS];
    const int *varyings; /* those that the fragment kernel reads, counted from the first varying */
    int varying_count;
    RasterState state;
} Pipeline;

typedef struct {
    const Pipeline *pipeline;
    const Mesh *mesh;
    const Uniform *uniforms[SHADER_KINDS];
    void *context; /* for its kernels */
    bool mirrored; /* its transform turns clockwise into counter-clockwise */
} Draw;

/* A lane's inputs, with those of its quad. After a trap it is always the same one, whatever the threads. */
typedef struct {
    const Draw *draw;
    ShaderKind kind;
    int trap, lane;
    int vertex; /* in its mesh, from 0 */
    int x, y;   /* from the top left */
    float inputs[MAX_PLANES][4];
} Trapped;

/* One run of a fragment kernel for a watched pixel. */
typedef struct {
    Trapped quad;
    uint32_t corner[3]; /* in its mesh */
    int status;
    float returned[4], stored[4];
} Fragment;

/* With `seen` set, only this pixel is shaded, and the rest of the target is junk. */
typedef struct {
    int x, y; /* from the top left */
    void (*seen)(void *context, const Fragment *fragment);
    void *context;
} Watch;

typedef struct {
    const Draw *draws;
    int draw_count;
    Image *target; /* bytes or floats */
    float background[4];
    bool linear, hdr;
    bool keeps_alpha; /* in a target of floats; otherwise the picture is opaque */
    int samples;
    int threads[SHADER_KINDS]; /* with 1, only the calling thread runs that kind of kernel */
    Isa isa;
    Watch watch;
    atomic_int
        *first_unsound; /* if set, is lowered to the index of each pixel for which a kernel gave NaN or infinity */
} Frame;

typedef enum { FRAME_DONE, FRAME_TRAPPED, FRAME_CANCELLED, FRAME_FAILED } FrameResult;

/* Holds memory between frames, but nothing that a frame computed. */
typedef struct Raster Raster;

Raster *raster_create(void);
void raster_destroy(Raster *raster);

/* Unless the frame is done, the target holds junk. */
FrameResult raster_draw(Raster *raster, Pool *pool, const Frame *frame, Trapped *trapped, Error *error);

/* Ends the frame in progress soon. Safe in a signal handler. */
void raster_cancel(Raster *raster);

/* Turns floats into the bytes that drawing would have given. */
void raster_encode(const float *rgba, uint8_t *bytes, size_t pixels, bool linear);
