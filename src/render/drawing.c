#include "render/drawing.h"

#include "render/casting.h"
#include "render/lua_engine.h"
#include "render/occluding.h"
#include "render/probe.h"
#include "render/profile.h"
#include "render/reports.h"
#include "render/target.h"
#include <limits.h>

static int get_integer(lua_State *L, int index, const char *name, int least, int most) {
    double value = get_number(L, index, name);
    if (value < least || value > most) luaL_error(L, "'%s' must be a whole number from %d to %d", name, least, most);
    return (int)value;
}

static Frame read_frame(DrawList *list) {
    lua_State *L = list->L;
    int threads = get_integer(L, AT_STEP, "threads", 1, MAX_THREADS);
    Frame frame = {.linear = list->settings.decodes,
                   .hdr = get_flag(L, AT_STEP, "hdr"),
                   .keeps_nan = get_flag(L, AT_STEP, "keeps_nan"),
                   .keeps_alpha = get_flag(L, AT_STEP, "keeps_alpha"),
                   .samples = get_integer(L, AT_STEP, "samples", 1, MAX_SAMPLES),
                   .threads = {threads, threads},
                   .isa = (Isa)get_integer(L, AT_STEP, "isa", ISA_BASELINE, cpu_best_isa()),
                   .max_trips = 1U << get_integer(L, AT_STEP, "trip_bits", LEAST_TRIP_BITS, MOST_TRIP_BITS)};
    get_vector(L, AT_STEP, "background", frame.background, 4);
    target_read(L, &frame);
    if (lua_getfield(L, AT_STEP, "display") == LUA_TTABLE)
        frame.display = (Display){(float)get_number(L, -1, "gain"), (ToneMap)get_number(L, -1, "tone_map"),
                                  get_flag(L, -1, "clamps"), get_flag(L, -1, "is_later")};
    lua_pop(L, 1);
    if (lua_getfield(L, AT_STEP, "probe") == LUA_TTABLE)
        frame.watch = (Watch){get_integer(L, -1, "x", 0, frame.width - 1), get_integer(L, -1, "y", 0, frame.height - 1),
                              probe_note_fragment, list};
    lua_pop(L, 1);
    return frame;
}

/* Asks for every variant's kernels, and waits for those that are worth it. Gives false if that is cancelled. */
static bool await_kernels(DrawList *list, const Frame *frame) {
    lua_State *L = list->L;
    Jit *jit = list->runtime->jit;
    jit_begin(jit,
              (JitOrder){frame->threads[SHADER_VERTEX], get_flag(L, AT_STEP, "fast"), get_flag(L, AT_STEP, "is_live")});
    EACH (item, list->items) {
        double lanes[] = {(*item)->instance->mesh->vertex_count, (double)frame->width * frame->height * frame->samples};
        variant_request_kernels((*item)->variant, jit, frame->isa, lanes);
    }
    Error error;
    JitProgress progress;
    while ((progress = jit_await(jit, &error)) == JIT_BUSY)
        if (watchdog_poll(L)) return false;
    return progress == JIT_READY || luaL_error(L, "%s", error.message);
}

/* Gives whether any function is in the Lua engine, which runs only on the calling thread. */
static bool add_draws(DrawList *list, Frame *frame) {
    static KernelFunction *const in_lua[] = {lua_engine_vertex_kernel, lua_engine_fragment_kernel};
    bool runs_lua = false;
    frame->draws = NEW(&list->arena, Draw, list->items.count);
    EACH (at, list->items) {
        Item *item = *at;
        Variant *variant = item->variant;
        for (ShaderKind kind = 0; kind < SHADER_KINDS; kind++) {
            bool is_native = variant_is_native(variant, kind);
            variant->pipeline.kernel[kind].run = is_native ? jit_run : in_lua[kind];
            if (!is_native) frame->threads[kind] = 1;
            runs_lua |= !is_native;
        }
        frame->draws[frame->draw_count++] = (Draw){&variant->pipeline,
                                                   &item->state->raster,
                                                   item->instance->mesh,
                                                   {item->uniforms[SHADER_VERTEX], item->uniforms[SHADER_FRAGMENT]},
                                                   item,
                                                   .mirrored = item->instance->is_mirrored,
                                                   .casts = item->state->casts,
                                                   .is_rigid = item->state->is_rigid};
    }
    return runs_lua;
}

