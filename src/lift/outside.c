/* Reads of upvalues, globals and tables that were there before the shader ran. A number is known until it is seen to
 * change, except under `world` and the properties, where it is a uniform from the start. */
#include "lift/lifter.h"

#include "value/value.h"
#include <stdlib.h>

static Check *check_of(const Lifter *l, const Outside *outside) {
    return &l->lifted->binding.checks.at[outside->check];
}

void outside_push(Lifter *l, const Outside *outside) {
    luaL_checkstack(l->L, LUA_MINSTACK, NULL);
    lua_rawgeti(l->L, l->held, held_at(outside->check, HELD_VALUE));
}

void outside_pin(Lifter *l, const Outside *outside) { check_of(l, outside)->expect = EXPECT_SAME; }

static void hold(const Lifter *l, const Outside *outside) {
    lua_pushvalue(l->L, -1);
    lua_rawseti(l->L, l->held, held_at(outside->check, HELD_VALUE));
}

static Scalar uniform(Lifter *l, const Outside *read, Type type, Range range) {
    return ir_uniform(l->ir, type, read->rate, range);
}

static void expect(const Lifter *l, const Outside *read, Expect what, int detail) {
    Check *check = check_of(l, read);
    check->expect = what;
    check->detail = detail;
    check->uniform = l->ir->uniforms.count;
}

static Value *uniform_number(Lifter *l, const Outside *read, const Value *now) {
    int64_t integer = 0;
    bool is_integer = value_known_integer(now, &integer), small = range_within((Range){integer, integer}, RANGE_SMALL);
    Range range = small ? RANGE_SMALL : RANGE_ALL;
    if (!l->target->has_lua_numbers)
        range = range_within((Range){integer, integer}, RANGE_MODEST) ? RANGE_MODEST : RANGE_INT32;
    if (read->live == LIVE_WORLD || !l->target->has_lua_numbers || (read->live && !is_integer)) {
        expect(l, read, is_integer ? EXPECT_INTEGER : EXPECT_FLOAT, small);
        return value_of_scalar(l, uniform(l, read, is_integer ? TYPE_INT : TYPE_FLOAT, range));
    }
    expect(l, read, EXPECT_NUMBER, small);
    Scalar as_float = uniform(l, read, TYPE_FLOAT, RANGE_ALL), as_integer = uniform(l, read, TYPE_INT, range);
    return value_number(l, where(l, uniform(l, read, TYPE_BOOL, RANGE_ALL)), as_float, as_integer);
}

static Value *uniform_like(Lifter *l, const Outside *read, const Value *now) {
    if (now->kind == VALUE_NUMBER) return uniform_number(l, read, now);
    expect(l, read, now->kind == VALUE_BOOLEAN ? EXPECT_BOOLEAN : EXPECT_NUMERIC, now->rows * 4 + now->count);
    if (now->kind == VALUE_BOOLEAN) return value_of_scalar(l, uniform(l, read, TYPE_BOOL, RANGE_ALL));
    Value *value = value_copy(l, now);
    for (int k = 0; k < value_part_count(value); k++) value->part[k] = uniform(l, read, TYPE_FLOAT, RANGE_ALL);
    return value;
}

static Value *uniform_texture(Lifter *l, const Outside *read, const Sampler *now) {
    expect(l, read, EXPECT_TEXTURE, sampler_modes(now));
    Sampler *sampler = arena_copy(&l->arena, now, sizeof *now);
    for (int k = 0; k < SAMPLER_FIELDS; k++) {
        Range range = k == SAMPLER_ADDRESS      ? RANGE_ALL
                      : k == SAMPLER_LAST_LEVEL ? (Range){0, 15}
                                                : (Range){1, 2 * (int64_t)MAX_PICTURE_SIDE};
        sampler->field[k] = uniform(l, read, now->field[k].node->type, range);
    }
    return value_new(l, VALUE_TEXTURE, sampler);
}

