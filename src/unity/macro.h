/* Macros, with C's rules for arguments, #, ## and rescanning. */
#pragma once

#include "unity/token.h"

typedef struct Macro {
    const char *name;
    Origin origin;
    bool has_parameters, is_variadic, is_expanding;
    ARRAY(Symbol *) parameters;
    Tokens body;
    Remarks remarks;
    struct Variable *constant; /* one that is a plain number keeps its name in the Lua */
} Macro;

/* From what follows `#define`, without comments. */
Macro *macro_define(Import *import, Span line, Origin origin);

bool macro_is_number(const Macro *macro);

void macros_expand(Import *import, Span input, Tokens *output);
