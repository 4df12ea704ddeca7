/* Parses statements. Each function is named after the rule above it. */
#include "unity/parser.h"

static Stmt *statement(Parser *parser);

Stmt *stmt_make(Parser *parser, StmtKind kind, Origin origin) { return MAKE(parser->import, Stmt, kind, origin); }

void block_add(Stmt *block, Stmt *added) {
    *(block->last ? &block->last->next : &block->first) = added;
    for (; added; added = added->next) {
        added->parent = block;
        block->last = added;
    }
}

static Stmt *adopted(Stmt *parent, Stmt *child) {
    child->parent = parent;
    return child;
}

/* A declaration comes as a block, but is in the scope of the one round it. */
static void add_statement(Parser *parser, Stmt *block) {
    Remarks remarks = {0};
    cursor_remarks_before(&parser->cursor, &remarks);
    bool is_spliced = starts_declaration(parser) || parser->cursor.at->kind == TOKEN_BRANCH;
    Stmt *read = statement(parser);
    bool is_simple = is_spliced ? parser->cursor.last->kind != TOKEN_BRANCH : !read->body && read->kind != STMT_BLOCK;
    if (is_spliced && read->first) read = read->first;
    if (is_simple) cursor_remarks_after(&parser->cursor, &remarks);
    EACH (remark, read->remarks.above) APPEND(parser->import, remarks.above, *remark);
    read->remarks = remarks;
    block_add(block, read);
}

static void add_statements(Parser *parser, Stmt *block) {
    Cursor *cursor = &parser->cursor;
    while (!token_is(cursor->at, "}") && !token_is(cursor->at, "#else") && !token_is(cursor->at, "#endif")) {
        if (cursor->at->kind == TOKEN_END) import_fail(parser->import, block->origin, "this '{' has no closing '}'");
        add_statement(parser, block);
    }
    Remarks closing = {0};
    cursor_remarks_before(cursor, &closing);
    block->closing_remarks = closing.above;
}

/* block = "{" statement* "}" */
Stmt *parse_block(Parser *parser) {
    Stmt *block = stmt_make(parser, STMT_BLOCK, cursor_expect(&parser->cursor, "{")->origin);
    scope_open(parser);
    add_statements(parser, block);
    scope_close(parser);
    cursor_expect(&parser->cursor, "}");
    return block;
}

/* What `if` or a loop governs, as a block. */
static Stmt *body(Parser *parser, Stmt *parent) {
    if (token_is(parser->cursor.at, "{")) return adopted(parent, parse_block(parser));
    if (parser->cursor.at->kind == TOKEN_BRANCH) cursor_reject(&parser->cursor, "a statement");
    Stmt *block = stmt_make(parser, STMT_BLOCK, parser->cursor.at->origin);
    scope_open(parser);
    add_statement(parser, block);
    scope_close(parser);
    return adopted(parent, block);
}

static Expr *bracketed(Parser *parser) {
    cursor_expect(&parser->cursor, "(");
    Expr *inner = parse_expression(parser);
    cursor_expect(&parser->cursor, ")");
    return inner;
}

static Expr *condition(Parser *parser) { return expr_convert(parser->import, bracketed(parser), BOOL); }

/* For a statement whose condition is plainly true or false. */
static void reduce_to(Stmt *stmt, Stmt *kept) {
    *stmt = (Stmt){STMT_BLOCK, stmt->origin};
    if (kept) block_add(stmt, kept);
}

/* if = "if" "(" expression ")" statement ("else" statement)? */
static void if_statement(Parser *parser, Stmt *stmt) {
    stmt->value = condition(parser);
    stmt->body = body(parser, stmt);
    if (cursor_accept(&parser->cursor, "else")) stmt->otherwise = body(parser, stmt);
    if (stmt->value->kind == EXPR_NUMBER) reduce_to(stmt, stmt->value->value != 0 ? stmt->body : stmt->otherwise);
}

