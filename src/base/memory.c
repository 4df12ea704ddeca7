#include "base/memory.h"

#include "base/os.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An arena's blocks double from the least to the most, as most arenas stay small. */
enum { LEAST_BLOCK = 2 << 10, MOST_BLOCK = 32 << 10, HUGE_PAGE = 2 << 20 };

typedef struct ArenaBlock {
    struct ArenaBlock *next;
    max_align_t data[];
} ArenaBlock;

static void *required(void *block) {
    if (block) return block;
    fputs("moonlit: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

void *memory_zeroed(size_t count, size_t size) { return required(calloc(MAX(count, 1), size)); }

void *memory_resize(void *block, size_t size) { return required(realloc(block, MAX(size, 1))); }

void *memory_try_large(size_t size) {
    size_t unit = size >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
    size = round_up(MAX(size, 1), unit);
    void *block = aligned_alloc(unit, size);
    /* Tiles and texture reads stride across rows, which would take a TLB entry each. */
    if (block && unit == HUGE_PAGE) os_prefer_huge_pages(block, size);
    return block;
}

void *arena_alloc(Arena *arena, size_t size) {
    size = round_up(MAX(size, 1), _Alignof(max_align_t));
    if (size > arena->left) {
        arena->left = MAX(size, MIN(MAX(arena->total, (size_t)LEAST_BLOCK), (size_t)MOST_BLOCK));
        arena->total += arena->left;
        ArenaBlock *block = memory_zeroed(1, sizeof(ArenaBlock) + arena->left);
        block->next = arena->blocks;
        arena->blocks = block;
        arena->free = (char *)block->data;
    }
    void *result = arena->free;
    arena->free += size;
    arena->left -= size;
    return result;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(Arena *arena, const char *text) { return arena_copy(arena, text, strlen(text) + 1); }

void arena_release(Arena *arena) {
    for (ArenaBlock *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (Arena){0};
}
