#include "shard/publisher.h"

#include "proto/base/prefetch.h"

enum { FEEDS_PER_CHECKSUM = 16 };

static void stream_clear(ChunkStream *stream) {
    chunk_state_free(&stream->state);
    LIST_FREE(&stream->avatars);
    *stream = (ChunkStream){0};
}

void publisher_forget(Publisher *publisher) {
    LIST_EACH (chunk, &publisher->chunks)
        stream_clear(&publisher->streams[*chunk]);
    publisher->chunks.count = 0;
    free(publisher->streams);
    publisher->streams = NULL;
}

void publisher_free(Publisher *publisher) {
    SLOTS_EACH (slot, publisher->watchers.present)
        publisher_remove(publisher, publisher->watchers.gateways[slot]);
    publisher_forget(publisher);
    watchers_free(&publisher->watchers);
    LIST_FREE(&publisher->chunks);
    LIST_FREE(&publisher->body);
    watch_free(&publisher->watch);
    chunk_state_free(&publisher->next);
}

void publisher_add(Publisher *publisher, NodeId gateway) {
    unsigned slot = watchers_add(&publisher->watchers, gateway);
    if (slot == GATEWAYS_MAX)
        return;
    publisher->subscribers[slot] = (Subscriber){0};
    LIST_EACH (chunk, &publisher->chunks) {
        ChunkStream *stream = &publisher->streams[*chunk];
        stream->told |= slot_bit(slot); /* over an earlier link */
        stream->current &= ~slot_bit(slot);
    }
}

void publisher_remove(Publisher *publisher, NodeId gateway) {
    unsigned slot = watchers_remove(&publisher->watchers, gateway);
    if (slot == GATEWAYS_MAX)
        return;
    LIST_FREE(&publisher->subscribers[slot].avatars);
    LIST_FREE(&publisher->subscribers[slot].records);
}

bool publisher_watch(Publisher *publisher, NodeId gateway, Wire *watch) {
    watch_wire(watch, &publisher->watch);
    if (!wire_done(watch))
        return false;
    unsigned slot = watchers_change(&publisher->watchers, gateway, &publisher->watch);
    if (slot < GATEWAYS_MAX)
        publisher->subscribers[slot].feeds_seen = publisher->watch.feeds_seen;
    return true;
}

static void add_record(Publisher *publisher, SlotSet gateways, ChunkId chunk, RecordAction action) {
    SLOTS_EACH (slot, gateways) {
        Wire wire = wire_writer(&publisher->subscribers[slot].records);
        chunk_record_wire(&wire,
                          &(ChunkRecord){chunk, CHUNK_DETAIL, action, span_of(&publisher->body)});
    }
}

static void count_delta(Publisher *publisher, TrackDelta delta) {
    FeedCounts *counts = &publisher->counts;
    counts->bytes += delta.changed ? publisher->body.count : 0;
    counts->plain_bytes += delta.changed ? (delta.plain_bits + 7) / 8 : 0;
    counts->entities += publisher->next.entities.count;
    LIST_EACH (track, &publisher->next.entities)
        counts->moving_entities += (track->step_x | track->step_y) != 0;
}

static void encode_chunk(Publisher *publisher, const Region *region, ChunkId chunk, SlotSet fed,
                         Tick tick) {
    ChunkStream *stream = &publisher->streams[chunk];
    SlotSet watching = watchers_of_chunk(&publisher->watchers, chunk) & fed;
    add_record(publisher, stream->told & fed & ~watching, chunk, RECORD_DROP);
    stream->told = (stream->told & ~fed) | watching;
    SlotSet following = watching & stream->current;
    stream->current = watching;
    if (!watching)
        return;

    region->game->draw(region->entities, chunk, tick, &publisher->next.entities);
    LIST_COPY(&publisher->next.avatars, &stream->avatars);
    if (following) {
        bool checked = (tick / TICKS_PER_SNAPSHOT + chunk) % FEEDS_PER_CHECKSUM == 0;
        TrackDelta delta = chunk_state_delta(&publisher->body, CHUNK_DETAIL, &stream->state,
                                             &publisher->next, checked);
        add_record(publisher, delta.changed ? following : 0, chunk, RECORD_DELTA);
        count_delta(publisher, delta);
    }
    if (watching != following) {
        chunk_state_full(&publisher->body, CHUNK_DETAIL, &publisher->next);
        add_record(publisher, watching & ~following, chunk, RECORD_FULL);
    }
    LIST_COPY(&stream->state.entities, &publisher->next.entities);
    LIST_COPY(&stream->state.avatars, &publisher->next.avatars);
}

