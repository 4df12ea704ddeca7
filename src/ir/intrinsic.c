/* Checks a call against what its intrinsic takes, and spreads an operation over components. */
#include "ir/intrinsic.h"

#include "ir/scalar.h"
#include "ir/spread.h"

/* What the letter asks for, or NULL if the operand is that. */
static const char *unmet(char letter, const Operand *a) {
    bool numeric = a->kind == OPERAND_NUMERIC, flat = numeric && a->rows == 1;
    switch (letter) {
    case 'n': return operand_is_number(a) ? NULL : "a number";
    case '2': return flat && a->columns == 2 ? NULL : "a float2";
    case '3': return flat && a->columns == 3 ? NULL : "a float3";
    case 'm': return numeric && !flat ? NULL : "a matrix";
    case 't': return a->kind == OPERAND_TEXTURE ? NULL : "a texture";
    case 'b': return flat || a->kind == OPERAND_BOOLEAN ? NULL : "a boolean, a number or a vector";
    case 'v': return flat ? NULL : "a number or a vector";
    default: return numeric ? NULL : "a number or a vector";
    }
}

bool intrinsic_check(Call *call) {
    const char *name = call->intrinsic->name, *takes = call->intrinsic->takes;
    int wanted = *takes == '*' ? call->count : (int)strlen(takes);
    if (call->count != wanted)
        return error_set(&call->error, "%s takes %d argument%s, but got %d", name, wanted, wanted == 1 ? "" : "s",
                         call->count);
    for (int k = 0; k < call->count; k++) {
        const char *expected = unmet(takes[*takes == '*' ? 0 : k], &call->arguments[k]);
        if (expected)
            return error_set(&call->error, "%s takes %s as %s %d, but got %s", name, expected,
                             *name == '\'' ? "operand" : "argument", k + 1, operand_name(&call->arguments[k]));
    }
    return !call->intrinsic->check || call->intrinsic->check(call);
}

bool spread_shapes(Call *call, int count) {
    const Operand *widest = &call->arguments[0];
    for (int k = 1; k < count; k++) {
        const Operand *a = &call->arguments[k];
        if (widest->columns == 1) widest = a;
        if (a->columns > 1 && (a->rows != widest->rows || a->columns != widest->columns))
            return error_set(&call->error, "%s got %s and %s; make the sizes equal with a swizzle such as .xy or .rgb",
                             call->intrinsic->name, operand_name(widest), operand_name(a));
    }
    for (int k = 0; k < count; k++) {
        Operand *a = &call->arguments[k];
        for (int c = operand_count(a); c < operand_count(widest); c++) a->at[c] = a->at[0];
    }
    operand_shape(&call->result, OPERAND_NUMERIC, widest->rows, widest->columns);
    return true;
}

bool spread_over_components(Call *call) {
    if (!spread_shapes(call, call->count)) return false;
    const Intrinsic *intrinsic = call->intrinsic;
    for (int c = 0; c < operand_count(&call->result); c++) {
        Scalar x[3] = {s_bool(false), s_bool(false), s_bool(false)};
        for (int k = 0; k < call->count; k++) x[k] = call->arguments[k].at[c];
        call->result.at[c] = intrinsic->each ? intrinsic->each(x) : s_op3(intrinsic->op, x[0], x[1], x[2]);
    }
    return true;
}

bool intrinsic_apply(Call *call) {
    return (call->intrinsic->whole ? call->intrinsic->whole : spread_over_components)(call);
}
