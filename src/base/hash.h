/* Hashing, and a map from a pair of words to a pointer. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93U;
    return (hash ^ hash >> 29) + 1;
}

uint64_t hash_bytes(uint64_t hash, const void *data, size_t size);

/* All zeros is an empty map. */
typedef struct {
    struct MapEntry *entries;
    size_t count, capacity;
} Map;

void *map_get(const Map *map, uint64_t first, uint64_t second);
void map_set(Map *map, uint64_t first, uint64_t second, void *value); /* `value` is not NULL */
void map_release(Map *map);
