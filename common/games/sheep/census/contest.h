/* contest.h: the contest for one flock: which dog has a claim on it, and against whom. */
#pragma once

#include "common/games/sheep/census/marks.h"
#include "common/games/sheep/spawn/spatial_grid.h"

/* What every contest of one census needs to know. It starts zeroed, but for the rules. */
typedef struct {
    MarkRules rules;
    Ledger *ledger;
    Bytes
        standing; /* by seat; far smaller than the ledger's seats, so that it stays in the cache */
    SpatialGrid newcomers;
} Contests;

/* The sums of one kind over one flock. */
typedef struct {
    const PieceSum *items;
    size_t count;
} FlockSums;

void contests_begin(Contests *contests, Ledger *ledger, int side);
/* Sets the flock's owner and ring. Returns the mark that all its sheep take, or SEAT_NONE. */
Seat contest_decide(Contests *contests, Flock *flock, Box box, FlockSums pressures,
                    FlockSums marks);
/* Once the ledger has only this census's flocks: notes that their owners are busy. */
void contests_end(Contests *contests);
void contests_free(Contests *contests);
