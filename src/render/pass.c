#include "render/pass.h"

#include <stdlib.h>
#include <string.h>

enum { KEPT_VARIANTS = 8 };

const Kind pass_kind = {"pass"};

static const char *const function_names[] = {"vertex", "fragment"};

void pass_push_function(lua_State *L, int index, ShaderKind kind) {
    lua_getiuservalue(L, index, 1);
    lua_getfield(L, -1, function_names[kind]);
    lua_remove(L, -2);
}

static void release_kernels(Variant *variant) {
    for (ShaderKind kind = 0; kind < SHADER_KINDS; kind++) jit_release(variant->compiled[kind]);
    memset((void *)variant->compiled, 0, sizeof variant->compiled);
}

static void destroy_variant(lua_State *L, Variant *variant, int owner) {
    release_kernels(variant);
    for (ShaderKind kind = 0; kind < SHADER_KINDS; kind++) {
        program_release(&variant->program[kind]);
        lifted_release(L, &variant->lifted[kind], owner);
        free(variant->frame_block[kind]);
    }
    layout_release(&variant->layout);
    free(variant);
}

static void drop_stale_variants(lua_State *L, Pass *pass, unsigned bind, int owner) {
    int kept = 0;
    for (Variant **at = &pass->variants, *variant; (variant = *at);) {
        if (variant->used == bind || (!variant->is_spent && kept++ < KEPT_VARIANTS)) {
            at = &variant->next;
        } else {
            *at = variant->next;
            destroy_variant(L, variant, owner);
        }
    }
}

static bool asks_for_anything(const Inspection *wanted) {
    return wanted->traces || wanted->shown || wanted->counts_trips || wanted->profiles;
}

static void lift_function(lua_State *L, const Request *request, Variant *variant, ShaderKind kind, int owner) {
    if (request->settings.uses_lua) return;
    Pass *pass = lua_touserdata(L, request->pass);
    pass_push_function(L, request->pass, kind);
    LiftRequest what = {kind,
                        request->settings.decodes,
                        &variant->layout,
                        &pass->lessons[kind],
                        asks_for_anything(&pass->inspection) ? &pass->inspection : NULL,
                        lua_gettop(L),
                        request->properties,
                        request->choices,
                        request->support,
                        owner};
    lift(L, &what, &variant->lifted[kind]);
    lua_pop(L, 1);
}

static void add_output(Ir *ir, int plane, Scalar value) { ir_effect(ir, OP_OUTPUT, plane, value, s_bool(false)); }

/* The binding then fetches its uniforms straight into the program's numbers. */
static void build_program(Program *program, Lifted *lifted, Kept kept) {
    program_build(program, lifted->ir, kept);
    ir_destroy(lifted->ir);
    lifted->ir = NULL;
    free(lifted->binding.given);
    lifted->binding.given = program_new_numbers(program);
}

/* The fragment function comes first, so that the vertex function computes only what that one reads. */
static void build_programs(Variant *variant) {
    for (int kind = SHADER_FRAGMENT; kind >= SHADER_VERTEX; kind--) {
        Lifted *lifted = &variant->lifted[kind];
        bool has_outputs = kind == SHADER_VERTEX || variant->settings.needs == NEEDS_COLOR;
        for (int k = 0; lifted->ir && has_outputs && k < 4; k++) add_output(lifted->ir, k, lifted->position[k]);
        for (int plane = 0; kind == SHADER_VERTEX && plane < variant->layout.planes; plane++) {
            if (!variant->has_all_inputs && !variant->program[SHADER_FRAGMENT].reads[FRAGMENT_VARYINGS + plane])
                continue;
            variant->varyings[variant->pipeline.varying_count++] = plane;
            if (lifted->ir) add_output(lifted->ir, VERTEX_CLIP_OUTPUTS + plane, lifted->varyings[plane]);
        }
        Program *program = &variant->program[kind];
        if (lifted->ir) build_program(program, lifted, has_outputs ? KEEP_ERRORS : KEEP_DISCARDS);
        for (int plane = 0; (variant->has_all_inputs || !program->ir) && plane < MAX_PLANES; plane++)
            program->reads[plane] = true;
        variant->frame_block[kind] = memory_zeroed((size_t)program_block_size(program, RATE_FRAME), sizeof(Uniform));
        variant->pipeline.frame_uniforms[kind] = variant->frame_block[kind];
        variant->pipeline.kernel[kind] =
            program->ir ? (Kernel){NULL, program->reads, program->needs_quads, program->discards, program->traps}
                        : (Kernel){NULL, program->reads, true, variant->settings.needs != NEEDS_NOTHING, true};
    }
    variant->pipeline.varyings = variant->varyings;
}

