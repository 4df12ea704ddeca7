/* Functions, constants and structs, at the top of the Lua file. */
#include "unity/flow.h"
#include "unity/writer.h"

static Writer new_writer(Module *module, Item *item) {
    Writer writer = {module->import, module, {module->import, .origin = item->origin}, item};
    if (item->function)
        EACH (local, item->function->locals) APPEND(module->import, writer.own_names, (*local)->name);
    writer.p = fresh_name(&writer, "p");
    if (!text_is(writer.p, "p")) writer.p = fresh_name(&writer, "props");
    APPEND(module->import, writer.own_names, writer.p);
    return writer;
}

/* A glue function's `p` comes second, as in any of moonlit's shaders. */
static void write_parameters(Writer *writer, const Function *function) {
    Import *import = writer->import;
    Strings names = {0};
    int excuses = 0, wanted = 0;
    EACH (each, function->parameters) {
        Variable *parameter = *each;
        if (!parameter->is_in) continue;
        excuses |= declare_name(writer, parameter);
        if (!function->is_glue && !flow_is_read_in(import, function->body, parameter, NULL)) excuses |= EXCUSE_UNUSED;
        APPEND(import, names, function->is_glue && !parameter->is_read ? "_" : parameter->lua);
        if (!function->is_glue || parameter->is_read) wanted = names.count;
        if (!function->is_glue || names.count > 1) continue;
        APPEND(import, names, writer->item->reads_p ? writer->p : "_");
        if (writer->item->reads_p) wanted = names.count;
    }
    names.count = wanted;
    if (!function->is_glue && writer->item->reads_p) APPEND(import, names, writer->p);
    page_open(&writer->page, text_of(import, "(%s)", text_join(import, names, ", ")));
    page_last(&writer->page)->excuses = function->is_glue ? excuses & ~EXCUSE_UNUSED : excuses;
}

/* Every pixel and vertex starts with the top level's variables afresh. */
static void write_kept_variables(Writer *writer) {
    Items reached = flow_reach(writer->import, writer->item);
    bool is_first = true;
    EACH (item, reached) {
        Variable *variable = (*item)->variable;
        if (!variable || !is_kept(variable)) continue;
        if (is_first)
            page_line(&writer->page, "%s = %s(%s)", writer->p, outer_name(writer, "hlsl.writable"),
                      properties_name(writer));
        is_first = false;
        const char *name = variable_name(writer, variable, variable->origin);
        const char *value = lua_of(writer, expr_copied(writer->import, variable->initial));
        if (!text_is(name, value)) page_line(&writer->page, "%s = %s", name, value);
    }
}

static void write_prologue(Writer *writer, const Function *function) {
    if (function->is_glue) write_kept_variables(writer);
    bool is_shared = !function->is_glue && (!function->is_entry || function->has_callers);
    EACH (each, function->parameters) {
        Variable *parameter = *each;
        if (!parameter->is_in) write_blank_variable(writer, parameter, NULL, function->body);
        if (parameter->is_out || !parameter->is_written || !is_aggregate(parameter->type) || !is_shared) continue;
        if (!flow_is_read_in(writer->import, function->body, parameter, NULL)) continue;
        const char *copy =
            lua_of(writer, expr_copied(writer->import, expr_variable(writer->import, parameter, parameter->origin)));
        page_line(&writer->page, "%s = %s", parameter->lua, copy);
    }
}

static void write_epilogue(Writer *writer, const Function *function) {
    bool has_value = function->result.base != BASE_VOID, has_more = false;
    EACH (parameter, function->parameters) has_more |= is_returned(*parameter);
    writer->page.origin = function->end;
    if (has_value || has_more)
        write_return(writer, has_value ? expr_zero(writer->import, function->result, function->end) : NULL);
}

/* The probe shows the author's names, and hides those in brackets. */
static const char *aliases_of(Writer *writer, const Function *function) {
    Import *import = writer->import;
    Strings aliases = {0};
    APPEND(import, aliases, text_of(import, "%s=(properties)", writer->p));
    EACH (name, writer->made_names) APPEND(import, aliases, text_of(import, "%s=(temporary)", *name));
    EACH (local, function->locals)
        if (!(*local)->item && (*local)->lua && (*local)->lua != (*local)->name)
            APPEND(import, aliases, text_of(import, "%s=%s", (*local)->lua, (*local)->name));
    return text_join(import, aliases, " ");
}

static Page function_page(Module *module, Function *function, const char *ending) {
    Writer writer = new_writer(module, function->item);
    for (int draft = 0; draft < 2; draft++) {
        writer.page = (Page){module->import, .origin = function->item->origin};
        writer.is_final = draft;
        writer.scope.count = writer.made_names.count = 0;
        write_parameters(&writer, function);
        write_prologue(&writer, function);
        if (write_block(&writer, function->body)) write_epilogue(&writer, function);
        writer.page.origin = function->end;
        page_close(&writer.page, ending);
    }
    writer.page.lines.at[0].aliases = aliases_of(&writer, function);
    return writer.page;
}

static Page constant_page(Module *module, Item *item) {
    Writer writer = new_writer(module, item);
    if (item->variable->initial->has_effects && !item->variable->is_written)
        import_fail(module->import, item->origin, "the value of '%s' must not change other variables", item->name);
    begin_statement(&writer, MAKE(module->import, Stmt, STMT_EXPRESSION, item->origin));
    page_line(&writer.page, " = %s", lua_of(&writer, item->variable->initial));
    page_aside(&writer.page, item->remarks.beside);
    return writer.page;
}

