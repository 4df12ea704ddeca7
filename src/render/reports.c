#include "render/reports.h"

#include "render/lua_engine.h"

void reports_push(const Item *item, ShaderKind kind, Place place, const char *message) {
    lua_State *L = item->list->L;
    lua_newtable(L);
    item_push(item, STATE_SOURCE);
    lua_setfield(L, -2, "pass");
    set_string(L, "shader", kind == SHADER_VERTEX ? "vertex" : "fragment");
    set_integer(L, "object", item->instance->number);
    place_set_fields(L, place);
    set_string(L, "message", message);
}

static void note_line(lua_State *thread, lua_Debug *event, void *last) {
    if (event->event == LUA_HOOKLINE && lua_getinfo(thread, "S", event) && !source_is_ours(event->source))
        *(Place *)last = (Place){event->source, event->currentline};
}

/* A trap knows only its line. Running the lane again in Lua gives the message and the calls that led there. */
void reports_push_failure(Item *item, const Trap *trap) {
    DrawList *list = item->list;
    lua_State *L = list->L;
    const Trapped *trapped = &list->trapped;
    Place last = {0};
    lua_Debug innermost;
    bool has_line = list->failed && lua_getstack(list->failed, 0, &innermost) &&
                    lua_getinfo(list->failed, "S", &innermost) && innermost.source[0] == '@';
    if (!has_line && !(trap && trap->overrun)) lua_engine_replay(item, trapped, note_line, &last);
    reports_push(item, trapped->kind, trap && trap->place.source ? trap->place : last, trap ? trap->message : NULL);
    set_boolean(L, "overran", trap && trap->overrun);
    set_integer(L, "x", trapped->x);
    set_integer(L, "y", trapped->y);
    set_integer(L, "vertex", trapped->vertex + 1);
    if (!list->failed) return;
    lua_getfield(L, AT_ANCHORS, "failed");
    lua_setfield(L, -2, "thread");
    lua_checkstack(list->failed, 1);
    lua_pushvalue(list->failed, -1);
    lua_xmove(list->failed, L, 1);
    lua_setfield(L, -2, "error");
}

static void add_remark(const Item *item, ShaderKind kind, Place place, const char *message, const char *name) {
    lua_State *L = item->list->L;
    reports_push(item, kind, place, message);
    set_string(L, "kind", name);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

/* The step words the notices. A variant that has none is not brought up again. */
static void review(const Item *item) {
    lua_State *L = item->list->L;
    Variant *variant = item->variant;
    lua_newtable(L);
    for (ShaderKind kind = 0; kind < SHADER_KINDS && !variant->settings.uses_lua; kind++) {
        const Lifted *lifted = &variant->lifted[kind];
        if (!variant_is_native(variant, kind))
            add_remark(item, kind, lifted->refusal.place, lifted->refusal.message, "refusal");
        EACH (slip, lifted->slips) add_remark(item, kind, slip->place, slip->text, slip_names[slip->kind]);
    }
    call_method(L, AT_STEP, "review", 1);
    variant->has_no_notices = !lua_toboolean(L, -1);
    lua_pop(L, 1);
}

void reports_survey(const DrawList *list) {
    EACH (item, list->items) {
        Variant *variant = (*item)->variant;
        if (variant->surveyed == list->bind) continue;
        variant->surveyed = list->bind;
        if (!variant->has_no_notices) review(*item);
        for (ShaderKind kind = 0; kind < SHADER_KINDS; kind++) {
            if (!variant_is_native(variant, kind)) set_boolean(list->L, "runs_lua", true);
            if (variant->lifted[kind].reads_time) set_boolean(list->L, "reads_time", true);
            if (variant->lifted[kind].shows) set_boolean(list->L, "shows", true);
        }
    }
}
