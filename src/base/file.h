/* Whole files in and out. Errors start with the path. */
#pragma once

#include "base/error.h"
#include <stddef.h>

/* Reads a regular file of at most `limit` bytes. The caller frees the result. */
char *file_read(const char *path, size_t limit, size_t *size, Error *error);

/* Writes aside and then renames, so that a failure leaves what was at `path`. With `replace` false, an existing
 * file is an error. */
bool file_write(const char *path, const void *data, size_t size, bool replace, Error *error);
