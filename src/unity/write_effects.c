/* Assignments, and calls with out parameters, which come back as further results. In Lua both are statements. */
#include "unity/flow.h"
#include "unity/writer.h"

const char *write_temporary(Writer *writer, const char *base, const char *value) {
    const char *name = fresh_name(writer, base);
    page_line(&writer->page, value ? "local %s = %s" : "local %s%s", name, value ? value : "");
    return name;
}

static Expr *named(Writer *writer, const char *lua, Type type) {
    return expr_make(writer->import, (Expr){EXPR_GLOBAL, type, writer->page.origin, lua});
}

/* Lua can assign to it. Vectors and matrices never change, so a part of one cannot be. */
static bool is_slot(const Expr *e) { return e->kind == EXPR_VARIABLE || is_aggregate(e->a->type); }

/* Setting a table's field is not a use of the table, unless that is the caller's. */
static const char *slot(Writer *writer, Expr *target) {
    Variable *root = root_of(target);
    bool was_read = root->is_read;
    const char *text = lua_of(writer, target);
    root->is_read = was_read || (root->is_out && root->is_in && target->kind != EXPR_VARIABLE);
    return text;
}

static int excuse_for(Writer *writer, const Expr *target) {
    const Stmt *stmt = writer->stmt;
    if (target->kind != EXPR_VARIABLE || target->variable->item || stmt->body) return 0;
    return flow_is_wasted_after(writer->import, stmt, target->variable) ? EXCUSE_UNUSED : 0;
}

/* Joins a declaration that has only just been written. */
static void write_assignment(Writer *writer, const char *targets, const char *value, int excuses) {
    Page *page = &writer->page;
    const Line *last = page_last(page);
    bool joins = last && last->code && !last->comment && last->indent == page->indent &&
                 text_starts(last->code, "local ") && text_is(last->code + strlen("local "), targets);
    if (joins) excuses |= page->lines.at[--page->lines.count].excuses;
    page_line(page, "%s%s = %s", joins ? "local " : "", targets, value)->excuses = excuses;
}

/* The whole vector or matrix, with the part changed. */
static const char *changed_whole(Writer *writer, Expr *part, const char *value) {
    Import *import = writer->import;
    if (part->kind == EXPR_SWIZZLE)
        return text_of(import, "%s:with { %s = %s }", lua_within(writer, part->a, BINDS_PREFIX), part->text, value);
    const char *whole = lua_of(writer, part->a);
    const char *place = part->kind == EXPR_INDEX ? lua_position(writer, part->b, index_count(part->a->type))
                                                 : lua_list(writer, part->arguments);
    const char *function = outer_name(writer, part->kind == EXPR_INDEX ? "hlsl.with_part" : "hlsl.with_elements");
    return text_of(import, "%s(%s, %s, %s)", function, whole, value, place);
}

static void store(Writer *writer, Expr *target, Expr *value) {
    if (!is_slot(target) && type_equals(target->type, BOOL)) value = expr_convert(writer->import, value, FLOAT);
    const char *text = lua_of(writer, value);
    for (; !is_slot(target); target = target->a) text = changed_whole(writer, target, text);
    write_assignment(writer, slot(writer, target), text, excuse_for(writer, target));
}

const char *lua_call(Writer *writer, Expr *call) {
    Import *import = writer->import;
    const Function *function = call->function;
    Strings arguments = {0};
    for (int k = 0; k < call->arguments.count; k++) {
        const Variable *parameter = function->parameters.at[k];
        if (parameter->is_in)
            APPEND(import, arguments, lua_of(writer, expr_convert(import, call->arguments.at[k], parameter->type)));
    }
    if (function->item && function->item->reads_p) APPEND(import, arguments, properties_name(writer));
    writer->item->reads_world |= !function->item;
    const char *name = function->item ? defined_name(writer, function->item)
                                      : outer_name(writer, lua_field(import, "unity", function->name));
    return text_of(import, "%s(%s)", name, text_join(import, arguments, ", "));
}

/* What Lua cannot assign to goes through a temporary. `receiver` takes the function's own result. */
static void write_call(Writer *writer, Expr *call, const char *receiver, int excuses) {
    Import *import = writer->import;
    const char *text = lua_call(writer, call);
    Strings targets = {0};
    Exprs later = {0};
    if (receiver) APPEND(import, targets, receiver);
    for (int k = 0; k < call->arguments.count; k++) {
        const Variable *parameter = call->function->parameters.at[k];
        Expr *target = call->arguments.at[k];
        if (!is_returned(parameter)) continue;
        bool is_direct = is_slot(target) && type_equals(target->type, parameter->type);
        APPEND(import, targets, is_direct ? slot(writer, target) : write_temporary(writer, "changed", NULL));
        excuses |= is_direct ? excuse_for(writer, target) : 0;
        if (is_direct) continue;
        APPEND(import, later, target);
        APPEND(import, later,
               expr_convert(import, named(writer, targets.at[targets.count - 1], parameter->type), target->type));
    }
    if (targets.count && !receiver && call->type.base != BASE_VOID)
        text = text_of(import, "%s(2, %s)", outer_name(writer, "select"), text);
    if (targets.count)
        write_assignment(writer, text_join(import, targets, ", "), text, excuses);
    else
        page_line(&writer->page, "%s", text);
    for (int k = 0; k < later.count; k += 2) store(writer, later.at[k], later.at[k + 1]);
}

/* A part of a statement may be spelled twice, as `a[k++]` is in `a[k++] += 1`, but takes effect once. */
static bool is_first_time(Writer *writer, Expr *e) {
    bool is_first = e->statement != writer->module->statements;
    e->statement = writer->module->statements;
    return is_first;
}

static void write_assign(Writer *writer, Expr *e) {
    if (has_out_parameters(e->b) && is_slot(e->a))
        write_call(writer, e->b, slot(writer, e->a), excuse_for(writer, e->a));
    else
        store(writer, e->a, e->b);
}

const char *lua_after_effects(Writer *writer, Expr *e) {
    if (!is_first_time(writer, e)) return e->result ? e->result : "nil";
    if (e->kind != EXPR_ASSIGN && !has_out_parameters(e))
        return e->result = write_temporary(writer, "value", lua_of(writer, e));
    if (e->kind == EXPR_CALL) {
        e->result = write_temporary(writer, "result", NULL);
        write_call(writer, e, e->result, 0);
        return e->result;
    }
    if (e->gives_old_value) e->result = write_temporary(writer, "before", lua_of(writer, e->a));
    write_assign(writer, e);
    if (!e->gives_old_value) e->result = lua_within(writer, e->a, BINDS_PREFIX);
    return e->result;
}

void write_effects(Writer *writer, Expr *e) {
    if (!e) return;
    e = resolved(e);
    if (!e->has_effects) return;
    if (e->kind == EXPR_ASSIGN) {
        if (is_first_time(writer, e)) write_assign(writer, e);
    } else if (e->kind == EXPR_CALL) {
        if (is_first_time(writer, e)) write_call(writer, e, NULL, 0);
    } else if (e->kind == EXPR_APPLY && e->type.base == BASE_VOID) {
        page_line(&writer->page, "%s", lua_of(writer, e));
    } else {
        write_effects(writer, e->a);
        write_effects(writer, e->b);
        write_effects(writer, e->c);
        EACH (argument, e->arguments) write_effects(writer, *argument);
    }
}