static Stmt *branch_body(Parser *parser, Stmt *parent) {
    Stmt *block = adopted(parent, stmt_make(parser, STMT_BLOCK, parser->cursor.last->origin));
    add_statements(parser, block);
    block->is_closed = true;
    return block;
}

/* branch = "#if" statement* ("#else" statement*)? "#endif"
 * It opens no scope, so what it declares may have to be declared before it. */
static Stmt *branch(Parser *parser) {
    const Token *opening = cursor_expect(&parser->cursor, "#if");
    Stmt *whole = stmt_make(parser, STMT_BLOCK, opening->origin), *stmt = stmt_make(parser, STMT_IF, opening->origin);
    Stmt *outer = parser->hoisted;
    int outer_scope = parser->hoisted_scope;
    if (!outer || outer_scope != parser->scope) parser->hoisted = whole;
    parser->hoisted_scope = parser->scope;
    stmt->value = opening->condition;
    stmt->body = branch_body(parser, stmt);
    if (cursor_accept(&parser->cursor, "#else")) stmt->otherwise = branch_body(parser, stmt);
    cursor_expect(&parser->cursor, "#endif");
    parser->hoisted = outer;
    parser->hoisted_scope = outer_scope;
    block_add(whole, stmt);
    return whole;
}

static void loop_body(Parser *parser, Stmt *stmt) {
    parser->loops++;
    stmt->body = body(parser, stmt);
    parser->loops--;
}

static Stmt *expression_statement(Parser *parser) {
    Stmt *stmt = stmt_make(parser, STMT_EXPRESSION, parser->cursor.at->origin);
    if (!token_is(parser->cursor.at, ";")) stmt->value = parse_expression(parser);
    cursor_expect(&parser->cursor, ";");
    return stmt;
}

/* for = "for" "(" (declaration | expression? ";") expression? ";" expression? ")" statement */
static void for_statement(Parser *parser, Stmt *stmt) {
    Cursor *cursor = &parser->cursor;
    cursor_expect(cursor, "(");
    scope_open(parser);
    bool declares = starts_declaration(parser);
    stmt->start =
        adopted(stmt, declares ? parse_local_declaration(parser) : stmt_make(parser, STMT_BLOCK, stmt->origin));
    if (!declares) block_add(stmt->start, expression_statement(parser));
    if (!token_is(cursor->at, ";")) stmt->value = expr_convert(parser->import, parse_expression(parser), BOOL);
    cursor_expect(cursor, ";");
    if (!token_is(cursor->at, ")")) stmt->step = parse_expression(parser);
    cursor_expect(cursor, ")");
    loop_body(parser, stmt);
    scope_close(parser);
    for (const Stmt *start = stmt->start->first; start; start = start->next)
        if (start->variable) symbol_find(parser->import, start->variable->name)->means.counter = start->variable;
}

/* while = "while" "(" expression ")" statement */
static void while_statement(Parser *parser, Stmt *stmt) {
    stmt->value = condition(parser);
    loop_body(parser, stmt);
    if (stmt->value->kind == EXPR_NUMBER && stmt->value->value == 0) reduce_to(stmt, NULL);
}

/* do = "do" statement "while" "(" expression ")" ";" */
static void do_statement(Parser *parser, Stmt *stmt) {
    stmt->tests_last = true;
    loop_body(parser, stmt);
    cursor_expect(&parser->cursor, "while");
    stmt->value = condition(parser);
    cursor_expect(&parser->cursor, ";");
}

/* case = ("case" assignment | "default") ":" statement*
 * Each has a scope of its own, as it will in Lua. */
