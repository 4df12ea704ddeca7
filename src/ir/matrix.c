#include "ir/matrix.h"

#include "ir/scalar.h"
#include "ir/spread.h"

Scalar matrix_dot(const Scalar *a, const Scalar *b, int step, int count) {
    Scalar sum = s_mul(a[0], b[0]);
    for (int k = 1; k < count; k++) sum = s_fma(a[k], b[k * step], sum);
    return sum;
}

bool matrix_gather(Call *call) {
    int wanted = operand_count(&call->result), count = 0;
    for (int k = 0; k < call->count; k++) {
        const Operand *a = &call->arguments[k];
        if (a->rows > 1)
            return error_set(&call->error, "%s takes numbers and vectors, but got %s", call->intrinsic->name,
                             operand_name(a));
        for (int c = 0; c < a->columns; c++, count++)
            if (count < wanted) call->result.at[count] = a->at[c];
    }
    if (count != 1 && count != wanted)
        return error_set(&call->error, "%s takes %d components or one number, but got %d", call->intrinsic->name,
                         wanted, count);
    for (; count < wanted; count++) call->result.at[count] = call->result.at[0];
    return true;
}

bool matrix_construct(Call *call) {
    int size = call->intrinsic->size;
    const Operand *larger = &call->arguments[0];
    operand_shape(&call->result, OPERAND_NUMERIC, size, size);
    if (call->count != 1 || larger->rows < size) return matrix_gather(call);
    for (int k = 0; k < size * size; k++) call->result.at[k] = larger->at[k / size * larger->columns + k % size];
    return true;
}

bool matrix_multiply(Call *call) {
    const Operand *a = &call->arguments[0], *b = &call->arguments[1];
    if (a->columns == 1 || b->columns == 1) return spread_over_components(call);
    int size = a->columns, columns = b->rows > 1 ? size : 1; /* a vector on the right is a column */
    if (b->columns != size)
        return error_set(&call->error, "mul got %s and %s; make the sizes equal, as in float4(v, 1) or float3x3(m)",
                         operand_name(a), operand_name(b));
    for (int row = 0; row < a->rows; row++)
        for (int column = 0; column < columns; column++)
            call->result.at[row * columns + column] = matrix_dot(&a->at[row * size], &b->at[column], columns, size);
    operand_shape(&call->result, OPERAND_NUMERIC, MIN(a->rows, columns), MAX(a->rows, columns));
    return true;
}

bool matrix_transpose(Call *call) {
    const Operand *m = &call->arguments[0];
    operand_shape(&call->result, OPERAND_NUMERIC, m->rows, m->rows);
    for (int k = 0; k < operand_count(m); k++) call->result.at[k] = m->at[k % m->rows * m->rows + k / m->rows];
    return true;
}

/* The determinant of what is left after striking out the rows and columns whose bits are set. */
static Scalar minor_of(const Operand *m, unsigned rows, unsigned columns) {
    int row = __builtin_ctz(~rows), terms = 0;
    Scalar sum = s_float(1);
    for (int column = 0; row < m->rows && column < m->rows; column++) {
        if (columns & 1U << column) continue;
        Scalar term = s_mul(m->at[row * m->rows + column], minor_of(m, rows | 1U << row, columns | 1U << column));
        sum = terms == 0 ? term : terms % 2 ? s_sub(sum, term) : s_add(sum, term);
        terms++;
    }
    return sum;
}

bool matrix_determinant(Call *call) {
    operand_shape(&call->result, OPERAND_NUMERIC, 1, 1);
    call->result.at[0] = minor_of(&call->arguments[0], 0, 0);
    return true;
}

bool matrix_inverse(Call *call) {
    const Operand *m = &call->arguments[0];
    Scalar scale = s_inverse(minor_of(m, 0, 0));
    operand_shape(&call->result, OPERAND_NUMERIC, m->rows, m->rows);
    for (int k = 0; k < operand_count(m); k++) {
        int row = k / m->rows, column = k % m->rows;
        call->result.at[k] = s_mul(minor_of(m, 1U << column, 1U << row), (row + column) % 2 ? s_neg(scale) : scale);
    }
    return true;
}
