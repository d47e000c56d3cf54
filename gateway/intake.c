#include "gateway/intake.h"

/* Feeds are acknowledged with each snapshot. This is for when none can be made. */
enum { FEEDS_PER_ACKNOWLEDGEMENT = 4 };

void intake_free(Intake *intake) {
    for (size_t i = 0; i < INTAKE_TICKS_MAX; i++)
        LIST_FREE(&intake->held[i].feeds);
    LIST_FREE(&intake->sources);
    LIST_FREE(&intake->dogs);
    LIST_FREE(&intake->feed.dogs);
    watch_free(&intake->watch);
}

static void begin_epoch(Intake *intake, uint32_t epoch) {
    intake->epoch = epoch;
    intake->held_count = 0;
    intake->any_applied = false;
}

static FeedSource *find_source(Intake *intake, NodeId shard) {
    LIST_EACH (source, &intake->sources) {
        if (source->shard == shard)
            return source;
    }
    return NULL;
}

void intake_shard_up(Intake *intake, NodeId shard) {
    *LIST_PUSH(&intake->sources) = (FeedSource){.shard = shard, .stale = true};
}

void intake_shard_down(Intake *intake, NodeId shard) {
    FeedSource *source = find_source(intake, shard);
    if (source)
        *source = intake->sources.items[--intake->sources.count];
    if (shard == LEAD_NODE) {
        begin_epoch(intake, 0);
        album_lose_animals(intake->album);
    }
}

static bool next_record(Wire *wire, Record *record, Span *bytes) {
    if (!wire_has_more(wire))
        return false;
    *bytes = wire->in;
    *record = (Record){0};
    record_wire(wire, record);
    wire_check(wire, record->kind == PICTURE_ANIMALS);
    bytes->size -= wire->in.size;
    return !wire->failed;
}

static void apply_feed(Intake *intake, NodeId from, Span message) {
    Wire wire = wire_reader(message);
    feed_wire(&wire, &intake->feed);
    LIST_EACH (state, &intake->feed.dogs) {
        while (intake->dogs.count <= state->seat)
            *LIST_PUSH(&intake->dogs) = (FedDog){0};
        intake->dogs.items[state->seat] = (FedDog){intake->serial, *state};
    }
    Record record;
    Span bytes;
    while (next_record(&wire, &record, &bytes))
        album_apply(intake->album, from, &record, bytes);
}

/* Returns whether it was complete. */
static bool apply_oldest(Intake *intake) {
    HeldTick oldest = intake->held[0];
    intake->held_count--;
    memmove(intake->held, intake->held + 1, intake->held_count * sizeof oldest);
    intake->held[intake->held_count] = oldest; /* its room is used again */

    intake->any_applied = true;
    intake->tick = oldest.tick;
    intake->serial++;
    for (Wire wire = wire_reader(span_of(&oldest.feeds)); wire_has_more(&wire);) {
        NodeId from = 0;
        Span message = {0};
        wire_u32(&wire, &from);
        wire_span(&wire, &message);
        apply_feed(intake, from, message);
    }
    return oldest.arrived >= oldest.parts;
}

/* Finds or makes the place for a tick's feeds; null if it is too late for them. */
static HeldTick *hold(Intake *intake, Tick tick, unsigned parts) {
    for (size_t i = 0; i < intake->held_count; i++) {
        if (intake->held[i].tick == tick)
            return &intake->held[i];
    }
    if (intake->held_count == INTAKE_TICKS_MAX && tick > intake->held[0].tick)
        apply_oldest(intake);
    if (intake->held_count == INTAKE_TICKS_MAX || (intake->any_applied && tick <= intake->tick))
        return NULL;

    HeldTick *held = &intake->held[intake->held_count++];
    *held = (HeldTick){tick, parts, 0, held->feeds};
    held->feeds.count = 0;
    for (; held > intake->held && held[-1].tick > tick; held--)
        SWAP(held[0], held[-1]);
    return held;
}

bool intake_receive(Intake *intake, NodeId from, Span message) {
    FeedSource *source = find_source(intake, from);
    Wire wire = wire_reader(message);
    feed_wire(&wire, &intake->feed);
    Wire records = wire;
    Record record;
    Span bytes;
    while (next_record(&wire, &record, &bytes))
        continue;
    if (!source || !wire_done(&wire))
        return false;

    source->seen++;
    if (intake->feed.epoch < intake->epoch)
        return true;
    if (intake->feed.epoch > intake->epoch)
        begin_epoch(intake, intake->feed.epoch);

    HeldTick *held = hold(intake, intake->feed.tick, intake->feed.parts);
    if (!held) {
        while (next_record(&records, &record, &bytes))
            album_miss(intake->album, from, &record);
        return true;
    }
    Wire keeper = wire_writer(&held->feeds);
    wire_u32(&keeper, &from);
    wire_span(&keeper, &message);
    held->arrived++;
    return true;
}

size_t intake_complete(const Intake *intake) {
    size_t complete = 0;
    for (size_t i = 0; i < intake->held_count; i++)
        complete += intake->held[i].arrived >= intake->held[i].parts;
    return complete;
}

void intake_advance(Intake *intake) {
    do
        REQUIRE(intake->held_count > 0);
    while (!apply_oldest(intake));
}

const DogState *intake_dog(const Intake *intake, Seat seat) {
    bool told = seat < intake->dogs.count && intake->dogs.items[seat].serial == intake->serial;
    return told ? &intake->dogs.items[seat].state : NULL;
}

void intake_watch(Intake *intake, const Bytes *seats) {
    LIST_COPY(&intake->watch.chunks, &intake->album->watched);
    LIST_COPY(&intake->watch.seats, seats);
    LIST_EACH (source, &intake->sources)
        source->stale = true;
}

void intake_flush(Intake *intake) {
    LIST_EACH (source, &intake->sources) {
        if (!source->stale && source->seen - source->acknowledged < FEEDS_PER_ACKNOWLEDGEMENT)
            continue;
        source->stale = false;
        intake->watch.feeds_seen = source->acknowledged = source->seen;
        Wire wire = mesh_send(intake->mesh, source->shard, CLUSTER_WATCH);
        watch_wire(&wire, &intake->watch);
    }
}
