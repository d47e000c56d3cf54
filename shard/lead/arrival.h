/* arrival.h: where a dog starts that has asked for a place.
 * It may join a friend, but it is not set down beside somebody's flock while there is other room:
 * a raider has to run in, and can be seen coming. */
#pragma once

#include "shard/lead/ledger.h"
#include "shard/lead/spots.h"

#define ARRIVAL_CLEARANCE_M 20.0f
#define ARRIVAL_SHIFT_M 33.0f

typedef struct {
    Tick surveyed;
    Spots owned_flocks;
} Arrivals;

Vec arrival_place(Arrivals *arrivals, const Layout *layout, const Ledger *ledger, Vec asked);
