#include "lift/binding.h"

#include "value/value.h"
#include <stdlib.h>
#include <string.h>

static lua_Integer count_keys(lua_State *L) {
    lua_Integer count = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) count++;
    return count;
}

void binding_follow(lua_State *L, const Check *check, int number, int held, int properties) {
    if (check->step == STEP_PROPERTIES) {
        lua_pushvalue(L, properties);
        return;
    }
    lua_rawgeti(L, held, check->step == STEP_FIXED ? held_at(number, HELD_KEY) : held_at(check->parent, HELD_VALUE));
    switch (check->step) {
    case STEP_FIELD:
        lua_rawgeti(L, held, held_at(number, HELD_KEY));
        lua_rawget(L, -2);
        break;
    case STEP_UPVALUE: lua_getupvalue(L, -1, check->upvalue); break;
    case STEP_LENGTH: lua_pushinteger(L, (lua_Integer)lua_rawlen(L, -1)); break;
    case STEP_KEY_COUNT: lua_pushinteger(L, count_keys(L)); break;
    case STEP_METATABLE:
        if (!lua_getmetatable(L, -1)) lua_pushnil(L);
        break;
    default: return;
    }
    lua_replace(L, -2);
}

static bool same_shape(const Numeric *a, const Numeric *b) {
    return a && b && a->rows == b->rows && a->columns == b->columns;
}

static bool same_bits(const double *a, const double *b, int count) {
    for (int k = 0; k < count; k++)
        if ((Number){.f = a[k]}.u != (Number){.f = b[k]}.u) return false;
    return true;
}

/* Compares the two values on top of the stack. NaN is the same as itself, and 1 is not the same as 1.0. */
static bool same_value(lua_State *L, bool decodes) {
    if (lua_isinteger(L, -1) != lua_isinteger(L, -2)) return false;
    if (lua_type(L, -1) == LUA_TNUMBER && lua_type(L, -2) == LUA_TNUMBER && !lua_isinteger(L, -1))
        return same_bits(&(double){lua_tonumber(L, -1)}, &(double){lua_tonumber(L, -2)}, 1);
    if (lua_rawequal(L, -1, -2)) return true;
    const Numeric *a = userdata_test(L, -1, &numeric_kind), *b = userdata_test(L, -2, &numeric_kind);
    return same_shape(a, b) &&
           same_bits(numeric_components(a, decodes), numeric_components(b, decodes), a->rows * a->columns);
}

static bool take_number(lua_State *L, const Check *check, Number *given) {
    if (lua_type(L, -1) != LUA_TNUMBER) return false;
    bool is_integer = lua_isinteger(L, -1);
    lua_Integer integer = is_integer ? lua_tointeger(L, -1) : 0;
    if (check->detail && !range_within((Range){integer, integer}, RANGE_SMALL)) return false;
    given[0] = check->expect == EXPECT_INTEGER ? (Number){.i = integer} : (Number){.f = lua_tonumber(L, -1)};
    if (check->expect != EXPECT_NUMBER) return is_integer == (check->expect == EXPECT_INTEGER);
    given[1].i = integer;
    given[2].i = is_integer;
    return true;
}

static bool take_numeric(lua_State *L, const Check *check, bool decodes, Number *given) {
    const Numeric *numeric = userdata_test(L, -1, &numeric_kind);
    if (!numeric || numeric->rows * 4 + numeric->columns != check->detail) return false;
    memcpy(given, numeric_components(numeric, decodes), sizeof(double) * numeric->rows * numeric->columns);
    return true;
}

static bool take_texture(lua_State *L, const Check *check, bool decodes, Number *given, int anchors) {
    const Sampler *sampler = texture_sampler(L, -1, decodes);
    if (!sampler || sampler_modes(sampler) != check->detail) return false;
    for (int k = 0; k < SAMPLER_FIELDS; k++) given[k] = sampler->field[k].known;
    lua_rawsetp(L, anchors, sampler);
    return true;
}

/* The list is on top of the stack, and the value under it. */
static bool take_choice(lua_State *L, const Check *check, Number *given) {
    for (given->i = 0; given->i < check->detail; given->i++) {
        lua_rawgeti(L, -1, given->i + 1);
        bool found = lua_rawequal(L, -1, -3);
        lua_pop(L, 1);
        if (found) return true;
    }
    return false;
}

