/* judge.h: the lead's half of the census.
 * It joins every shard's pieces into flocks, decides heirs, control and marks, and answers each
 * shard. The outcome does not depend on how the flocks were cut, or on who was heard first. */
#pragma once

#include "common/sim/terrain.h"
#include "common/sim/valley.h"
#include "shard/lead/ledger.h"

typedef struct Judge Judge;

Judge *judge_create(const Layout *layout, const Terrain *terrain, const MarkRules *rules);
void judge_destroy(Judge *judge);

/* Forgets what it has heard. */
void judge_begin(Judge *judge);

/* Reads what census_take wrote in the shard at `slot`. False if it is malformed. */
bool judge_hear(Judge *judge, unsigned slot, Wire *census);

/* Updates the ledger's flocks, and its seats' place, barked_at and busy_at, as of its tick. */
void judge_decide(Judge *judge, Ledger *ledger);

/* Writes the verdict for census_apply in the shard at `slot`. */
void judge_answer(Judge *judge, unsigned slot, Wire *verdict);
