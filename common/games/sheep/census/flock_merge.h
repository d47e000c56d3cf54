/* flock_merge.h: the lead's half of the census.
 * It joins the pieces that borders have cut, decides every flock's id and marks, and answers
 * each shard. The outcome does not depend on how the flocks were cut, or on who was heard first. */
#pragma once

#include "common/games/sheep/census/flocks.h"
#include "common/games/sheep/valley/valley.h"
#include "common/games/sheep/world/terrain.h"

typedef struct FlockMerge FlockMerge;

FlockMerge *flock_merge_create(const Layout *layout, const Terrain *terrain,
                               const MarkRules *rules);
void flock_merge_destroy(FlockMerge *merge);

/* Forgets what it has heard. */
void flock_merge_begin(FlockMerge *merge);

/* Reads what census_take wrote in the shard at `slot`. False if it is malformed. */
bool flock_merge_read(FlockMerge *merge, unsigned slot, Wire *census);

/* Updates the ledger's flocks as of its tick. Its seats must have this census's places. */
void flock_merge_decide(FlockMerge *merge, Ledger *ledger);

/* Writes the verdict for census_apply in the shard at `slot`. */
void flock_merge_write_verdict(FlockMerge *merge, unsigned slot, Wire *wire);