/* A kernel that knows its sites is shared only with one whose sites are the same places. */
static void keep_sites(Program *program, const Lifted *lifted) {
    program->keeps_sites = true;
    EACH (node, program->code) program->hash = hash_word(program->hash, (uint64_t)(*node)->site);
    EACH (point, lifted->points) {
        program->hash = hash_word(program->hash, (uint64_t)point->place.line);
        program->hash = hash_bytes(program->hash, point->place.source, strlen(point->place.source));
    }
}

static Variant *create_variant(lua_State *L, const Request *request, int owner) {
    Pass *pass = lua_touserdata(L, request->pass);
    drop_stale_variants(L, pass, request->runtime->binds, owner);
    Variant *variant = memory_zeroed(1, sizeof(Variant));
    *variant = (Variant){request->settings, .has_all_inputs = pass->wants_all_inputs || pass->inspection.traces,
                         .is_spent = true, .next = pass->variants};
    pass->variants = variant;
    lift_function(L, request, variant, SHADER_VERTEX, owner);
    variant->layout = variant->lifted[SHADER_VERTEX].layout;
    variant->lifted[SHADER_VERTEX].layout = (Layout){0};
    if (!variant->lifted[SHADER_VERTEX].ir && !request->find_layout(request->context, &variant->layout)) return NULL;
    lift_function(L, request, variant, SHADER_FRAGMENT, owner);
    build_programs(variant);
    for (ShaderKind kind = 0; kind < SHADER_KINDS && pass->inspection.profiles; kind++)
        keep_sites(&variant->program[kind], &variant->lifted[kind]);
    variant->is_spent = false;
    userdata_weigh(L, 1 << 20); /* about what its IR and kernels take */
    return variant;
}

static bool refresh(lua_State *L, const Request *request, Variant *variant, Rate rate, int owner) {
    for (ShaderKind kind = 0; kind < SHADER_KINDS && !variant->settings.uses_lua; kind++) {
        Lifted *lifted = &variant->lifted[kind];
        if (!binding_refresh(L, &lifted->binding, rate, (BindingTables){owner, request->properties, request->anchors}))
            return false;
        if (variant_is_native(variant, kind) && rate == RATE_FRAME)
            program_fill_block(&variant->program[kind], rate, lifted->binding.given, variant->frame_block[kind]);
    }
    return true;
}

static bool reads_hold(lua_State *L, const Request *request, Variant *variant, int owner) {
    if (variant->checked != request->runtime->binds) variant->holds = refresh(L, request, variant, RATE_FRAME, owner);
    variant->checked = request->runtime->binds;
    return variant->holds && refresh(L, request, variant, RATE_DRAW, owner);
}

static bool layout_holds(const Request *request, const Variant *variant) {
    if (variant_is_native(variant, SHADER_VERTEX)) return true;
    Layout now = {0};
    bool same = request->find_layout(request->context, &now) && layout_equals(&now, &variant->layout);
    layout_release(&now);
    return same;
}

static bool suits(const Pass *pass, const Variant *variant, Settings wanted) {
    return !variant->is_spent && variant->settings.decodes == wanted.decodes &&
           variant->settings.uses_lua == wanted.uses_lua && variant->settings.needs == wanted.needs &&
           variant->has_all_inputs == (pass->wants_all_inputs || pass->inspection.traces);
}

