#include "base/hash.h"

#include "base/memory.h"
#include <stdlib.h>
#include <string.h>

typedef struct MapEntry {
    uint64_t first, second;
    void *value;
} MapEntry;

uint64_t hash_bytes(uint64_t hash, const void *data, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)data + at, MIN(sizeof word, size - at));
        hash = hash_word(hash, word);
    }
    return hash_word(hash, size);
}

static MapEntry *find(const Map *map, uint64_t first, uint64_t second) {
    for (size_t at = hash_word(hash_word(0, first), second);; at++) {
        MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->value || (entry->first == first && entry->second == second)) return entry;
    }
}

static void grow(Map *map) {
    Map old = *map;
    map->capacity = MAX(64, 2 * old.capacity);
    map->entries = memory_zeroed(map->capacity, sizeof(MapEntry));
    for (size_t k = 0; k < old.capacity; k++)
        if (old.entries[k].value) *find(map, old.entries[k].first, old.entries[k].second) = old.entries[k];
    free(old.entries);
}

void *map_get(const Map *map, uint64_t first, uint64_t second) {
    return map->count ? find(map, first, second)->value : NULL;
}

void map_set(Map *map, uint64_t first, uint64_t second, void *value) {
    if (2 * map->count >= map->capacity) grow(map);
    MapEntry *entry = find(map, first, second);
    map->count += !entry->value;
    *entry = (MapEntry){first, second, value};
}

void map_release(Map *map) {
    free(map->entries);
    *map = (Map){0};
}
