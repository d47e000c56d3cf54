#include "shard/audience.h"

#include "proto/feed.h"

enum {
    FEEDS_PER_CHECKSUM = 16,
    ARRIVING_TICKS = 45,
};
_Static_assert((int)GATEWAYS_MAX == (int)SHARDS_MAX, "gateways stand in slots, as shards do");

typedef struct {
    NodeId node;
    Watch watch;
    uint32_t feeds_sent;
    Bytes records;
} Viewer;

typedef struct {
    bool owned;      /* at the last feed; if not, the rest is blank */
    SlotSet told;    /* the gateways that may hold a picture of it */
    SlotSet current; /* those that hold `picture` */
    Picture picture;
    Tracks dogs; /* gathered for the next one */
} Showing;

struct Audience {
    Mesh *mesh;
    SlotSet present;
    Viewer viewers[GATEWAYS_MAX];
    Showing *showings; /* by chunk */
    ChunkIds ground;   /* at the last feed */
    Picture next;
    Bytes body;
    Feed feed;
    FeedCounts counts;
};

Audience *audience_create(Mesh *mesh) {
    Audience *audience = NEW(Audience, 1);
    audience->mesh = mesh;
    return audience;
}

static void showing_clear(Showing *showing) {
    picture_free(&showing->picture);
    LIST_FREE(&showing->dogs);
    *showing = (Showing){0};
}

void audience_forget(Audience *audience) {
    LIST_EACH (chunk, &audience->ground)
        showing_clear(&audience->showings[*chunk]);
    audience->ground.count = 0;
    free(audience->showings);
    audience->showings = NULL;
}

void audience_destroy(Audience *audience) {
    SLOTS_EACH (slot, audience->present)
        audience_remove(audience, audience->viewers[slot].node);
    audience_forget(audience);
    LIST_FREE(&audience->ground);
    LIST_FREE(&audience->body);
    LIST_FREE(&audience->feed.dogs);
    picture_free(&audience->next);
    free(audience);
}

static unsigned slot_of(const Audience *audience, NodeId gateway) {
    SLOTS_EACH (slot, audience->present) {
        if (audience->viewers[slot].node == gateway)
            return slot;
    }
    return GATEWAYS_MAX;
}

void audience_add(Audience *audience, NodeId gateway) {
    unsigned slot = slot_from(~audience->present, 0);
    if (slot == GATEWAYS_MAX)
        return;
    audience->present |= slot_bit(slot);
    audience->viewers[slot] = (Viewer){.node = gateway};
    LIST_EACH (chunk, &audience->ground) {
        Showing *showing = &audience->showings[*chunk];
        showing->told |= slot_bit(slot); /* over an earlier link */
        showing->current &= ~slot_bit(slot);
    }
}

void audience_remove(Audience *audience, NodeId gateway) {
    unsigned slot = slot_of(audience, gateway);
    if (slot == GATEWAYS_MAX)
        return;
    audience->present &= ~slot_bit(slot);
    watch_free(&audience->viewers[slot].watch);
    LIST_FREE(&audience->viewers[slot].records);
}

bool audience_watch(Audience *audience, NodeId gateway, Wire *watch) {
    unsigned slot = slot_of(audience, gateway);
    if (slot < GATEWAYS_MAX)
        watch_wire(watch, &audience->viewers[slot].watch);
    return wire_done(watch);
}

/* In place, since copying a struct just after writing its small fields stalls a processor. */
static void track_animal(Track *track, uint32_t id, Vec place, uint32_t first_trait,
                         uint32_t second_trait) {
    memset(track, 0, sizeof *track);
    track->id = id;
    track->x = track_units(place.x, ANIMAL_UNITS_PER_M);
    track->y = track_units(place.y, ANIMAL_UNITS_PER_M);
    track->traits[0] = (uint16_t)first_trait;
    track->traits[1] = (uint16_t)second_trait;
}

static void draw(Picture *picture, const Herd *herd, const Tracks *dogs, Tick tick) {
    LIST_RESIZE(&picture->sheep, herd->count);
    for (size_t i = 0; i < herd->count; i++) {
        uint32_t look = herd->look[i] | (tick - herd->born[i] < ARRIVING_TICKS ? LOOK_ARRIVING : 0);
        track_animal(&picture->sheep.items[i], herd->id[i], herd_place(herd, i), herd->mark[i],
                     look);
    }
    LIST_COPY(&picture->dogs, dogs);
}

static void tell(Audience *audience, SlotSet gateways, ChunkId chunk, RecordAction action) {
    SLOTS_EACH (slot, gateways) {
        Wire wire = wire_writer(&audience->viewers[slot].records);
        record_wire(&wire, &(Record){chunk, PICTURE_ANIMALS, action, span_of(&audience->body)});
    }
}

