#include "gateway/cache/tick_assembler.h"

/* Feeds are acknowledged with each snapshot. This is for when none can be made. */
enum { FEEDS_PER_ACKNOWLEDGEMENT = 4 };

void tick_assembler_free(TickAssembler *assembler) {
    for (size_t i = 0; i < HELD_TICKS_MAX; i++)
        LIST_FREE(&assembler->held[i].feeds);
    LIST_FREE(&assembler->sources);
    LIST_FREE(&assembler->avatars);
    LIST_FREE(&assembler->bulletin);
    LIST_FREE(&assembler->feed.avatars);
    LIST_FREE(&assembler->avatar_numbers);
    LIST_FREE(&assembler->wanted.chunks);
    LIST_FREE(&assembler->wanted.seats);
    LIST_FREE(&assembler->told.chunks);
    LIST_FREE(&assembler->told.seats);
    watch_free(&assembler->changes);
    watch_free(&assembler->whole);
}

static void begin_epoch(TickAssembler *assembler, uint32_t epoch) {
    assembler->epoch = epoch;
    assembler->held_count = 0;
    assembler->any_applied = false;
}

static FeedSource *find_source(TickAssembler *assembler, NodeId shard) {
    LIST_EACH (source, &assembler->sources) {
        if (source->shard == shard)
            return source;
    }
    return NULL;
}

void tick_assembler_shard_up(TickAssembler *assembler, NodeId shard) {
    *LIST_PUSH(&assembler->sources) = (FeedSource){.shard = shard};
}

void tick_assembler_shard_down(TickAssembler *assembler, NodeId shard) {
    FeedSource *source = find_source(assembler, shard);
    if (source)
        *source = assembler->sources.items[--assembler->sources.count];
    if (shard == LEAD_NODE) {
        begin_epoch(assembler, 0);
        chunk_cache_forget_sources(assembler->chunk_cache);
    }
}

static bool next_record(Wire *wire, ChunkRecord *record, Span *bytes) {
    if (!wire_has_more(wire))
        return false;
    *bytes = wire->in;
    *record = (ChunkRecord){0};
    chunk_record_wire(wire, record);
    wire_check(wire, record->kind == CHUNK_DETAIL);
    bytes->size -= wire->in.size;
    return !wire->failed;
}

static void apply_feed(TickAssembler *assembler, NodeId from, Span message) {
    Wire wire = wire_reader(message);
    feed_wire(&wire, &assembler->feed);
    bytes_set(&assembler->bulletin, assembler->feed.bulletin);
    LIST_EACH (state, &assembler->feed.avatars) {
        uint16_t *number = LIST_AT(&assembler->avatar_numbers, state->seat);
        if (*number == 0)
            *number = (uint16_t)(assembler->avatars.count + 1);
        *LIST_AT(&assembler->avatars, *number - 1) = *state;
    }
    ChunkRecord record;
    Span bytes;
    while (next_record(&wire, &record, &bytes))
        chunk_cache_apply(assembler->chunk_cache, from, &record, bytes);
}

/* Returns whether it was complete. */
static bool apply_oldest(TickAssembler *assembler) {
    HeldTick oldest = assembler->held[0];
    assembler->held_count--;
    memmove(assembler->held, assembler->held + 1, assembler->held_count * sizeof oldest);
    assembler->held[assembler->held_count] = oldest; /* its room is used again */

    assembler->any_applied = true;
    assembler->tick = oldest.tick;
    assembler->avatars.count = assembler->avatar_numbers.count = 0;
    for (Wire wire = wire_reader(span_of(&oldest.feeds)); wire_has_more(&wire);) {
        NodeId from = 0;
        Span message = {0};
        wire_u32(&wire, &from);
        wire_span(&wire, &message);
        apply_feed(assembler, from, message);
    }
    return oldest.arrived >= oldest.parts;
}

