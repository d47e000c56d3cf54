#include "proto/cluster/map.h"

void map_reset(Map *map, uint16_t side) {
    map->side = side;
    LIST_ZERO(&map->owners, (size_t)side * side);
}

void map_copy(Map *to, const Map *from) {
    to->side = from->side;
    memcpy(to->members, from->members, sizeof to->members);
    LIST_COPY(&to->owners, &from->owners);
}

void map_free(Map *map) {
    LIST_FREE(&map->owners);
}

static uint32_t run_length(const Map *map, size_t first) {
    size_t end = first;
    while (end < map->owners.count && map->owners.items[end] == map->owners.items[first])
        end++;
    return (uint32_t)(end - first);
}

/* The owners go as runs, since a region has only one in each row. */
void map_wire(Wire *wire, Map *map) {
    wire_u16(wire, &map->side);
    for (unsigned slot = 0; slot < SHARDS_MAX; slot++)
        wire_varint(wire, &map->members[slot]);
    wire_check(wire, (size_t)map->side * map->side <= CHUNKS_MAX);
    if (wire_reading(wire))
        map_reset(map, wire->failed ? 0 : map->side);
    for (size_t chunk = 0; chunk < map->owners.count;) {
        Slot owner = map->owners.items[chunk];
        uint32_t length = wire_reading(wire) ? 0 : run_length(map, chunk);
        wire_u8(wire, &owner);
        wire_varint(wire, &length);
        wire_check(wire, owner < SHARDS_MAX && map->members[owner] != 0);
        wire_check(wire, length > 0 && length <= map->owners.count - chunk);
        if (wire->failed)
            return;
        if (wire_reading(wire))
            memset(map->owners.items + chunk, owner, length);
        chunk += length;
    }
}

SlotSet map_members(const Map *map) {
    SlotSet members = 0;
    for (unsigned slot = 0; slot < SHARDS_MAX; slot++)
        members |= map->members[slot] ? slot_bit(slot) : 0;
    return members;
}

unsigned map_slot(const Map *map, NodeId node) {
    unsigned slot = 0;
    while (slot < SHARDS_MAX && map->members[slot] != node)
        slot++;
    return slot;
}

size_t map_chunk_count(const Map *map, unsigned slot) {
    size_t count = 0;
    LIST_EACH (owner, &map->owners)
        count += *owner == slot;
    return count;
}

SlotSet map_owners_under(const Map *map, Box box) {
    ChunkRange range = chunks_under(map->side, box);
    SlotSet owners = 0;
    for (int row = range.top; row <= range.bottom; row++) {
        for (int column = range.left; column <= range.right; column++)
            owners |= slot_bit(map->owners.items[row * map->side + column]);
    }
    return owners;
}

SlotSet map_owners_near(const Map *map, ChunkId chunk) {
    Vec corner = chunk_corner(map->side, chunk);
    return map_owners_under(map, (Box){{corner.x - CHUNK_M, corner.y - CHUNK_M},
                                       {corner.x + CHUNK_M, corner.y + CHUNK_M}});
}
