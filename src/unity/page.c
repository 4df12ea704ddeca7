#include "unity/page.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 120, INDENT = 2, DEEPEST_INDENT = 30 };

static Line *add(Page *page, Line line) {
    import_spend(page->import, page->origin, 1);
    APPEND(page->import, page->lines, line);
    return page_last(page);
}

Line *page_last(const Page *page) { return page->lines.count ? &page->lines.at[page->lines.count - 1] : NULL; }

Line *page_line(Page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *code = text_of_list(page->import, format, arguments);
    va_end(arguments);
    return add(page, (Line){code, .indent = page->indent, .origin = page->origin});
}

static bool is_blank(const Line *line) { return !line->code && !line->comment; }

void page_blank(Page *page) {
    const Line *last = page_last(page);
    if (last && !is_blank(last) && last->indent >= page->indent) add(page, (Line){0});
}

/* One line of a comment, less the stars down a block's side. It is never taken for an option of luacheck's. */
static const char *tidied(Import *import, const char *start, const char *end) {
    char *text = text_cut(import, start, (size_t)(end - start));
    for (char *c = text; *c; c++)
        if (iscntrl((unsigned char)*c)) *c = ' ';
    text += strspn(text, " ");
    if (text[0] == '*' && (text[1] == ' ' || !text[1])) text += 1 + strspn(text + 1, " ");
    for (size_t length = strlen(text); length && text[length - 1] == ' ';) text[--length] = '\0';
    return text_starts(text, "luacheck:") ? text_of(import, "(%s)", text) : text;
}

void page_comment(Page *page, const char *text) {
    if (!text) return page_blank(page);
    bool is_block = strchr(text, '\n');
    for (const char *start = text, *end;; start = end + 1) {
        end = strchrnul(start, '\n');
        const char *line = tidied(page->import, start, end);
        bool is_margin = is_block && !*line && (start == text || !*end);
        if (!is_margin) add(page, (Line){.comment = line, .indent = page->indent});
        if (!*end) return;
    }
}

void page_comments(Page *page, Strings texts) {
    EACH (text, texts) page_comment(page, *text);
}

void page_aside(Page *page, const char *text) {
    Line *last = page_last(page);
    if (!text) return;
    if (!last || !last->code || last->comment || strchr(text, '\n')) return page_comment(page, text);
    last->comment = tidied(page->import, text, text + strlen(text));
}

void page_open(Page *page, const char *code) {
    page_line(page, "%s", code);
    page->indent++;
}

void page_trim(Page *page) {
    if (page->lines.count && is_blank(page_last(page))) page->lines.count--;
}

void page_close(Page *page, const char *code) {
    page_trim(page);
    page->indent--;
    page_line(page, "%s", code);
}

void page_add(Page *page, const Page *added) {
    EACH (line, added->lines) add(page, *line)->indent += page->indent;
}

static bool same_text(const char *a, const char *b) { return a && b ? text_is(a, b) : a == b; }

bool page_equals(const Page *a, const Page *b) {
    if (a->lines.count != b->lines.count) return false;
    import_spend(a->import, a->origin, a->lines.count);
    for (int k = 0; k < a->lines.count; k++) {
        const Line *x = &a->lines.at[k], *y = &b->lines.at[k];
        if (!same_text(x->code, y->code) || !same_text(x->comment, y->comment)) return false;
    }
    return true;
}

bool page_mentions(const Page *page, const char *prefix) {
    EACH (line, page->lines)
        for (const char *at = line->code; at && (at = strstr(at, prefix)); at++)
            if (at == line->code || strchr(" ({[-~", at[-1])) return true;
    return false;
}

/* Layout. */

typedef struct {
    Import *import;
    Strings rows;
} Printer;

static void print_row(Printer *printer, const Line *line, int indent, const char *text, size_t length,
                      const char *after) {
    Import *import = printer->import;
    APPEND(import, printer->rows, text_of(import, "%*s%.*s%s\n", length ? indent : 0, "", (int)length, text, after));
    APPEND(import, import->material->lines, (UnityLine){line->origin.file, line->origin.line, line->aliases});
}

static void print_comment(Printer *printer, const Line *line, int indent) {
    const char *text = line->comment;
    size_t room = (size_t)(WIDTH - indent) - strlen("-- ");
    do {
        size_t length = strnlen(text, room + 1);
        if (length > room) {
            const char *space = memrchr(text, ' ', room + 1);
            length = space && space - text > (long)room / 2 ? (size_t)(space - text) : room;
            while (length > room - 4 && (text[length] & 0xc0) == 0x80) length--;
            while (text[length - 1] == ' ') length--;
        }
        const char *row = text_of(printer->import, length ? "-- %.*s" : "--%.*s", (int)length, text);
        print_row(printer, line, indent, row, strlen(row), "");
        text += length + strspn(text + length, " ");
    } while (*text);
}

