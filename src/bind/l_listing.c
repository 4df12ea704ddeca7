/* A pass's functions as tables of the lifter's IR, for scripts/export to print. A scalar is a node's table, or a plain
 * number or boolean. */
#include "bind/native.h"

#include "ir/call.h"
#include "ir/counts.h"
#include "ir/passes.h"
#include "render/pass.h"

enum { AT_PASS = 1, AT_PROPERTIES, AT_CHOICES, AT_SUPPORT, AT_DECODES, AT_OUTLINES, AT_HELD, AT_OWNER, AT_NODES };

static const Kind listing_kind = {"listing"};

typedef struct {
    const Kind *kind;
    Lifted lifted[SHADER_KINDS];
    Lessons lessons[SHADER_KINDS];
} Held;

static int l_release(lua_State *L) {
    Held *held = lua_touserdata(L, 1);
    for (int kind = 0; kind < SHADER_KINDS; kind++) {
        lifted_release(L, &held->lifted[kind], 0);
        lessons_release(&held->lessons[kind]);
    }
    return 0;
}

static void push_node(lua_State *L, const Node *node) {
    if (lua_rawgetp(L, AT_NODES, node) != LUA_TNIL) return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, AT_NODES, node);
}

static void push_scalar(lua_State *L, Scalar s) {
    if (!s_is_known(s))
        push_node(L, s.node);
    else if (s.node->type == TYPE_BOOL)
        lua_pushboolean(L, s.known.i != 0);
    else if (s.node->type == TYPE_INT)
        lua_pushinteger(L, s.known.i);
    else
        lua_pushnumber(L, s.known.f);
}

static void push_scalars(lua_State *L, const Scalar *at, int count) {
    lua_createtable(L, count, 0);
    for (int k = 0; k < count; k++) {
        push_scalar(L, at[k]);
        lua_rawseti(L, -2, k + 1);
    }
}

static void push_operand(lua_State *L, const Operand *operand) {
    push_scalars(L, operand->at, operand_count(operand));
    set_integer(L, "rows", operand->rows);
}

static void push_bundles(lua_State *L, const Bundle *bundles, int count) {
    lua_newtable(L);
    for (int k = 0, listed = 0; k < count; k++) {
        bool stands = true;
        for (int c = 0; c < operand_count(&bundles[k].value); c++) stands &= !bundles[k].value.at[c].node->dropped;
        if (!stands) continue;
        push_operand(L, &bundles[k].value);
        set_string(L, "name", bundles[k].name);
        set_integer(L, "rank", bundles[k].rank);
        lua_rawseti(L, -2, ++listed);
    }
}

static void describe_call(lua_State *L, const IrCall *call) {
    set_string(L, "name", call->intrinsic ? call->intrinsic->name : NULL);
    set_integer(L, "routine", call->routine + 1);
    set_integer(L, "rows", call->rows);
    set_integer(L, "columns", call->columns);
    for (int k = 0; k < call->count; k++) {
        const IrArgument *argument = &call->arguments[k];
        push_scalars(L, argument->at, argument->rows * argument->columns);
        set_integer(L, "rows", argument->rows);
        lua_rawseti(L, -2, k + 1);
    }
}

/* Pushes its table, whose items are its operands; or for a call its arguments. */
static void describe_node(lua_State *L, const Lifted *lifted, const Node *node) {
    push_node(L, node);
    set_string(L, "op", op_info[node->op].name);
    set_string(L, "type", ir_type_names[node->type]);
    set_integer(L, "detail", node->detail);
    set_integer(L, "serial", node->serial);
    set_integer(L, "low", node->range.low);
    set_integer(L, "high", node->range.high);
    if (node->site) place_set_fields(L, lifted->points.at[node->site - 1].place);
    if (node->scope) {
        push_node(L, node->scope);
        lua_setfield(L, -2, "scope");
    }
    for (int k = 0; k < op_info[node->op].operands; k++) {
        push_scalar(L, node->in[k]);
        lua_rawseti(L, -2, k + 1);
    }
    if (node->op == OP_CALL) describe_call(L, ir_call_of(node));
    if (node->op != OP_LOOKUP) return;
    push_scalars(L, node->ir->tables.at[node->detail].items, node->ir->tables.at[node->detail].count);
    lua_setfield(L, -2, "items");
}

/* One that fills uniforms: its first node, its value, and the table and key of each step that leads to it. */
static void push_read(lua_State *L, const Lifted *lifted, int number, int held) {
    const Check *checks = lifted->binding.checks.at;
    lua_newtable(L);
    set_integer(L, "first", checks[number].uniform + 1);
    lua_rawgeti(L, held, held_at(number, HELD_VALUE));
    lua_setfield(L, -2, "value");
    for (int steps = 0; checks[number].step > STEP_PROPERTIES; number = checks[number].parent) {
        lua_newtable(L);
        lua_rawgeti(L, held, held_at(checks[number].parent, HELD_VALUE));
        const char *upvalue =
            checks[number].step == STEP_UPVALUE ? lua_getupvalue(L, -1, checks[number].upvalue) : NULL;
        if (upvalue) lua_pop(L, 1);
        lua_setfield(L, -2, "owner");
        if (upvalue)
            lua_pushstring(L, upvalue);
        else
            lua_rawgeti(L, held, held_at(number, HELD_KEY));
        lua_setfield(L, -2, "key");
        lua_rawseti(L, -2, ++steps);
    }
}

