/* The C preprocessor, with one addition: an #if on a keyword whose switch is not split keeps all its branches. */
#pragma once

#include "unity/keywords.h"

typedef struct {
    Strings words; /* after `#pragma`, as spaces part them */
    Origin origin;
} Pragma;

typedef struct {
    Import *import;
    Tokens output;
    ARRAY(Pragma) pragmas;
    Remarks remarks;         /* on directives */
    struct Expr *unresolved; /* the condition to blame for a failure, if keywords may be its cause */
    ARRAY(const char *) included_once;
    ARRAY(struct Conditional) conditionals;
    int includes, include_depth;
} Preprocessor;

void preprocess_keywords(Preprocessor *pp, const Keywords *keywords);
void preprocess_define(Preprocessor *pp, const char *name);

/* Adds to pp->output. */
void preprocess(Preprocessor *pp, Span text);
