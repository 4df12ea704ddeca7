/* Small services: ordered keys, calls that keep their caller's line, time, and facts about the machine. */
#include "bind/native.h"

#include "base/clock.h"
#include "base/os.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double SAMPLE_SECONDS = 0.000199; /* No round number, so that it keeps no step with other timers. */

typedef struct {
    int rank, found; /* numbers, strings, booleans, the rest; and the order in which `next` gave it */
    bool is_integer;
    lua_Integer integer;
    lua_Number number;
    const char *text;
    size_t length;
} Key;

static int by_key(const void *first, const void *second) {
    const Key *a = first, *b = second;
    if (a->rank != b->rank) return a->rank - b->rank;
    if (a->text && b->text) {
        int order = memcmp(a->text, b->text, MIN(a->length, b->length));
        return order ? order : (a->length > b->length) - (a->length < b->length);
    }
    if (a->is_integer && b->is_integer) return (a->integer > b->integer) - (a->integer < b->integer);
    return (a->number > b->number) - (a->number < b->number);
}

static Key describe_key(lua_State *L, int found) {
    Key key = {3, found, .number = found};
    switch (lua_type(L, -1)) {
    case LUA_TNUMBER: return (Key){0, found, lua_isinteger(L, -1), lua_tointeger(L, -1), lua_tonumber(L, -1)};
    case LUA_TBOOLEAN: return (Key){2, found, .number = lua_toboolean(L, -1)};
    case LUA_TSTRING:
        key.rank = 1;
        key.text = lua_tolstring(L, -1, &key.length);
        return key;
    default: return key;
    }
}

/* keys(t) lists a table's keys in an order that is the same on every run. */
static int l_keys(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    int count = 0;
    lua_createtable(L, (int)lua_rawlen(L, 1), 0);
    for (lua_pushnil(L); lua_next(L, 1); lua_rawseti(L, 2, ++count)) lua_copy(L, -2, -1);
    Key *keys = lua_newuserdatauv(L, (size_t)count * sizeof(Key), 0);
    bool sorted = true;
    for (int k = 0; k < count; k++, lua_pop(L, 1)) {
        lua_rawgeti(L, 2, k + 1);
        keys[k] = describe_key(L, k + 1);
        sorted &= k == 0 || by_key(&keys[k - 1], &keys[k]) < 0;
    }
    if (sorted) {
        lua_pop(L, 1);
        return 1;
    }
    qsort(keys, (size_t)count, sizeof(Key), by_key);
    lua_createtable(L, count, 0);
    for (int k = 0; k < count; k++) {
        lua_rawgeti(L, 2, keys[k].found);
        lua_rawseti(L, -2, k + 1);
    }
    return 1;
}

/* metafield(value, name) sees through __metatable. */
static int l_metafield(lua_State *L) { return luaL_getmetafield(L, 1, luaL_checkstring(L, 2)) != LUA_TNIL; }

static int all_results(lua_State *L, int status, lua_KContext context) {
    (void)status;
    (void)context;
    return lua_gettop(L);
}

static int call_through(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, all_results);
    return lua_gettop(L);
}

/* through_c(f) gives f as a C function. A tail call to that keeps its caller's line, as in `return Material {`. */
static int l_through_c(lua_State *L) {
    lua_settop(L, 1);
    lua_pushcclosure(L, call_through, 1);
    return 1;
}

/* Lua keeps its generator's state in a userdata, which is the first upvalue of math.random (lmathlib.c). */
static int l_random_state(lua_State *L) {
    luaL_argcheck(L, lua_getupvalue(L, 1, 1) && lua_type(L, -1) == LUA_TUSERDATA, 1, "math.random expected");
    lua_pushlstring(L, lua_touserdata(L, -1), lua_rawlen(L, -1));
    return 1;
}

static int l_clock(lua_State *L) {
    lua_pushnumber(L, clock_seconds());
    return 1;
}

static int l_sleep(lua_State *L) {
    long long nanoseconds = (long long)(MAX(luaL_checknumber(L, 1), 0) * 1e9);
    struct timespec left = {nanoseconds / 1000000000, nanoseconds % 1000000000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) continue;
    return 0;
}

static int l_is_terminal(lua_State *L) {
    lua_pushboolean(L, isatty((int)luaL_checkinteger(L, 1)));
    return 1;
}

static int l_in_shader(lua_State *L) {
    lua_pushboolean(L, runtime_of(L)->is_drawing);
    return 1;
}

static int l_start_sampling(lua_State *L) {
    (void)L;
    os_start_sampling(SAMPLE_SECONDS);
    return 0;
}

static int l_stop_sampling(lua_State *L) {
    os_stop_sampling();
    lua_pushinteger(L, os_samples.count);
    os_samples.count = 0;
    return 1;
}

static int l_kernel_counts(lua_State *L) {
    JitCounts counts = jit_counts(runtime_of(L)->jit);
    lua_pushinteger(L, counts.requested);
    lua_pushinteger(L, counts.kept);
    return 2;
}

void native_add_services(lua_State *L, Runtime *runtime) {
    static const luaL_Reg functions[] = {{"keys", l_keys},
                                         {"metafield", l_metafield},
                                         {"through_c", l_through_c},
                                         {"random_state", l_random_state},
                                         {"clock", l_clock},
                                         {"sleep", l_sleep},
                                         {"is_terminal", l_is_terminal},
                                         {"in_shader", l_in_shader},
                                         {"start_sampling", l_start_sampling},
                                         {"stop_sampling", l_stop_sampling},
                                         {"kernel_counts", l_kernel_counts},
                                         {0}};
    set_functions(L, functions, runtime);
    lua_pushinteger(L, MIN(os_core_count(), MAX_THREADS));
    lua_setfield(L, -2, "cores");
    set_integer(L, "max_side", MAX_PICTURE_SIDE);
    set_integer(L, "max_samples", MAX_SAMPLES);
    set_integer(L, "max_threads", MAX_THREADS);
    lua_newtable(L);
    for (Isa isa = ISA_BASELINE; isa <= cpu_best_isa(); isa++) {
        lua_pushstring(L, cpu_isa_names[isa]);
        lua_rawseti(L, -2, isa + 1);
    }
    lua_setfield(L, -2, "instruction_sets");
}
