/* Which of a shader's passes Unity's forward renderer would draw, and how. */
#pragma once

#include "unity/keywords.h"

typedef struct {
    const LabPass *source;
    Role role;
    int grabs;       /* how many GrabPasses have come between it and the first pass */
    bool is_skipped; /* by the forward renderer */
} PlannedPass;

typedef struct {
    const SubShader *subshader;
    ARRAY(PlannedPass) passes;
    bool grabs;
    bool borrows_shadow_caster; /* from its Fallback, or with UsePass */
    bool is_image_effect;
} Plan;

Plan plan_shader(Import *import, const Shader *shader);