typedef struct {
    DrawList *list;
    const Frame *frame;
    Casting *casting;
    Occlusion *occlusion;
    FrameResult result;
    Error error;
} Rasterizing;

static void *rasterize(void *context) {
    Rasterizing *r = context;
    const Runtime *runtime = r->list->runtime;
    Trapped *trapped = &r->list->trapped;
    if (r->casting)
        r->result = shadows_cast(runtime->raster, runtime->pool, r->frame, r->casting, trapped, &r->error);
    else if (r->occlusion)
        r->result = occlusion_cast(runtime->raster, runtime->pool, r->frame, r->occlusion, trapped, &r->error);
    else
        r->result = raster_draw(runtime->raster, runtime->pool, r->frame, trapped, &r->error);
    return NULL;
}

/* Gives true if the trap may be no fault of the user's, and has taught the next lifting what to do instead. An endless
 * loop is not run in Lua, which would take seconds to give up; if it does not end in doubles, it would not there. */
static bool learns_from(Item *item, ShaderKind kind, const Trap *trap) {
    Lessons *lessons = &item->pass->lessons[kind];
    Precision precision = item->variant->program[kind].ir->precision;
    if (trap->guess) {
        lessons->misses[trap->guess]++;
        return true;
    }
    if (trap->overrun) {
        lessons->needs_doubles = precision != PRECISION_DOUBLE;
        return lessons->needs_doubles;
    }
    if (!item->variant->has_all_inputs || !lua_engine_replay(item, &item->list->trapped, NULL, NULL)) return false;
    lessons_note_false_trap(lessons, precision, trap);
    return true;
}

/* Gives true if another try will get further. An error is run again with all its inputs, for the Lua engine to confirm
 * and explain. */
static bool handle_trap(DrawList *list) {
    Item *item = list->trapped.draw->context;
    Variant *variant = item->variant;
    ShaderKind kind = list->trapped.kind;
    const Trap *trap =
        variant_is_native(variant, kind) ? &variant->lifted[kind].traps.at[list->trapped.trap - 1] : NULL;
    bool has_learned = trap && learns_from(item, kind, trap);
    variant->is_spent = has_learned || (trap && trap->overrun);
    item->pass->wants_all_inputs = !variant->is_spent && trap && !variant->has_all_inputs;
    if (has_learned || item->pass->wants_all_inputs) return true;
    reports_push_failure(item, trap);
    lua_setfield(list->L, -2, "failure");
    return false;
}

static void note_non_finite(const DrawList *list, const NonFinite *found) {
    if (found->pixel < INT_MAX) set_integer(list->L, "non_finite_pixel", found->pixel);
    if (found->draw == INT_MAX) return;
    reports_push(list->items.at[found->draw], SHADER_VERTEX, (Place){0}, NULL);
    lua_setfield(list->L, -2, "non_finite_vertex");
}

bool drawing_run(DrawList *list) {
    lua_State *L = list->L;
    Frame frame = read_frame(list);
    NonFinite non_finite = {INT_MAX, INT_MAX};
    if (get_flag(L, AT_STEP, "finds_non_finite")) frame.non_finite = &non_finite;
    list->max_trips = frame.max_trips;
    list->fragments.count = 0;
    list->placed = NULL;
    if (!await_kernels(list, &frame)) return false;
    Rasterizing job = {list, &frame, casting_read(list), occluding_read(list)};
    if (job.occlusion && occluding_holds(list, job.occlusion)) return true;
    if (add_draws(list, &frame))
        rasterize(&job);
    else
        watchdog_oversee(L, rasterize, &job);
    profile_report(list);
    /* A kernel that LLVM fails to compile in the middle of a frame cancels that. */
    if (job.result == FRAME_CANCELLED && !watchdog_is_stopping() &&
        jit_await(list->runtime->jit, &job.error) == JIT_FAILED)
        job.result = FRAME_FAILED;
    if (job.result == FRAME_FAILED) luaL_error(L, "%s", job.error.message);
    if (job.result == FRAME_CANCELLED) return false;
    if (job.result == FRAME_TRAPPED && handle_trap(list))
        set_boolean(L, "asks_again", true);
    else
        probe_explain(list);
    if (job.result == FRAME_TRAPPED) return true;
    target_finish(list, &frame);
    if (job.casting) casting_write(L, job.casting);
    if (job.occlusion) occluding_write(list, job.occlusion);
    note_non_finite(list, &non_finite);
    return true;
}