static Stmt *case_statement(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    Stmt *stmt = stmt_make(parser, STMT_CASE, cursor->at->origin);
    cursor_remarks_before(cursor, &stmt->remarks);
    if (!cursor_accept(cursor, "default")) {
        cursor_expect(cursor, "case");
        stmt->value = expr_convert(parser->import, parse_assignment(parser), INT);
        if (!stmt->value->is_known) import_fail(parser->import, stmt->origin, "a case needs a constant");
    }
    stmt->body = adopted(stmt, stmt_make(parser, STMT_BLOCK, cursor_expect(cursor, ":")->origin));
    scope_open(parser);
    while (cursor->at->kind != TOKEN_END && !word_in("case default }", cursor->at->text))
        add_statement(parser, stmt->body);
    scope_close(parser);
    return stmt;
}

/* switch = "switch" "(" expression ")" "{" case* "}" */
static void switch_statement(Parser *parser, Stmt *stmt) {
    stmt->value = expr_convert(parser->import, bracketed(parser), INT);
    stmt->body = adopted(stmt, stmt_make(parser, STMT_BLOCK, cursor_expect(&parser->cursor, "{")->origin));
    parser->switches++;
    while (!cursor_accept(&parser->cursor, "}")) block_add(stmt->body, case_statement(parser));
    parser->switches--;
}

/* return = "return" expression? ";" */
static void return_statement(Parser *parser, Stmt *stmt) {
    const Function *function = parser->function;
    Expr *value = expression_statement(parser)->value;
    if (!value && function->result.base != BASE_VOID)
        import_fail(parser->import, stmt->origin, "'%s' must return a %s", function->name,
                    type_name(parser->import, function->result));
    const Variable *root = value ? root_of(value) : NULL;
    bool is_ours = root && !root->item && !root->is_out && (root->storage == STORAGE_LOCAL || root->is_written) &&
                   is_aggregate(value->type);
    if (value) stmt->value = (is_ours ? expr_convert : expr_stored)(parser->import, value, function->result);
}

static void jump(Parser *parser, Stmt *stmt) {
    if (!parser->loops && (stmt->kind == STMT_CONTINUE || !parser->switches))
        import_fail(parser->import, stmt->origin, "this '%s' is not in a loop", parser->cursor.last->text);
    cursor_expect(&parser->cursor, ";");
}

static void discard(Parser *parser, Stmt *stmt) {
    stmt->value = expr_apply(parser->import, "discard", (Type){BASE_VOID}, stmt->origin, (Exprs){0});
    stmt->value->has_effects = true;
    cursor_expect(&parser->cursor, ";");
}

static const struct {
    const char *word;
    StmtKind kind;
    void (*parse)(Parser *parser, Stmt *stmt);
} STATEMENTS[] = {
    {"if", STMT_IF, if_statement},
    {"for", STMT_LOOP, for_statement},
    {"while", STMT_LOOP, while_statement},
    {"do", STMT_LOOP, do_statement},
    {"switch", STMT_SWITCH, switch_statement},
    {"return", STMT_RETURN, return_statement},
    {"break", STMT_BREAK, jump},
    {"continue", STMT_CONTINUE, jump},
    {"discard", STMT_EXPRESSION, discard},
};

/* Attributes such as [unroll] only advise a GPU's compiler. */
static Stmt *any_statement(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    while (token_is(cursor->at, "[")) cursor_skip_brackets(cursor, "[", "]");
    for (int k = 0; k < COUNT_OF(STATEMENTS); k++) {
        if (!cursor_accept(cursor, STATEMENTS[k].word)) continue;
        Stmt *stmt = stmt_make(parser, STATEMENTS[k].kind, cursor->last->origin);
        STATEMENTS[k].parse(parser, stmt);
        return stmt;
    }
    if (token_is(cursor->at, "{")) return parse_block(parser);
    if (cursor->at->kind == TOKEN_BRANCH) return branch(parser);
    return starts_declaration(parser) ? parse_local_declaration(parser) : expression_statement(parser);
}

static Stmt *statement(Parser *parser) {
    import_descend(parser->import, parser->cursor.at->origin);
    Stmt *stmt = any_statement(parser);
    import_ascend(parser->import);
    return stmt;
}
