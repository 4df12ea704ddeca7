/* Takes what we need of assimp's scene. */
#pragma once

#include "assets/model.h"
#include <assimp/scene.h>

/* Each use of a mesh by a node becomes a part. The parts are not finished. */
bool model_take_scene(Model *model, const struct aiScene *scene, Error *error);