static void count_delta(Audience *audience, TrackDelta delta) {
    FeedCounts *counts = &audience->counts;
    counts->bytes += delta.changed ? audience->body.count : 0;
    counts->plain_bytes += delta.changed ? (delta.plain_bits + 7) / 8 : 0;
    counts->sheep += audience->next.sheep.count;
    LIST_EACH (track, &audience->next.sheep)
        counts->moving_sheep += (track->step_x | track->step_y) != 0;
}

static void show(Audience *audience, const Region *region, ChunkId chunk, SlotSet fed, Tick tick) {
    Showing *showing = &audience->showings[chunk];
    SlotSet watching = 0;
    SLOTS_EACH (slot, fed)
        watching |= bit_test(&audience->viewers[slot].watch.chunks, chunk) ? slot_bit(slot) : 0;
    tell(audience, showing->told & fed & ~watching, chunk, RECORD_DROP);
    showing->told = (showing->told & ~fed) | watching;
    SlotSet following = watching & showing->current;
    showing->current = watching;
    if (!watching)
        return;

    draw(&audience->next, &region->herds[chunk], &showing->dogs, tick);
    if (following) {
        bool checked = (tick / TICKS_PER_SNAPSHOT + chunk) % FEEDS_PER_CHECKSUM == 0;
        TrackDelta delta = picture_delta(&audience->body, PICTURE_ANIMALS, &showing->picture,
                                         &audience->next, checked);
        tell(audience, delta.changed ? following : 0, chunk, RECORD_DELTA);
        count_delta(audience, delta);
    }
    if (watching != following) {
        picture_full(&audience->body, PICTURE_ANIMALS, &audience->next);
        tell(audience, watching & ~following, chunk, RECORD_FULL);
    }
    LIST_COPY(&showing->picture.sheep, &audience->next.sheep);
    LIST_COPY(&showing->picture.dogs, &audience->next.dogs);
}

/* A gateway may hold the last owner's picture of a chunk that has just come to this shard. */
static void follow_map(Audience *audience, const Region *region) {
    if (!audience->showings)
        audience->showings = NEW(Showing, region->map.owners.count);
    LIST_EACH (chunk, &audience->ground)
        if (!region_owns(region, *chunk))
            showing_clear(&audience->showings[*chunk]);
    LIST_COPY(&audience->ground, &region->ground);
    LIST_EACH (chunk, &audience->ground) {
        Showing *showing = &audience->showings[*chunk];
        if (!showing->owned)
            *showing = (Showing){.owned = true, .told = ~(SlotSet)0};
        showing->dogs.count = 0;
    }
}

/* A chunk that was watched at the last feed most likely still is. */
PREFETCHER prefetch_showing(const Showing *showing, const Herd *herd) {
    if (!showing->current)
        return;
    HERD_PREFETCH(herd, id, y);
    HERD_PREFETCH(herd, born, mark);
    LIST_PREFETCH(&showing->picture.sheep);
    LIST_PREFETCH(&showing->picture.dogs);
    LIST_PREFETCH(&showing->dogs);
}

static void send_feed(Audience *audience, Viewer *viewer, const Region *region, Stamp stamp) {
    Feed *feed = &audience->feed;
    feed->epoch = stamp.epoch;
    feed->tick = stamp.tick;
    feed->parts = (uint8_t)__builtin_popcountll(map_members(&region->map));
    feed->dogs.count = 0;
    LIST_EACH (dog, &region->dogs) {
        if (bit_test(&viewer->watch.seats, dog->seat))
            *LIST_PUSH(&feed->dogs) = (DogState){dog->seat, dog->applied, dog->motion};
    }
    Wire wire = mesh_send(audience->mesh, viewer->node, CLUSTER_FEED);
    feed_wire(&wire, feed);
    wire_bytes(&wire, viewer->records.items, viewer->records.count);
    viewer->records.count = 0;
    viewer->feeds_sent++;
}

void audience_feed(Audience *audience, const Region *region, Stamp stamp) {
    SlotSet fed = 0;
    SLOTS_EACH (slot, audience->present) {
        const Viewer *viewer = &audience->viewers[slot];
        fed |=
            viewer->feeds_sent - viewer->watch.feeds_seen < FEEDS_UNACKED_MAX ? slot_bit(slot) : 0;
    }
    follow_map(audience, region);
    LIST_EACH (dog, &region->dogs) {
        Showing *showing = &audience->showings[chunk_at(region->map.side, dog->motion.place)];
        track_animal(LIST_PUSH(&showing->dogs), dog->seat, dog->motion.place, dog->barks,
                     dog->tenancy);
    }
    LIST_EACH (chunk, &region->ground) {
        ChunkId next = *LIST_AHEAD(&region->ground, chunk, 1);
        prefetch_showing(&audience->showings[next], &region->herds[next]);
        show(audience, region, *chunk, fed, stamp.tick);
    }
    SLOTS_EACH (slot, fed)
        send_feed(audience, &audience->viewers[slot], region, stamp);
}

FeedCounts audience_counts(const Audience *audience) {
    return audience->counts;
}
