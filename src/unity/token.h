/* Tokens, which ShaderLab and HLSL share, and a cursor over them that keeps the comments it passes. */
#pragma once

#include "unity/import.h"

typedef enum {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING, /* its text has no quotes */
    TOKEN_SIGN,
    TOKEN_COMMENT,    /* without text, it stands for blank lines */
    TOKEN_BRANCH,     /* what is left of an #if, #else or #endif that is decided as the shader runs */
    TOKEN_MACRO_OVER, /* follows an expansion, while that is being rescanned */
} TokenKind;

typedef struct {
    TokenKind kind;
    bool starts_line, follows_space;
    bool is_expanded; /* a name that must not be taken for a macro again */
    const char *text;
    Origin origin;
    union {
        Symbol *symbol;         /* of a name */
        struct Macro *macro;    /* that a number is the whole of, or that is over */
        struct Expr *condition; /* of a branch */
    };
} Token;

typedef ARRAY(Token) Tokens;

typedef struct {
    const Token *first, *end;
} Span;

/* The span is followed by a TOKEN_END. */
Span tokenize(Import *import, UnitySource source);

static inline Span span_of(Tokens tokens) {
    return (Span){tokens.at, tokens.count ? tokens.at + tokens.count : tokens.at};
}

static inline bool token_is(const Token *token, const char *text) {
    return token->kind != TOKEN_STRING && token->kind != TOKEN_COMMENT && token->text[0] == text[0] &&
           text_is(token->text, text);
}

/* The text of some tokens, spaced as they were written. */
const char *span_text(Import *import, Span span);

/* The author's comments on something. NULL among them is a blank line. */
typedef struct {
    Strings above;
    const char *beside;
} Remarks;

typedef struct {
    Import *import;
    const Token *at, *last; /* `at` is never a comment, and stays on a TOKEN_END */
    const Token *unread;    /* the comments from here on have not been given to anything */
} Cursor;

Cursor cursor_at(Import *import, const Token *first);
const Token *cursor_next(Cursor *cursor);
const Token *cursor_peek(const Cursor *cursor, int ahead);
bool cursor_accept(Cursor *cursor, const char *text);
const Token *cursor_expect(Cursor *cursor, const char *text);
const Token *cursor_expect_kind(Cursor *cursor, TokenKind kind, const char *wanted);
_Noreturn void cursor_reject(const Cursor *cursor, const char *wanted);

/* From an opening bracket to past its match; gives what is between them. */
Span cursor_skip_brackets(Cursor *cursor, const char *open, const char *close);

/* Adds the comments before the token at hand. */
void cursor_remarks_before(Cursor *cursor, Remarks *remarks);

/* Adds the comments inside what has just been read, and the one that ends its line. */
void cursor_remarks_after(Cursor *cursor, Remarks *remarks);
