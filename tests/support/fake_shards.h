/* fake_shards.h: a real gateway and one client, linked to shards that say only what a test tells
 * them to. It is for what a healthy cluster never does: late, spoilt and missing feeds, and a lead
 * that comes back changed. */
#pragma once

#include "common/client/client.h"
#include "common/games/sheep/world/layout.h"
#include "gateway/cache/tick_assembler.h"
#include "gateway/gateway.h"
#include "proto/base/hash.h"
#include "proto/cluster/feed.h"
#include "proto/cluster/seating.h"

enum { FAKE_LEAD, FAKE_SHARD, FAKE_GATEWAY, FAKE_COUNT };

typedef struct {
    unsigned member;
    LinkId link;
} FakeShardEnd;

typedef struct {
    Gateway *gateway;
    Mesh *meshes[FAKE_COUNT]; /* null while stopped */
    LIST(FakeShardEnd) ends;  /* 2n and 2n + 1 belong together */
    Micros now;
    Rng tokens;
    Layout layout; /* four chunks across; sent whenever the lead starts */

    /* What the gateway has said. */
    Watch watch;           /* its latest to the lead */
    SeatRequests requests; /* likewise */
    Watched watched;       /* what the watches add up to */
    unsigned batches, warnings;
    unsigned received[UINT8_MAX + 1];
    Client client; /* it takes no steps by itself */
    ConnectionId id;
    bool connected;
} FakeShards;

/* Returns with everything linked, and the client's hello sent. */
FakeShards *fake_shards_create(Hello hello);
void fake_shards_destroy(FakeShards *fakes);

/* Lets time pass, and carries every message. */
void fake_shards_run(FakeShards *fakes, Micros time);

void fake_shards_stop_lead(FakeShards *fakes);
void fake_shards_start_lead(FakeShards *fakes);

/* Starts a message to the gateway, which goes with the next run. */
Wire fake_shards_send(FakeShards *fakes, unsigned fake, ClusterType type);