/* How good a place to end a row `at` is, or 0: after a comma or an opening bracket, or before an operator. */
static int break_quality(const char *at) {
    if (*at != ' ') return at[-1] == '(' && *at != ')' ? 1 : 0;
    if (at[-1] == ',' || text_starts(at, " or ") || text_starts(at, " and ")) return 4;
    if (text_starts(at, " + ") || text_starts(at, " - ")) return 3;
    return at[-1] == '{' || (at[1] && strchr("*/&|~<>", at[1])) ? 2 : at[-1] == '=' ? 1 : 0;
}

/* The shallowest of the places in the later part of the row; failing those, the last before it or the first after. */
static size_t first_row_length(const char *code, size_t room) {
    if (strnlen(code, room + 1) <= room) return strlen(code);
    size_t best = 0, k = 1;
    int best_score = -1000, depth = 0;
    for (bool in_string = *code == '"'; code[k] && (k <= room || !best); k++) {
        int quality = in_string ? 0 : break_quality(code + k), score = k < room / 3 ? -1000 : quality - 4 * depth;
        if (quality && score >= best_score) best = k, best_score = score;
        if (code[k] == '"') in_string = !in_string;
        if (!in_string) depth += (strchr("({[", code[k]) != NULL) - (strchr(")}]", code[k]) != NULL);
    }
    return best ? best : k;
}

static const char *excuse_of(Import *import, int excuses) {
    static const char *const options[] = {"no unused", "no redefined", "ignore 5"};
    Strings parts = {0};
    for (int k = 0; k < COUNT_OF(options); k++)
        if (excuses & 1 << k) APPEND(import, parts, options[k]);
    return parts.count ? text_of(import, " -- luacheck: %s", text_join(import, parts, ", ")) : "";
}

static void print_line(Printer *printer, const Line *line) {
    int indent = INDENT * MIN(line->indent, DEEPEST_INDENT);
    const char *code = line->code ? line->code : "", *after = excuse_of(printer->import, line->excuses);
    bool is_annotation = text_starts(code, "---");
    if (line->comment && *code && !*after && (size_t)indent + strlen(code) + strlen(line->comment) + 4 <= WIDTH)
        after = *line->comment ? text_of(printer->import, is_annotation ? " %s" : " -- %s", line->comment) : "";
    else if (line->comment)
        print_comment(printer, line, indent);
    if (!line->code && line->comment) return;
    size_t reserved = line->excuses ? strlen(after) : 0;
    for (int hang = 0; hang == 0 || *code; hang = INDENT) {
        int room = MAX(WIDTH - indent - hang - (int)reserved, 20);
        size_t length = is_annotation ? strlen(code) : first_row_length(code, (size_t)room);
        print_row(printer, line, indent + hang, code, length, after);
        code += length + strspn(code + length, " ");
    }
}

void page_print(const Page *page) {
    Printer printer = {page->import};
    EACH (line, page->lines) print_line(&printer, line);
    page->import->material->lua = text_join(page->import, printer.rows, "");
}

/* Lua's own spelling. */

bool is_lua_keyword(const char *name) {
    return word_in("and break do else elseif end false for function goto if in local nil not or repeat return then "
                   "true until while _ENV",
                   name);
}

const char *lua_string(Import *import, const char *text) {
    char *quoted = arena_alloc(&import->material->arena, 4 * strlen(text) + 3), *end = quoted;
    *end++ = '"';
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        end += snprintf(end, 5, iscntrl(*c) || *c == '"' || *c == '\\' ? "\\%03d" : "%c", *c);
    *end = '"';
    return quoted;
}

const char *lua_number(Import *import, double value) {
    if (value == trunc(value) && fabs(value) < 0x1p53) return text_of(import, "%.0f", value + 0.0);
    const char *brief = text_of(import, "%.15g", value);
    return strpbrk(brief, ".e") ? brief : text_of(import, "%s.0", brief);
}

const char *lua_field(Import *import, const char *table, const char *name) {
    return text_of(import, is_lua_keyword(name) ? "%s[\"%s\"]" : "%s.%s", table, name);
}

const char *lua_key(Import *import, const char *name) {
    return is_lua_keyword(name) ? text_of(import, "[\"%s\"]", name) : name;
}