/* Finds or makes the place for a tick's feeds; null if it is too late for them. */
static HeldTick *hold(TickAssembler *assembler, Tick tick, unsigned parts) {
    for (size_t i = 0; i < assembler->held_count; i++) {
        if (assembler->held[i].tick == tick)
            return &assembler->held[i];
    }
    if (assembler->held_count == HELD_TICKS_MAX && tick > assembler->held[0].tick)
        apply_oldest(assembler);
    if (assembler->held_count == HELD_TICKS_MAX ||
        (assembler->any_applied && tick <= assembler->tick))
        return NULL;

    HeldTick *held = &assembler->held[assembler->held_count++];
    *held = (HeldTick){tick, parts, 0, held->feeds};
    held->feeds.count = 0;
    for (; held > assembler->held && held[-1].tick > tick; held--)
        SWAP(held[0], held[-1]);
    return held;
}

bool tick_assembler_receive(TickAssembler *assembler, NodeId from, Span message) {
    FeedSource *source = find_source(assembler, from);
    Wire wire = wire_reader(message);
    feed_wire(&wire, &assembler->feed);
    Wire records = wire;
    ChunkRecord record;
    Span bytes;
    while (next_record(&wire, &record, &bytes))
        continue;
    if (!source || !wire_done(&wire))
        return false;

    source->seen++;
    if (assembler->feed.epoch < assembler->epoch)
        return true;
    if (assembler->feed.epoch > assembler->epoch)
        begin_epoch(assembler, assembler->feed.epoch);

    HeldTick *held = hold(assembler, assembler->feed.tick, assembler->feed.parts);
    if (!held) {
        while (next_record(&records, &record, &bytes))
            chunk_cache_miss(assembler->chunk_cache, &record);
        return true;
    }
    Wire writer = wire_writer(&held->feeds);
    wire_u32(&writer, &from);
    wire_span(&writer, &message);
    held->arrived++;
    return true;
}

size_t tick_assembler_complete(const TickAssembler *assembler) {
    size_t complete = 0;
    for (size_t i = 0; i < assembler->held_count; i++)
        complete += assembler->held[i].arrived >= assembler->held[i].parts;
    return complete;
}

void tick_assembler_advance(TickAssembler *assembler) {
    do
        REQUIRE(assembler->held_count > 0);
    while (!apply_oldest(assembler));
}

const AvatarState *tick_assembler_avatar(const TickAssembler *assembler, Seat seat) {
    unsigned number =
        seat < assembler->avatar_numbers.count ? assembler->avatar_numbers.items[seat] : 0;
    return number ? &assembler->avatars.items[number - 1] : NULL;
}

void tick_assembler_watch(TickAssembler *assembler, const Bytes *seats) {
    LIST_COPY(&assembler->wanted.chunks, &assembler->chunk_cache->watched);
    LIST_COPY(&assembler->wanted.seats, seats);
    assembler->stale = true;
}

static unsigned byte_at(const Bytes *bits, size_t index) {
    return index < bits->count ? bits->items[index] : 0;
}

static void list_changes(WatchChanges *changes, const Bytes *before, const Bytes *after) {
    changes->count = 0;
    for (size_t index = 0; index < MAX(before->count, after->count); index++) {
        for (unsigned bits = byte_at(before, index) ^ byte_at(after, index); bits; bits &= bits - 1)
            *LIST_PUSH(changes) = (uint32_t)(8 * index) + (uint32_t)__builtin_ctz(bits);
    }
}

static void compare(Watch *watch, const Watched *before, const Watched *after) {
    list_changes(&watch->chunks, &before->chunks, &after->chunks);
    list_changes(&watch->seats, &before->seats, &after->seats);
}

void tick_assembler_flush(TickAssembler *assembler) {
    assembler->changes.chunks.count = assembler->changes.seats.count = 0;
    if (assembler->stale) {
        compare(&assembler->changes, &assembler->told, &assembler->wanted);
        SWAP(assembler->told, assembler->wanted);
    }
    LIST_EACH (source, &assembler->sources) {
        if (!source->told)
            compare(&assembler->whole, &(Watched){0}, &assembler->told);
        else if (!assembler->stale &&
                 source->seen - source->acknowledged < FEEDS_PER_ACKNOWLEDGEMENT)
            continue;
        Watch *watch = source->told ? &assembler->changes : &assembler->whole;
        source->told = true;
        watch->feeds_seen = source->acknowledged = source->seen;
        Wire wire = mesh_send(assembler->mesh, source->shard, CLUSTER_WATCH);
        watch_wire(&wire, watch);
    }
    assembler->stale = false;
}
