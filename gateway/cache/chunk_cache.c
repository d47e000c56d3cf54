#include "gateway/cache/chunk_cache.h"

#include "proto/cluster/feed.h"

enum {
    LINGER_ROUNDS = 15,   /* a chunk stays watched after the last look, in case of another */
    UNWATCHED_ROUNDS = 2, /* and then unwatched, so that the shards notice and start afresh */
    TIMEOUT_ROUNDS = 30,  /* for a full copy to come */
    DELTAS_PER_CHECKSUM = 16,
};

static void free_state(CachedState *cached) {
    chunk_state_free(&cached->state);
    LIST_FREE(&cached->delta);
    LIST_FREE(&cached->full);
}

static void free_chunks(ChunkCache *cache) {
    LIST_EACH (chunk, &cache->chunks) {
        for (int layer = 0; layer < CHUNK_LAYER_COUNT; layer++)
            free_state(&chunk->layers[layer]);
        free_state(&chunk->thinned);
    }
    LIST_FREE(&cache->chunks);
}

void chunk_cache_reset(ChunkCache *cache, int side) {
    free_chunks(cache);
    cache->side = side;
    cache->round = UNWATCHED_ROUNDS;
    cache->watched.count = cache->in_use.count = 0;
    /* Pages that are never written take no memory. */
    cache->chunks.count = cache->chunks.capacity = (size_t)side * (size_t)side;
    cache->chunks.items = NEW(CachedChunk, cache->chunks.count);
    summary_index_update(&cache->summaries, side, &(WorldUpdate){0});
}

void chunk_cache_free(ChunkCache *cache) {
    free_chunks(cache);
    LIST_FREE(&cache->in_use);
    LIST_FREE(&cache->watched);
    LIST_FREE(&cache->body);
    summary_index_free(&cache->summaries);
    chunk_state_free(&cache->drawing);
}

static void set_watched(const ChunkCache *cache, CachedChunk *chunk, bool watched) {
    chunk->watched = watched;
    chunk->switched_in = cache->round;
    chunk->source = 0;
}

void chunk_cache_forget_sources(ChunkCache *cache) {
    LIST_EACH (id, &cache->in_use)
        set_watched(cache, &cache->chunks.items[*id], cache->chunks.items[*id].watched);
}

/* A shard starts a chunk afresh for a new watcher, so stop watching for a moment. */
static void repair(ChunkCache *cache, ChunkId id, const char *why) {
    outbox_log(cache->log, LOG_WARNING, "chunk_asking_for_it_afresh",
               "chunk %u %s; asking for it afresh", id, why);
    set_watched(cache, &cache->chunks.items[id], false);
    cache->repairs++;
}

void chunk_cache_apply(ChunkCache *cache, NodeId from, const ChunkRecord *record, Span bytes) {
    if (record->chunk >= cache->chunks.count || !cache->chunks.items[record->chunk].watched)
        return;
    CachedChunk *chunk = &cache->chunks.items[record->chunk];
    if (record->action == RECORD_DROP) {
        /* It may be from a new owner that has yet to hear what is watched. */
        if (chunk->source != 0)
            set_watched(cache, chunk, true);
        return;
    }
    if (record->action == RECORD_DELTA && chunk->source != from) {
        repair(cache, record->chunk, "got a delta with nothing to apply it to");
        return;
    }

    CachedState *cached = &chunk->layers[CHUNK_DETAIL];
    Applied applied = chunk_state_apply(&cached->state, record);
    if (applied == APPLY_MISMATCH || applied == APPLY_MALFORMED) {
        repair(cache, record->chunk,
               applied == APPLY_MISMATCH ? "failed its checksum" : "got a malformed record");
        return;
    }
    chunk->source = from;
    cached->version++;
    if (record->action == RECORD_DELTA) {
        bytes_set(&cached->delta, bytes);
    } else {
        bytes_set(&cached->full, bytes);
        cached->full_version = cached->version;
        cached->delta.count = 0;
    }
}

void chunk_cache_miss(ChunkCache *cache, const ChunkRecord *record) {
    if (record->chunk < cache->chunks.count && cache->chunks.items[record->chunk].source != 0)
        repair(cache, record->chunk, "missed a record that came late");
}

static void write_record(Bytes *out, ChunkRecord record) {
    out->count = 0;
    Wire wire = wire_writer(out);
    chunk_record_wire(&wire, &record);
}

