/* Kernels that call the user's closures in the real Lua VM, on the calling thread. This is the judge of what a shader
 * means, and what draws one that cannot be compiled. A call's context is its Item. */
#pragma once

#include "api/job.h"

KernelResult lua_vertex_kernel(const KernelCall *call);
KernelResult lua_fragment_kernel(const KernelCall *call);

/* Runs the vertex function on the mesh's first vertex, and lays out what it returns. */
bool lua_find_layout(Item *item, Layout *layout);

/* Runs a trapped lane again, with its quad. Gives whether it failed; job->failed is then set, and `last` is the last
 * line of the user's that it ran. */
bool lua_replay(Item *item, const Trapped *trapped, Place *last);
