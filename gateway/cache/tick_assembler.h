/* tick_assembler.h: gathers the shards' feeds into whole ticks, and tells the shards what to send.
 * Feeds reach the chunk cache in order of tick, whatever order they arrived in. */
#pragma once

#include "common/cluster/mesh.h"
#include "gateway/cache/chunk_cache.h"
#include "proto/cluster/feed.h"

enum { HELD_TICKS_MAX = 2 * FEEDS_UNACKED_MAX };

typedef struct {
    Tick tick;
    unsigned parts, arrived;
    Bytes feeds; /* each is its sender's id and a span */
} HeldTick;

typedef struct {
    NodeId shard;
    uint32_t seen, acknowledged; /* feeds */
    bool told;                   /* it has been sent a watch */
} FeedSource;

/* A bit for each. */
typedef struct {
    Bytes chunks, seats;
} Watched;

typedef struct {
    Mesh *mesh;
    ChunkCache *chunk_cache;
    LIST(FeedSource) sources;
    Watched told;   /* as of the last flush */
    Watched wanted; /* since then, */
    bool stale;     /* if this is set */

    uint32_t epoch;
    HeldTick held[HELD_TICKS_MAX]; /* oldest first */
    size_t held_count;

    bool any_applied;              /* in this epoch */
    Tick tick;                     /* the last that was applied */
    AvatarStates avatars;          /* of the last tick applied */
    LIST(uint16_t) avatar_numbers; /* by seat: its place among those, from 1 */
    Bytes bulletin;                /* of that tick too */
    Watch changes, whole;          /* scratch */
    Feed feed;                     /* scratch */
} TickAssembler;

void tick_assembler_free(TickAssembler *assembler);

void tick_assembler_shard_up(TickAssembler *assembler, NodeId shard);
void tick_assembler_shard_down(TickAssembler *assembler, NodeId shard);

/* False if it is malformed. */
bool tick_assembler_receive(TickAssembler *assembler, NodeId from, Span message);

/* How many held ticks have all their parts. */
size_t tick_assembler_complete(const TickAssembler *assembler);

/* Applies every tick up to the first complete one. There must be one. */
void tick_assembler_advance(TickAssembler *assembler);

/* An avatar as of the last tick applied, or null if no shard told of it. */
const AvatarState *tick_assembler_avatar(const TickAssembler *assembler, Seat seat);

/* From now on, asks for the chunk cache's chunks and for these seats' avatars. */
void tick_assembler_watch(TickAssembler *assembler, const Bytes *seats);

/* Tells every shard what has changed of that, or acknowledges its feeds if that is owed. */
void tick_assembler_flush(TickAssembler *assembler);
