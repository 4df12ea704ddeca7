/* Shares out the vertices of a mesh that is not finished. */
#pragma once

#include "assets/mesh.h"

/* Keeps one of each set of equal vertices, and none that no triangle uses. */
bool mesh_weld(Mesh *mesh, Error *error);

/* Smooths across triangles that meet at a place, whatever their vertices; but an edge past 60 degrees stays sharp. */
bool mesh_add_creased_normals(Mesh *mesh, Error *error);
