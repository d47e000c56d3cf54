/* region.h: one shard's ground and what stands on it, as the engine and the game both see it.
 * shard/region/ takes it through a tick. A game changes only `work`, `crossings`, and its own
 * fields of the avatars. */
#pragma once

#include "common/game.h"
#include "common/math/simd.h"
#include "common/math/vec.h"

/* What one shard has for another. Its own holds the ghosts that it will read next. */
typedef struct {
    Avatars crossing;
    AvatarGhosts ghosts;
} AvatarOutbox;

/* Handed to other shards, ever. */
typedef struct {
    uint64_t all;             /* entities and avatars */
    uint64_t carried, thrown; /* entities, in a world with grabbing */
} Crossings;

struct Region {
    World world; /* its layout is borrowed */
    uint32_t seed;
    Simd simd;

    const GameShard *game;
    void *entities;
    Avatars avatars; /* in order of seat */

    Map map;
    Slot slot;
    ChunkIds chunks;      /* that it owns */
    SlotSet *owners_near; /* by chunk; 0 for those that it does not own */
    SlotSet neighbours;
    SlotSet send_to, receive_from; /* this tick; more than the neighbours if the map changes */
    AvatarOutbox outboxes[SHARDS_MAX];

    /* By chunk, roughly in nanoseconds a tick. The step of a census tick adds its entities'. */
    uint32_t *work;
    Crossings crossings;
};

static inline bool region_owns(const Region *region, ChunkId chunk) {
    return region->map.owners.items[chunk] == region->slot;
}

static inline Slot region_owner_at(const Region *region, Vec place) {
    return region->map.owners.items[chunk_at(region->map.side, place)];
}

/* The shards that need a ghost of something at `place`, which leaves out its owner. */
static inline SlotSet region_readers(const Region *region, Vec place, float reach_m) {
    return map_owners_under(&region->map, box_around(place, reach_m)) &
           ~slot_bit(region_owner_at(region, place));
}

/* During the step: every avatar within the world's reach of the ground, in no particular order. */
static inline const AvatarGhosts *region_nearby_avatars(const Region *region) {
    return &region->outboxes[region->slot].ghosts;
}
