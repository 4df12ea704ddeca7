/* Keeps the author's names wherever Lua allows it. */
#include "unity/writer.h"

enum { MAX_TOP_LEVEL_LOCALS = 180 }; /* Lua allows a function 200 */

static const char GLOBALS[] = "p unity hlsl more world math select require Material Color Range Choice Texture discard "
                              "tex2D tex2Dgrad float2 float3 float4 float2x2 float3x3 float4x4";

static bool is_among(Import *import, Strings names, const char *name) {
    import->work += names.count;
    EACH (each, names)
        if (text_is(*each, name)) return true;
    return false;
}

static bool is_defined(const Module *module, const char *lua) {
    module->import->work += module->definitions.count;
    EACH (definition, module->definitions)
        if ((*definition)->lua && text_is((*definition)->lua, lua)) return true;
    return false;
}

const char *fresh_name(Writer *writer, const char *base) {
    Import *import = writer->import;
    const char *name = base;
    for (int k = 2; is_among(import, writer->made_names, name) || is_among(import, writer->own_names, name) ||
                    is_defined(writer->module, name);
         k++) {
        import_spend(import, writer->page.origin, 1);
        name = text_of(import, "%s%d", base, k);
    }
    APPEND(import, writer->made_names, name);
    return name;
}

static void rename_variable(Writer *writer, Variable *variable) {
    variable->lua = fresh_name(writer, text_of(writer->import, "%s_", variable->name));
    APPEND(writer->import, writer->own_names, variable->lua);
    writer->made_names.count--;
}

int declare_name(Writer *writer, Variable *variable) {
    if (!variable->lua && is_lua_keyword(variable->name)) rename_variable(writer, variable);
    if (!variable->lua) variable->lua = variable->name;
    bool hides = is_defined(writer->module, variable->lua) || word_in("unity hlsl more", variable->lua) ||
                 text_is(variable->lua, writer->item->name);
    import_spend(writer->import, variable->origin, writer->scope.count);
    EACH (outer, writer->scope) hides |= text_is((*outer)->lua, variable->lua);
    APPEND(writer->import, writer->scope, variable);
    bool seems_unused = !variable->is_read || (variable->storage == STORAGE_PARAMETER && variable->lua[0] == '_');
    return (hides ? EXCUSE_REDEFINED : 0) | (seems_unused ? EXCUSE_UNUSED : 0);
}

/* Gives whether `meant` is in scope. */
static bool uncover(Writer *writer, const char *name, const Variable *meant) {
    for (int k = writer->scope.count - 1; k >= 0; k--) {
        Variable *variable = writer->scope.at[k];
        if (variable == meant) return true;
        import_spend(writer->import, writer->page.origin, 1);
        if (text_is(variable->lua, name)) rename_variable(writer, variable);
    }
    return false;
}

const char *outer_name(Writer *writer, const char *lua) {
    uncover(writer, text_cut(writer->import, lua, strcspn(lua, ". (")), NULL);
    return lua;
}

const char *properties_name(Writer *writer) {
    writer->item->reads_p = true;
    return writer->p;
}

bool is_kept(const Variable *variable) {
    const Item *item = variable->item;
    return item &&
           (variable->is_written || (variable->storage == STORAGE_STATIC && (item->reads_p || item->reads_world)));
}

static const char *kept_name(Module *module, Variable *variable) {
    if (variable->lua) return variable->lua;
    variable->lua = variable->name;
    for (int k = 2; is_among(module->import, module->kept, variable->lua); k++)
        variable->lua = text_of(module->import, "%s_%d", variable->name, k);
    APPEND(module->import, module->kept, variable->lua);
    return variable->lua;
}

const char *variable_name(Writer *writer, Variable *variable, Origin origin) {
    if (is_kept(variable))
        return lua_field(writer->import, properties_name(writer), kept_name(writer->module, variable));
    if (variable->item) return defined_name(writer, variable->item);
    if (!variable->lua || !uncover(writer, variable->lua, variable))
        import_fail(writer->import, origin, "'%s' is not in scope here", variable->name);
    return variable->lua;
}

const char *defined_name(Writer *writer, const Item *item) {
    writer->item->reads_world |= item->reads_world;
    item->definition->is_used = true;
    return outer_name(writer, item->definition->lua);
}

const char *top_level_name(Module *module, const char *name) {
    Import *import = module->import;
    const char *table = module->names++ < MAX_TOP_LEVEL_LOCALS ? "" : "more.";
    bool is_reserved = is_lua_keyword(name) || word_in(GLOBALS, name) || is_intrinsic(name);
    const char *lua = text_of(import, "%s%s%s", table, name, is_reserved ? "_" : "");
    for (int k = 2; is_defined(module, lua) || (!text_is(lua, name) && symbol_find(import, lua)); k++)
        lua = text_of(import, "%s%s_%d", table, name, k);
    return lua;
}
