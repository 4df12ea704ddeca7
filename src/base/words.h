/* Short lists of names, written as one string in which spaces part them. */
#pragma once

#include <stdbool.h>
#include <string.h>
#include <strings.h>

static inline const char *word_after(const char *words) {
    words = strchrnul(words, ' ');
    return *words ? words + 1 : words;
}

static inline int word_search(const char *words, const char *word, int (*compare)(const char *, const char *, size_t)) {
    size_t length = strlen(word);
    for (int index = 0; *words; words = word_after(words), index++)
        if (strcspn(words, " ") == length && compare(words, word, length) == 0) return index;
    return -1;
}

/* The place of a word among them, from 0; or -1. */
static inline int word_index(const char *words, const char *word) { return word_search(words, word, strncmp); }
static inline int word_index_any_case(const char *words, const char *word) {
    return word_search(words, word, strncasecmp);
}

static inline bool word_in(const char *words, const char *word) { return word_index(words, word) >= 0; }
