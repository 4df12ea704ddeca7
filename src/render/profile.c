#include "render/profile.h"

#include "base/os.h"
#include "render/reports.h"

static uintptr_t lua_engine_mark(const Variant *variant, ShaderKind kind) { return (uintptr_t)&variant->lifted[kind]; }

void profile_claim(int first, const Variant *variant, ShaderKind kind) {
    for (int k = first; k < os_samples.count; k++) os_samples.at[k] = lua_engine_mark(variant, kind);
}

static void push_calls(lua_State *L, const Lifted *lifted, int site) {
    lua_newtable(L);
    for (int k = 1; site; site = lifted->points.at[site - 1].caller) {
        lua_newtable(L);
        place_set_fields(L, lifted->points.at[site - 1].place);
        lua_rawseti(L, -2, k++);
    }
}

static int site_at(const Variant *variant, ShaderKind kind, uintptr_t address) {
    if (address == lua_engine_mark(variant, kind)) return 0;
    return variant->compiled[kind] ? jit_site_at(variant->compiled[kind], address) : -1;
}

/* Takes a function's own out of the first `count` samples, and gives how many are left. */
static int report_function(const Item *item, ShaderKind kind, int count, int profile) {
    lua_State *L = item->list->L;
    const Lifted *lifted = &item->variant->lifted[kind];
    bool is_native = variant_is_native(item->variant, kind);
    int *by_site = NEW(&item->list->arena, int, lifted->points.count + 1);
    for (int k = count - 1; k >= 0; k--) {
        int site = site_at(item->variant, kind, os_samples.at[k]);
        if (site < 0) continue;
        by_site[site]++;
        os_samples.at[k] = os_samples.at[--count];
    }
    for (int site = 0; site <= lifted->points.count; site++) {
        if (!by_site[site]) continue;
        if (is_native)
            push_calls(L, lifted, site);
        else
            reports_push(item, kind, lifted->refusal.place, NULL);
        lua_pushinteger(L, by_site[site]);
        call_method(L, profile, is_native ? "add_native" : "add_lua", 2);
        lua_pop(L, 1);
    }
    return count;
}

/* The samples that are taken while this runs are dropped. */
void profile_report(const DrawList *list) {
    lua_State *L = list->L;
    int count = os_samples.count, profile = lua_gettop(L) + 1;
    if (lua_getfield(L, AT_STEP, "profile") == LUA_TTABLE) {
        lua_pushinteger(L, count);
        call_method(L, profile, "add_samples", 1);
        EACH (item, list->items) {
            if ((*item)->variant->profiled == list->bind) continue;
            (*item)->variant->profiled = list->bind;
            for (ShaderKind kind = 0; kind < SHADER_KINDS; kind++) count = report_function(*item, kind, count, profile);
        }
        os_samples.count = 0;
    }
    lua_settop(L, profile - 1);
}
