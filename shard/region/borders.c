#include "shard/region/borders.h"

#include "proto/cluster/tick.h"

static void ghost_avatar(Region *region, const Avatar *avatar, SlotSet among) {
    Vec place = avatar->motion.place;
    if (region->owners_near[chunk_at(region->map.side, place)] == slot_bit(region->slot))
        return;
    SlotSet readers = region_readers(region, place, region->world.ghost_reach_m) & among;
    SLOTS_EACH (slot, readers)
        *LIST_PUSH(&region->outboxes[slot].ghosts) = avatar_ghost(avatar);
}

static void route_avatars(Region *region) {
    SlotSet among = region->send_to | slot_bit(region->slot);
    SLOTS_EACH (slot, among)
        region->outboxes[slot].crossing.count = region->outboxes[slot].ghosts.count = 0;
    size_t kept = 0;
    LIST_EACH (avatar, &region->avatars) {
        ghost_avatar(region, avatar, among);
        Slot owner = region_owner_at(region, avatar->motion.place);
        if (owner == region->slot)
            region->avatars.items[kept++] = *avatar;
        else
            *LIST_PUSH(&region->outboxes[owner].crossing) = *avatar;
    }
    region->avatars.count = kept;
}

/* A writes to B when A's old ground is near B's new ground. Both work that out alike. */
static void change_map(Region *region, const Map *map) {
    region->send_to = region->receive_from = 0;
    LIST_EACH (chunk, &region->chunks)
        region->send_to |= map_owners_near(map, *chunk);
    for (ChunkId chunk = 0; chunk < map->owners.count; chunk++) {
        if (map->owners.items[chunk] == region->slot)
            region->receive_from |= map_owners_near(&region->map, chunk);
    }
    region->send_to &= ~slot_bit(region->slot);
    region->receive_from &= ~slot_bit(region->slot);
    region_set_map(region, map);
}

void borders_route(Region *region, const Map *new_map) {
    region->send_to = region->receive_from = region->neighbours;
    if (new_map)
        change_map(region, new_map);
    region->game->route(region->entities);
    route_avatars(region);
}

void borders_write(Region *region, unsigned to_slot, Wire *wire) {
    AvatarOutbox *outbox = &region->outboxes[to_slot];
    WIRE_LIST(wire, &outbox->crossing, SEATS_MAX, avatar_wire);
    WIRE_LIST(wire, &outbox->ghosts, SEATS_MAX, avatar_ghost_wire);
    region->crossings.all += outbox->crossing.count;
    region->game->write_border(region->entities, (Slot)to_slot, wire);
}

static void read_avatars(Region *region, Wire *wire) {
    for (size_t left = wire_count(wire, 0, SEATS_MAX); left > 0; left--) {
        Avatar avatar = {0};
        avatar_wire(wire, &avatar);
        wire_check(wire, chunks_cover(region->map.side, avatar.motion.place));
        if (wire->failed)
            return;
        ghost_avatar(region, &avatar, slot_bit(region->slot));
        if (region_owner_at(region, avatar.motion.place) == region->slot)
            region_add_avatar(region, &avatar);
    }
}

bool borders_read(Region *region, Wire *wire) {
    read_avatars(region, wire);
    for (size_t left = wire_count(wire, 0, SEATS_MAX); left > 0; left--)
        avatar_ghost_wire(wire, LIST_PUSH(&region->outboxes[region->slot].ghosts));
    region->game->read_border(region->entities, wire);
    return wire_done(wire);
}

/* Moves the contents into a blob of their own. */
static void add_blob(Bytes *blobs, ChunkId chunk, Bytes *contents) {
    Wire wire = wire_writer(blobs);
    chunk_blob_wire(&wire, &(ChunkBlob){chunk, span_of(contents)});
    contents->count = 0;
}

void borders_save(Region *region, Bytes *blobs) {
    Bytes contents = {0};
    Wire wire = wire_writer(&contents);
    LIST_EACH (chunk, &region->chunks) {
        size_t count = region->game->count(region->entities, *chunk);
        if (count == 0)
            continue;
        wire_count(&wire, count, ENTITIES_MAX);
        region->game->save(region->entities, *chunk, &wire);
        wire_count(&wire, 0, SEATS_MAX);
        add_blob(blobs, *chunk, &contents);
    }
    LIST_EACH (avatar, &region->avatars) {
        wire_count(&wire, 0, ENTITIES_MAX);
        wire_count(&wire, 1, SEATS_MAX);
        avatar_wire(&wire, avatar);
        add_blob(blobs, chunk_at(region->map.side, avatar->motion.place), &contents);
    }
    LIST_FREE(&contents);
}

bool borders_restore(Region *region, Wire *blobs) {
    while (wire_has_more(blobs)) {
        ChunkBlob blob = {0};
        chunk_blob_wire(blobs, &blob);
        Wire contents = wire_reader(blob.contents);
        region->game->restore(region->entities, wire_count(&contents, 0, ENTITIES_MAX), &contents);
        read_avatars(region, &contents);
        wire_check(blobs, wire_done(&contents));
    }
    return wire_done(blobs);
}
