/* Lines of Lua as they are gathered, and their final layout. The author's text gets in only through page_comment and
 * lua_string, so it stays text. */
#pragma once

#include "unity/token.h"

/* What luacheck would say of a line, only because the shader is written so. */
enum { EXCUSE_UNUSED = 1, EXCUSE_REDEFINED = 2, EXCUSE_FLOW = 4 };

typedef struct {
    const char *code, *comment; /* with neither, it is blank */
    int indent, excuses;
    Origin origin;
    const char *aliases;
} Line;

typedef struct {
    Import *import;
    ARRAY(Line) lines;
    int indent;
    Origin origin; /* of what is being written */
} Page;

/* The line is good until the next is added. */
PRINTS(2) Line *page_line(Page *page, const char *format, ...);
Line *page_last(const Page *page);
void page_comment(Page *page, const char *text);
void page_comments(Page *page, Strings texts);
void page_blank(Page *page);
void page_trim(Page *page); /* of a blank line at its end */

/* Beside the last line. */
void page_aside(Page *page, const char *text);

/* A line that indents those after it, and one that ends that. */
void page_open(Page *page, const char *code);
void page_close(Page *page, const char *code);

void page_add(Page *page, const Page *added);
bool page_equals(const Page *a, const Page *b);

/* Whether some code starts a name with `prefix`, such as "hlsl.". */
bool page_mentions(const Page *page, const char *prefix);

/* Wraps the long lines, and fills in the material's text and lines. */
void page_print(const Page *page);

bool is_lua_keyword(const char *name);
const char *lua_string(Import *import, const char *text);
const char *lua_number(Import *import, double value);

/* "table.name", and "name" as a key in a constructor; with brackets where Lua needs them. */
const char *lua_field(Import *import, const char *table, const char *name);
const char *lua_key(Import *import, const char *name);
