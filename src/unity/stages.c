/* The glue for a vertex and a fragment function, which are joined by their semantics. */
#include "unity/program.h"

#include "unity/flow.h"

static const char RESULT[] = "returned"; /* stands for a name where a function's result needs one */

/* What the vertex function gives: its one struct, or else a struct of all its outputs. */
typedef struct {
    const char *type;
    Leaves leaves; /* their paths lack the variable's name */
} Varyings;

static const char *declared(Import *import, Type type, const char *name) {
    for (; type.element; type = *type.element) name = text_of(import, "%s[%d]", name, type.length);
    return text_of(import, "%s %s", type_name(import, type), name);
}

static Function *entry_point(Glue *glue, const char *stage) {
    Function *function = glue_function(glue, glue_pragma(glue, stage)->words.at[1]);
    function->is_entry = true;
    return function;
}

/* The result, if there is one, comes first. */
static Leaves outputs_of(Glue *glue, const Function *function) {
    Leaves outputs = {0};
    if (function->result.base != BASE_VOID)
        APPEND(glue->import, outputs,
               (Leaf){RESULT, function->name, function->semantic, function->result, glue->origin});
    EACH (each, function->parameters)
        if ((*each)->is_out) APPEND(glue->import, outputs, parameter_leaf(*each, (*each)->name));
    return outputs;
}

static const Leaf *leaf_with(Leaves leaves, const char *semantic) {
    EACH (leaf, leaves)
        if (text_is(leaf->semantic, semantic)) return leaf;
    return NULL;
}

static Varyings declare_varyings(Glue *glue, Leaves outputs) {
    bool is_one_struct = outputs.count == 1 && outputs.at[0].type.record;
    Varyings varyings = {is_one_struct ? outputs.at[0].type.record->name : "unity_Varyings"};
    if (!is_one_struct) glue_say(glue, "struct unity_Varyings {");
    EACH (output, outputs) {
        if (!is_one_struct) glue_say(glue, "%s;", declared(glue->import, output->type, output->path));
        output->path = is_one_struct ? "" : text_of(glue->import, ".%s", output->path);
        add_leaves(glue->import, &varyings.leaves, *output);
    }
    if (!is_one_struct) glue_say(glue, "};");
    return varyings;
}

static void call_vertex(Glue *glue, const Function *vertex, const Leaf *output) {
    const Leaf *result = vertex->result.base != BASE_VOID ? output++ : NULL;
    Strings arguments = {0};
    EACH (each, vertex->parameters) {
        const char *value = (*each)->is_in ? glue_mesh_input(glue, vertex, *each) : NULL;
        if (value && (*each)->is_out) glue_say(glue, "o%s = %s;", output->path, value);
        APPEND(glue->import, arguments, (*each)->is_out ? text_of(glue->import, "o%s", output++->path) : value);
    }
    if (result) glue_say(glue, "o%s =", result->path);
    glue_say(glue, "%s(%s);", vertex->name, text_join(glue->import, arguments, ", "));
}

static Varyings glue_vertex(Glue *glue) {
    const Function *vertex = entry_point(glue, "vertex");
    Leaves outputs = outputs_of(glue, vertex);
    Varyings varyings = declare_varyings(glue, outputs);
    const Leaf *position = leaf_with(varyings.leaves, "POSITION0");
    const Leaf *lit = leaf_with(varyings.leaves, "WORLD_POSITION0");
    if (!position)
        import_fail(glue->import, glue->origin, "'%s' must give a position, with the semantic SV_POSITION",
                    vertex->name);
    glue_say(glue, "float4 vertex(unity_Mesh mesh, out %s o) {", varyings.type);
    call_vertex(glue, vertex, outputs.at);
    if (lit) glue_say(glue, "o%s = ClipToWorldPos(o%s);", lit->path, position->path);
    glue_say(glue, "return o%s; }", position->path);
    glue_finish(glue);
    return varyings;
}

/* What the rasterizer gives, rather than the vertex function; or NULL. */
static const char *system_value(Import *import, const Leaf *leaf) {
    int index = word_index("POSITION0 VFACE0 FRONT0", leaf->semantic);
    const char *value = index < 0 ? NULL : word_at(import, "pixel.SV_POSITION pixel.VFACE pixel.SV_IsFrontFace", index);
    return value ? text_of(import, "(%s)%s", type_name(import, leaf->type), value) : NULL;
}

static const char *interpolated(Glue *glue, const Leaf *wanted, const Leaf *given) {
    const char *value = text_of(glue->import, "i%s", given->path);
    if (is_integral(given->type) && is_scalar(given->type)) value = text_of(glue->import, "round(%s)", value);
    return glue_resized(glue->import, value, given->type, wanted->type);
}

