/* puppets.h: a real gateway and one client, linked to shards that say only what a test tells them
 * to. It is for what a healthy cluster never does: late, spoilt and missing feeds, and a lead that
 * comes back changed. */
#pragma once

#include "common/view/client.h"
#include "gateway/gateway.h"
#include "proto/feed.h"
#include "proto/hash.h"
#include "proto/seating.h"

enum { PUPPET_LEAD, PUPPET_SHARD, PUPPET_GATEWAY, PUPPET_COUNT };

typedef struct {
    unsigned member;
    LinkId link;
} PuppetEnd;

typedef struct {
    Gateway *gateway;
    Mesh *meshes[PUPPET_COUNT]; /* null while stopped */
    LIST(PuppetEnd) ends;       /* 2n and 2n + 1 belong together */
    Micros now;
    Dice tokens;
    Layout layout; /* four chunks across; sent whenever the lead starts */

    /* What the gateway has said. */
    Watch watch;       /* its latest to the lead */
    Requests requests; /* likewise */
    unsigned batches, warnings;
    unsigned heard[UINT8_MAX + 1];
    Client client; /* it takes no steps by itself */
    ConnectionId id;
    bool connected;
} Puppets;

/* Returns with everything linked, and the client's hello sent. */
Puppets *puppets_create(Hello hello);
void puppets_destroy(Puppets *puppets);

/* Lets time pass, and carries every message. */
void puppets_run(Puppets *puppets, Micros time);

void puppets_stop_lead(Puppets *puppets);
void puppets_start_lead(Puppets *puppets);

/* Starts a message to the gateway, which goes with the next run. */
Wire puppets_say(Puppets *puppets, unsigned puppet, ClusterType type);
