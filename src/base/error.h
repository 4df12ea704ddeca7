/* The core reports a failure by filling an Error and returning false or NULL; only the bindings raise. */
#pragma once

#include <stdbool.h>

typedef struct {
    char message[512];
} Error;

/* Always returns false, so that a caller can `return error_set(...)`. */
__attribute__((format(printf, 2, 3))) bool error_set(Error *error, const char *format, ...);
