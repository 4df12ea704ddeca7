/* Writes functions, constants and structs at the top of the Lua file. */
#include "import/front/dialect.h"
#include "import/front/flow.h"
#include "import/lua/writer.h"

static Writer new_writer(Chunk *chunk, Item *item) {
    Writer writer = {chunk->import, chunk, {chunk->import, .origin = item->origin}, item};
    if (item->function)
        EACH (local, item->function->locals) APPEND(chunk->import, writer.own_names, (*local)->name);
    writer.p = writer_fresh_name(&writer, "p");
    if (!text_is(writer.p, "p")) writer.p = writer_fresh_name(&writer, "props");
    APPEND(chunk->import, writer.own_names, writer.p);
    return writer;
}

/* A wrapper takes `p` second, like any of moonlit's shaders, and leaves out the parameters that it does not read. Other
 * functions take `p` last. */
static void write_parameters(Writer *writer, const Function *function) {
    Import *import = writer->import;
    Strings names = {0};
    int suppressions = 0, wanted = 0;
    EACH (each, function->parameters) {
        Variable *parameter = *each;
        if (!parameter->is_in) continue;
        suppressions |= writer_declare(writer, parameter);
        if (!function->is_wrapper && !flow_is_read_in(import, function->body, parameter, NULL))
            suppressions |= SUPPRESS_UNUSED;
        APPEND(import, names, function->is_wrapper && !parameter->is_read ? "_" : parameter->lua);
        if (!function->is_wrapper || parameter->is_read) wanted = names.count;
        if (!function->is_wrapper || names.count > 1) continue;
        APPEND(import, names, writer->item->reads_p ? writer->p : "_");
        if (writer->item->reads_p) wanted = names.count;
    }
    names.count = wanted;
    if (!function->is_wrapper && writer->item->reads_p) APPEND(import, names, writer->p);
    emitter_open(&writer->out, text_of(import, "(%s)", text_join(import, names, ", ")));
    emitter_last(&writer->out)->suppressions = function->is_wrapper ? suppressions & ~SUPPRESS_UNUSED : suppressions;
}

/* Each pixel and vertex starts with its own copy of the top level's variables, which are fields of `p`. */
static void write_per_invocation_variables(Writer *writer) {
    Items reached = flow_reach(writer->import, writer->item);
    bool is_first = true;
    EACH (item, reached) {
        Variable *variable = (*item)->variable;
        if (!variable || !writer_is_per_invocation(variable)) continue;
        if (is_first)
            emitter_line(&writer->out, "%s = %s(%s)", writer->p, writer_outer_name(writer, ".writable"),
                         writer_properties_name(writer));
        is_first = false;
        const char *name = writer_variable_name(writer, variable, variable->origin);
        const char *value = writer_expression(writer, expr_copied(writer->import, variable->initial));
        if (!text_is(name, value)) emitter_line(&writer->out, "%s = %s", name, value);
    }
}

static void write_prologue(Writer *writer, const Function *function) {
    if (function->is_wrapper) write_per_invocation_variables(writer);
    bool is_shared = !function->is_wrapper && (!function->is_entry || function->has_callers);
    EACH (each, function->parameters) {
        Variable *parameter = *each;
        if (!parameter->is_in) writer_blank_variable(writer, parameter, NULL, function->body);
        if (parameter->is_out || !parameter->is_written || !is_aggregate(parameter->type) || !is_shared) continue;
        if (!flow_is_read_in(writer->import, function->body, parameter, NULL)) continue;
        const char *copy = writer_expression(
            writer, expr_copied(writer->import, expr_variable(writer->import, parameter, parameter->origin)));
        emitter_line(&writer->out, "%s = %s", parameter->lua, copy);
    }
}

static void write_epilogue(Writer *writer, const Function *function) {
    bool has_value = function->result.base != BASE_VOID, has_more = false;
    EACH (parameter, function->parameters) has_more |= is_returned(*parameter);
    writer->out.origin = function->end;
    if (has_value || has_more)
        writer_return(writer, has_value ? expr_zero(writer->import, function->result, function->end) : NULL);
}

/* Lists the names that the probe should show for the Lua locals. It hides those whose name is in brackets. */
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

static Emitter function_code(Chunk *chunk, Function *function, const char *ending) {
    Writer writer = new_writer(chunk, function->item);
    for (int pass = 0; pass < 2; pass++) {
        writer.out = (Emitter){chunk->import, .origin = function->item->origin};
        writer.is_final = pass;
        writer.scope.count = writer.made_names.count = 0;
        write_parameters(&writer, function);
        write_prologue(&writer, function);
        if (writer_block(&writer, function->body)) write_epilogue(&writer, function);
        writer.out.origin = function->end;
        emitter_close(&writer.out, ending);
    }
    writer.out.lines.at[0].aliases = aliases_of(&writer, function);
    return writer.out;
}

static Emitter constant_code(Chunk *chunk, Item *item) {
    Writer writer = new_writer(chunk, item);
    if (item->variable->initial->has_effects && !item->variable->is_written)
        import_fail(chunk->import, item->origin, "the value of '%s' must not change other variables", item->name);
    writer_begin_statement(&writer, MAKE(chunk->import, Stmt, STMT_EXPRESSION, item->origin));
    emitter_line(&writer.out, " = %s", writer_expression(&writer, item->variable->initial));
    emitter_trailing_comment(&writer.out, item->comments.trailing);
    return writer.out;
}

static const char *lua_type_name(Import *import, Type type) {
    if (type.element) return text_of(import, "%s[]", lua_type_name(import, *type.element));
    if (!is_scalar(type)) return type.record ? type.record->name : type_lua_name(import, type);
    return text_word_at(import, "boolean integer integer number", (int)type.base - BASE_BOOL);
}

