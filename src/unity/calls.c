/* Chooses what a call means: one of the author's overloads, an intrinsic, or one of Unity's functions. */
#include "unity/parser.h"

enum { UNFIT = -1 };

static int cost_of(const Function *function, Exprs arguments) {
    if (arguments.count > function->parameters.count) return UNFIT;
    int total = 0;
    for (int k = 0; k < function->parameters.count; k++) {
        const Variable *parameter = function->parameters.at[k];
        if (k >= arguments.count) return parameter->initial ? total : UNFIT;
        Type given = arguments.at[k]->type;
        int in = parameter->is_in ? conversion_cost(given, parameter->type) : 0;
        int out = parameter->is_out ? conversion_cost(parameter->type, given) : 0;
        if (in < 0 || out < 0) return UNFIT;
        total += in + out;
    }
    return total;
}

/* The author's come first in the list, and so win a tie. */
static Function *best_overload(Import *import, const Token *name, Exprs arguments) {
    Function *best = NULL;
    int least = 0;
    for (Function *function = name->symbol->means.functions; function; function = function->overload) {
        import_spend(import, name->origin, 1 + arguments.count);
        int cost = cost_of(function, arguments);
        if (cost == UNFIT || (best && (cost >= least || (best->item && !function->item)))) continue;
        best = function;
        least = cost;
    }
    return best;
}

_Noreturn static void reject(Import *import, const Token *name, Exprs arguments) {
    static const char glsl[] = "mix fract mod vec2 vec3 vec4 mat2 mat3 mat4 texture texture2D inversesqrt dFdx dFdy";
    static const char hlsl[] =
        "lerp frac fmod float2 float3 float4 float2x2 float3x3 float4x4 tex2D tex2D rsqrt ddx ddy";
    if (!name->symbol->means.functions && word_in(glsl, name->text))
        import_fail(import, name->origin, "'%s' is GLSL; HLSL spells it %s", name->text,
                    word_at(import, hlsl, word_index(glsl, name->text)));
    if (!name->symbol->means.functions)
        import_fail(import, name->origin,
                    "the function '%s' is not declared above, nor one of Unity's that are supported", name->text);
    Strings types = {0};
    EACH (argument, arguments) APPEND(import, types, type_name(import, (*argument)->type));
    import_fail(import, name->origin, "'%s' cannot take (%s)", name->text, text_join(import, types, ", "));
}

/* A default value is worked out by the caller, which thereby uses what it names. */
static void note_uses_of(Parser *parser, const Expr *e) {
    if (!e) return;
    import_spend(parser->import, parser->cursor.last->origin, 1);
    note_use(parser, e->variable ? e->variable->item : e->function ? e->function->item : NULL);
    if (e->kind != EXPR_CONVERT) note_uses_of(parser, e->a);
    note_uses_of(parser, e->b);
    note_uses_of(parser, e->c);
    EACH (argument, e->arguments) note_uses_of(parser, *argument);
}

/* A table is passed as it is, unless the call itself may change it. */
static Expr *passed_by_value(Parser *parser, const Function *function, Exprs arguments, int index) {
    Expr *value = arguments.at[index];
    Type type = function->parameters.at[index]->type;
    if (!is_aggregate(type)) return (function->item ? expr_stored : expr_convert)(parser->import, value, type);
    const Variable *root = root_of(value);
    bool may_change = root && root->item && !root->is_const;
    for (int k = 0; k < arguments.count; k++)
        may_change |= function->parameters.at[k]->is_out && root_of(arguments.at[k]) == root;
    return may_change && function->item ? expr_copied(parser->import, value) : value;
}

/* An inout table is changed where it is, so it need not come back unless it is replaced. */
static void note_out(Parser *parser, const Variable *parameter, const Expr *target) {
    Variable *root = root_of(target);
    bool was_replaced = root && root->is_replaced;
    note_write(parser, target);
    if (root && !is_returned(parameter)) root->is_replaced = was_replaced;
}

/* Then moonlit's own tex2D will do, where Unity's may be given a function. */
static bool reads_stored_texture(const Function *function, Exprs arguments) {
    if (function->item || !word_in("tex2D tex2Dgrad", function->name) || !arguments.count) return false;
    const Variable *texture = arguments.at[0]->variable;
    return texture && texture->storage == STORAGE_UNIFORM && texture->initial->kind == EXPR_PROPERTY;
}

static Expr *argument_at(Parser *parser, const Function *function, Exprs arguments, int index, Origin origin) {
    const Variable *parameter = function->parameters.at[index];
    if (index >= arguments.count) {
        if (!parameter->initial || parameter->is_out)
            import_fail(parser->import, origin, "'%s' needs more arguments", function->name);
        note_uses_of(parser, parameter->initial);
        return parameter->initial;
    }
    if (!parameter->is_out) return passed_by_value(parser, function, arguments, index);
    note_out(parser, parameter, arguments.at[index]);
    return arguments.at[index];
}

static Expr *call_of(Parser *parser, Function *function, Exprs arguments, Origin origin) {
    Expr call = {EXPR_CALL, function->result, origin, .function = function};
    for (int k = 0; k < function->parameters.count; k++)
        APPEND(parser->import, call.arguments, argument_at(parser, function, arguments, k, origin));
    if (reads_stored_texture(function, call.arguments))
        return expr_apply(parser->import, function->name, function->result, origin, call.arguments);
    bool changes_globals = function->item && function->item->has_effects;
    if (parser->item) parser->item->has_effects |= changes_globals;
    function->has_callers |= !parser->reads_glue;
    note_use(parser, function->item);
    call.has_effects = changes_globals || has_out_parameters(&call) || function->result.base == BASE_VOID;
    return expr_make(parser->import, call);
}

/* A function takes the place of an intrinsic of its name, but not inside itself, nor for vectors if it takes scalars.
 */
static bool hides_intrinsic(const Parser *parser, const Function *function, Exprs arguments) {
    for (int k = 0; k < arguments.count; k++)
        if (is_scalar(arguments.at[k]->type) != is_scalar(function->parameters.at[k]->type)) return false;
    return function != parser->function;
}

Expr *call_named(Parser *parser, const Token *name, Exprs arguments) {
    Function *function = best_overload(parser->import, name, arguments);
    bool is_declared = function && hides_intrinsic(parser, function, arguments);
    Expr *intrinsic = is_declared ? NULL : expr_intrinsic(parser->import, name->text, arguments, name->origin);
    if (intrinsic) return intrinsic;
    if (!function) reject(parser->import, name, arguments);
    return call_of(parser, function, arguments, name->origin);
}
