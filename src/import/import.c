#include "import/import.h"

#include "import/text.h"

enum {
    MAX_NESTING = 200, /* Lua's own parser goes no deeper. */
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

static const char *placed(Import *import, Origin origin, const char *message) {
    return text_of(import, "%s:%d: %s", origin.file ? origin.file : import->host->builtins.path, origin.line, message);
}

void import_fail(Import *import, Origin origin, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_set(import->error, "%s", placed(import, origin, text_of_list(import, format, arguments)));
    va_end(arguments);
    import_fail_again(import);
}

void import_fail_again(Import *import) { longjmp(*import->escape, 1); }

void import_notice(Import *import, Origin origin, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *notice = placed(import, origin, text_of_list(import, format, arguments));
    va_end(arguments);
    import_spend(import, origin, import->result->notices.count);
    EACH (told, import->result->notices)
        if (text_is(*told, notice)) return;
    APPEND(import, import->result->notices, notice);
}

void import_refuse_size(Import *import, Origin origin, const char *what, int limit) {
    import->is_past_limit = true;
    import_fail(import, origin, "the shader is past the limit of %d %s", limit, what);
}

void import_spend(Import *import, Origin origin, long steps) {
    import->work += steps;
    if (!origin.file) return; /* The refusal waits for a line of the author's to name. */
    if (import->work > MAX_STEPS) import_refuse_size(import, origin, "steps of translation", MAX_STEPS);
    if (import->result->arena.total >> 20 >= MAX_MEBIBYTES)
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
    void *grown = arena_alloc(&import->result->arena, (size_t)*capacity * size);
    return count ? memcpy(grown, items, (size_t)count * size) : grown;
}
