/* mesh_admission.h: the first messages on a link, which say who is at each end and whether the
 * caller may stay. Each handler returns false for a malformed message. */
#pragma once

#include "common/cluster/mesh_types.h"

bool mesh_handle_greeting(Mesh *mesh, MeshLink *link, Wire *wire);
bool mesh_handle_admission(Mesh *mesh, MeshLink *link, Wire *wire);
bool mesh_handle_refusal(Mesh *mesh, MeshLink *link, Wire *wire);

/* A process that has never been let in gives up. One that has may be holding players, so it only
 * loses the link. */
void mesh_link_refused(Mesh *mesh, LinkId id, const char *why);
