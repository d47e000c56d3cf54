#include "common/games/sheep/region/stepper.h"

#include "common/games/sheep/sim/exact/exact.h"
#include "common/games/sheep/sim/step/prepass.h"
#include "common/math/vec.h"

#define ZONE_STANDING_M 7.0f
#define ZONE_WIDEST_M 18.0f
#define ZONE_STRETCH_PER_SPEED 0.05f
#define ZONE_STRETCH_MOST 0.5f
#define ZONE_SLACK_M 0.01f /* so that rounding leaves no pressure outside a zone's box */
#define MENACE_STANDING 0.7f
#define MENACE_PER_SPEED 0.08f
#define MENACE_MOST 8.0f /* beyond any dog's, and within what fixed point holds */

Stepper *stepper_create(const Layout *layout, const Terrain *terrain, uint32_t seed, Simd simd) {
    size_t chunk_count = layout_chunk_count(layout);
    int blocks_across = layout->side * CHUNK_M / BLOCK_M + 3;
    Stepper *stepper = NEW(Stepper, 1);
    *stepper = (Stepper){.layout = layout,
                         .terrain = terrain,
                         .path = step_path(simd),
                         .seed = seed,
                         .chunk_count = chunk_count,
                         .herds = NEW(Herd, chunk_count),
                         .moods = NEW(uint8_t, chunk_count),
                         .surroundings = NEW(Surroundings, chunk_count),
                         .spacing_caches = NEW(SpacingCache, chunk_count),
                         .blocks_across = blocks_across,
                         .totals = NEW(Totals, (size_t)blocks_across * (size_t)blocks_across),
                         .flock = exact_flock_create(layout, terrain, seed)};
    return stepper;
}

void stepper_forget(Stepper *stepper, ChunkId chunk) {
    herd_free(&stepper->herds[chunk]);
    LIST_FREE(&stepper->surroundings[chunk].margin);
    LIST_FREE(&stepper->surroundings[chunk].zones);
    LIST_FREE(&stepper->spacing_caches[chunk].groups);
    LIST_FREE(&stepper->spacing_caches[chunk].nearby);
}

void stepper_destroy(Stepper *stepper) {
    if (!stepper)
        return;
    for (ChunkId chunk = 0; chunk < stepper->chunk_count; chunk++)
        stepper_forget(stepper, chunk);
    free(stepper->herds);
    free(stepper->moods);
    free(stepper->spacing_caches);
    LIST_FREE(&stepper->stepping);
    free(stepper->surroundings);
    free(stepper->totals);
    LIST_FREE(&stepper->zones);
    LIST_FREE(&stepper->occupied);
    LIST_FREE(&stepper->minds);
    LIST_FREE(&stepper->slots);
    LIST_FREE(&stepper->sorted_x);
    LIST_FREE(&stepper->sorted_y);
    LIST_FREE(&stepper->walls);
    exact_flock_destroy(stepper->flock);
    free(stepper);
}

Herd *stepper_herds(Stepper *stepper) {
    return stepper->herds;
}

static Zone zone_of(const AvatarGhost *dog) {
    float speed = vec_length(dog->motion.velocity);
    float stretch = MIN(ZONE_STRETCH_PER_SPEED * speed, ZONE_STRETCH_MOST);
    Zone zone = {.seat = dog->seat,
                 .place = dog->motion.place,
                 .stretch = vec_scale(vec_unit(dog->motion.velocity), stretch),
                 .radius_m = MIN(ZONE_STANDING_M + speed, ZONE_WIDEST_M),
                 .menace = MIN(MENACE_STANDING + MENACE_PER_SPEED * speed, MENACE_MOST)};
    zone.longest_m = zone.radius_m * (1 + stretch);
    /* Along either axis, it reaches no further than this circle does. */
    zone.box = box_around(vec_along(zone.place, zone.stretch, zone.radius_m / 2),
                          zone.radius_m * (1 + stretch / 2) + ZONE_SLACK_M);
    return zone;
}

static void assign_zones(Stepper *stepper, const AvatarGhosts *dogs) {
    int side = stepper->layout->side;
    Box ground = box_around(layout_centre(stepper->layout), layout_centre(stepper->layout).x);
    stepper->zones.count = 0;
    LIST_EACH (dog, dogs) {
        Zone zone = zone_of(dog);
        if (box_distance(ground, zone.place) > 0)
            continue;
        ChunkRange near = chunks_under(side, zone.box);
        for (int row = near.top; row <= near.bottom; row++) {
            for (int column = near.left; column <= near.right; column++) {
                int chunk = row * side + column;
                if (stepper->moods[chunk] == MOOD_NONE)
                    continue;
                stepper->moods[chunk] = MOOD_RESTLESS;
                *LIST_PUSH(&stepper->surroundings[chunk].zones) = (uint32_t)stepper->zones.count;
            }
        }
        *LIST_PUSH(&stepper->zones) = zone;
    }
}

PREFETCHER prefetch_for_step(const Stepper *stepper, ChunkId chunk) {
    const Herd *herd = &stepper->herds[chunk];
    const SpacingCache *spacing_cache = &stepper->spacing_caches[chunk];
    LIST_PREFETCH(&terrain_ground(stepper->terrain, chunk)->walls);
    LIST_PREFETCH(&stepper->surroundings[chunk].margin);
    if (stepper->moods[chunk] == MOOD_CALM) {
        HERD_PREFETCH(herd, id, reactivity);
        LIST_PREFETCH(&spacing_cache->groups);
        LIST_PREFETCH(&spacing_cache->nearby);
    } else {
        LIST_PREFETCH(&stepper->surroundings[chunk].zones);
    }
}

void stepper_step(Stepper *stepper, const ChunkIds *chunks, const SheepGhosts *ghosts,
                  const AvatarGhosts *dogs, Tick tick, uint32_t *work) {
    if (stepper->layout->sheep.model != MODEL_GRID) {
        exact_flock_step(stepper->flock, stepper->herds, chunks, dogs, tick);
        return;
    }
    stepper->stepping.count = 0;
    LIST_EACH (chunk, chunks) {
        REQUIRE(chunk == chunks->items || chunk[-1] < *chunk);
        if (stepper->herds[*chunk].count == 0)
            continue;
        stepper->moods[*chunk] = MOOD_CALM;
        *LIST_PUSH(&stepper->stepping) = *chunk;
    }
    assign_zones(stepper, dogs);
    Prepass prepass = prepass_begin(stepper, ghosts);
    LIST_EACH (chunk, &stepper->stepping) {
        prepass_round(&prepass, *chunk);
        ChunkId next = *LIST_AHEAD(&stepper->stepping, chunk, 1);
        prefetch_for_step(stepper, next);
        uint32_t done = stepper->path->step(stepper, *chunk, next, tick);
        if (work)
            work[*chunk] += done;
        stepper->surroundings[*chunk].margin.count = stepper->surroundings[*chunk].zones.count = 0;
    }

    LIST_EACH (chunk, &stepper->stepping)
        stepper->moods[*chunk] = MOOD_NONE;
    LIST_EACH (block, &stepper->occupied)
        stepper->totals[*block] = (Totals){{0}};
    stepper->occupied.count = 0;
}