/* The fragment function, and what it is joined to. */
typedef struct {
    Glue *glue;
    const Function *function;
    const Varyings *varyings;
} Fragment;

/* The macros for shadows name their coordinates by themselves. */
static bool is_read(const Fragment *f, const Leaf *leaf) {
    Import *import = f->glue->import;
    if (!leaf->member) return flow_is_read_in(import, f->function->body, leaf->parameter, NULL);
    if (text_is(leaf->semantic, "WORLD_POSITION0")) return leaf_with(f->varyings->leaves, leaf->semantic);
    return f->function->item && flow_touches(import, f->function->item, leaf->member, false);
}

/* Cg went by the name where there was no semantic. */
static const Leaf *source_of(const Fragment *f, const Leaf *leaf) {
    EACH (given, f->varyings->leaves)
        if (*leaf->semantic ? text_is(given->semantic, leaf->semantic) : text_is(given->name, leaf->name)) return given;
    import_fail(f->glue->import, leaf->origin,
                "the vertex function gives nothing with the semantic of '%s', or that is not supported", leaf->name);
}

/* NULL for what needs no setting: it is never read, or it is in the very struct that the vertex function gave. */
static const char *fragment_input(const Fragment *f, const Leaf *leaf, bool is_shared) {
    if (!is_read(f, leaf)) return NULL;
    const char *value = system_value(f->glue->import, leaf);
    if (value || (is_shared && !(is_integral(leaf->type) && is_scalar(leaf->type)))) return value;
    return interpolated(f->glue, leaf, is_shared ? leaf : source_of(f, leaf));
}

static const char *loose_argument(const Fragment *f, Leaves leaves, Type type) {
    const char *value = leaves.count ? fragment_input(f, leaves.at, false) : NULL;
    return value ? value : text_of(f->glue->import, "(%s)0", type_name(f->glue->import, type));
}

static const char *fragment_argument(const Fragment *f, const Variable *parameter) {
    Import *import = f->glue->import;
    Type type = parameter->type;
    Leaves leaves = {0};
    if (parameter->is_in) add_leaves(import, &leaves, parameter_leaf(parameter, ""));
    if (!parameter->is_out && !type.record) return loose_argument(f, leaves, type);
    bool is_shared = parameter->is_in && type.record && text_is(type.record->name, f->varyings->type);
    const char *name = is_shared ? "i" : word_in("i pixel", parameter->name) ? "inputs" : parameter->name;
    if (!is_shared) glue_say(f->glue, "%s;", declared(import, type, name));
    EACH (leaf, leaves) {
        const char *value = fragment_input(f, leaf, is_shared);
        if (value) glue_say(f->glue, "%s%s = %s;", name, leaf->path, value);
    }
    return name;
}

static const Leaf *color_among(Glue *glue, Leaves outputs) {
    Leaves leaves = {0};
    EACH (output, outputs) add_leaves(glue->import, &leaves, *output);
    const Leaf *depth = leaf_with(leaves, "DEPTH0"), *color = leaf_with(leaves, "COLOR0");
    if (depth) import_notice(glue->import, depth->origin, "SV_Depth is not supported, so the depth is the mesh's");
    return color || leaves.count != 1 || *leaves.at[0].semantic ? color : leaves.at;
}

static void glue_fragment(Glue *glue, const Varyings *varyings) {
    Import *import = glue->import;
    const Function *fragment = entry_point(glue, "fragment");
    Leaves outputs = outputs_of(glue, fragment);
    EACH (output, outputs)
        if (word_in("i pixel", output->path)) output->path = "inputs"; /* as fragment_argument names it */
    const Leaf *color = color_among(glue, outputs);
    Strings arguments = {0};
    glue_say(glue, "float4 fragment(%s i, unity_Pixel pixel) {", varyings->type);
    EACH (parameter, fragment->parameters)
        APPEND(import, arguments, fragment_argument(&(Fragment){glue, fragment, varyings}, *parameter));
    const char *call = text_of(import, "%s(%s)", fragment->name, text_join(import, arguments, ", "));
    const char *value = color ? color->path : "0";
    if (text_starts(value, RESULT) && strcspn(value, ".") == strlen(RESULT))
        value = text_of(import, "%s%s", call, value + strlen(RESULT));
    else
        glue_say(glue, "%s;", call);
    glue_say(glue, "return %s; }", color ? glue_color(import, value, color->type) : value);
    glue_finish(glue);
}

void glue_stages(Glue *glue) {
    Varyings varyings = glue_vertex(glue);
    glue_fragment(glue, &varyings);
}