/* Checks the value on top of the stack. The caller restores the stack afterwards. */
static bool holds(lua_State *L, Binding *binding, int number, int held, int anchors) {
    const Check *check = &binding->live.at[number];
    Number *given = binding->given + check->uniform;
    switch (check->expect) {
    case EXPECT_SAME: lua_rawgeti(L, held, held_at(number, HELD_VALUE)); return same_value(L, binding->decodes);
    case EXPECT_ALIAS: lua_rawgeti(L, held, held_at(check->detail, HELD_VALUE)); return lua_rawequal(L, -1, -2);
    case EXPECT_TABLE:
        if (!lua_istable(L, -1)) return false;
        lua_rawseti(L, held, held_at(number, HELD_VALUE));
        return true;
    case EXPECT_BOOLEAN: given->i = lua_toboolean(L, -1); return lua_isboolean(L, -1);
    case EXPECT_NUMERIC: return take_numeric(L, check, binding->decodes, given);
    case EXPECT_TEXTURE: return take_texture(L, check, binding->decodes, given, anchors);
    case EXPECT_CHOICE: lua_rawgeti(L, held, held_at(number, HELD_VALUE)); return take_choice(L, check, given);
    default: return take_number(L, check, given);
    }
}

bool binding_refresh(lua_State *L, Binding *binding, Rate rate, BindingTables tables) {
    lua_rawgeti(L, tables.owner, binding->live_held);
    int held = lua_gettop(L);
    bool all = true;
    for (int number = 0; number < binding->live.count && all; number++) {
        if (binding->live.at[number].rate != rate) continue;
        binding_follow(L, &binding->live.at[number], number, held, tables.properties);
        all = holds(L, binding, number, held, tables.anchors);
        lua_settop(L, held);
    }
    lua_pop(L, 1);
    return all;
}

/* moonlit's own scripts never assign a variable once a function that a shader may call has captured it. */
static bool is_our_function(lua_State *L) {
    lua_Debug info;
    lua_pushvalue(L, -1);
    lua_getinfo(L, ">S", &info);
    return strncmp(info.source, "=moonlit/", strlen("=moonlit/")) == 0 ||
           strncmp(info.source, "=moonlit:", strlen("=moonlit:")) == 0;
}

static bool cannot_change(lua_State *L, const Binding *binding, const Check *check, const bool *is_settled, int held,
                          int constants) {
    if (check->step == STEP_FIXED) return true;
    if (check->step == STEP_PROPERTIES || check->expect >= EXPECT_BOOLEAN) return false;
    if (check->expect == EXPECT_ALIAS && !is_settled[check->detail]) return false;
    if (!is_settled[check->parent] && binding->checks.at[check->parent].expect != EXPECT_SAME) return false;
    lua_rawgeti(L, held, held_at(check->parent, HELD_VALUE));
    bool is_constant = check->step == STEP_UPVALUE ? is_our_function(L) : lua_rawget(L, constants) != LUA_TNIL;
    lua_pop(L, 1);
    return is_constant;
}

/* Gives a check's number among the live ones, adding it if it is not there. One that is there only as a parent has
 * RATE_KNOWN, so it is never walked. The live table is on top of the stack, and the whole one below it. */
static int live_number(lua_State *L, Binding *binding, int *numbers, int number, bool is_walked) {
    if (numbers[number]) return numbers[number] - 1;
    Check check = binding->checks.at[number];
    if (!is_walked) check.rate = RATE_KNOWN;
    if (is_walked && check.step != STEP_PROPERTIES)
        check.parent = live_number(L, binding, numbers, check.parent, false);
    if (is_walked && check.expect == EXPECT_ALIAS) check.detail = live_number(L, binding, numbers, check.detail, false);
    for (int place = HELD_KEY; place <= HELD_PER_CHECK; place++) {
        lua_rawgeti(L, -2, held_at(number, place));
        lua_rawseti(L, -2, held_at(binding->live.count, place));
    }
    PUSH(binding->live, check);
    numbers[number] = binding->live.count;
    return binding->live.count - 1;
}

void binding_finish(lua_State *L, Binding *binding, int owner, int constants) {
    int count = binding->checks.count, walked = 0;
    bool *is_settled = lua_newuserdatauv(L, (size_t)count, 0);
    int *numbers = memset(lua_newuserdatauv(L, sizeof(int) * (size_t)count, 0), 0, sizeof(int) * (size_t)count);
    lua_rawgeti(L, owner, binding->held);
    for (int k = 0; k < count; k++) {
        is_settled[k] = cannot_change(L, binding, &binding->checks.at[k], is_settled, lua_gettop(L), constants);
        walked += !is_settled[k];
    }
    lua_createtable(L, MIN(2 * walked, count) * HELD_PER_CHECK, 0);
    for (int k = 0; k < count; k++)
        if (!is_settled[k]) live_number(L, binding, numbers, k, true);
    binding->live_held = luaL_ref(L, owner);
    lua_pop(L, 3);
}

void binding_release(lua_State *L, Binding *binding, int owner) {
    if (owner && binding->held) luaL_unref(L, owner, binding->held);
    if (owner && binding->live_held) luaL_unref(L, owner, binding->live_held);
    free(binding->checks.at);
    free(binding->live.at);
    free(binding->given);
    *binding = (Binding){0};
}
