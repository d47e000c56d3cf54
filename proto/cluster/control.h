/* control.h: the types of all cluster messages, and the messages that form the cluster. */
#pragma once

#include "proto/base/units.h"

/* Raise it with any change to what a frame does to the valley. A test builds with another. */
#ifndef HIRSEL_RULES_VERSION
#define HIRSEL_RULES_VERSION 2
#endif

enum {
    LINK_VERSION = 2,                     /* of these messages; every process must share it */
    RULES_VERSION = HIRSEL_RULES_VERSION, /* of the simulation; every shard must share it */
    LEAD_NODE = 1,
    STANDBYS_MAX = 4,
};

typedef enum {
    /* Between any two processes. */
    CLUSTER_GREETING = 1,
    CLUSTER_ADMISSION,
    CLUSTER_REFUSAL,
    CLUSTER_ROSTER,
    CLUSTER_HEARTBEAT,

    /* From the lead to a shard: tick.h. */
    CLUSTER_ASSIGN_REGION,
    CLUSTER_RESTORE_CHUNKS,
    CLUSTER_TICK_BEGIN,
    CLUSTER_VERDICT,
    CLUSTER_DRAINED,
    CLUSTER_PING,
    /* From a shard to a shard. */
    CLUSTER_BORDER,
    /* From a gateway to a shard: feed.h. */
    CLUSTER_WATCH,

    /* From a shard to the lead. */
    CLUSTER_CENSUS,
    CLUSTER_REPORT,
    CLUSTER_CHECKPOINT,
    CLUSTER_BROKEN,
    CLUSTER_DRAIN,
    CLUSTER_PONG,
    /* From a gateway to the lead: seating.h. */
    CLUSTER_SEAT_REQUESTS,
    CLUSTER_LOAD,

    /* To a gateway. */
    CLUSTER_FEED,
    CLUSTER_WORLD,
    CLUSTER_SEAT_REPLIES,
    CLUSTER_WORLD_UPDATE,
    CLUSTER_STANDINGS,
    CLUSTER_ANNOUNCEMENT,

    /* On a link that only watches for a lead: an Offer. */
    CLUSTER_OFFER,

    /* Between the lead and a standby: shard/replication/stream.h. */
    CLUSTER_FOLLOW,
    CLUSTER_REPLICATE,
    CLUSTER_RECEIPT,

    /* To a gateway, for those who have no seat. */
    CLUSTER_PUBLIC_INFO, /* public_info.h */
    CLUSTER_WATCH_RULES, /* the code and bans that hold for watchers */

    /* From a gateway to the lead, and back: query.h. */
    CLUSTER_QUERY,
    CLUSTER_ANSWER,
} ClusterType;

typedef enum { ROLE_SHARD, ROLE_GATEWAY, ROLE_STANDBY, ROLE_COUNT } Role;

/* How a process introduces itself. */
typedef struct {
    NodeId id;
    Role role;
    uint32_t pid;
    char host[HOST_CAPACITY];
    char address[ADDRESS_CAPACITY];
    char monitor[ADDRESS_CAPACITY]; /* where it serves /metrics; may be empty */
} NodeInfo;

/* The dialler's first message, and the answer of one who admits it. The versions come first and
 * stay there, so that any two builds can tell each other that they differ. */
typedef struct {
    uint16_t link_version, rules_version;
    uint64_t boot; /* of the lead that gave the ids; 0 when asking the lead for one */
    NodeId to; /* who the sender takes the receiver for, or names it; 0 to ask only for Offers */
    NodeInfo info;
    uint32_t term; /* of that lead */
} Greeting;
void greeting_wire(Wire *wire, Greeting *greeting);

/* Whether the sender leads, and in which term. A lone lead's is 0. */
typedef struct {
    bool leads;
    uint32_t term;
} Offer;
void offer_wire(Wire *wire, Offer *offer);

typedef LIST(NodeInfo) NodeInfos;
void roster_wire(Wire *wire, NodeInfos *shards);

/* Whether the sender has heard from the receiver of late, and the peers that it has a link to. */
typedef LIST(NodeId) NodeIds;
void heartbeat_wire(Wire *wire, bool *hearing, NodeIds *linked);
