#include "ir/interpret.h"

#include "ir/fold.h"
#include <stdlib.h>

typedef struct {
    Number number;
    int origin;
} Traced;

typedef struct {
    Traced lane[4];
} Quad;

typedef struct {
    Interpretation *run;
    Quad *values, *next; /* by id; `next` holds what phis will be */
    int *uniform_origins;
    int status[4];
    uint32_t trips;
} Interpreter;

static bool is_finite(const Node *node, Number number) {
    return node->type == TYPE_FLOAT && (node->wide ? isfinite(number.f) : isfinite((float)number.f));
}

/* Integers and booleans pass an origin on, as a float may go through them and come back. */
static int origin_of(const Node *node, Number result, const Traced in[3]) {
    if (is_finite(node, result)) return 0;
    int origin = node->op == OP_SELECT ? in[in[0].number.i ? 1 : 2].origin : 0;
    for (int k = 0; k < op_info[node->op].operands && node->op != OP_SELECT && !origin; k++) origin = in[k].origin;
    return origin || node->type != TYPE_FLOAT ? origin : node->site;
}

static Number uniform(const Interpretation *run, const Node *node) {
    return run->numbers[run->program->places[node->id]];
}

static Traced hoisted(const Interpreter *m, Scalar s) {
    if (!s_is_known(s)) return (Traced){uniform(m->run, s.node), m->uniform_origins[s.node->id]};
    bool non_finite = s.node->type == TYPE_FLOAT && !isfinite(s.known.f);
    return (Traced){s.known, non_finite ? m->run->constant_origin[isnan(s.known.f) != 0] : 0};
}

static Traced get(const Interpreter *m, Scalar s, int lane) {
    return s_varies(s) ? m->values[s.node->id].lane[lane] : hoisted(m, s);
}

/* Gives a value in the width that `user` reads it in. */
static Traced get_for(const Interpreter *m, const Node *user, Scalar s, int lane) {
    Traced value = get(m, s, lane);
    if (s.node->type == TYPE_FLOAT && !user->wide) value.number.f = (double)(float)value.number.f;
    return value;
}

/* A double holds enough bits that rounding its result to a float is the same as computing in floats. Fusing and
 * converting are the exceptions. */
static Number in_floats(const Node *node, const Traced in[3]) {
    Number a = in[0].number, b = in[1].number, c = in[2].number;
    if (node->wide) return fold(node->op, a, b, c);
    if (node->op == OP_FMA || node->op == OP_FUSED)
        return (Number){.f = (double)fmaf((float)a.f, (float)b.f, (float)c.f)};
    if (node->op == OP_TO_FLOAT) return (Number){.f = (double)(float)a.i};
    Number result = fold(node->op, a, b, c);
    return node->type == TYPE_FLOAT ? (Number){.f = (double)(float)result.f} : result;
}

static Traced compute(const Interpreter *m, const Node *node, int lane) {
    Traced in[3] = {0};
    for (int k = 0; k < op_info[node->op].operands; k++) in[k] = get_for(m, node, node->in[k], lane);
    switch (node->op) {
    case OP_INPUT: {
        float value = m->run->inputs[node->detail][lane];
        return (Traced){{.f = (double)value}, isfinite(value) ? 0 : ~node->detail};
    }
    case OP_LOOKUP: {
        const IrTable *table = &node->ir->tables.at[node->detail];
        return get_for(m, node, table->items[MIN((uint32_t)in[0].number.u, (uint32_t)table->count - 1)], lane);
    }
    case OP_QUAD: return get_for(m, node, node->in[0], node->detail >> 2 * lane & 3);
    case OP_PHI: return in[0];
    case OP_LATCH: return in[0].number.i ? in[1] : m->values[node->id].lane[lane];
    case OP_LOOP:
        return (Traced){{.i = in[0].number.i && m->status[lane] <= LANE_LIVE && m->status[lane] != LANE_ABSENT}};
    default: {
        Number result = in_floats(node, in);
        return (Traced){result, origin_of(node, result, in)};
    }
    }
}