/* A struct needs no code in Lua, so it becomes an annotation for the language server. */
static Emitter struct_code(Import *import, const Item *item) {
    Emitter out = {import, .origin = item->origin};
    emitter_line(&out, "---@class %s", item->name);
    EACH (member, item->record->members) {
        EACH (comment, member->comments.above)
            if (*comment) emitter_comment(&out, *comment);
        emitter_line(&out, "---@field %s %s%s%s", member->name, lua_type_name(import, member->type),
                     member->semantic ? " " : "", member->semantic ? member->semantic : "");
        emitter_trailing_comment(&out, member->comments.trailing);
    }
    return out;
}

static void define(Chunk *chunk, Item *item, Emitter out) {
    Definition made = {item->name, NULL, {chunk->import}, out, item->function};
    emitter_comments(&made.comments, item->comments.above);
    import_spend(chunk->import, item->origin, chunk->definitions.count);
    EACH (known, chunk->definitions) {
        if (!text_is((*known)->name, made.name) || !emitter_equals(&(*known)->code, &out)) continue;
        item->definition = *known;
        if (!(*known)->comments.lines.count) (*known)->comments = made.comments;
        return;
    }
    if (!item->record) made.lua = writer_top_level_name(chunk, item->name);
    item->definition = arena_copy(&chunk->import->result->arena, &made, sizeof made);
    APPEND(chunk->import, chunk->definitions, item->definition);
}

const char *chunk_add_constant(Chunk *chunk, const char *name, const char *value) {
    Item item = {name};
    Emitter out = {chunk->import};
    emitter_line(&out, " = %s", value);
    define(chunk, &item, out);
    item.definition->is_used = true;
    return item.definition->lua;
}

const char *chunk_constant_text(Chunk *chunk, Expr *e) {
    Writer writer = new_writer(chunk, MAKE(chunk->import, Item, .origin = e->origin));
    const char *text = e->has_effects ? NULL : writer_expression(&writer, e);
    if (!text || writer.item->reads_p) import_fail(chunk->import, e->origin, "this value must be a constant");
    return text;
}

static void check_function(Import *import, const Item *item) {
    if (item->function->problem) {
        error_set(import->error, "%s", item->function->problem);
        import_fail_again(import);
    }
    if (!item->function->body) import_fail(import, item->origin, "the function '%s' has no body", item->name);
}

static void write_used(Chunk *chunk, Item *item) {
    if (item->is_started)
        import_fail(chunk->import, item->origin, "'%s' calls itself, which %s does not allow", item->name,
                    chunk->import->dialect->name);
    item->is_started = true;
    if (item->function) check_function(chunk->import, item);
    import_descend(chunk->import, item->origin);
    EACH (used, item->uses) chunk_add_item(chunk, *used);
    import_ascend(chunk->import);
}

void chunk_add_item(Chunk *chunk, Item *item) {
    if (item->is_finished) return;
    write_used(chunk, item);
    if (item->function) {
        define(chunk, item, function_code(chunk, item->function, "end"));
    } else if (!item->variable) {
        define(chunk, item, struct_code(chunk->import, item));
    } else if (item->variable->storage == STORAGE_STATIC) {
        Emitter out = constant_code(chunk, item);
        if (!writer_is_per_invocation(item->variable)) define(chunk, item, out);
    }
    item->is_finished = true;
}

/* Gives the name of the author's function if the wrapper only passes its arguments on to that, and otherwise NULL. */
static const char *plain_callee(Chunk *chunk, const Function *wrapper, const Emitter *written) {
    const Expr *call = wrapper->body->first->value;
    if (written->lines.count != 3 || !call || call->kind != EXPR_CALL || !call->function->item) return NULL;
    const char *name = call->function->item->definition->lua;
    const char *handing_on = text_of(chunk->import, "return %s%s", name, written->lines.at[0].code);
    return text_is(written->lines.at[1].code, handing_on) ? name : NULL;
}

void chunk_write_wrapper(Chunk *chunk, Emitter *out, Function *wrapper) {
    write_used(chunk, wrapper->item);
    Emitter written = function_code(chunk, wrapper, "end,");
    const char *callee = plain_callee(chunk, wrapper, &written);
    if (callee) return (void)emitter_line(out, "%s = %s,", wrapper->name, callee);
    written.lines.at[0].code = text_of(chunk->import, "%s = function%s", wrapper->name, written.lines.at[0].code);
    EACH (line, written.lines) line->origin = (Origin){0};
    emitter_add(out, &written);
}

void chunk_write_definitions(const Chunk *chunk, Emitter *out) {
    bool has_more = false, was_short = false;
    EACH (each, chunk->definitions) {
        Definition *definition = *each;
        Line *first = definition->code.lines.at;
        bool is_local = definition->lua && !strchr(definition->lua, '.'), is_short = definition->code.lines.count == 1;
        if (!was_short || !is_short || definition->comments.lines.count) emitter_blank(out);
        if (definition->lua && !is_local && !has_more)
            emitter_line(out, "local more = {} -- Lua allows a file only so many locals");
        has_more |= definition->lua && !is_local;
        was_short = is_short;
        if (definition->lua)
            first->code = text_of(chunk->import, "%s%s%s%s", is_local ? "local " : "",
                                  definition->is_function ? "function " : "", definition->lua, first->code);
        if (is_local && !definition->is_used) first->suppressions |= SUPPRESS_UNUSED;
        emitter_add(out, &definition->comments);
        emitter_add(out, &definition->code);
    }
}
