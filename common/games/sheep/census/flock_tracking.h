/* flock_tracking.h: which of this census's flocks carries on each of the last one's.
 * A flock's successor is the one that got most of its sheep. A successor to several takes the id
 * and ring of the one that gave it most. Any other flock is new, and for a while makes for the
 * successor of the flock that gave it most. Ties go to the lower flock id, or the lower sheep id.
 */
#pragma once

#include "common/games/sheep/census/flocks.h"
#include "common/games/sheep/census/pieces.h"
#include "proto/base/index_map.h"

enum { PARTED_TICKS = 8 * TICKS_PER_S, PARTED_REACH_M = 25 };

/* The greatest passing of sheep to or from a flock. There was none if `sheep` is 0. */
typedef struct {
    uint32_t flock; /* the index of the one at the other end */
    uint32_t sheep;
} Overlap;

/* Where a flock of this census comes from. */
typedef struct {
    Overlap source;    /* from any old flock */
    Overlap inherited; /* from an old flock whose successor it is */
    uint32_t record;   /* its index among the ledger's flocks, until the census ends */
    uint32_t follows;  /* the index of the flock that it makes for, which is usually its own */
} Lineage;

/* Starts zeroed. */
typedef struct {
    const FlockShapes *found;
    Flocks *flocks;
    Tick tick;
    LIST(Lineage) lineages; /* beside `found` */
    LIST(uint32_t) old_ids; /* by an old flock's index */
    LIST(uint32_t) firsts;  /* by id >> shift: the index at which to start looking for it */
    unsigned shift;
    LIST(Overlap) successors; /* by an old flock's index */
    LIST(uint64_t) newcomers; /* lowest sheep id, then index */
} FlockTracking;

/* Gives each found flock a record among `flocks`: an old one's, or a new one. It uses up `origins`.
 */
void flock_tracking_begin(FlockTracking *tracking, const FlockShapes *found, PieceSums *origins,
                          Flocks *flocks, Tick tick);
/* Brings one's record up to date, but for its owner and ring. Call it once for each, in order. */
Flock *flock_tracking_update(FlockTracking *tracking, uint32_t index);
/* Removes the records that no flock has carried on. */
void flock_tracking_end(FlockTracking *tracking);
void flock_tracking_free(FlockTracking *tracking);
