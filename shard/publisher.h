/* publisher.h: the gateways that watch a shard, and the feeds that it sends them.
 * Each watched chunk is encoded once, whoever watches. A gateway that falls behind is skipped, and
 * then starts again from full copies, so it never holds up a tick and nothing queues for it. */
#pragma once

#include "common/cluster/mesh.h"
#include "proto/cluster/tick.h"
#include "shard/region/region_step.h"
#include "shard/watchers.h"

typedef struct {
    uint64_t bytes, plain_bytes; /* of deltas, in our format and in the plain one */
    uint64_t entities, moving_entities;
} FeedCounts;

typedef struct {
    uint32_t feeds_sent, feeds_seen;
    AvatarStates avatars;
    Bytes records;
} Subscriber;

typedef struct {
    bool owned;      /* at the last feed; if not, the rest is blank */
    SlotSet told;    /* the gateways that may hold a copy of it */
    SlotSet current; /* those that hold `state` */
    ChunkState state;
    Tracks avatars; /* gathered for the next one */
} ChunkStream;

/* It starts zeroed, but for its mesh. */
typedef struct {
    Mesh *mesh;
    Watchers watchers;
    Subscriber subscribers[GATEWAYS_MAX];
    ChunkStream *streams; /* by chunk */
    ChunkIds chunks;      /* at the last feed */
    ChunkState next;
    Bytes body;
    Watch watch;
    FeedCounts counts;
} Publisher;

void publisher_free(Publisher *publisher);

void publisher_add(Publisher *publisher, NodeId gateway);
void publisher_remove(Publisher *publisher, NodeId gateway);
/* False if it is malformed. */
bool publisher_watch(Publisher *publisher, NodeId gateway, Wire *watch);

/* For a new epoch: every chunk starts again. */
void publisher_forget(Publisher *publisher);

void publisher_feed(Publisher *publisher, const Region *region, Stamp stamp, Span bulletin);
