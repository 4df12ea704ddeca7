#include "render/items.h"

#include "render/lua_engine.h"
#include "render/placing.h"
#include <stdlib.h>

/* These follow the list's own values on the stack: the keys of the step's two Uses, the Material of the instance in
 * hand, and three of its user values. */
enum { AT_USE = AT_OBJECT + 1, AT_BACKDROP_USE, AT_MATERIAL, AT_VALUES, AT_CHOICES, AT_BY_USE };

/* What the step asks for. */
typedef struct {
    DrawList *list;
    bool probes;
    int before_queue, light_count, main_light;
} Binder;

/* The next instance changes the material's values, so an item that runs Lua later keeps a copy. */
static void keep_values(Item *item) {
    lua_State *L = item->list->L;
    if (item->properties) return;
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, AT_VALUES); lua_rawset(L, -4)) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
    }
    if (lua_getmetatable(L, AT_VALUES)) lua_setmetatable(L, -2);
    item->properties = draw_list_anchor(item->list);
}

static bool find_layout(void *item, Layout *layout) {
    keep_values(item);
    return lua_engine_find_layout(item, layout);
}

static void fetch_uniforms(const Binder *binder, Item *item, ShaderKind kind) {
    DrawList *list = binder->list;
    Variant *variant = item->variant;
    Program *program = &variant->program[kind];
    if (variant->has_all_inputs || !variant_is_native(variant, kind)) keep_values(item);
    if (!variant_is_native(variant, kind)) return;
    item->uniforms[kind] = NEW(&list->arena, Uniform, program_block_size(program, RATE_DRAW));
    Number *numbers = variant->lifted[kind].binding.given;
    program_fill_block(program, RATE_DRAW, numbers, item->uniforms[kind]);
    if (binder->probes)
        item->numbers[kind] = arena_copy(&list->arena, numbers, (size_t)program->initial.count * sizeof(Number));
}

/* The item's Pass is on top of the stack. */
static bool add_item(const Binder *binder, const Instance *instance, const PassState *state, int light) {
    DrawList *list = binder->list;
    lua_State *L = list->L;
    Item *item = NEW(&list->arena, Item, 1);
    *item = (Item){list, instance, state, lua_touserdata(L, -1), light, list->items.count};
    PUSH(list->items, item);
    placing_show(item);
    item->variant = pass_choose(L, &(Request){list->runtime, list->settings, lua_gettop(L), AT_VALUES, AT_CHOICES,
                                              AT_SUPPORT, AT_ANCHORS, find_layout, item});
    for (ShaderKind kind = 0; item->variant && kind < SHADER_KINDS; kind++) fetch_uniforms(binder, item, kind);
    placing_note_reads(item);
    return item->variant;
}

/* Is called once for each state in a binding, while that is on top of the stack. */
static void meet(const DrawList *list, PassState *state) {
    lua_State *L = list->L;
    state->met = list->bind;
    lua_pushvalue(L, -1);
    lua_rawsetp(L, AT_ANCHORS, state);
    if (!state->is_reader) return;
    lua_getiuservalue(L, -1, STATE_SOURCE);
    call_method(L, AT_STEP, "note_read", 1);
    lua_pop(L, 1);
}

/* Its PassState is on top of the stack. */
static bool add_pass(const Binder *binder, const Instance *instance) {
    lua_State *L = binder->list->L;
    PassState *state = lua_touserdata(L, -1);
    if (state->queue >= binder->before_queue) return true;
    if (state->met != binder->list->bind) meet(binder->list, state);
    lua_getiuservalue(L, -1, STATE_PASS);
    if (!state->each_light) return add_item(binder, instance, state, binder->main_light);
    for (int light = 1; light <= binder->light_count; light++)
        if (!(state->skips_main_light && light == binder->main_light) && !add_item(binder, instance, state, light))
            return false;
    return true;
}

/* The scripts say which passes a step draws, once for each material and Use. */
static bool add_passes(const Binder *binder, const Instance *instance) {
    lua_State *L = binder->list->L;
    lua_pushvalue(L, instance->number ? AT_USE : AT_BACKDROP_USE);
    if (lua_rawget(L, AT_BY_USE) == LUA_TNIL) {
        lua_getiuservalue(L, AT_MATERIAL, MATERIAL_DESCRIPTION);
        lua_getfield(L, AT_STEP, instance->number ? "use" : "backdrop_use");
        call_method(L, lua_gettop(L) - 1, "passes", 1);
    }
    int passes = lua_gettop(L);
    for (int k = 1; lua_rawgeti(L, passes, k) != LUA_TNIL; k++) {
        if (!add_pass(binder, instance)) return false;
        lua_settop(L, passes);
    }
    return true;
}

