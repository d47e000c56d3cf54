/* mesh_links.h: the mesh's state, and how a link comes up and ends. Only the mesh includes it. */
#pragma once

#include "common/cluster/mesh_types.h"

#define HEARTBEAT MILLISECONDS(250)

enum { LINKS_MAX = 3 * (SHARDS_MAX + GATEWAYS_MAX) + LEADS_MAX };

struct MeshLink {
    LinkId id;    /* 0 while waiting to dial again */
    bool dialled; /* by this process, which then keeps the entry and redials */
    bool up;      /* both ends have said who they are */
    bool probe;   /* it carries only offers, and is never up */
    bool probing; /* a probe that has been answered, or that another process opened */
    bool gateway_only;
    bool failure_logged;
    NodeInfo info;
    Micros heard_at, sent_at, dial_at;
    Micros healthy_at; /* when it was last known to work both ways */
    NodeIds linked;    /* from its last heartbeat */
};

struct Mesh {
    MeshOwner owner;
    NodeInfo self;
    uint64_t boot, own_boot;
    Offer lead; /* of the one that this process is, has joined or is dialling */
    bool is_lead, ever_admitted, has_probes, holding;
    NodeId last_node;
    LinkId last_link;
    Micros now;
    LIST(MeshLink) links; /* outside the lead, the first is to the lead */
    Outbox outbox;
    Outbox held, to_self, delivering;
    size_t delivered;
    Bytes discarded;
};

const char *mesh_role_name(const NodeInfo *info);
MeshLink *mesh_find_link(const Mesh *mesh, LinkId id);
/* Null unless the link to that node is up. */
MeshLink *mesh_find_peer(const Mesh *mesh, NodeId node);
Wire mesh_send_on(Mesh *mesh, MeshLink *link, ClusterType type);
void mesh_greet(Mesh *mesh, MeshLink *link, ClusterType type);
void mesh_send_heartbeat(Mesh *mesh, MeshLink *to);
void mesh_bring_up(Mesh *mesh, MeshLink *link);
/* Its entry stays only if it is to be dialled again. */
void mesh_end_link(Mesh *mesh, MeshLink *link, bool redial);
/* Ends a link that was wanted, and logs why. */
void mesh_lose_link(Mesh *mesh, MeshLink *link, const char *why);
