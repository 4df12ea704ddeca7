/* A native function is explained by interpreting the IR that its kernel was made from, and one in the Lua engine by
 * running it again under a hook. scripts/debugging/probe.lua makes a trace of what they report. */
#include "render/probe.h"

#include "ir/interpret.h"
#include "render/lua_engine.h"
#include "render/reports.h"
#include "render/varyings.h"
#include <string.h>

void probe_note_fragment(void *list, const Fragment *fragment) { PUSH(((DrawList *)list)->fragments, *fragment); }

static void push_listener(lua_State *L, const char *name) {
    lua_getfield(L, AT_STEP, "probe");
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

typedef struct {
    lua_State *L;
    const Lifted *lifted;
    int held; /* the index of the binding's table */
    Number parts[16];
    int count;
    bool failed;
} Tracing;

/* A value that cannot be rebuilt comes as a table with its `type`, or with the number of the point that made its
 * `text`. */
static void push_traced(const Tracing *tracing, const TracePoint *point) {
    lua_State *L = tracing->L;
    const Number *parts = tracing->parts;
    if (point->type == LUA_TNIL) {
        lua_pushnil(L);
    } else if (point->type == LUA_TBOOLEAN) {
        lua_pushboolean(L, (int)parts[0].i);
    } else if (point->type == LUA_TNUMBER) {
        parts[0].i ? lua_pushinteger(L, parts[2].i) : lua_pushnumber(L, parts[1].f);
    } else if (point->rows) {
        memcpy(numeric_push(L, point->rows, point->parts / point->rows)->at, parts,
               sizeof(double) * (size_t)point->parts);
    } else if (point->type == LUA_TSTRING && point->text) {
        lua_pushstring(L, point->text);
    } else {
        lua_newtable(L);
        set_string(L, "type", point->text ? point->text : lua_typename(L, point->type));
        if (point->type == LUA_TSTRING) set_integer(L, "text", parts[0].i);
    }
}

/* Protected, as the interpreter must get to release its memory. */
static int tell_point(lua_State *L) {
    static const char *const roles[] = {"line",    "local", "argument", "print", "text",
                                        "texture", "enter", "leave",    "trip"};
    const Tracing *tracing = lua_touserdata(L, 1);
    const TracePoint *point = &tracing->lifted->points.at[lua_tointeger(L, 2) - 1];
    lua_newtable(L);
    place_set_fields(L, point->place);
    set_string(L, "role", roles[point->role]);
    set_string(L, "name", point->name);
    set_integer(L, "last", point->last_line);
    set_integer(L, "from", point->from);
    set_integer(L, "number", lua_tointeger(L, 2));
    push_traced(tracing, point);
    lua_setfield(L, -2, "value");
    if (point->role == TRACE_TEXT) {
        lua_rawgeti(L, 3, held_at(point->function, HELD_VALUE));
        lua_setfield(L, -2, "spell");
    }
    lua_call(L, 1, 0);
    return 0;
}

static void trace(void *context, int number, Number part) {
    Tracing *tracing = context;
    lua_State *L = tracing->L;
    tracing->parts[tracing->count++] = part;
    if (tracing->count < tracing->lifted->points.at[number - 1].parts) return;
    tracing->count = 0;
    if (tracing->failed) return;
    lua_pushcfunction(L, tell_point);
    lua_pushlightuserdata(L, tracing);
    lua_pushinteger(L, number);
    lua_pushvalue(L, tracing->held);
    push_listener(L, "point");
    tracing->failed = lua_pcall(L, 4, 0, 0) != LUA_OK;
}

static void push_origin(lua_State *L, const Lifted *lifted, const Interpretation *run, int outputs) {
    for (int k = 0; k < outputs; k++) {
        if (!run->origins[k]) continue;
        lua_newtable(L);
        if (run->origins[k] > 0) place_set_fields(L, lifted->points.at[run->origins[k] - 1].place);
        return;
    }
    lua_pushnil(L);
}

/* Ends with probe.finish(where its first NaN was made, its first four outputs). A place without a source is an input.
 */
static void explain_native(DrawList *list, const Item *item, const Trapped *quad) {
    lua_State *L = list->L;
    const Program *program = &item->variant->program[quad->kind];
    const Lifted *lifted = &item->variant->lifted[quad->kind];
    item_push(item, STATE_PASS);
    lua_getiuservalue(L, -1, 1);
    lua_rawgeti(L, -1, lifted->binding.held);
    Tracing tracing = {L, lifted, lua_gettop(L)};
    Interpretation run = {program,
                          item->numbers[quad->kind],
                          quad->inputs,
                          quad->lane,
                          trace,
                          &tracing,
                          {lifted->constant_origin[0], lifted->constant_origin[1]}};
    run.max_trips = item->list->max_trips;
    interpret_quad(&run);
    if (tracing.failed) lua_error(L);
    push_listener(L, "finish");
    push_origin(L, lifted, &run, quad->kind == SHADER_VERTEX ? MAX_PLANES : 4);
    vector_push(L, run.outputs, 4);
    lua_call(L, 2, 0);
    lua_pop(L, 3);
}

/* Runs in the lane's own coroutine, where the step is not on the stack. */
static void tell_event(lua_State *thread, lua_Debug *event, void *context) {
    const DrawList *list = context;
    lua_rawgetp(thread, LUA_REGISTRYINDEX, list);
    lua_pushstring(thread, event->event == LUA_HOOKLINE   ? "line"
                           : event->event == LUA_HOOKRET  ? "return"
                           : event->event == LUA_HOOKCALL ? "call"
                                                          : "tail call");
    lua_pushnumber(thread, list->runtime->shading.level);
    lua_call(thread, 2, 0);
}

static void explain(DrawList *list, Item *item, const Trapped *quad) {
    lua_State *L = list->L;
    if (variant_is_native(item->variant, quad->kind)) {
        explain_native(list, item, quad);
        return;
    }
    push_listener(L, "event");
    lua_rawsetp(L, LUA_REGISTRYINDEX, list);
    lua_engine_replay(item, quad, tell_event, list);
    lua_pushnil(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, list);
    push_listener(L, "finish");
    lua_call(L, 0, 0);
}

static void push_inputs(DrawList *list, const Trapped *quad, const Layout *layout) {
    Plane *planes = lua_engine_planes(list);
    for (int plane = 0; plane < MAX_PLANES; plane++) planes[plane].lane[0] = quad->inputs[plane][quad->lane];
    varyings_push_inputs(list->L, quad->kind, layout, planes, 0);
    lua_setfield(list->L, -2, "inputs");
}

static void explain_corner(DrawList *list, Item *item, int vertex) {
    Trapped corner = {.kind = SHADER_VERTEX};
    for (int plane = 0; plane < VERTEX_INPUTS; plane++)
        corner.inputs[plane][0] = item->instance->mesh->plane[plane][vertex];
    corner.inputs[VERTEX_INDEX][0] = (float)(vertex + 1);
    push_listener(list->L, "vertex");
    lua_newtable(list->L);
    set_integer(list->L, "index", vertex + 1);
    push_inputs(list, &corner, NULL);
    lua_call(list->L, 1, 0);
    explain(list, item, &corner);
}

/* The rasterizer keeps only a triangle's corners, and may have swapped the last two. */
static const uint32_t *find_triangle(const Mesh *mesh, const uint32_t corner[3]) {
    const uint32_t *at = mesh->indices;
    while (at[0] != corner[0] || MIN(at[1], at[2]) != MIN(corner[1], corner[2]) ||
           MAX(at[1], at[2]) != MAX(corner[1], corner[2]))
        at += 3;
    return at;
}

void probe_explain(DrawList *list) {
    lua_State *L = list->L;
    EACH (fragment, list->fragments) {
        Item *item = fragment->quad.draw->context;
        const uint32_t *triangle = find_triangle(item->instance->mesh, fragment->corner);
        push_listener(L, "fragment");
        reports_push(item, SHADER_FRAGMENT, (Place){0}, NULL);
        lua_newtable(L);
        set_integer(L, "object", item->instance->number);
        if (item->instance->part) set_integer(L, "part", item->instance->part);
        set_boolean(L, "is_post", get_flag(L, AT_STEP, "position"));
        set_integer(L, "triangle", (triangle - item->instance->mesh->indices) / 3 + 1);
        set_string(L, "engine", variant_is_native(item->variant, SHADER_FRAGMENT) ? "native" : "lua");
        set_boolean(L, "blends", item->state->raster.blends);
        set_boolean(L, "discarded", fragment->status == LANE_HELPER);
        if (fragment->status == LANE_LIVE) {
            vector_push(L, fragment->returned, 4);
            lua_setfield(L, -2, "result");
        }
        vector_push(L, fragment->stored, 4);
        lua_setfield(L, -2, "stored");
        push_inputs(list, &fragment->quad, &item->variant->layout);
        lua_call(L, 2, 0);
        explain(list, item, &fragment->quad);
        for (int k = 0; k < 3; k++) explain_corner(list, item, (int)triangle[k]);
    }
}