static Variant *find_variant(lua_State *L, const Request *request) {
    Pass *pass = lua_touserdata(L, request->pass);
    lua_getiuservalue(L, request->pass, 1);
    int owner = lua_gettop(L);
    Variant **at = &pass->variants;
    while (*at &&
           !(suits(pass, *at, request->settings) && reads_hold(L, request, *at, owner) && layout_holds(request, *at)))
        at = &(*at)->next;
    Variant *variant = *at;
    if (variant) {
        *at = variant->next;
        variant->next = pass->variants;
        pass->variants = variant;
    } else if ((variant = create_variant(L, request, owner))) {
        /* Only a vertex function in the Lua engine can have changed them. */
        if (!reads_hold(L, request, variant, owner)) {
            variant->is_spent = true;
            luaL_error(L, "a shader changed what it reads while it was being compiled");
        }
    }
    if (variant) variant->used = request->runtime->binds;
    lua_settop(L, owner - 1);
    return variant;
}

/* A fragment function that may discard runs at every texel of every light's map, so its own loop over the lights would
 * cost their square. Native code leaves such loops out, and the Lua engine asks the lifter whether it need run at all.
 */
static Needs shadow_needs(lua_State *L, Request request) {
    bool uses_lua = request.settings.uses_lua;
    request.settings.uses_lua = false;
    request.settings.needs = NEEDS_COLOR;
    const Variant *whole = find_variant(L, &request);
    if (!whole || !variant_is_native(whole, SHADER_FRAGMENT)) return NEEDS_COLOR;
    const Program *program = &whole->program[SHADER_FRAGMENT];
    EACH (trap, whole->lifted[SHADER_FRAGMENT].traps) /* The calls past that guess have not been seen. */
        if (uses_lua && trap->guess == GUESS_RECURSION) return NEEDS_COLOR;
    if (uses_lua) return program->discards ? NEEDS_COLOR : NEEDS_NOTHING;
    return program->discards && program->loops ? NEEDS_DISCARDS : NEEDS_COLOR;
}

Variant *pass_choose(lua_State *L, const Request *request) {
    Request settled = *request;
    if (request->settings.needs == NEEDS_DISCARDS) settled.settings.needs = shadow_needs(L, *request);
    return find_variant(L, &settled);
}

void variant_request_kernels(Variant *variant, Jit *jit, Isa isa, const double lanes[SHADER_KINDS]) {
    if (variant->isa != isa) release_kernels(variant);
    variant->isa = isa;
    for (ShaderKind kind = 0; kind < SHADER_KINDS; kind++) {
        if (!variant_is_native(variant, kind)) continue;
        if (!variant->compiled[kind]) variant->compiled[kind] = jit_request(jit, &variant->program[kind], isa);
        variant->pipeline.kernel[kind].code = variant->compiled[kind];
        jit_want(jit, variant->compiled[kind], lanes[kind]);
    }
}

void pass_push(lua_State *L, int index) {
    lua_getfield(L, index, "shown");
    Inspection inspection = {get_flag(L, index, "traces"), lua_tostring(L, -1), (int)get_number(L, index, "shown_line"),
                             .counts_trips = get_flag(L, index, "counts_trips"),
                             .profiles = get_flag(L, index, "profiles")};
    lua_pop(L, 1);
    static const char *const precisions[] = {
        [PRECISION_AUTO] = "auto", [PRECISION_SINGLE] = "single", [PRECISION_DOUBLE] = "double", NULL};
    lua_getfield(L, index, "precision");
    Precision precision = (Precision)luaL_checkoption(L, -1, "auto", precisions);
    lua_pop(L, 1);
    Pass *pass = userdata_push(L, &pass_kind, sizeof(Pass), 1);
    pass->inspection = inspection;
    for (ShaderKind kind = 0; kind < SHADER_KINDS; kind++) pass->lessons[kind].asked = precision;
    lua_pushvalue(L, index);
    lua_setiuservalue(L, -2, 1);
}

void pass_release(lua_State *L, Pass *pass) {
    for (Variant *next; pass->variants; pass->variants = next) {
        next = pass->variants->next;
        destroy_variant(L, pass->variants, 0);
    }
    for (ShaderKind kind = 0; kind < SHADER_KINDS; kind++) lessons_release(&pass->lessons[kind]);
}
