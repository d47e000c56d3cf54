/* spawn_points.h: where in the valley a new dog or flock is put down, for the spawner.
 * Its chances come from the seed and the tick, and each place that it gives keeps later ones away.
 */
#pragma once

#include "common/games/sheep/census/flocks.h"
#include "common/games/sheep/spawn/spatial_grid.h"
#include "common/games/sheep/valley/valley.h"
#include "common/games/sheep/world/terrain.h"
#include "proto/base/hash.h"

#define SPAWN_EDGE_M 12.0f /* the margin along a hedge or the rim */

typedef struct {
    uint64_t score_and_busy_at;
    const SeatEntry *entry;
} WaitingDog;

/* Start it with the first four fields. What they point at must outlive it. */
typedef struct {
    const SupplyRules *rules;
    const Layout *layout;
    const Terrain *terrain;
    uint32_t seed;

    /* The valley as of the last census, with the dogs placed since, and this frame's flocks. */
    uint32_t surveyed; /* a census_number */
    size_t flocks_surveyed;
    Tick tick; /* of that frame */
    Rng rng;
    SpatialGrid dogs, flocks, free_flocks;
    LIST(WaitingDog) waiting; /* a heap, with the most deserving first */
    uint32_t crowd;           /* sheep round the folds at the last census */
    uint32_t newcomers;       /* a short walk from a fold */
    float fullness, crowding; /* 0 to 1: with sheep, and with sheep or dogs */

    uint32_t crowd_since_census; /* the caller clears it */
} SpawnPoints;

/* Comes before any of the rest in each frame. A second call does nothing. */
void spawn_points_survey(SpawnPoints *points, const Ledger *ledger, const Frame *frame,
                         int64_t loose);
void spawn_points_free(SpawnPoints *points);

/* Queues the dogs that have been without a flock, the lowest scorers first. */
void spawn_points_queue_dogs(SpawnPoints *points, const Ledger *ledger, const Frame *frame);
void spawn_points_keep_people_without_sheep(SpawnPoints *points, const Ledger *ledger);

Vec spawn_points_dog(SpawnPoints *points, GroundShare share, float within_m);
Vec spawn_points_person(SpawnPoints *points, GroundShare share);
uint16_t spawn_points_flock_size(SpawnPoints *points);

/* Each places a flock whose size is set, and is false if it finds no room. The first tries the
 * queue of dogs and then, unless the valley is full, quiet ground; the second only the queue. */
bool spawn_points_flock(SpawnPoints *points, Spawn *spawn);
bool spawn_points_flock_near_person(SpawnPoints *points, Spawn *spawn);
bool spawn_points_pasture_flock(SpawnPoints *points, float outer_m, Spawn *release);