/* The list of options is on top of the stack. */
static Value *uniform_choice(Lifter *l, const Outside *read) {
    Pack options = pack_new(l, (int)lua_rawlen(l->L, -1));
    hold(l, read);
    expect(l, read, EXPECT_CHOICE, options.count);
    l->lifted->could_freeze = true;
    Scalar position = uniform(l, read, TYPE_INT, (Range){0, options.count - 1});
    for (int k = 0; k < options.count; k++) {
        lua_rawgeti(l->L, -1, k + 1);
        options.at[k] = value_known_at(l, -1);
        lua_pop(l->L, 1);
    }
    Guard lanes = l->lanes;
    l->lanes = ALWAYS; /* the value is kept for every later read */
    Value *value = pick_item(l, options.at, options.count, position);
    l->lanes = lanes;
    return value;
}

static uint64_t hash_known(const Value *value) {
    uint64_t hash = hash_word(value->kind, (uint64_t)value->flag);
    for (int k = 0; k < value_part_count(value); k++) hash = hash_word(hash, value->part[k].known.u);
    return value->kind == VALUE_STRING ? hash_bytes(hash, value->text, (size_t)value->count) : hash;
}

static bool has_changed(const Lifter *l, const Outside *read, const Value *now) {
    Lessons *lessons = l->request->lessons;
    void *print = (void *)(uintptr_t)(hash_known(now) | 1); // NOLINT(performance-no-int-to-ptr): only compared
    void *before = map_get(&lessons->seen, read->path, 0);
    if (before && before != print) map_set(&lessons->changing, read->path, 0, lessons);
    map_set(&lessons->seen, read->path, 0, print);
    return map_get(&lessons->changing, read->path, 0);
}

static bool is_support(const Lifter *l, const char *name) {
    lua_getfield(l->L, l->request->support, name);
    bool same = lua_rawequal(l->L, -1, -2);
    lua_pop(l->L, 1);
    return same;
}

/* One object is one value however it is reached. If the earlier way is checked after this one, both are pinned. */
static Value *take_object(Lifter *l, Outside *read) {
    uintptr_t address = (uintptr_t)lua_topointer(l->L, -1);
    Value *earlier = map_get(&l->aliases, address, 0);
    if (earlier && check_of(l, earlier->outside)->rate <= check_of(l, read)->rate) {
        expect(l, read, EXPECT_ALIAS, earlier->outside->check);
        return earlier;
    }
    if (earlier) {
        outside_pin(l, earlier->outside);
        return earlier;
    }
    if (read->type == LUA_TTABLE) expect(l, read, EXPECT_TABLE, 0);
    if (is_support(l, "frame") || is_support(l, "object")) read->live = LIVE_WORLD;
    if (is_support(l, "object")) read->rate = RATE_DRAW;
    Value *value = value_new(l, VALUE_OUTSIDE, read);
    map_set(&l->aliases, address, 0, value);
    return value;
}

/* Gives the lifter's value for the one on top of the stack, and says what its check expects. */
static Value *take(Lifter *l, Outside *read) {
    read->type = lua_type(l->L, -1);
    hold(l, read);
    const Sampler *sampler = texture_sampler(l->L, -1, l->request->decodes);
    if (sampler) return uniform_texture(l, read, sampler);
    Value *now = value_known_at(l, -1);
    if (!now) return take_object(l, read);
    if (now->kind == VALUE_NIL || now->kind == VALUE_STRING || check_of(l, read)->step >= STEP_LENGTH) return now;
    bool moves = read->live == LIVE_WORLD || (!l->freezes && (read->live || has_changed(l, read, now)));
    int64_t integer;
    if (!l->target->has_lua_numbers && value_known_integer(now, &integer) &&
        !range_within((Range){integer, integer}, EXACT_IN_FLOAT))
        return now; /* The target would set it as a float, which cannot hold it. */
    l->lifted->could_freeze |= moves && read->live != LIVE_WORLD;
    return moves ? uniform_like(l, read, now) : now;
}