/* A gateway may hold the last owner's copy of a chunk that has just come to this shard. */
static void follow_map(Publisher *publisher, const Region *region) {
    if (!publisher->streams)
        publisher->streams = NEW(ChunkStream, region->map.owners.count);
    LIST_EACH (chunk, &publisher->chunks)
        if (!region_owns(region, *chunk))
            stream_clear(&publisher->streams[*chunk]);
    LIST_COPY(&publisher->chunks, &region->chunks);
    LIST_EACH (chunk, &publisher->chunks) {
        ChunkStream *stream = &publisher->streams[*chunk];
        if (!stream->owned)
            *stream = (ChunkStream){.owned = true, .told = ~(SlotSet)0};
        stream->avatars.count = 0;
    }
}

/* A chunk that was watched at the last feed most likely still is. */
PREFETCHER prefetch_stream(const ChunkStream *stream) {
    if (!stream->current)
        return;
    LIST_PREFETCH(&stream->state.entities);
    LIST_PREFETCH(&stream->state.avatars);
    LIST_PREFETCH(&stream->avatars);
}

static void add_avatar(Publisher *publisher, const Region *region, const Avatar *avatar,
                       SlotSet fed) {
    ChunkStream *stream = &publisher->streams[chunk_at(region->map.side, avatar->motion.place)];
    detail_track_set(LIST_PUSH(&stream->avatars), avatar->seat, avatar->motion.place,
                     avatar->signal, avatar->tenancy);
    SlotSet watching = watchers_of_seat(&publisher->watchers, avatar->seat) & fed;
    SLOTS_EACH (slot, watching)
        *LIST_PUSH(&publisher->subscribers[slot].avatars) =
            (AvatarState){avatar->seat, avatar->applied, avatar->motion};
}

static void send_feed(Publisher *publisher, unsigned slot, Feed heading) {
    Subscriber *subscriber = &publisher->subscribers[slot];
    heading.avatars = subscriber->avatars;
    Wire wire = mesh_send(publisher->mesh, publisher->watchers.gateways[slot], CLUSTER_FEED);
    feed_wire(&wire, &heading);
    wire_bytes(&wire, subscriber->records.items, subscriber->records.count);
    subscriber->records.count = subscriber->avatars.count = 0;
    subscriber->feeds_sent++;
}

void publisher_feed(Publisher *publisher, const Region *region, Stamp stamp, Span bulletin) {
    SlotSet fed = 0;
    SLOTS_EACH (slot, publisher->watchers.present) {
        const Subscriber *subscriber = &publisher->subscribers[slot];
        if (subscriber->feeds_sent - subscriber->feeds_seen < FEEDS_UNACKED_MAX)
            fed |= slot_bit(slot);
    }
    follow_map(publisher, region);
    LIST_EACH (avatar, &region->avatars)
        add_avatar(publisher, region, avatar, fed);
    LIST_EACH (chunk, &region->chunks) {
        ChunkId next = *LIST_AHEAD(&region->chunks, chunk, 1);
        prefetch_stream(&publisher->streams[next]);
        encode_chunk(publisher, region, *chunk, fed, stamp.tick);
    }
    uint8_t parts = (uint8_t)__builtin_popcountll(map_members(&region->map));
    SLOTS_EACH (slot, fed)
        send_feed(publisher, slot, (Feed){stamp.epoch, stamp.tick, parts, .bulletin = bulletin});
}