/* For a state that the gateway draws itself. */
static void advance(ChunkCache *cache, ChunkId id, ChunkLayer layer, CachedState *cached,
                    ChunkState *next) {
    bool checked = (cached->version + id) % DELTAS_PER_CHECKSUM == 0;
    TrackDelta delta = chunk_state_delta(&cache->body, layer, &cached->state, next, checked);
    if (!delta.changed && cached->version != 0)
        return;
    SWAP(cached->state, *next);
    cached->version++;
    write_record(&cached->delta, (ChunkRecord){id, layer, RECORD_DELTA, span_of(&cache->body)});
}

const CachedChunk *chunk_cache_want(ChunkCache *cache, ChunkId id) {
    CachedChunk *chunk = &cache->chunks.items[id];
    chunk->wanted_until = cache->round + LINGER_ROUNDS;
    if (!chunk->in_use)
        *LIST_PUSH(&cache->in_use) = id;
    chunk->in_use = true;
    uint32_t skips = chunk->is_thinned ? cache->thinned_summary_skips : 0;
    if (cache->summaries.edition - chunk->summary_edition > skips) {
        chunk->summary_edition = cache->summaries.edition;
        CachedState *cached = &chunk->layers[CHUNK_SUMMARIES];
        /* A summary moves in hops, and a delta just to say that one is over would double them. */
        if (summary_index_draw(&cache->summaries, id, &cached->state.summaries,
                               &cache->drawing.summaries) ||
            cached->version == 0)
            advance(cache, id, CHUNK_SUMMARIES, cached, &cache->drawing);
    }
    return chunk;
}

/* A version that follows none that a player can hold of either state. */
static uint32_t unrelated_version(const CachedChunk *chunk) {
    return MAX(chunk->thinned.version, chunk->layers[CHUNK_DETAIL].version) + 2;
}

void chunk_cache_send_thinned(ChunkCache *cache, ChunkId id, ChunkState *sample) {
    CachedChunk *chunk = &cache->chunks.items[id];
    if (!chunk->is_thinned)
        chunk->thinned.version = unrelated_version(chunk);
    chunk->is_thinned = true;
    advance(cache, id, CHUNK_DETAIL, &chunk->thinned, sample);
}

void chunk_cache_send_whole(ChunkCache *cache, ChunkId id) {
    CachedChunk *chunk = &cache->chunks.items[id];
    chunk->layers[CHUNK_DETAIL].version = unrelated_version(chunk);
    chunk->is_thinned = false;
}

Span chunk_cache_record(ChunkCache *cache, ChunkId chunk, ChunkLayer layer, uint32_t version) {
    CachedState *cached = (CachedState *)chunk_cache_sent(&cache->chunks.items[chunk], layer);
    if (version != 0 && version + 1 == cached->version && cached->delta.count > 0)
        return span_of(&cached->delta);
    if (cached->full_version != cached->version) {
        cached->full_version = cached->version;
        chunk_state_full(&cache->body, layer, &cached->state);
        write_record(&cached->full,
                     (ChunkRecord){chunk, layer, RECORD_FULL, span_of(&cache->body)});
    }
    return span_of(&cached->full);
}

void chunk_cache_end_round(ChunkCache *cache) {
    cache->watched.count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < cache->in_use.count; i++) {
        ChunkId id = cache->in_use.items[i];
        CachedChunk *chunk = &cache->chunks.items[id];
        bool wanted = cache->round < chunk->wanted_until;
        uint32_t rounds = cache->round - chunk->switched_in;
        if (wanted != chunk->watched && (chunk->watched || rounds >= UNWATCHED_ROUNDS))
            set_watched(cache, chunk, wanted);
        else if (chunk->watched && chunk->source == 0 && rounds >= TIMEOUT_ROUNDS)
            repair(cache, id, "was not sent");
        if (chunk->watched)
            bit_set(&cache->watched, id);
        /* A delta goes out with one tick only, which lets a swarm's bots share their decoding. */
        for (int layer = 0; layer < CHUNK_LAYER_COUNT; layer++)
            chunk->layers[layer].delta.count = 0;
        chunk->thinned.delta.count = 0;
        chunk->in_use = wanted || chunk->watched || chunk->is_thinned;
        if (chunk->in_use)
            cache->in_use.items[kept++] = id;
    }
    cache->in_use.count = kept;
    cache->round++;
}
