#include "shard/region/region_step.h"

#include "proto/cluster/feed.h"

enum { AVATAR_WORK = 150 }; /* roughly in nanoseconds a tick */

Region *region_create(const World *world, uint32_t seed, Simd simd, const Map *map, Slot slot) {
    Region *region = NEW(Region, 1);
    *region = (Region){.world = *world,
                       .seed = seed,
                       .simd = simd,
                       .game = game_shards[world->game],
                       .slot = slot,
                       .owners_near = NEW(SlotSet, world_chunk_count(world)),
                       .work = NEW(uint32_t, world_chunk_count(world))};
    region_set_map(region, map);
    region->entities = region->game->create(region);
    return region;
}

void region_destroy(Region *region) {
    if (!region)
        return;
    region->game->destroy(region->entities);
    for (unsigned slot = 0; slot < SHARDS_MAX; slot++) {
        LIST_FREE(&region->outboxes[slot].crossing);
        LIST_FREE(&region->outboxes[slot].ghosts);
    }
    map_free(&region->map);
    LIST_FREE(&region->avatars);
    LIST_FREE(&region->chunks);
    free(region->owners_near);
    free(region->work);
    free(region);
}

void region_set_map(Region *region, const Map *map) {
    map_copy(&region->map, map);
    LIST_EACH (chunk, &region->chunks)
        region->owners_near[*chunk] = 0;
    region->chunks.count = 0;
    region->neighbours = 0;
    for (ChunkId chunk = 0; chunk < map->owners.count; chunk++) {
        if (map->owners.items[chunk] != region->slot)
            continue;
        *LIST_PUSH(&region->chunks) = chunk;
        region->owners_near[chunk] = map_owners_near(map, chunk);
        region->neighbours |= region->owners_near[chunk] & ~slot_bit(region->slot);
    }
}

void region_add_avatar(Region *region, const Avatar *avatar) {
    Avatar *gap = LIST_PUSH(&region->avatars);
    for (; gap > region->avatars.items && gap[-1].seat > avatar->seat; gap--)
        *gap = gap[-1];
    *gap = *avatar;
}

static void remove_avatars(Region *region, const Seats *leaves) {
    Bytes gone = {0};
    LIST_EACH (seat, leaves)
        bit_set(&gone, *seat);
    size_t kept = 0;
    LIST_EACH (avatar, &region->avatars) {
        if (!bit_test(&gone, avatar->seat))
            region->avatars.items[kept++] = *avatar;
    }
    region->avatars.count = kept;
    LIST_FREE(&gone);
}

static void start_counting_work(Region *region) {
    LIST_EACH (chunk, &region->chunks)
        region->work[*chunk] = 0;
    LIST_EACH (avatar, &region->avatars)
        region->work[chunk_at(region->map.side, avatar->motion.place)] += AVATAR_WORK;
}

static void apply_input(const Region *region, Avatar *avatar, Input input, Tick tick) {
    world_move(&region->world, &avatar->motion, input);
    avatar->applied++;
    avatar->standing = false;
    if (region->game->act)
        region->game->act(&region->world, avatar, input, tick);
}

static void step_avatars(Region *region, const Frame *frame) {
    size_t next = 0;
    LIST_EACH (avatar, &region->avatars) {
        avatar->standing = true;
        for (; next < frame->steps.count && frame->steps.items[next].seat <= avatar->seat; next++) {
            if (frame->steps.items[next].seat == avatar->seat)
                apply_input(region, avatar, frame->steps.items[next].input, frame->tick);
        }
    }
}

/* Each newcomer is made by whoever owns its place, and then routed like any other. */
static void add_newcomers(Region *region, const Frame *frame) {
    LIST_EACH (join, &frame->joins) {
        Avatar avatar = {.seat = join->seat, .tenancy = join->tenancy, .motion.place = join->place};
        if (region_owner_at(region, join->place) == region->slot)
            region_add_avatar(region, &avatar);
    }
}

void region_step(Region *region, const Frame *frame, Span from_lead) {
    /* Entities see this shard's avatars as they see a neighbour's: as of the last tick. */
    LIST_EACH (avatar, &region->avatars)
        *LIST_PUSH(&region->outboxes[region->slot].ghosts) = avatar_ghost(avatar);
    if (frame->leaves.count > 0)
        remove_avatars(region, &frame->leaves);
    if (frame->tick % TICKS_PER_CENSUS == 0)
        start_counting_work(region);
    region->game->step(region->entities, frame, from_lead);
    step_avatars(region, frame);
    add_newcomers(region, frame);
}

uint32_t region_entity_count(const Region *region) {
    size_t count = 0;
    LIST_EACH (chunk, &region->chunks)
        count += region->game->count(region->entities, *chunk);
    return (uint32_t)count;
}

void region_write_census(Region *region, Wire *wire) {
    wire_count(wire, region->avatars.count, SEATS_MAX);
    LIST_EACH (avatar, &region->avatars)
        avatar_sighting_wire(
            wire, &(AvatarSighting){avatar->seat, avatar->motion.place, avatar->game_state});
    if (region->game->write_census)
        region->game->write_census(region->entities, wire);
}

uint64_t region_hash(const Region *region) {
    uint64_t hash = region->game->hash(region->entities);
    LIST_EACH (avatar, &region->avatars)
        hash += avatar_hash(avatar);
    return hash;
}
