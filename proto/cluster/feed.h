/* feed.h: what a gateway watches, and what each shard sends it every second tick. */
#pragma once

#include "proto/codec/chunk_state.h"
#include "proto/player/player.h"

enum { FEEDS_UNACKED_MAX = 15 };

typedef LIST(uint32_t) WatchChanges;

/* To every shard: as soon as its link is up, and after each snapshot or feed that has not been
 * acknowledged. A link starts with nothing watched, and each id here is switched on or off. Every
 * shard hears of every chunk, so that one can change owner without missing a feed. */
typedef struct {
    uint32_t feeds_seen; /* on this link. A shard skips a gateway that is too far behind */
    WatchChanges chunks;
    WatchChanges seats; /* whose avatars, scores and ranks it wants */
} Watch;
void watch_wire(Wire *wire, Watch *watch);
void watch_free(Watch *watch);

static inline bool bit_test(const Bytes *bits, size_t index) {
    return index / 8 < bits->count && (bits->items[index / 8] >> index % 8 & 1);
}

static inline void bit_set(Bytes *bits, size_t index) {
    *LIST_AT(bits, index / 8) |= (uint8_t)(1 << index % 8);
}

typedef struct {
    Seat seat;
    uint32_t applied;
    Motion motion;
} AvatarState;
typedef LIST(AvatarState) AvatarStates;

/* Followed by CHUNK_DETAIL records to the end of the message. A chunk starts with a full copy
 * for each new watcher, owner or epoch, and after a skipped feed; then deltas follow whenever it
 * changes, until a feed has a drop for it because it is no longer watched. A chunk that passes to
 * another shard gets no drop, only the new owner's full copy. So feeds must be applied in order
 * of tick, and those of one tick in any order. */
typedef struct {
    uint32_t epoch; /* rises, for as long as the lead lives */
    Tick tick;
    uint8_t parts; /* how many shards answer for this tick */
    Span bulletin; /* the tick's, which is the same from every shard */
    AvatarStates avatars;
} Feed;
void feed_wire(Wire *wire, Feed *feed);
