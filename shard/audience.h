/* audience.h: the gateways that watch a shard, and the feeds that it sends them.
 * Each watched chunk is encoded once, whoever watches. A gateway that falls behind is skipped, and
 * then starts again from full copies, so it never holds up a tick and nothing queues for it. */
#pragma once

#include "common/mesh.h"
#include "shard/region.h"

typedef struct {
    uint64_t bytes, plain_bytes; /* of deltas, in our format and in the plain one */
    uint64_t sheep, moving_sheep;
} FeedCounts;

typedef struct Audience Audience;

Audience *audience_create(Mesh *mesh);
void audience_destroy(Audience *audience);

void audience_add(Audience *audience, NodeId gateway);
void audience_remove(Audience *audience, NodeId gateway);
/* False if it is malformed. */
bool audience_watch(Audience *audience, NodeId gateway, Wire *watch);

/* For a new epoch: every chunk starts again. */
void audience_forget(Audience *audience);

void audience_feed(Audience *audience, const Region *region, Stamp stamp);
FeedCounts audience_counts(const Audience *audience);
