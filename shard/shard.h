/* shard.h: takes a region through each tick, as the lead orders.
 * It holds nothing that cannot be sent to it again. */
#pragma once

#include "shard/publisher.h"
#include "shard/stopwatch.h"

typedef struct Shard Shard;

Shard *shard_create(Mesh *mesh, Simd simd, Stopwatch *stopwatch);
void shard_destroy(Shard *shard);

void shard_peer_up(Shard *shard, const NodeInfo *peer);
void shard_peer_down(Shard *shard, const NodeInfo *peer);
bool shard_receive(Shard *shard, NodeId from, ClusterType type, Wire *wire);
void shard_poll(Shard *shard);

/* Tells the shard what its shell has just spent on it: thread CPU, and time on the wall while it
 * was at work. The balancer goes by this; a core that is never told goes by counted work. */
void shard_note_cost(Shard *shard, Micros cpu, Micros wall);
void shard_drain(Shard *shard);

/* Null until it has been given a region. */
const Region *shard_region(const Shard *shard);
const Watchers *shard_watchers(const Shard *shard);
FeedCounts shard_feed_counts(const Shard *shard);
