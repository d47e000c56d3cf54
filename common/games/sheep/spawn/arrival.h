/* arrival.h: where a dog starts that has asked for a place.
 * It may join a friend, but while there is other room it is not set down on top of a dog, nor
 * beside somebody's flock: a raider has to run in, and can be seen coming. */
#pragma once

#include "common/games/sheep/census/flocks.h"
#include "common/games/sheep/spawn/spatial_grid.h"
#include "common/games/sheep/world/layout.h"

#define ARRIVAL_APART_M 3.0f
#define ARRIVAL_CLEARANCE_M 20.0f
#define ARRIVAL_SHIFT_M 33.0f

typedef struct {
    uint32_t surveyed; /* a census_number */
    SpatialGrid owned_flocks, dogs;
} Arrivals;

Vec arrival_place(Arrivals *arrivals, const Layout *layout, const Ledger *ledger, Vec asked);
void arrivals_free(Arrivals *arrivals);
