/* Sets a lifting up, gives the function its inputs, and takes its results. */
#include "lift/lifter.h"

#include "ir/lower.h"
#include "value/userdata.h"
#include <limits.h>
#include <stdlib.h>

const LiftTarget lift_targets[] = {
    [TARGET_KERNEL] = {.can_guess = true,
                       .has_lua_numbers = true,
                       .indexes_textures = true,
                       .calls = CALL_SCALARS,
                       .weigh = lower_weight},
    [TARGET_SOURCE] = {.declares_uniforms = true, .keeps_names = true, .calls = CALL_VECTORS},
    [TARGET_OUTLINED_SOURCE] = {.declares_uniforms = true,
                                .keeps_names = true,
                                .keeps_outline = true,
                                .calls = CALL_VECTORS},
};

static Value *input_value(Lifter *l, int plane, int size) {
    Operand operand;
    operand_shape(&operand, OPERAND_NUMERIC, 1, size);
    for (int k = 0; k < size; k++) operand.at[k] = ir_input(l->ir, plane + k);
    return value_of_operand(l, &operand);
}

static void add_inputs(Lifter *l, Object *inputs, const Field *fields, int count, int first_plane) {
    Pack values = pack_new(l, count);
    for (int k = 0; k < count; k++) {
        const Field *field = &fields[k];
        values.at[k] = field->size ? input_value(l, first_plane + field->plane, field->size)
                                   : heap_new_object(l, OBJECT_TABLE, NULL)->self;
        table_set(l, field->parent == TOP_LEVEL ? inputs->self : values.at[field->parent],
                  field->name ? value_name(l, field->name) : value_of_scalar(l, s_int(field->index)), values.at[k]);
    }
}

static Value *make_inputs(Lifter *l) {
    Object *inputs = heap_new_object(l, OBJECT_TABLE, NULL);
    if (l->request->kind == SHADER_VERTEX) {
        add_inputs(l, inputs, layout_vertex_fields, VERTEX_FIELDS, 0);
    } else {
        table_set(l, inputs->self, value_name(l, "pixel"), input_value(l, FRAGMENT_X, 2));
        table_set(l, inputs->self, value_name(l, "front"),
                  value_of_scalar(l, s_lt(s_float(0), ir_input(l->ir, FRAGMENT_FRONT))));
        add_inputs(l, inputs, l->request->varyings->fields.at, l->request->varyings->fields.count, FRAGMENT_VARYINGS);
    }
    return inputs->self;
}

static bool is_tables(Value *value) {
    for (int k = 0; k < case_count(value); k++)
        if (value_lua_type(case_at(value, k).value) != LUA_TTABLE) return false;
    return true;
}

/* What cannot be laid out is left to the Lua engine, which says what is wrong with it. */
static void take_varyings(Lifter *l, Value *table, int parent, int depth) {
    Pack keys = table_keys(l, table);
    for (int k = 0; k < keys.count; k++) {
        Value *value = value_narrow(l, table_get(l, table, keys.at[k]), l->lanes);
        if (value == l->nil) continue;
        bool is_vector = value->kind == VALUE_NUMERIC && value->rows == 1;
        Field field = {parent, keys.at[k]->kind == VALUE_STRING ? keys.at[k]->text : NULL};
        field.size = is_vector ? value->count : value->kind == VALUE_NUMBER;
        bool fits = (field.name || value_known_integer(keys.at[k], &field.index)) &&
                    (field.size || (is_tables(value) && depth < MAX_FIELD_DEPTH));
        int number = fits ? layout_add(&l->lifted->layout, field) : -1;
        if (number < 0) lift_refuse(l, "it does not return one set of numbers and vectors for all vertices");
        if (!field.size) take_varyings(l, value, number, depth + 1);
        for (int c = 0; c < field.size; c++)
            l->lifted->varyings[l->lifted->layout.fields.at[number].plane + c] = value_part(value, c);
    }
}

static int run(lua_State *L) {
    Lifter *l = lua_touserdata(L, 1);
    Lifted *lifted = l->lifted;
    lua_newtable(L);
    l->held = lua_gettop(L);
    lua_pushvalue(L, -1);
    lifted->binding.held = luaL_ref(L, l->request->owner);
    bool counts_trips = l->request->inspection && l->request->inspection->counts_trips;
    l->shown = heap_new_cell(l, counts_trips ? value_of_scalar(l, s_float(0)) : l->nil, ALWAYS)->object;
    const Trap *false_trap = &l->request->lessons->false_trap;
    if (false_trap->message)
        lift_refuse_at(l, false_trap->place, "its native code fails here where Lua does not (%s)", false_trap->message);
    overlay_begin(l);
    l->support = outside_root(l, l->request->support, STEP_FIXED);
    Value *function = outside_root(l, l->request->function, STEP_FIXED);
    Value *properties = outside_root(l, l->request->properties, STEP_PROPERTIES);
    Pack results = call_value(l, function, PACK(make_inputs(l), properties));
    for (int k = 0; k < 4; k++) lifted->position[k] = s_float(0);
    if (l->lanes != NEVER) { /* our own wrappers have checked the results */
        const Value *first = value_narrow(l, pack_get(l, results, 0), l->lanes);
        memcpy(lifted->position, first->part, sizeof lifted->position);
        if (l->request->kind == SHADER_VERTEX)
            take_varyings(l, value_narrow(l, pack_get(l, results, 1), l->lanes), TOP_LEVEL, 0);
    }
    overlay_finish(l);
    lanes_set(l, ALWAYS);
    return 0;
}

