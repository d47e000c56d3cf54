/* chunk_cache.h: the gateway's mirror of the chunks that somebody is looking at.
 * Each layer's state has a version and keeps the bytes that lead to it, so a change is encoded at
 * most once however many players are sent it. What is mirrored depends only on what was wanted in
 * earlier rounds, never on which shard sent it. A round is one published snapshot. */
#pragma once

#include "gateway/cache/summary_index.h"
#include "proto/base/outbox.h"

typedef struct {
    ChunkState state;
    uint32_t version;      /* 0 until there has been one */
    Bytes delta;           /* the record from the version before; empty if there is none */
    Bytes full;            /* the record from nothing, */
    uint32_t full_version; /* as of this version */
} CachedState;

typedef struct {
    CachedState layers[CHUNK_LAYER_COUNT];
    CachedState thinned;      /* what players are sent in place of its detail, */
    bool is_thinned;          /* while this is set */
    NodeId source;            /* the shard that its entities came from; 0 while there are none */
    bool in_use;              /* it is in the cache's list */
    bool watched;             /* the shards have been asked for it */
    uint32_t switched_in;     /* the round when that last changed, or its entities were lost */
    uint32_t wanted_until;    /* the first round in which it need not be watched */
    uint32_t summary_edition; /* of the index, when its summaries were drawn */
} CachedChunk;

typedef struct {
    Outbox *log;
    int side;
    uint32_t round;
    uint64_t repairs;
    LIST(CachedChunk) chunks;
    ChunkIds in_use; /* wanted, watched or thinned; a round visits no others */
    Bytes watched;   /* a bit for each chunk */
    SummaryIndex summaries;
    uint32_t thinned_summary_skips; /* censuses that a thinned chunk's summaries sit out in a row */
    ChunkState drawing;             /* scratch */
    Bytes body;                     /* scratch */
} ChunkCache;

/* Starts again, empty, for a valley `side` chunks across. */
void chunk_cache_reset(ChunkCache *cache, int side);
void chunk_cache_free(ChunkCache *cache);

/* The links have gone, so every watched chunk will come again in full. */
void chunk_cache_forget_sources(ChunkCache *cache);

/* Applies a shard's record, whose encoding is `bytes`. One that does not fit is repaired. */
void chunk_cache_apply(ChunkCache *cache, NodeId from, const ChunkRecord *record, Span bytes);

/* For a record that came too late to be applied, which may be the first from a new owner. */
void chunk_cache_miss(ChunkCache *cache, const ChunkRecord *record);

/* Keeps a chunk watched, and brings its summaries up to date. */
const CachedChunk *chunk_cache_want(ChunkCache *cache, ChunkId id);

/* From this round on, players are sent a sample of the chunk's detail, which is taken in exchange
 * for scratch; or all of it again. Each change from one to the other costs them a full copy. */
void chunk_cache_send_thinned(ChunkCache *cache, ChunkId id, ChunkState *sample);
void chunk_cache_send_whole(ChunkCache *cache, ChunkId id);

static inline const CachedState *chunk_cache_sent(const CachedChunk *chunk, ChunkLayer layer) {
    return layer == CHUNK_DETAIL && chunk->is_thinned ? &chunk->thinned : &chunk->layers[layer];
}

/* The record for somebody who holds `version` of a state, or 0 for none, and is not current. */
Span chunk_cache_record(ChunkCache *cache, ChunkId chunk, ChunkLayer layer, uint32_t version);

/* Ends a round, and settles what to watch in the next. */
void chunk_cache_end_round(ChunkCache *cache);