static void take_effect(Interpreter *m, const Node *node) {
    Interpretation *run = m->run;
    Traced first = get(m, node->in[0], run->lane);
    if (node->op == OP_OUTPUT) {
        run->outputs[node->detail] = (float)first.number.f;
        run->origins[node->detail] = first.origin;
    } else if (first.number.i && m->status[run->lane] == LANE_LIVE) {
        if (node->op == OP_TRACE)
            run->trace(run->context, node->detail, get(m, node->in[1], run->lane).number);
        else
            m->status[run->lane] = node->op == OP_TRAP ? node->detail : LANE_HELPER;
    }
}

/* Gives the position after the loop's phis if the watched lane is still live and some lane goes round; else 0. */
static int go_round(Interpreter *m, const Node *loop, int head) {
    Node *const *code = m->run->program->code.at;
    int end = head + 1;
    bool any = false;
    for (int lane = 0; lane < 4; lane++)
        any |= m->values[loop->id].lane[lane].number.i && get(m, loop->in[1], lane).number.i;
    if (any && ++m->trips >= m->run->max_trips && m->status[m->run->lane] == LANE_LIVE)
        m->status[m->run->lane] = loop->detail;
    if (!any || m->status[m->run->lane] != LANE_LIVE) return 0;
    while (code[end]->op == OP_PHI) end++;
    for (int at = head; at < end; at++)
        for (int lane = 0; lane < 4; lane++)
            m->next[code[at]->id].lane[lane] = get_for(m, code[at], code[at]->in[1], lane);
    for (int lane = 0; lane < 4; lane++)
        m->next[loop->id].lane[lane].number.i &= m->values[loop->id].lane[lane].number.i;
    for (int at = head; at < end; at++) m->values[code[at]->id] = m->next[code[at]->id];
    return end;
}

/* No region is skipped: that changes nothing for the lanes in it. */
static void run_code(Interpreter *m, int *heads) {
    const Program *program = m->run->program;
    for (int at = 0; at < program->code.count && m->status[m->run->lane] == LANE_LIVE;) {
        const Node *node = program->code.at[at++];
        if (node->op == OP_LOOP) heads[node->id] = at - 1;
        if (op_is(node->op, OP_KIND_EFFECT)) {
            take_effect(m, node);
        } else if (node->op == OP_REPEAT) {
            int again = go_round(m, node->scope, heads[node->scope->id]);
            at = again ? again : at;
        } else if (node->op != OP_REGION && node->op != OP_END) {
            for (int lane = 0; lane < 4; lane++) m->values[node->id].lane[lane] = compute(m, node, lane);
        }
    }
}

void interpret_quad(Interpretation *run) {
    const Ir *ir = run->program->ir;
    Interpreter m = {run, memory_zeroed((size_t)ir->lanes.count, sizeof(Quad)),
                     memory_zeroed((size_t)ir->lanes.count, sizeof(Quad)),
                     memory_zeroed((size_t)ir->uniforms.count, sizeof(int))};
    for (int lane = 0; lane < 4; lane++)
        m.status[lane] = lane == run->lane ? LANE_LIVE : run->program->needs_quads ? LANE_HELPER : LANE_ABSENT;
    EACH (at, ir->uniforms) {
        Traced in[3] = {0};
        for (int k = 0; k < op_info[(*at)->op].operands; k++) in[k] = hoisted(&m, (*at)->in[k]);
        m.uniform_origins[(*at)->id] = origin_of(*at, uniform(run, *at), in);
    }
    int *heads = memory_zeroed((size_t)ir->lanes.count, sizeof(int));
    run_code(&m, heads);
    run->status = m.status[run->lane];
    free(heads);
    free(m.values);
    free(m.next);
    free(m.uniform_origins);
}
