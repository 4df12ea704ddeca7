/* The shader's own tables, closures and captured variables. There is one heap for all paths: a write adds a case for
 * the current lanes to its slot, and a read merges the cases that its own lanes can see. A log undoes it all. */
#include "lift/lifter.h"

Object *new_object(Lifter *l, ObjectKind kind, Proto *proto) {
    Object *object = NEW(&l->arena, Object, 1);
    *object = (Object){kind, proto, new_value(l, VALUE_OBJECT, object), .born = l->lanes, .serial = l->objects++};
    return object;
}

Slot *find_slot(Lifter *l, Object *object, Value *key, bool create) {
    bool is_float = key->kind == VALUE_NUMBER && key->flag == NEVER;
    uint64_t owner = (uint64_t)object->serial << 8 | key->kind << 1 | is_float;
    uint64_t name =
        key->kind == VALUE_NUMBER ? key->part[key->flag].known.u : (uintptr_t)key->identity + (uint64_t)key->flag;
    Slot *slot = map_get(&l->slots, owner, name);
    if (slot || !create) return slot;
    object->slots = arena_copy(&l->arena, &(Slot){object, key, l->nil, object->slots}, sizeof(Slot));
    map_set(&l->slots, owner, name, object->slots);
    return object->slots;
}

void set_content(Lifter *l, Slot *slot, Value *content, bool written) {
    PUSH(l->changes, (Change){slot, slot->content, written});
    slot->content = content;
}

static void put(Lifter *l, Slot *slot, Value *value, Guard lanes, bool written) {
    Case *cases = NEW(&l->arena, Case, case_count(slot->content) + 1);
    int count = 0;
    cases[count++] = (Case){lanes, value};
    Guard others = without(l, slot->owner->born, lanes);
    for (int k = 0; k < case_count(slot->content); k++) {
        Case old = case_at(slot->content, k);
        old.guard = both(l, old.guard, others);
        if (old.guard != NEVER) cases[count++] = old;
    }
    set_content(l, slot, union_value(l, cases, count), written);
}

/* Keeps a merge that took selects, so that the next read need not make them again. */
static Value *tidy(Lifter *l, Slot *slot) {
    Value *whole = narrow(l, slot->content, l->lanes), *value = summarised(l, whole);
    int seen = 0;
    for (int k = 0; k < case_count(slot->content); k++)
        seen += both(l, case_at(slot->content, k).guard, l->lanes) != NEVER;
    if (seen > case_count(value) || value != whole) put(l, slot, value, l->lanes, false);
    return value;
}

Value *read_slot(Lifter *l, Object *object, Value *key) {
    Slot *slot = find_slot(l, object, key, false);
    return slot ? tidy(l, slot) : l->nil;
}

void write_slot(Lifter *l, Object *object, Value *key, Value *value, Guard lanes) {
    if (lanes == NEVER) return;
    if (object->is_copy) refuse(l, "it changes a table or variable that a loop carries under two names");
    put(l, find_slot(l, object, key, true), value, lanes, true);
}

void tidy_slots(Lifter *l, int since) {
    int visit = ++l->visits;
    for (int k = l->changes.count - 1; k >= since; k--) {
        Slot *slot = l->changes.at[k].slot;
        if (slot->visit != visit && slot->content->kind == VALUE_UNION) tidy(l, slot);
        slot->visit = visit;
    }
}

void undo_changes(Lifter *l, int since) {
    for (; l->changes.count > since; l->changes.count--) {
        const Change *change = &l->changes.at[l->changes.count - 1];
        change->slot->content = change->before;
    }
}