/* Takes the key from the top of the stack, and leaves what it leads to. */
static Outside *add_read(Lifter *l, const Outside *parent, Step step, int upvalue, uint64_t key_hash) {
    Binding *binding = &l->lifted->binding;
    Outside *read = NEW(&l->arena, Outside, 1);
    *read = (Outside){binding->checks.count, .path = hash_word(hash_word(parent->path, step), key_hash), parent->live,
                      parent->rate};
    /* The constants that a light's methods capture are nothing that a person would set. */
    if (l->target->declares_uniforms && step == STEP_UPVALUE) read->live = LIVE_NEVER;
    PUSH(binding->checks, (Check){step, EXPECT_SAME, read->rate, (unsigned)upvalue, parent->check});
    lua_rawseti(l->L, l->held, held_at(read->check, HELD_KEY));
    binding_follow(l->L, check_of(l, read), read->check, l->held, l->request->properties);
    l->steps += 4;
    return read;
}

static Value *finish_read(Lifter *l, Outside *read) {
    Value *value = take(l, read);
    lua_pop(l->L, 1);
    return value;
}

Value *outside_root(Lifter *l, int index, Step step) {
    Outside none = {.live = step == STEP_PROPERTIES ? LIVE_PROPERTY : LIVE_NEVER,
                    .rate = step == STEP_PROPERTIES ? RATE_DRAW : RATE_FRAME};
    lua_pushvalue(l->L, index);
    return finish_read(l, add_read(l, &none, step, 0, (uint64_t)index - (uint64_t)l->request->function));
}

Value *outside_step(Lifter *l, Outside *parent, Step step, int upvalue) {
    uint64_t owner = (uint64_t)parent->check << 8 | step;
    Value *value = map_get(&l->reads, owner, (uint64_t)upvalue);
    if (value) return value;
    lua_pushnil(l->L);
    value = finish_read(l, add_read(l, parent, step, upvalue, (uint64_t)upvalue));
    map_set(&l->reads, owner, (uint64_t)upvalue, value);
    return value;
}

static bool push_choices(Lifter *l, const Outside *table, const Value *key) {
    if (check_of(l, table)->step != STEP_PROPERTIES || l->freezes || key->kind != VALUE_STRING) return false;
    if (lua_getfield(l->L, l->request->choices, key->text) == LUA_TTABLE) return true;
    lua_pop(l->L, 1);
    return false;
}

static void note_world_field(Lifter *l, const Value *key) {
    l->lifted->reads_time |= key == value_name(l, "time") || key == value_name(l, "frame");
}

Value *outside_field(Lifter *l, Outside *table, Value *key) {
    if (key->kind == VALUE_OBJECT) return l->nil;
    uint64_t owner = (uint64_t)table->check << 8 | STEP_FIELD;
    uint64_t name = key->kind == VALUE_OUTSIDE ? key->outside->path : hash_known(key);
    Value *value = map_get(&l->reads, owner, name);
    if (value) return value;
    if (!value_push_known(l, key)) outside_push(l, key->outside);
    Outside *read = add_read(l, table, STEP_FIELD, 0, name);
    if (push_choices(l, table, key)) {
        value = uniform_choice(l, read);
        lua_pop(l->L, 2);
    } else {
        value = finish_read(l, read);
    }
    if (table->live == LIVE_WORLD) note_world_field(l, key);
    if (key->kind == VALUE_STRING) outline_note_name(l, value, key->text);
    map_set(&l->reads, owner, name, value);
    return value;
}

/* Reading each key, and their count, checks the whole set. */
Pack outside_keys(Lifter *l, Outside *table) {
    int64_t count = 0;
    value_known_integer(outside_step(l, table, STEP_KEY_COUNT, 0), &count);
    Pack keys = pack_new(l, (int)count);
    outside_push(l, table);
    lua_pushnil(l->L);
    for (int k = 0; lua_next(l->L, -2); k++) {
        lua_pop(l->L, 1);
        keys.at[k] = lua_isuserdata(l->L, -1) ? NULL : value_known_at(l, -1);
        if (!keys.at[k]) lift_refuse(l, "it goes through a table whose keys are not all numbers, strings or booleans");
        outside_field(l, table, keys.at[k]);
    }
    lua_pop(l->L, 1);
    return keys;
}

Value *outside_support(Lifter *l, const char *name) {
    return outside_field(l, l->support->outside, value_name(l, name));
}
