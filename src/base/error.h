/* The core reports a failure by filling an Error and returning false or NULL; only the bindings raise. */
#pragma once

#include <stdbool.h>

typedef struct {
    char message[512];
} Error;

/* Always returns false, so that a caller can `return fail(...)`. */
__attribute__((format(printf, 2, 3))) bool fail(Error *error, const char *format, ...);
