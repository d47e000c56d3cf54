#include "shard/lead/spots.h"

#include "common/sim/vec.h"

void spots_reset(Spots *spots, int side) {
    spots->side = side;
    spots->all.count = 0;
    LIST_ZERO(&spots->first, (size_t)(side * side));
}

void spots_add(Spots *spots, Vec place, float radius_m) {
    uint32_t *first = &spots->first.items[chunk_at(spots->side, place)];
    *LIST_PUSH(&spots->all) = (Spot){place, radius_m, *first};
    *first = (uint32_t)spots->all.count;
}

void spots_free(Spots *spots) {
    LIST_FREE(&spots->first);
    LIST_FREE(&spots->all);
}

float spots_room_m(const Spots *spots, Vec place) {
    float room_m = SPOTS_SIGHT_M;
    ChunkRange range = chunks_under(spots->side, box_around(place, SPOTS_SIGHT_M));
    CHUNKS_EACH (chunk, spots->side, range) {
        for (uint32_t next = spots->first.items[chunk]; next;) {
            const Spot *spot = &spots->all.items[next - 1];
            float gap_m = vec_distance(place, spot->place) - spot->radius_m;
            room_m = MIN(room_m, gap_m);
            next = spot->next;
        }
    }
    return room_m;
}
