#include "proto/cluster/feed.h"

static void changes_wire(Wire *wire, WatchChanges *changes, uint32_t ids) {
    WIRE_LIST(wire, changes, ids, wire_varint);
    LIST_EACH (id, changes)
        wire_check(wire, *id < ids);
}

void watch_wire(Wire *wire, Watch *watch) {
    wire_varint(wire, &watch->feeds_seen);
    changes_wire(wire, &watch->chunks, CHUNKS_MAX);
    changes_wire(wire, &watch->seats, SEATS_MAX + 1);
}

void watch_free(Watch *watch) {
    LIST_FREE(&watch->chunks);
    LIST_FREE(&watch->seats);
}

static void avatar_state_wire(Wire *wire, AvatarState *state) {
    seat_wire(wire, &state->seat);
    wire_varint(wire, &state->applied);
    motion_wire(wire, &state->motion);
}

void feed_wire(Wire *wire, Feed *feed) {
    wire_varint(wire, &feed->epoch);
    wire_varint(wire, &feed->tick);
    wire_u8(wire, &feed->parts);
    wire_check(wire, feed->parts >= 1 && feed->parts <= SHARDS_MAX);
    bulletin_wire(wire, &feed->bulletin);
    WIRE_LIST(wire, &feed->avatars, SEATS_MAX, avatar_state_wire);
}
