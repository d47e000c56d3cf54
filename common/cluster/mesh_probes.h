/* mesh_probes.h: finding the lead. Where several processes may lead, the mesh keeps a probe link to
 * each, on which that one says whether it leads and in which term. It joins the highest term as
 * soon as it hears of it. */
#pragma once

#include "common/cluster/mesh_types.h"

/* Replaces the addresses at which the lead may be. Those past LEADS_MAX are ignored. */
void mesh_set_leads(Mesh *mesh, const char *const *addresses, size_t count);

/* In a standby: leaves its lead for the one at that address, which may be empty. */
void mesh_follow(Mesh *mesh, const char *address);
/* Makes a standby the lead, or raises a lead's term, and says so on every probe link. */
void mesh_lead(Mesh *mesh, uint32_t term);

/* For the rest of the mesh. */

void mesh_send_offer(Mesh *mesh, MeshLink *link);
bool mesh_handle_offer(Mesh *mesh, MeshLink *link, Wire *wire);
