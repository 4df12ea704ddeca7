/* Each lane of a quad is a coroutine. One that needs a derivative yields; when none can go on, those that wait at the
 * earliest call exchange their values. Helper lanes start only once some lane has asked. */
#include "render/lua_engine.h"

#include "base/os.h"
#include "render/placing.h"
#include "render/profile.h"
#include "render/varyings.h"
#include <string.h>

enum { MAX_COMPARED_CALLS = 32, FAILED = 1 /* the status of a lane that raised */ };

typedef enum { UNSTARTED, WAITING, FINISHED } Progress;

typedef struct {
    Item *item;
    const KernelCall *call;
    Layout *found; /* where to lay out a vertex's results, rather than store them */
    Shading asked;
    ShaderKind kind;
    int index; /* in the call */
    Progress progress;
    int lines[MAX_COMPARED_CALLS], depth; /* of the calls that it waits in, from the outermost */
} Lane;

static int leave(lua_State *L, int status, lua_KContext context) {
    (void)status;
    (void)context;
    const Lane *lane = lua_touserdata(L, 1);
    float first[4];
    vector_read(L, 2, lane->item->list->settings.decodes, first);
    for (int k = 0; k < 4 && !lane->found; k++) lane->call->out[k].lane[lane->index] = first[k];
    if (lane->found)
        varyings_lay_out(L, 3, lane->found);
    else if (lane->kind == SHADER_VERTEX)
        varyings_store(L, 3, &lane->item->variant->layout, lane->item->list->settings.decodes,
                       lane->call->out + VERTEX_CLIP_OUTPUTS, lane->index);
    return 0;
}

/* Its arguments are the lane, the function and the properties. All that may raise happens in here. */
static int enter(lua_State *L) {
    const Lane *lane = lua_touserdata(L, 1);
    const Variant *variant = lane->item->variant;
    varyings_push_inputs(L, lane->kind, variant ? &variant->layout : NULL, lane->call->in, lane->index);
    lua_insert(L, 3);
    lua_callk(L, 2, 2, 0, leave);
    return leave(L, LUA_OK, 0);
}

static void note_calls(lua_State *thread, Lane *lane) {
    lua_Debug frame;
    int depth = 0;
    while (lua_getstack(thread, depth, &frame)) depth++;
    for (lane->depth = 0; depth > 0 && lane->depth < MAX_COMPARED_CALLS;
         lane->lines[lane->depth++] = frame.currentline) {
        lua_getstack(thread, --depth, &frame);
        lua_getinfo(thread, "l", &frame);
    }
}

static lua_State *thread_of(const Lane *lane) {
    DrawList *list = lane->item->list;
    lua_State **thread = &list->lanes[lane->index % 4];
    if (!*thread || (lane->progress == UNSTARTED && lua_status(*thread) != LUA_OK)) {
        *thread = lua_newthread(list->L);
        lua_rawsetp(list->L, AT_ANCHORS, (void *)thread);
    }
    return *thread;
}

static int push_start(const Lane *lane, lua_State *thread) {
    lua_State *L = lane->item->list->L;
    lua_pushcfunction(L, enter);
    lua_pushlightuserdata(L, (void *)lane);
    item_push(lane->item, STATE_PASS);
    pass_push_function(L, lua_gettop(L), lane->kind);
    lua_remove(L, -2);
    lua_rawgeti(L, AT_ANCHORS, lane->item->properties);
    lua_xmove(L, thread, 4);
    return 3;
}

/* Runs a lane until it waits or ends. Gives false if the frame cannot go on. */
static bool advance(Lane *lane) {
    DrawList *list = lane->item->list;
    Shading *shading = &list->runtime->shading;
    lua_State *thread = thread_of(lane);
    int32_t *status = &lane->call->status[lane->index];
    int results, arguments = lane->progress == UNSTARTED ? push_start(lane, thread) : 0;
    if (lane->progress == WAITING) *shading = lane->asked;
    shading->lane = lane->kind == SHADER_FRAGMENT ? thread : NULL;
    shading->discarded = shading->wants_derivative = false;
    lua_State *before = watchdog_follow(thread);
    int outcome = lua_resume(thread, list->L, arguments, &results);
    watchdog_follow(before);
    shading->lane = NULL;
    if (shading->discarded) *status = LANE_HELPER;
    lane->progress = outcome == LUA_YIELD && shading->wants_derivative ? WAITING : FINISHED;
    if (lane->progress == WAITING) {
        lane->asked = *shading;
        note_calls(thread, lane);
    }
    if (lane->progress == WAITING || outcome == LUA_OK) return true;
    if (outcome == LUA_YIELD) lua_pushliteral(thread, "attempt to yield from outside a coroutine");
    if (watchdog_lane_overran()) watchdog_lane(true);
    if (*status != LANE_LIVE) return !watchdog_is_stopping(); /* a helper's error is nobody's */
    *status = FAILED;
    list->failed = thread;
    lua_rawgetp(list->L, AT_ANCHORS, (void *)&list->lanes[lane->index % 4]);
    lua_setfield(list->L, AT_ANCHORS, "failed");
    return false;
}

static int compare_calls(const Lane *a, const Lane *b) {
    for (int k = 0; k < MIN(a->depth, b->depth); k++)
        if (a->lines[k] != b->lines[k]) return a->lines[k] - b->lines[k];
    return b->depth - a->depth; /* an argument is computed before the call that takes it */
}

