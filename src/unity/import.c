#include "unity/import.h"

#include "base/hash.h"
#include <ctype.h>
#include <stdio.h>

enum {
    MAX_NESTING = 200, /* as deep as Lua's own parser goes */
    MAX_STEPS = 20000000,
    MAX_MEBIBYTES = 128,
};

bool import_attempt(Import *import, void (*step)(void *), void *context) {
    jmp_buf here, *outer = import->escape;
    int depth = import->depth;
    import->escape = &here;
    if (setjmp(here) == 0) {
        step(context);
        import->escape = outer;
        return true;
    }
    import->escape = outer;
    import->depth = depth;
    if (import->is_past_limit && outer) import_fail_again(import);
    return false;
}

char *text_of_list(Import *import, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_alloc(&import->material->arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *text_of(Import *import, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_of_list(import, format, arguments);
    va_end(arguments);
    return text;
}

static const char *placed(Import *import, Origin origin, const char *message) {
    return text_of(import, "%s:%d: %s", origin.file ? origin.file : import->host->builtins.path, origin.line, message);
}

void import_fail(Import *import, Origin origin, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail(import->error, "%s", placed(import, origin, text_of_list(import, format, arguments)));
    va_end(arguments);
    import_fail_again(import);
}

void import_fail_again(Import *import) { longjmp(*import->escape, 1); }

void import_notice(Import *import, Origin origin, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *notice = placed(import, origin, text_of_list(import, format, arguments));
    va_end(arguments);
    import_spend(import, origin, import->material->notices.count);
    EACH (told, import->material->notices)
        if (text_is(*told, notice)) return;
    APPEND(import, import->material->notices, notice);
}

void import_refuse_size(Import *import, Origin origin, const char *what, int limit) {
    import->is_past_limit = true;
    import_fail(import, origin, "the shader is past the limit of %d %s", limit, what);
}

void import_spend(Import *import, Origin origin, long steps) {
    import->work += steps;
    if (!origin.file) return; /* the author's next line is a better one to name */
    if (import->work > MAX_STEPS) import_refuse_size(import, origin, "steps of translation", MAX_STEPS);
    if (import->material->arena.total >> 20 >= MAX_MEBIBYTES)
        import_refuse_size(import, origin, "MiB for its translation", MAX_MEBIBYTES);
}

void import_descend(Import *import, Origin origin) {
    import_spend(import, origin, 1);
    if (++import->depth > MAX_NESTING) import_refuse_size(import, origin, "levels of nesting", MAX_NESTING);
}

void import_ascend(Import *import) { import->depth--; }

void *import_grow(Import *import, const void *items, int count, int *capacity, size_t size) {
    if (count < *capacity) return (void *)items;
    *capacity = MAX(2 * count, 2);
    void *grown = arena_alloc(&import->material->arena, (size_t)*capacity * size);
    return count ? memcpy(grown, items, (size_t)count * size) : grown;
}

static size_t bucket_of(const char *text, size_t length) { return hash_bytes(0, text, length) % SYMBOL_BUCKETS; }

static Symbol *find(const Import *import, const char *text, size_t length) {
    Symbol *symbol = import->symbols[bucket_of(text, length)];
    while (symbol && (strncmp(symbol->text, text, length) != 0 || symbol->text[length])) symbol = symbol->next;
    return symbol;
}

Symbol *symbol_find(const Import *import, const char *text) { return find(import, text, strlen(text)); }

Symbol *symbol_for(Import *import, const char *text, size_t length) {
    Symbol *symbol = find(import, text, length), **bucket = &import->symbols[bucket_of(text, length)];
    return symbol ? symbol : (*bucket = MAKE(import, Symbol, text_cut(import, text, length), *bucket));
}

void symbols_forget_meanings(Import *import) {
    for (int k = 0; k < SYMBOL_BUCKETS; k++)
        for (Symbol *symbol = import->symbols[k]; symbol; symbol = symbol->next, import->work++)
            symbol->means = (struct Meaning){0};
}

char *text_cut(Import *import, const char *start, size_t length) {
    return memcpy(arena_alloc(&import->material->arena, length + 1), start, length);
}

char *text_join(Import *import, Strings parts, const char *separator) {
    size_t size = 1;
    EACH (part, parts) size += strlen(*part) + strlen(separator);
    char *text = arena_alloc(&import->material->arena, size), *end = text;
    EACH (part, parts) end = stpcpy(stpcpy(end, part == parts.at ? "" : separator), *part);
    return text;
}

char *text_upper(Import *import, const char *text) {
    char *upper = arena_string(&import->material->arena, text);
    for (char *c = upper; *c; c++) *c = (char)toupper((unsigned char)*c);
    return upper;
}

const char *word_at(Import *import, const char *words, int index) {
    while (*words && index-- > 0) words = word_after(words);
    return *words ? text_cut(import, words, strcspn(words, " ")) : NULL;
}
