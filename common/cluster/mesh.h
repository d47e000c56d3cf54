/* mesh.h: who a process is in the cluster, and which link leads to whom.
 * Every process dials the lead, is given an id, and learns from the roster which shards to dial.
 * The mesh does that, keeps the links alive and notices silence. It is a core: its shell reports
 * what the links do and carries out what lands in the outbox.
 *
 * A shell's loop is: pass on link events, then call mesh_poll and empty the outbox, again and
 * again until mesh_poll returns a time in the future. */
#pragma once

#include "common/cluster/mesh_probes.h"

typedef struct {
    char lead[ADDRESS_CAPACITY];    /* where to dial; empty in a lead or a standby */
    char address[ADDRESS_CAPACITY]; /* where a shard is dialled, or a gateway takes players */
    char monitor[ADDRESS_CAPACITY];
    char host[HOST_CAPACITY];
    uint32_t pid;
    uint64_t boot; /* in the lead: random, not 0, and new at each start */
} MeshConfig;

/* For the shell. */

/* Names a link that another process opened. Report it up once it is. */
LinkId mesh_accept(Mesh *mesh, Micros now);
/* Its peer holds only a gateway's key, so it is admitted as nothing else. Such links have a limit
 * of their own, which leaves room for shards and standbys. */
void mesh_limit_to_gateway(Mesh *mesh, LinkId id);
void mesh_link_up(Mesh *mesh, LinkId id, Micros now);
/* A dial failed or a link broke. `why` goes into the log, once until the link is next up. */
void mesh_link_down(Mesh *mesh, LinkId id, const char *why, Micros now);
void mesh_receive(Mesh *mesh, LinkId id, Span message, Micros now);
/* Does some of what is due, and says when to call again. */
Micros mesh_poll(Mesh *mesh, Micros now);
Outbox *mesh_outbox(Mesh *mesh);

/* For the core that owns the mesh. */

Mesh *mesh_create(const MeshConfig *config, Role role, MeshOwner owner);
void mesh_destroy(Mesh *mesh);

/* Its id is 0 until the lead has admitted it. */
const NodeInfo *mesh_self(const Mesh *mesh);
/* Null unless the link to that node is up. */
const NodeInfo *mesh_peer(const Mesh *mesh, NodeId node);
/* In the lead: whether both have said that the link between them is up. */
bool mesh_linked(const Mesh *mesh, NodeId a, NodeId b);
uint64_t mesh_boot(const Mesh *mesh);
uint32_t mesh_term(const Mesh *mesh);
Micros mesh_now(const Mesh *mesh);

/* While it is set, the owner's messages to gateways wait. Clearing it sends them, in order. */
void mesh_hold(Mesh *mesh, bool holding);

/* Starts a message. One to this node itself is delivered by a later poll; one to a node with no
 * link is dropped, and the owner has been or will be told that the peer is down. */
Wire mesh_send(Mesh *mesh, NodeId to, ClusterType type);

/* Hands the rest of a message of query.h to the shell. It is true. */
static inline bool mesh_pass_query(Mesh *mesh, NodeId from, const Wire *wire) {
    bytes_append(outbox_add(mesh_outbox(mesh), EFFECT_QUERY, from).out, wire->in.data,
                 wire->in.size);
    return true;
}

/* As mesh_send, for a message of tick.h. */
static inline Wire mesh_send_stamped(Mesh *mesh, NodeId to, ClusterType type, Stamp stamp) {
    Wire wire = mesh_send(mesh, to, type);
    stamp_wire(&wire, &stamp);
    return wire;
}