/* All the instances of a material share one table of values, so that none needs a table of its own. */
static bool bind_instance(const Binder *binder, const Instance *instance) {
    lua_State *L = binder->list->L;
    lua_rawgeti(L, AT_ANCHORS, instance->anchor);
    lua_getiuservalue(L, AT_MATERIAL, MATERIAL_VALUES);
    lua_getiuservalue(L, AT_MATERIAL, MATERIAL_CHOICES);
    lua_getiuservalue(L, AT_MATERIAL, MATERIAL_BY_USE);
    instance->material->is_overridden = true;
    for (int k = 0; k < PROPERTY_LAYERS; k++) {
        if (!instance->layers[k]) continue;
        lua_rawgeti(L, AT_ANCHORS, instance->layers[k]);
        material_override(L, AT_MATERIAL, lua_gettop(L), AT_REQUEST);
    }
    int last_layer = lua_gettop(L);
    bool bound = add_passes(binder, instance);
    for (int layer = last_layer; layer > AT_BY_USE; layer--) material_restore(L, AT_MATERIAL, layer);
    instance->material->is_overridden = false;
    lua_settop(L, AT_MATERIAL - 1);
    return bound;
}

static int by_queue(const void *first, const void *second) {
    const Item *a = *(Item *const *)first, *b = *(Item *const *)second;
    if (a->state->queue != b->state->queue) return a->state->queue < b->state->queue ? -1 : 1;
    if (a->state->goes_far_to_near && a->instance->distance != b->instance->distance)
        return a->instance->distance > b->instance->distance ? -1 : 1;
    return a->order - b->order;
}

static int by_depth(const void *first, const void *second) {
    const Item *a = *(Item *const *)first, *b = *(Item *const *)second;
    if (a->instance->depth != b->instance->depth) return a->instance->depth < b->instance->depth ? -1 : 1;
    return a->order - b->order;
}

/* Most lists are in order already. */
static void sort(Item **items, int count, int (*compare)(const void *, const void *)) {
    int sorted = 1;
    while (sorted < count && compare((void *)&items[sorted - 1], (void *)&items[sorted]) < 0) sorted++;
    if (sorted < count) qsort((void *)items, (size_t)count, sizeof(Item *), compare);
}

static bool is_cutout(const Item *item) {
    return item->state->may_go_near_to_far && item->variant->program[SHADER_FRAGMENT].discards;
}

/* Cut-outs shade every layer that passes the depth test, so a run of them goes near to far. Those at one depth, such as
 * sprites, keep their order. */
static void sort_cutouts(Item **items, int count) {
    for (int first = 0, end; first < count; first = MAX(end, first + 1)) {
        end = first;
        while (end < count && is_cutout(items[end]) && items[end]->state->queue == items[first]->state->queue) end++;
        sort(&items[first], end - first, by_depth);
    }
}

static void push_key(lua_State *L, const char *use) {
    lua_getfield(L, AT_STEP, use);
    lua_getfield(L, -1, "key");
    lua_remove(L, -2);
}

bool items_bind(DrawList *list) {
    lua_State *L = list->L;
    Binder binder = {list, get_flag(L, AT_STEP, "probe"), (int)get_number(L, AT_STEP, "before_queue"),
                     (int)get_number(L, AT_STEP, "light_count"), (int)get_number(L, AT_STEP, "main_light")};
    list->settings = (Settings){get_flag(L, AT_STEP, "linear"), get_flag(L, AT_STEP, "uses_lua"),
                                get_flag(L, AT_STEP, "casts") ? NEEDS_DISCARDS : NEEDS_COLOR};
    list->bind = ++list->runtime->binds;
    list->items.count = 0;
    list->failed = NULL;
    arena_release(&list->arena);
    placing_begin(list);
    push_key(L, "use");
    push_key(L, "backdrop_use");
    EACH (instance, list->instances)
        if (instance->mesh->triangle_count && !bind_instance(&binder, instance)) return false;
    sort(list->items.at, list->items.count, by_queue);
    sort_cutouts(list->items.at, list->items.count);
    return true;
}