static void release_lifter(Lifter *l) {
    Map *maps[] = {&l->strings, &l->slots,    &l->reads, &l->aliases,   &l->lists, &l->loops,
                   &l->names,   &l->routines, &l->slips, &l->locations, &l->hashed};
    for (int k = 0; k < COUNT_OF(maps); k++) map_release(maps[k]);
    guards_release(&l->guards);
    free(l->regions.at);
    free(l->changes.at);
    arena_release(&l->arena);
}

/* A refusal unwinds as a Lua error, so the work is done in a protected call, which has a stack of its own. */
static void attempt(lua_State *L, const LiftRequest *outer, Lifted *lifted, bool freezes) {
    *lifted = (Lifted){ir_create(), .binding.decodes = outer->decodes};
    const LiftTarget *target = &lift_targets[outer->inspection ? outer->inspection->target : TARGET_KERNEL];
    lifted->ir->weigh = target->weigh;
    lifted->ir->precision = outer->lessons->needs_doubles ? PRECISION_DOUBLE : outer->lessons->asked;
    /* Passes that place a vertex alike must get the same bits, whatever else they do with its terms. */
    lifted->ir->contracts = lifted->ir->precision == PRECISION_SINGLE && outer->kind == SHADER_FRAGMENT;
    lifted->varyings = NEW(&lifted->arena, Scalar, MAX_PLANES);
    LiftRequest request = *outer;
    Lifter l = {L, &request, target, lifted, lifted->ir, .freezes = freezes, .lanes = ALWAYS, .oldest_grown = INT_MAX};
    guards_init(&l.guards);
    PUSH(l.regions, ALWAYS);
    l.nil = value_new(&l, VALUE_NIL, NULL);
    l.absent = value_new(&l, VALUE_ABSENT, NULL);
    l.metatable_key = value_new(&l, VALUE_ABSENT, &l);
    lua_pushcfunction(L, run);
    lua_pushlightuserdata(L, &l);
    int *indices[] = {&request.function, &request.properties, &request.choices, &request.support, &request.owner};
    for (int k = 0; k < COUNT_OF(indices); k++) {
        lua_pushvalue(L, *indices[k]);
        *indices[k] = k + 2;
    }
    bool done = lua_pcall(L, 1 + COUNT_OF(indices), 0, 0) == LUA_OK;
    lifted->binding.given = memory_zeroed((size_t)lifted->ir->uniforms.count, sizeof(Number));
    if (!done) {
        if (lua_isstring(L, -1)) lifted->refusal.message = arena_string(&lifted->arena, lua_tostring(L, -1));
        lua_pop(L, 1);
        ir_destroy(lifted->ir);
        lifted->ir = NULL;
        layout_release(&lifted->layout);
    }
    release_lifter(&l);
}

/* Some code compiles only when its properties are known, and compiling for each value still beats the Lua engine. */
void lift(lua_State *L, const LiftRequest *request, Lifted *lifted) {
    attempt(L, request, lifted, false);
    if (!lifted->ir && lifted->could_freeze) {
        Lifted frozen;
        attempt(L, request, &frozen, true);
        lifted_release(L, frozen.ir ? lifted : &frozen, request->owner);
        if (!lifted->binding.given) *lifted = frozen;
    }
    lua_getfield(L, request->support, "constants");
    binding_finish(L, &lifted->binding, request->owner, lua_gettop(L));
    lua_pop(L, 1);
}

void lifted_release(lua_State *L, Lifted *lifted, int owner) {
    ir_destroy(lifted->ir);
    binding_release(L, &lifted->binding, owner);
    layout_release(&lifted->layout);
    free(lifted->traps.at);
    free(lifted->slips.at);
    free(lifted->points.at);
    free(lifted->bundles.at);
    free(lifted->routines.at);
    arena_release(&lifted->arena);
    *lifted = (Lifted){0};
}

void place_set_fields(lua_State *L, Place place) {
    set_string(L, "source", place.source);
    set_integer(L, "line", place.line);
}

void lessons_note_false_trap(Lessons *lessons, Precision precision, const Trap *trap) {
    if (precision == PRECISION_DOUBLE) {
        const char *source = trap->place.source ? arena_string(&lessons->arena, trap->place.source) : NULL;
        lessons->false_trap = (Trap){{source, trap->place.line}, arena_string(&lessons->arena, trap->message)};
    }
    lessons->needs_doubles = true;
}

void lessons_release(Lessons *lessons) {
    arena_release(&lessons->arena);
    map_release(&lessons->seen);
    map_release(&lessons->changing);
}
