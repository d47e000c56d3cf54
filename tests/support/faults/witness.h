/* witness.h: plays every frame that a World's lead closes on one untroubled shard, and fails the
 * World as soon as the cluster, a player or the disk disagrees with that. */
#pragma once

#include "common/view/client.h"
#include "gateway/room.h"
#include "tests/support/faults/world.h"

/* How things stood after one tick. */
typedef struct {
    Tick tick;
    Bytes frame;
    uint64_t hash; /* 0 if no checkpoint could fall on it */
    uint32_t loose, home, flying;
    LIST(uint64_t) pictures; /* a digest for each chunk, at a snapshot's tick */
    Dogs dogs;
    DayScores ended; /* at a dawn; otherwise its day is 0 */
} Truth;
typedef LIST(Truth) Truths;

typedef struct {
    World *world;
    uint32_t max_players, grace_ticks; /* as promised, whatever the lead is told */
    Room *room;
    uint64_t run_id;
    Truths truths;  /* from tick 1 */
    Truths undone;  /* with an excuse */
    Tick seen;      /* the latest that a player has been shown */
    Tick checked;   /* the last that was compared */
    uint32_t undos; /* that a player could have noticed */
    Tick undone_until;

    /* Excuses, for the next lead that starts. */
    uint32_t ticks_at_risk;
    uint32_t refusals_made_good; /* as of when the lead last began saving again */
    bool was_failing;
    bool damage_done;

    uint64_t rounds_compared, hashes_compared, pictures_compared;
} Witness;

void witness_free(Witness *witness);

/* For the World's hooks. */
void witness_lead_started(Witness *witness);
void witness_lead_ran(Witness *witness);

/* After a client has read a snapshot. */
void witness_snapshot(Witness *witness, const Client *client);

/* Once the lead has stopped cleanly: the score store, and a replay of the data directory.
 * Returns the sum of all the days' scores. */
uint32_t witness_close(Witness *witness);

static inline Tick witness_head(const Witness *witness) {
    return (Tick)witness->truths.count;
}
