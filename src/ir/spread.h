/* For those who define intrinsics: a number stands for every component, and other sizes must agree. */
#pragma once

#include "ir/intrinsic.h"

/* Repeats the numbers among the first `count` arguments up to their common shape, which the result takes too. */
bool spread_shapes(Call *call, int count);

bool spread_over_components(Call *call);
