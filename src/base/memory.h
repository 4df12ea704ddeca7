/* Allocation for bookkeeping, which either succeeds or ends the program. Blocks whose size a user chooses (pictures,
 * meshes, vertices) are allocated by their owners, which report a failure as an error. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum { CACHE_LINE = 64 };

void *memory_zeroed(size_t count, size_t size);
void *memory_resize(void *block, size_t size);

/* Aligned for any vector, not cleared, and released by free. Returns NULL when there is no room. */
void *memory_try_large(size_t size);

/* A growing array; all zeros is an empty one, and free(array.at) releases it. */
#define ARRAY(Type)                                                                                                    \
    struct {                                                                                                           \
        Type *at;                                                                                                      \
        int count, capacity;                                                                                           \
    }
#define RESERVE(array, total)                                                                                          \
    ((total) > (array).capacity                                                                                        \
         ? (void)((array).capacity = 2 * (total) + 6,                                                                  \
                  (array).at = memory_resize((array).at, (size_t)(array).capacity * sizeof *(array).at))               \
         : (void)0)
#define PUSH(array, ...) (RESERVE(array, (array).count + 1), (array).at[(array).count++] = (__VA_ARGS__))
#define EACH(item, array)                                                                                              \
    for (__typeof__ (&*(array).at)(item) = (array).at; (item) && (item) < (array).at + (array).count; (item)++)

/* Many small blocks that are released together. All zeros is an empty arena. */
typedef struct {
    struct ArenaBlock *blocks;
    char *free;
    size_t left, total;
} Arena;

void *arena_alloc(Arena *arena, size_t size); /* zeroed */
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_string(Arena *arena, const char *text);
void arena_release(Arena *arena);

#define NEW(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))
