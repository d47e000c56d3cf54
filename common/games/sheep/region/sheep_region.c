#include "common/games/sheep/region/sheep_region.h"

#include "proto/cluster/feed.h"

/* Counted work, roughly in nanoseconds a tick, for all that is done to a sheep beside the step. */
enum { SHEEP_CARE_WORK = 25 };

void *sheep_region_create(Region *region) {
    SheepRegion *sheep = NEW(SheepRegion, 1);
    sheep->region = region;
    sheep->layout = layout_of(&region->world);
    sheep->terrain = terrain_create(sheep->layout);
    sheep->stepper = stepper_create(sheep->layout, sheep->terrain, region->seed, region->simd);
    sheep->herds = stepper_herds(sheep->stepper);
    sheep->census = census_create(sheep->layout, sheep->terrain);
    sheep->ghost_reach_m = SHEEP_REACH_M;
    return sheep;
}

void sheep_region_destroy(void *entities) {
    SheepRegion *sheep = entities;
    for (unsigned slot = 0; slot < SHARDS_MAX; slot++) {
        LIST_FREE(&sheep->outboxes[slot].crossing);
        LIST_FREE(&sheep->outboxes[slot].ghosts);
    }
    census_destroy(sheep->census);
    stepper_destroy(sheep->stepper);
    terrain_destroy(sheep->terrain);
    LIST_FREE(&sheep->loose);
    LIST_FREE(&sheep->gestures);
    LIST_FREE(&sheep->homes);
    LIST_FREE(&sheep->occupied);
    free(sheep);
}

const ChunkIds *sheep_region_occupied(SheepRegion *sheep) {
    sheep->occupied.count = 0;
    LIST_EACH (chunk, &sheep->region->chunks) {
        if (sheep->herds[*chunk].count > 0)
            *LIST_PUSH(&sheep->occupied) = *chunk;
    }
    return &sheep->occupied;
}

static void remove_all(SheepRegion *sheep) {
    LIST_EACH (chunk, &sheep->region->chunks)
        herd_free(&sheep->herds[*chunk]);
    sheep->outboxes[sheep->region->slot].ghosts.count = 0;
}

static void remove_marks(SheepRegion *sheep, const Seats *leaves) {
    Bytes gone = {0};
    LIST_EACH (seat, leaves)
        bit_set(&gone, *seat);
    LIST_EACH (chunk, &sheep->region->chunks) {
        Herd *herd = &sheep->herds[*chunk];
        for (size_t i = 0; i < herd->count; i++)
            herd->mark[i] = bit_test(&gone, herd->mark[i]) ? SEAT_NONE : herd->mark[i];
    }
    LIST_FREE(&gone);
}

static void step_herds(SheepRegion *sheep, const AvatarGhosts *dogs, const Frame *frame) {
    Region *region = sheep->region;
    const ChunkIds *occupied = sheep_region_occupied(sheep);
    bool counting = frame->tick % TICKS_PER_CENSUS == 0;
    if (counting) {
        LIST_EACH (chunk, occupied)
            region->work[*chunk] += (uint32_t)sheep->herds[*chunk].count * SHEEP_CARE_WORK;
    }
    if (!frame->paused)
        stepper_step(sheep->stepper, occupied, &sheep->outboxes[region->slot].ghosts, dogs,
                     frame->tick, counting ? region->work : NULL);
}

/* Hands press on no sheep. Those that they have lifted sit out the step, and are routed loose. */
static void step_pasture(SheepRegion *sheep, const AvatarGhosts *hands, const Frame *frame) {
    Lifting lifting = {sheep->layout, sheep->region->seed, frame, sheep->herds, &sheep->loose};
    lifts_take_up(&lifting, sheep_region_occupied(sheep));
    step_herds(sheep, &(AvatarGhosts){0}, frame);
    if (!frame->paused)
        lifts_step(&sheep->gestures, &lifting, hands);
}

/* A new flock is made by whoever owns its place, and then routed like any other sheep. */
static void add_flocks(SheepRegion *sheep, const Frame *frame) {
    const Region *region = sheep->region;
    LIST_EACH (spawn, &frame->spawns) {
        if (region_owner_at(region, spawn->place) != region->slot)
            continue;
        for (unsigned i = 0; i < spawn->count; i++)
            *LIST_PUSH(&sheep->loose) =
                sheep_born(sheep->layout, region->seed, spawn, i, frame->tick);
    }
}

void sheep_region_step(void *entities, const Frame *frame, Span from_lead) {
    (void)from_lead;
    SheepRegion *sheep = entities;
    LIST_DRAIN(&sheep->loose);
    if (frame->dawn)
        remove_all(sheep);
    if (frame->leaves.count > 0)
        remove_marks(sheep, &frame->leaves);
    if (layout_is_pasture(sheep->layout))
        step_pasture(sheep, region_nearby_avatars(sheep->region), frame);
    else
        step_herds(sheep, region_nearby_avatars(sheep->region), frame);
    add_flocks(sheep, frame);
}
