/* watchers.h: which gateways watch each chunk and each seat.
 * Gateways stand in numbered slots, as shards do, so that a set of them is one word. */
#pragma once

#include "proto/cluster/feed.h"
#include "proto/cluster/map.h"

/* Starts zeroed. */
typedef struct {
    SlotSet present;
    NodeId gateways[GATEWAYS_MAX]; /* by slot */
    LIST(SlotSet) by_chunk, by_seat;
} Watchers;

/* Each returns the gateway's slot, or GATEWAYS_MAX if it has none. A new one watches nothing. */
unsigned watchers_add(Watchers *watchers, NodeId gateway);
unsigned watchers_remove(Watchers *watchers, NodeId gateway);
unsigned watchers_change(Watchers *watchers, NodeId gateway, const Watch *watch);

static inline SlotSet watchers_of_chunk(const Watchers *watchers, ChunkId chunk) {
    return chunk < watchers->by_chunk.count ? watchers->by_chunk.items[chunk] : 0;
}

static inline SlotSet watchers_of_seat(const Watchers *watchers, Seat seat) {
    return seat < watchers->by_seat.count ? watchers->by_seat.items[seat] : 0;
}

void watchers_free(Watchers *watchers);
