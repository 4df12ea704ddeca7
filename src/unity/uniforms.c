/* Finds what a uniform stands for: a property, something of a texture's, one of Unity's variables, or nothing. */
#include "unity/parser.h"

#include "unity/properties.h"

static const Type TEXTURE = {BASE_TEXTURE};

static Expr *global(Import *import, const char *lua, Type type, Origin origin) {
    return expr_make(import, (Expr){EXPR_GLOBAL, type, origin, lua});
}

static Expr *property_named(Import *import, const char *name, Type type, Origin origin) {
    return expr_make(import, (Expr){EXPR_PROPERTY, type, origin, name});
}

static bool is_grabbed(Import *import, const Shader *shader, const char *name) {
    EACH (subshader, shader->subshaders) {
        import->work += subshader->passes.count;
        EACH (pass, subshader->passes)
            if (pass->kind == PASS_GRAB && pass->name && text_is(pass->name, name)) return true;
    }
    return text_is(name, "_GrabTexture");
}

static Expr *texture_named(Parser *parser, const char *name, Type type, Origin origin) {
    const Property *property = shader_property(parser->import, parser->shader, name);
    if (is_grabbed(parser->import, parser->shader, name) || (parser->is_image_effect && text_is(name, "_MainTex")))
        return global(parser->import, "world.screen", type, origin);
    return property && property->kind == PROPERTY_TEXTURE ? property_named(parser->import, name, type, origin) : NULL;
}

static Expr *through(Import *import, const char *function, Expr *value) {
    return expr_apply(import, function, value->type, value->origin, EXPRS(import, value));
}

/* A number fills only the first component of a vector. */
static Expr *number_of(Import *import, const Property *property, Type wanted, Origin origin) {
    Type type = property_toggle(property) ? BOOL : vector_type(BASE_FLOAT, property->kind <= PROPERTY_RANGE ? 1 : 4);
    Expr *value = property_named(import, property->name, type, origin);
    if (property->kind == PROPERTY_COLOR && property_attribute(property, "HDR"))
        value = through(import, "unity.as_written", value);
    if (property->kind != PROPERTY_COLOR && type.base == BASE_FLOAT && property_attribute(property, "Gamma"))
        value = through(import, "unity.decoded", value);
    if (type_equals(type, FLOAT) && property_attribute(property, "IntRange")) value = through(import, "round", value);
    if (!is_scalar(type) || !is_vector(wanted)) return value;
    Exprs parts = EXPRS(import, value);
    while (parts.count < wanted.columns) APPEND(import, parts, expr_number(import, INT, 0, origin));
    return expr_construct(import, wanted, parts, origin);
}

static Expr *from_property(Parser *parser, Variable *variable) {
    Property *property = shader_property(parser->import, parser->shader, variable->name);
    Type type = variable->type;
    Expr *value = type.base == BASE_TEXTURE ? texture_named(parser, variable->name, type, variable->origin) : NULL;
    if (property && property->kind != PROPERTY_TEXTURE && is_numeric(type) && !is_matrix(type))
        value = number_of(parser->import, property, type, variable->origin);
    if (value && value->kind != EXPR_GLOBAL) variable->property = property;
    return value;
}

/* As _MainTex_ST is of _MainTex. */
static Expr *from_texture(Parser *parser, Variable *variable) {
    Import *import = parser->import;
    const char *suffix = strrchr(variable->name, '_');
    if (!suffix || !word_in("_ST _TexelSize _HDR", suffix) || !is_vector(variable->type)) return NULL;
    Type float4 = vector_type(BASE_FLOAT, 4);
    const Symbol *owner = symbol_for(import, variable->name, (size_t)(suffix - variable->name));
    Variable *declared = owner->means.variable;
    Expr *texture = texture_named(parser, owner->text, TEXTURE, variable->origin);
    if (!texture && declared && declared->type.base == BASE_TEXTURE && declared->item && !declared->is_written &&
        (declared->is_unset || text_is(suffix, "_TexelSize")))
        texture = expr_variable(import, declared, variable->origin);
    if (text_is(suffix, "_TexelSize"))
        return texture ? expr_apply(import, "unity.texel_size", float4, variable->origin, EXPRS(import, texture))
                       : NULL;
    if (!texture || text_is(suffix, "_HDR")) return global(import, "float4(1, 1, 0, 0)", float4, variable->origin);
    variable->placed = texture;
    return expr_apply(import, "unity.placement", float4, variable->origin, EXPRS(import, texture));
}

/* One of our declarations with a value is that value. */
static Expr *from_unity(Parser *parser, const Variable *variable) {
    const Variable *ours =
        variable->origin.file ? symbol_find(parser->import, variable->name)->means.variable : variable;
    if (!ours || ours->origin.file) return NULL;
    if (ours->initial) return conversion_cost(ours->type, variable->type) < 0 ? NULL : ours->initial;
    return global(parser->import, lua_field(parser->import, "unity", ours->name), ours->type, variable->origin);
}

void bind_uniform(Parser *parser, Variable *variable) {
    Import *import = parser->import;
    Type type = variable->type;
    Expr *value = from_property(parser, variable);
    if (!value) value = from_unity(parser, variable);
    if (!value) value = from_texture(parser, variable);
    if (!value && (variable->initial || type.base == BASE_SAMPLER_STATE ||
                   shader_property(import, parser->shader, variable->name))) {
        variable->storage = STORAGE_STATIC;
        return;
    }
    variable->is_unset = !value;
    if (!value) value = property_named(import, variable->name, unset_type(type), variable->origin);
    variable->initial = expr_convert(import, value, type);
}