/* Across the lane's own pair if both are there, else across the quad's other pair, else 0: as in native code. */
static void differentiate(Lane quad[4], unsigned present, int lane, int step, double *result) {
    int own = lane & ~step, other = own ^ (3 - step);
    unsigned pair = 1U | 1U << step;
    int low = (present >> own & pair) == pair ? own : (present >> other & pair) == pair ? other : -1;
    for (int k = 0; k < quad[lane].asked.size; k++)
        result[k] = low < 0 ? 0 : quad[low + step].asked.value[k] - quad[low].asked.value[k];
}

/* The lanes that wait at the earliest call, which now have their derivatives. */
static unsigned meet(Lane quad[4]) {
    const Lane *first = NULL;
    for (int k = 0; k < 4; k++)
        if (quad[k].progress == WAITING && (!first || compare_calls(&quad[k], first) < 0)) first = &quad[k];
    unsigned present = 0;
    for (int k = 0; first && k < 4; k++) {
        if (quad[k].progress == WAITING && compare_calls(&quad[k], first) == 0 &&
            quad[k].asked.call_mark == first->asked.call_mark && quad[k].asked.size == first->asked.size)
            present |= 1U << k;
    }
    for (int k = 0; k < 4; k++) {
        if (!(present >> k & 1)) continue;
        differentiate(quad, present, k, 1, quad[k].asked.ddx);
        differentiate(quad, present, k, 2, quad[k].asked.ddy);
    }
    return present;
}

static bool any_live_waits(const Lane quad[4]) {
    for (int k = 0; k < 4; k++)
        if (quad[k].progress == WAITING && quad[k].call->status[quad[k].index] == LANE_LIVE) return true;
    return false;
}

static void begin(Lane *lane, const KernelCall *call, ShaderKind kind, int index) {
    lane->item = call->context;
    lane->kind = kind;
    lane->call = call;
    lane->index = index;
    lane->found = NULL;
    lane->progress = UNSTARTED;
}

static bool shade_quad(const KernelCall *call, int first) {
    Lane quad[4];
    for (int k = 0; k < 4; k++) begin(&quad[k], call, SHADER_FRAGMENT, first + k);
    for (int k = 0; k < 4; k++)
        if (call->status[first + k] == LANE_LIVE && !advance(&quad[k])) return false;
    while (any_live_waits(quad)) {
        for (int k = 0; k < 4; k++)
            if (quad[k].progress == UNSTARTED && !advance(&quad[k])) return false;
        unsigned present = meet(quad);
        for (int k = 0; k < 4; k++)
            if (present >> k & 1 && !advance(&quad[k])) return false;
    }
    return true;
}

static bool shade_vertex(const KernelCall *call, int index, Layout *found) {
    Lane lane;
    begin(&lane, call, SHADER_VERTEX, index);
    lane.found = found;
    return call->status[index] != LANE_LIVE || advance(&lane);
}

static KernelResult run(const KernelCall *call, ShaderKind kind, Layout *found) {
    Item *item = call->context;
    placing_show(item);
    int first_sample = os_samples.count;
    bool going = true;
    for (int k = 0; going && k < call->count; k += kind == SHADER_VERTEX ? 1 : 4) {
        watchdog_lane(true);
        going = kind == SHADER_VERTEX ? shade_vertex(call, k, found) : shade_quad(call, k);
    }
    watchdog_lane(false);
    if (item->variant) profile_claim(first_sample, item->variant, kind);
    placing_note_reads(item);
    return watchdog_is_stopping() ? KERNEL_CANCELLED : going ? KERNEL_DONE : KERNEL_TRAPPED;
}

KernelResult lua_engine_vertex_kernel(const KernelCall *call) { return run(call, SHADER_VERTEX, NULL); }
KernelResult lua_engine_fragment_kernel(const KernelCall *call) { return run(call, SHADER_FRAGMENT, NULL); }

Plane *lua_engine_planes(DrawList *list) {
    if (!list->planes) list->planes = memory_try_large(2 * sizeof(Plane) * MAX_PLANES);
    if (!list->planes) {
        luaL_error(list->L, "not enough memory");
        __builtin_unreachable();
    }
    return list->planes;
}

/* Runs one lane outside the rasterizer, with planes of the list's own. */
static bool run_alone(Item *item, const Trapped *which, Layout *found) {
    DrawList *list = item->list;
    Plane *planes = lua_engine_planes(list);
    int32_t status[] = {LANE_HELPER, LANE_HELPER, LANE_HELPER, LANE_HELPER};
    status[which->lane] = LANE_LIVE;
    for (int plane = 0; plane < MAX_PLANES; plane++)
        memcpy(planes[plane].lane, which->inputs[plane], sizeof which->inputs[plane]);
    KernelCall call = {.in = planes, .out = planes + MAX_PLANES, .status = status, .context = item, .count = 4};
    return run(&call, which->kind, found) == KERNEL_DONE;
}

bool lua_engine_find_layout(Item *item, Layout *layout) {
    Trapped *first = &item->list->trapped;
    *first = (Trapped){.kind = SHADER_VERTEX};
    for (int plane = 0; plane < VERTEX_INPUTS; plane++) first->inputs[plane][0] = item->instance->mesh->plane[plane][0];
    first->inputs[VERTEX_INDEX][0] = 1;
    return run_alone(item, first, layout);
}

bool lua_engine_replay(Item *item, const Trapped *trapped, Listener *listener, void *context) {
    lua_State *thread = thread_of(&(Lane){item, .index = trapped->lane});
    Layout found = {0};
    watchdog_listen(thread, listener, context);
    bool gets_through = run_alone(item, trapped, item->variant ? NULL : &found);
    watchdog_listen(thread, NULL, NULL);
    layout_release(&found);
    return gets_through;
}