static const char *lua_type_name(Import *import, Type type) {
    if (type.element) return text_of(import, "%s[]", lua_type_name(import, *type.element));
    if (!is_scalar(type)) return type_name(import, type);
    return word_at(import, "boolean integer integer number", (int)type.base - BASE_BOOL);
}

/* Lua declares no structs, but its language server does. */
static Page struct_page(Import *import, const Item *item) {
    Page page = {import, .origin = item->origin};
    page_line(&page, "---@class %s", item->name);
    EACH (member, item->record->members) {
        EACH (remark, member->remarks.above)
            if (*remark) page_comment(&page, *remark);
        page_line(&page, "---@field %s %s%s%s", member->name, lua_type_name(import, member->type),
                  member->semantic ? " " : "", member->semantic ? member->semantic : "");
        page_aside(&page, member->remarks.beside);
    }
    return page;
}

static void define(Module *module, Item *item, Page page) {
    Definition made = {item->name, NULL, {module->import}, page, item->function};
    page_comments(&made.comments, item->remarks.above);
    import_spend(module->import, item->origin, module->definitions.count);
    EACH (known, module->definitions) {
        if (!text_is((*known)->name, made.name) || !page_equals(&(*known)->page, &page)) continue;
        item->definition = *known;
        if (!(*known)->comments.lines.count) (*known)->comments = made.comments;
        return;
    }
    if (!item->record) made.lua = top_level_name(module, item->name);
    item->definition = arena_copy(&module->import->material->arena, &made, sizeof made);
    APPEND(module->import, module->definitions, item->definition);
}

const char *write_constant(Module *module, const char *name, const char *value) {
    Item item = {name};
    Page page = {module->import};
    page_line(&page, " = %s", value);
    define(module, &item, page);
    item.definition->is_used = true;
    return item.definition->lua;
}

const char *lua_constant(Module *module, Expr *e) {
    Writer writer = new_writer(module, MAKE(module->import, Item, .origin = e->origin));
    return lua_of(&writer, e);
}

static void check_function(Import *import, const Item *item) {
    if (item->function->problem) {
        fail(import->error, "%s", item->function->problem);
        import_fail_again(import);
    }
    if (!item->function->body) import_fail(import, item->origin, "the function '%s' has no body", item->name);
}

static void write_used(Module *module, Item *item) {
    if (item->is_started)
        import_fail(module->import, item->origin, "'%s' calls itself, which HLSL does not allow", item->name);
    item->is_started = true;
    if (item->function) check_function(module->import, item);
    import_descend(module->import, item->origin);
    EACH (used, item->uses) write_item(module, *used);
    import_ascend(module->import);
}

void write_item(Module *module, Item *item) {
    if (item->is_finished) return;
    write_used(module, item);
    if (item->function) {
        define(module, item, function_page(module, item->function, "end"));
    } else if (!item->variable) {
        define(module, item, struct_page(module->import, item));
    } else if (item->variable->storage == STORAGE_STATIC) {
        Page page = constant_page(module, item);
        if (!is_kept(item->variable)) define(module, item, page);
    }
    item->is_finished = true;
}

/* The author's function, if the glue only hands its arguments on to that. */
static const char *plain_callee(Module *module, const Function *glue, const Page *written) {
    const Expr *call = glue->body->first->value;
    if (written->lines.count != 3 || !call || call->kind != EXPR_CALL || !call->function->item) return NULL;
    const char *name = call->function->item->definition->lua;
    const char *handing_on = text_of(module->import, "return %s%s", name, written->lines.at[0].code);
    return text_is(written->lines.at[1].code, handing_on) ? name : NULL;
}

void write_glue(Module *module, Page *page, Function *glue) {
    write_used(module, glue->item);
    Page written = function_page(module, glue, "end,");
    const char *callee = plain_callee(module, glue, &written);
    if (callee) return (void)page_line(page, "%s = %s,", glue->name, callee);
    written.lines.at[0].code = text_of(module->import, "%s = function%s", glue->name, written.lines.at[0].code);
    EACH (line, written.lines) line->origin = (Origin){0};
    page_add(page, &written);
}

void write_definitions(const Module *module, Page *page) {
    bool has_more = false, was_short = false;
    EACH (each, module->definitions) {
        Definition *definition = *each;
        Line *first = definition->page.lines.at;
        bool is_local = definition->lua && !strchr(definition->lua, '.'), is_short = definition->page.lines.count == 1;
        if (!was_short || !is_short || definition->comments.lines.count) page_blank(page);
        if (definition->lua && !is_local && !has_more)
            page_line(page, "local more = {} -- Lua allows a file only so many locals");
        has_more |= definition->lua && !is_local;
        was_short = is_short;
        if (definition->lua)
            first->code = text_of(module->import, "%s%s%s%s", is_local ? "local " : "",
                                  definition->is_function ? "function " : "", definition->lua, first->code);
        if (is_local && !definition->is_used) first->excuses |= EXCUSE_UNUSED;
        page_add(page, &definition->comments);
        page_add(page, &definition->page);
    }
}
