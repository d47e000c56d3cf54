/* siting.h: where in the valley a new dog or flock is put down, for the supply.
 * Its dice come from the seed and the tick, and each place that it gives keeps later ones away. */
#pragma once

#include "common/sim/terrain.h"
#include "common/sim/valley.h"
#include "proto/hash.h"
#include "shard/lead/ledger.h"
#include "shard/lead/spots.h"

#define SITING_EDGE_M 12.0f /* the margin along a hedge or the rim */

typedef struct {
    const SupplyRules *rules;
    const Layout *layout;
    const Terrain *terrain;
    uint32_t seed;

    /* The valley as of the frame being closed. */
    Tick surveyed;
    Dice dice;
    Spots dogs, flocks;
    LIST(const SeatEntry *) waiting; /* the most deserving last */
    uint32_t crowd;                  /* sheep round the folds at the last census */
    float fullness;                  /* 0 to 1 */

    uint32_t crowd_since_census; /* the caller clears it */
} Siting;

/* Comes before any of the rest in each frame. A second call does nothing. */
void siting_survey(Siting *siting, const Ledger *ledger, const Frame *frame, int64_t loose);
void siting_free(Siting *siting);

/* Queues the dogs that have been without a flock, the lowest scorers first. */
void siting_queue_dogs(Siting *siting, const Ledger *ledger, const Frame *frame);
void siting_keep_people_without_sheep(Siting *siting);

Vec siting_dog(Siting *siting, float within_m);
uint16_t siting_flock_size(Siting *siting);

/* Each places a flock whose size is set, and is false if it finds no room. The first tries the
 * queue of dogs and then quiet ground; the second only the queue. */
bool siting_flock(Siting *siting, Delivery *delivery);
bool siting_flock_near_dog(Siting *siting, Delivery *delivery);
bool siting_pasture_flock(Siting *siting, float outer_m, Release *release);
