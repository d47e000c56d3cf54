/* mesh_types.h: what the mesh shares with its owner and its shell. */
#pragma once

#include "proto/base/outbox.h"
#include "proto/cluster/control.h"
#include "proto/cluster/tick.h"

enum {
    LEADS_MAX = 16,
    GATEWAY_KEY_LINKS_MAX = 3 * GATEWAYS_MAX, /* a link and a probe each, and some going stale */
};

typedef uint32_t LinkId; /* never 0, and never used twice */

typedef struct Mesh Mesh;
typedef struct MeshLink MeshLink;

typedef struct {
    void *core;
    void (*peer_up)(void *core, const NodeInfo *peer);
    /* When it is the lead that is lost, every other peer goes first. */
    void (*peer_down)(void *core, const NodeInfo *peer);
    /* Returns false for a malformed message, which costs the sender its link. */
    bool (*receive)(void *core, NodeId from, ClusterType type, Wire *wire);
    Micros (*poll)(void *core, Micros now);
} MeshOwner;