static void add_reads(lua_State *L, const Lifted *lifted) {
    lua_newtable(L);
    lua_rawgeti(L, AT_OWNER, lifted->binding.held);
    for (int k = 0, listed = 0; k < lifted->binding.checks.count; k++)
        if (lifted->binding.checks.at[k].expect >= EXPECT_BOOLEAN) {
            push_read(L, lifted, k, lua_gettop(L));
            lua_rawseti(L, -3, ++listed);
        }
    lua_pop(L, 1);
    lua_setfield(L, -2, "reads");
}

static void add_routines(lua_State *L, const Lifted *lifted) {
    lua_newtable(L);
    for (int k = 0; k < lifted->routines.count; lua_rawseti(L, -2, ++k)) {
        const Routine *routine = &lifted->routines.at[k];
        push_bundles(L, routine->parameters, routine->count);
        set_string(L, "name", routine->name);
        set_boolean(L, "is_external", routine->is_external);
        if (routine->is_external) continue;
        place_set_fields(L, routine->place);
        set_integer(L, "last_line", routine->last_line);
        push_operand(L, &routine->result);
        lua_setfield(L, -2, "result");
    }
    lua_setfield(L, -2, "routines");
}

static void add_varyings(lua_State *L, const Lifted *lifted) {
    lua_newtable(L);
    for (int k = 0; k < lifted->layout.fields.count; lua_rawseti(L, -2, ++k)) {
        const Field *field = &lifted->layout.fields.at[k];
        push_scalars(L, lifted->varyings + field->plane, field->size);
        field_push_key(L, field);
        lua_setfield(L, -2, "key");
        set_integer(L, "parent", field->parent + 1);
        set_integer(L, "plane", FRAGMENT_VARYINGS + field->plane);
    }
    lua_setfield(L, -2, "varyings");
}

static void push_listing(lua_State *L, const Lifted *lifted) {
    const Ir *ir = lifted->ir;
    counts_bound(lifted->ir);
    passes_inspect("lift", ir);
    lua_newtable(L);
    lua_createtable(L, ir->lanes.count, 0);
    for (int k = 0; k < ir->lanes.count; k++) {
        describe_node(L, lifted, ir->lanes.at[k]);
        lua_rawseti(L, -2, k + 1);
    }
    lua_setfield(L, -2, "lanes");
    lua_createtable(L, ir->uniforms.count, 0);
    for (int k = 0; k < ir->uniforms.count; k++) {
        describe_node(L, lifted, ir->uniforms.at[k]);
        lua_rawseti(L, -2, k + 1);
    }
    lua_setfield(L, -2, "uniforms");
    push_scalars(L, lifted->position, 4);
    lua_setfield(L, -2, "result");
    push_bundles(L, lifted->bundles.at, lifted->bundles.count);
    lua_setfield(L, -2, "bundles");
    add_reads(L, lifted);
    add_routines(L, lifted);
    add_varyings(L, lifted);
}

/* list_pass(pass, properties, choices, support, decodes, outlines) gives a listing for each function. In place of the
 * first that has none come nil and the reason. */
static int l_list_pass(lua_State *L) {
    userdata_check(L, AT_PASS, &pass_kind);
    lua_settop(L, AT_OUTLINES);
    Held *held = userdata_push(L, &listing_kind, sizeof(Held), 0);
    lua_newtable(L);
    lua_newtable(L);
    Inspection inspection = {.target = lua_toboolean(L, AT_OUTLINES) ? TARGET_OUTLINED_SOURCE : TARGET_SOURCE};
    for (ShaderKind kind = 0; kind < SHADER_KINDS; kind++) {
        Lifted *lifted = &held->lifted[kind];
        pass_push_function(L, AT_PASS, kind);
        LiftRequest request = {kind,
                               lua_toboolean(L, AT_DECODES),
                               &held->lifted[SHADER_VERTEX].layout,
                               &held->lessons[kind],
                               &inspection,
                               lua_gettop(L),
                               AT_PROPERTIES,
                               AT_CHOICES,
                               AT_SUPPORT,
                               AT_OWNER};
        lift(L, &request, lifted);
        lua_pop(L, 1);
        if (lifted->ir) {
            push_listing(L, lifted);
            continue;
        }
        lua_pushnil(L);
        lua_newtable(L);
        place_set_fields(L, lifted->refusal.place);
        set_string(L, "message", lifted->refusal.message);
        return (int)kind + 2;
    }
    return 2;
}

void native_add_listings(lua_State *L) {
    luaL_setfuncs(L, (const luaL_Reg[]){{"list_pass", l_list_pass}, {0}}, 0);
    userdata_define(L, &listing_kind, (const luaL_Reg[]){{"__gc", l_release}, {0}}, 0);
    lua_pop(L, 1);
}
