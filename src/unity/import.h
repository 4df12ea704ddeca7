/* What every stage of one translation shares: its memory, its names, its limits and its way out. */
#pragma once

#include "base/words.h"
#include "unity/unity.h"
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

typedef struct {
    const char *file; /* NULL in our own declarations */
    int line;
} Origin;

/* An identifier, with all that it means in the program in hand. */
typedef struct Symbol {
    const char *text;
    struct Symbol *next;
    struct Meaning {
        struct Macro *macro;
        const struct Keyword *keyword;
        struct Variable *variable, *counter; /* a loop's counter outlives its loop, where nothing else has the name */
        struct Function *functions;
        const struct Type *type;
    } means;
} Symbol;

enum { SYMBOL_BUCKETS = 4096 };

typedef struct {
    const UnityHost *host;
    UnityMaterial *material;
    Error *error;
    jmp_buf *escape;
    bool is_past_limit; /* no attempt recovers from that */
    long work;
    int depth;
    Symbol *symbols[SYMBOL_BUCKETS];
} Import;

#define PRINTS(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Runs a step, and gives false if it fails. The message is then in import->error. */
bool import_attempt(Import *import, void (*step)(void *), void *context);
PRINTS(3) _Noreturn void import_fail(Import *import, Origin origin, const char *format, ...);
_Noreturn void import_fail_again(Import *import);
_Noreturn void import_refuse_size(Import *import, Origin origin, const char *what, int limit);
PRINTS(3) void import_notice(Import *import, Origin origin, const char *format, ...);

/* Whatever input can make long or deep goes through these, which bound the time, the memory and the stack. */
void import_spend(Import *import, Origin origin, long steps);
void import_descend(Import *import, Origin origin);
void import_ascend(Import *import);

void *import_grow(Import *import, const void *items, int count, int *capacity, size_t size);

#define MAKE(import, Type, ...) ((Type *)arena_copy(&(import)->material->arena, &(Type){__VA_ARGS__}, sizeof(Type)))

/* PUSH for an ARRAY that lives in the arena. The item is worked out first, as that may add to the same array. */
#define APPEND(import, array, ...)                                                                                     \
    do {                                                                                                               \
        __typeof__(*(array).at) appended = (__VA_ARGS__);                                                              \
        (array).at = import_grow(import, (const void *)(array).at, (array).count, &(array).capacity, sizeof appended); \
        (array).at[(array).count++] = appended;                                                                        \
    } while (0)

Symbol *symbol_for(Import *import, const char *text, size_t length);
Symbol *symbol_find(const Import *import, const char *text);
void symbols_forget_meanings(Import *import);

/* Text. All of it lives in the arena. */

typedef ARRAY(const char *) Strings;

PRINTS(2) char *text_of(Import *import, const char *format, ...);
char *text_of_list(Import *import, const char *format, va_list arguments);
char *text_cut(Import *import, const char *start, size_t length);
char *text_join(Import *import, Strings parts, const char *separator);
char *text_upper(Import *import, const char *text);

static inline bool text_is(const char *a, const char *b) { return strcmp(a, b) == 0; }
static inline bool text_starts(const char *text, const char *start) { return !strncmp(text, start, strlen(start)); }

const char *word_at(Import *import, const char *words, int index); /* NULL past their end */
