/* Indexing a list with an integer that is not known. A list of uniforms becomes a table in the uniform block, and a
 * list of outside tables stays one value, whose fields are such lists in turn. Anything else takes selects. */
#include "lift/lifter.h"

enum { SHORT_LIST = 4 };

static Value *pick_by_selects(Lifter *l, Value **items, int count, Scalar index) {
    Case *cases = NEW(&l->arena, Case, count);
    Guard left = l->lanes;
    for (int k = 0; k < count; k++) {
        Guard equal = count <= SHORT_LIST ? where_equals(l, index, k) : where(l, s_ieq(index, s_int(k)));
        Guard here = k == count - 1 ? left : both(l, left, equal);
        cases[count - 1 - k] = (Case){here, items[k]};
        left = without(l, left, here);
    }
    return summarised(l, merge(l, cases, count));
}

Value *spread_pick(Lifter *l, Value *value) {
    return value->kind == VALUE_PICK ? pick_by_selects(l, value->items, value->count, value->part[0]) : value;
}

static bool is_outside_table(const Value *value) {
    return value->kind == VALUE_OUTSIDE && value->outside->type == LUA_TTABLE;
}
static bool goes_with(const Value *a, const Value *b) {
    return same_class(a, b) || (is_outside_table(a) && is_outside_table(b));
}

static bool fits_a_table(Lifter *l, const Value *value) {
    if (value->kind == VALUE_UNION || value->kind == VALUE_PICK || s_varies(spelled(l, value->flag))) return false;
    for (int k = 0; k < part_count(value); k++)
        if (value->part[k].node && s_varies(value->part[k])) return false;
    return true;
}

/* Equal lists are one list, so that picks from them are of one class. */
static Value *pick_table(Lifter *l, Value **tables, int count, Scalar index) {
    size_t size = (size_t)count * sizeof(Value *);
    uint64_t hash = hash_bytes(0, (void *)tables, size);
    Value **shared = (Value **)map_get(&l->lists, hash, size);
    if (!shared || memcmp((void *)shared, (void *)tables, size) != 0)
        map_set(&l->lists, hash, size, (void *)(shared = tables));
    Value *value = new_value(l, VALUE_PICK, (void *)shared);
    value->count = count;
    value->part[0] = index;
    return value;
}

/* The items that do not go with `model` are never chosen, so it stands in for them. */
static Value *pick_like(Lifter *l, Value *model, Value **items, int count, Scalar index) {
    Value **like = NEW(&l->arena, Value *, count);
    bool all_same = true;
    for (int k = 0; k < count; k++) {
        like[k] = goes_with(items[k], model) ? items[k] : model;
        all_same &= like[k] == model;
    }
    if (all_same) return model;
    if (is_outside_table(model)) return pick_table(l, like, count, index);
    Scalar *column = NEW(&l->arena, Scalar, count);
    for (int k = 0; k < count; k++) column[k] = spelled(l, like[k]->flag);
    Value *value = copy_value(l, model);
    value->flag = where(l, ir_lookup(column, count, index));
    for (int part = 0; part < part_count(value); part++) {
        value->part[part] = (Scalar){0};
        if (value->kind == VALUE_NUMBER && value->flag == (part == AS_FLOAT ? ALWAYS : NEVER)) continue;
        for (int k = 0; k < count; k++)
            column[k] = value_part(like[k], part).node ? value_part(like[k], part) : s_int(0);
        value->part[part] = ir_lookup(column, count, index);
    }
    return value;
}

Value *pick(Lifter *l, Value **items, int count, Scalar index) {
    l->steps += count;
    if (s_is_known(index)) return items[MIN(index.known.u, (uint64_t)count - 1)];
    for (int k = 0; k < count; k++)
        if (!fits_a_table(l, items[k])) return pick_by_selects(l, items, count, index);
    Value **models = NEW(&l->arena, Value *, count);
    Scalar *tags = NEW(&l->arena, Scalar, count);
    int classes = 0;
    for (int k = 0; k < count; k++) {
        int tag = 0;
        while (tag < classes && !goes_with(models[tag], items[k])) tag++;
        if (tag == classes) models[classes++] = items[k];
        tags[k] = s_int(tag);
    }
    for (int tag = 0; tag < classes; tag++) models[tag] = pick_like(l, models[tag], items, count, index);
    return pick_by_selects(l, models, classes, classes == count ? index : ir_lookup(tags, count, index));
}
