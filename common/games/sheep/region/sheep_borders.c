#include "common/games/sheep/region/sheep_borders.h"

#include "common/games/sheep/sim/goal.h"

/* Hands one sheep to its owner and its ghost to its readers, so far as they are `among`. */
static void route_one(SheepRegion *sheep, const Sheep *one, SlotSet among) {
    const Region *region = sheep->region;
    SheepGhost ghost = sheep_ghost(one);
    Slot owner = region_owner_at(region, ghost.place);
    if (owner == region->slot)
        herd_insert(&sheep->herds[chunk_at(region->map.side, ghost.place)], one);
    else if (among & slot_bit(owner))
        *LIST_PUSH(&sheep->outboxes[owner].crossing) = *one;
    if (look_lift(one->look) != LIFT_NONE)
        return;
    SlotSet readers = region_readers(region, ghost.place, sheep->ghost_reach_m) & among;
    SLOTS_EACH (slot, readers)
        *LIST_PUSH(&sheep->outboxes[slot].ghosts) = ghost;
}

static void remove_sheep_at_home(SheepRegion *sheep, ChunkId chunk, bool whole_flock) {
    if (!whole_flock && !terrain_ground(sheep->terrain, chunk)->touches_goal)
        return;
    Herd *herd = &sheep->herds[chunk];
    for (size_t i = herd->count; i-- > 0;) {
        if (whole_flock || goal_holds(sheep->layout, herd_place(herd, i))) {
            *LIST_PUSH(&sheep->homes) = (Seat)herd->mark[i];
            herd_remove(herd, i);
        }
    }
}

static void loosen_strays(SheepRegion *sheep, ChunkId chunk) {
    Herd *herd = &sheep->herds[chunk];
    Vec low = chunk_corner(sheep->layout->side, chunk), high = {low.x + CHUNK_M, low.y + CHUNK_M};
    if (herd_is_within(herd, (Box){low, high}))
        return;
    HERD_PREFETCH(herd, id, bell_y);
    for (size_t i = herd->count; i-- > 0;) {
        if (herd->x[i] < low.x || herd->x[i] >= high.x || herd->y[i] < low.y ||
            herd->y[i] >= high.y) {
            *LIST_PUSH(&sheep->loose) = herd_get(herd, i);
            herd_remove(herd, i);
        }
    }
}

/* 0 within reach of the chunk before, 2 within reach of the one after, and 1 between. */
static int band_of(float metres, float corner, float reach_m) {
    return (metres - reach_m >= corner) + (metres + reach_m >= corner + CHUNK_M);
}

/* All the sheep in one ninth of a chunk have the same readers. */
static void ghost_herd(SheepRegion *sheep, ChunkId chunk) {
    _Static_assert((int)SHEEP_REACH_M < CHUNK_M / 2, "no sheep is read on both sides of its chunk");
    static const float BANDS_M[] = {1, CHUNK_M / 2.0f, CHUNK_M - 1};
    const Region *region = sheep->region;
    const Herd *herd = &sheep->herds[chunk];
    HERD_PREFETCH(herd, velocity_x, felt_y);
    Vec corner = chunk_corner(sheep->layout->side, chunk);
    float reach_m = sheep->ghost_reach_m;
    SlotSet readers[3][3];
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            Vec place = vec_add(corner, (Vec){BANDS_M[column], BANDS_M[row]});
            readers[row][column] = region_readers(region, place, reach_m) & region->send_to;
        }
    }
    for (size_t i = 0; i < herd->count; i++) {
        SlotSet its_readers =
            readers[band_of(herd->y[i], corner.y, reach_m)][band_of(herd->x[i], corner.x, reach_m)];
        SLOTS_EACH (slot, its_readers)
            *LIST_PUSH(&sheep->outboxes[slot].ghosts) = herd_ghost(herd, i);
    }
}

static void route_herd(SheepRegion *sheep, ChunkId chunk) {
    const Region *region = sheep->region;
    Herd *herd = &sheep->herds[chunk];
    if (!region_owns(region, chunk)) {
        for (size_t i = 0; i < herd->count; i++)
            *LIST_PUSH(&sheep->loose) = herd_get(herd, i);
        stepper_forget(sheep->stepper, chunk);
        terrain_forget(sheep->terrain, chunk);
        return;
    }
    loosen_strays(sheep, chunk);
    if (region->owners_near[chunk] != slot_bit(region->slot))
        ghost_herd(sheep, chunk);
}

void sheep_borders_route(void *entities) {
    SheepRegion *sheep = entities;
    SlotSet among = sheep->region->send_to | slot_bit(sheep->region->slot);
    for (unsigned slot = 0; slot < SHARDS_MAX; slot++) {
        LIST_DRAIN(&sheep->outboxes[slot].crossing);
        LIST_DRAIN(&sheep->outboxes[slot].ghosts);
    }
    sheep->homes.count = 0;
    bool whole_flock = goal_takes_flock(sheep->layout, sheep->herds, &sheep->occupied);
    LIST_EACH (chunk, &sheep->occupied) {
        HERD_PREFETCH(&sheep->herds[*LIST_AHEAD(&sheep->occupied, chunk, 4)], x, y);
        remove_sheep_at_home(sheep, *chunk, whole_flock);
        route_herd(sheep, *chunk);
    }
    LIST_EACH (one, &sheep->loose) {
        const Sheep *next = LIST_AHEAD(&sheep->loose, one, 1);
        HERD_PREFETCH(&sheep->herds[chunk_at(sheep->layout->side, (Vec){next->x, next->y})], id,
                      bell_y);
        if (lift_brings_home(sheep->layout, one))
            *LIST_PUSH(&sheep->homes) = (Seat)one->mark;
        else
            route_one(sheep, one, among);
    }
}

void sheep_borders_write(void *entities, Slot to, Wire *wire) {
    SheepRegion *sheep = entities;
    SheepOutbox *outbox = &sheep->outboxes[to];
    WIRE_LIST(wire, &outbox->crossing, ENTITIES_MAX, sheep_wire);
    WIRE_LIST(wire, &outbox->ghosts, ENTITIES_MAX, sheep_ghost_wire);
    Crossings *crossings = &sheep->region->crossings;
    LIST_EACH (one, &outbox->crossing) {
        crossings->all++;
        crossings->carried += look_lift(one->look) == LIFT_HELD;
        crossings->thrown += look_lift(one->look) >= LIFT_FLYING;
    }
}

void sheep_borders_take(void *entities, size_t count, Wire *wire) {
    SheepRegion *sheep = entities;
    for (Sheep one; count > 0 && sheep_read(wire, sheep->layout->side, &one); count--)
        route_one(sheep, &one, slot_bit(sheep->region->slot));
}

void sheep_borders_read(void *entities, Wire *wire) {
    SheepRegion *sheep = entities;
    sheep_borders_take(sheep, wire_count(wire, 0, ENTITIES_MAX), wire);
    for (size_t left = wire_count(wire, 0, ENTITIES_MAX); left > 0; left--) {
        SheepGhost *ghost = LIST_PUSH(&sheep->outboxes[sheep->region->slot].ghosts);
        sheep_ghost_wire(wire, ghost);
        wire_check(wire, chunks_cover(sheep->layout->side, ghost->place));
    }
}
