/* Interpolates varyings with perspective, straight from the three vertices: a triangle needs no set-up of its own, so
 * one of a single pixel is cheap, and one with a corner behind the eye is no different. */
#include "raster/simd/tile.h"

/* How many lanes in a row show one triangle. The arithmetic is the same for each; only the loads differ. */
typedef enum { BY_PIXEL, BY_QUAD, BY_VECTOR } Sharing;

typedef struct {
    const Triangle *triangles;
    const Position *positions;
    const float *varyings;         /* the draw's */
    int32_t first_vertex, records; /* of four floats, for each vertex */
    int count;
    float *planes[MAX_PLANES + 3];
    float *x, *y, *front; /* the last is NULL unless wanted */
    int back_tag;
} Source;

#define QUAD_0(k) ((k) / 4 * 4)
#define QUAD_1(k) (QUAD_0(k) + 1)
#define QUAD_2(k) (QUAD_0(k) + 2)
#define QUAD_3(k) (QUAD_0(k) + 3)

INLINE void fetch(const void *base, const uint32_t offsets[LANES], Sharing sharing, Floats fields[4]) {
    if (sharing == BY_PIXEL) {
        gather(base, offsets, fields);
    } else if (sharing == BY_QUAD) {
        Floats all = fours(base, offsets);
        fields[0] = SHUFFLE(all, all, QUAD_0), fields[1] = SHUFFLE(all, all, QUAD_1);
        fields[2] = SHUFFLE(all, all, QUAD_2), fields[3] = SHUFFLE(all, all, QUAD_3);
    } else {
        const float *record = (const float *)base + 4 * (size_t)offsets[0];
        for (int k = 0; k < 4; k++) fields[k] = floats(record[k]);
    }
}

typedef struct {
    _Alignas(Ints) uint32_t position[3][LANES], varyings[3][LANES];
} Offsets;

/* Gives the triangles' tags. */
INLINE Ints find_corners(const Source *source, const uint32_t *ids, Sharing sharing, Offsets *offsets) {
    if (sharing == BY_VECTOR) {
        const Triangle *triangle = &source->triangles[ids[0]];
        for (int k = 0; k < 3; k++) {
            offsets->position[k][0] = triangle->corner[k];
            offsets->varyings[k][0] =
                (triangle->corner[k] - (uint32_t)source->first_vertex) * (uint32_t)source->records;
        }
        return ints((int32_t)triangle->tag);
    }
    Floats fields[4];
    fetch(source->triangles, ids, sharing, fields);
    for (int k = 0; k < 3; k++) {
        spill(offsets->position[k], (Ints)fields[k]);
        spill(offsets->varyings[k],
              (Ints)((Words)((Ints)fields[k] - source->first_vertex) * (uint32_t)source->records));
    }
    return (Ints)fields[3];
}

/* Seen from the sample, each corner weighs as much as the area that the other two span. Scaling the corners by w
 * makes that true in perspective. */
INLINE void interpolate_vector(const Source *source, const uint32_t *ids, int at, Sharing sharing) {
    Offsets offsets;
    Ints tags = find_corners(source, ids, sharing, &offsets);
    if (source->front)
        store(source->front + at,
              choose(ints_equal(tags & TRIANGLE_BACK, ints(source->back_tag)), floats(0), floats(1)));
    if (!source->count) return;
    Floats x[3], y[3], fields[3][4];
    for (int k = 0; k < 3; k++) {
        fetch(source->positions, offsets.position[k], sharing, fields[k]);
        x[k] = (fields[k][0] - load(source->x + at)) * fields[k][3];
        y[k] = (fields[k][1] - load(source->y + at)) * fields[k][3];
    }
    Floats second = fused(x[2], y[0], -(x[0] * y[2])), third = fused(x[0], y[1], -(x[1] * y[0]));
    Floats scale = 1 / (fused(x[1], y[2], -(x[2] * y[1])) + second + third);
    second *= scale;
    third *= scale;
    for (int first = 0; first < source->count; first += 4) {
        for (int k = 0; k < 3; k++) fetch(source->varyings + first, offsets.varyings[k], sharing, fields[k]);
        for (int f = 0; f < 4; f++) {
            if (first + f >= source->count) break;
            Floats a = fields[0][f];
            store(source->planes[first + f] + at, fused(fields[2][f] - a, third, fused(fields[1][f] - a, second, a)));
        }
    }
}

void interpolate(Tile *tile, int draw) {
    const Work *work = tile->work;
    const Draw *d = &work->frame->draws[draw];
    const Share *share = &work->shares[draw];
    const Kernel *kernel = &d->pipeline->kernel[SHADER_FRAGMENT];
    Plane *in = tile->space->in;
    Source source;
    source.triangles = tile->space->triangles.at;
    source.positions = work->positions;
    source.varyings = work->varyings + share->varyings;
    source.first_vertex = (int32_t)share->vertex;
    source.records = share->stride / 4;
    source.count = d->pipeline->varying_count;
    source.x = in[FRAGMENT_X].lane;
    source.y = in[FRAGMENT_Y].lane;
    source.front = kernel->reads[FRAGMENT_FRONT] ? in[FRAGMENT_FRONT].lane : NULL;
    source.back_tag = d->mirrored ? 0 : TRIANGLE_BACK;
    if (!source.count && !source.front) return;
    for (int k = 0; k < source.count; k++) source.planes[k] = in[FRAGMENT_VARYINGS + d->pipeline->varyings[k]].lane;

    store(&tile->lane_triangle[tile->lane_count], (Floats)ints((int32_t)tile->lane_triangle[tile->lane_count - 1]));
    for (int at = 0; at < tile->lane_count; at += LANES) {
        const uint32_t *ids = &tile->lane_triangle[at];
        if (bits_of(ints_equal((Ints)load(ids), ints((int32_t)ids[0]))) == ALL_LANES)
            interpolate_vector(&source, ids, at, BY_VECTOR);
        else if (kernel->needs_quads)
            interpolate_vector(&source, ids, at, BY_QUAD);
        else
            interpolate_vector(&source, ids, at, BY_PIXEL);
    }
}
