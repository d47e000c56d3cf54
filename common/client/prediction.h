/* prediction.h: a client's numbered inputs, and where they will put its avatar.
 * It runs the server's own move on the same inputs, so it is exact, and a correction is a fault
 * worth counting. Its only clock is the ticks in snapshots. */
#pragma once

#include "common/game.h"
#include "proto/player/input_ring.h"
#include "proto/player/player.h"

/* How many inputs are still unapplied when a snapshot comes. */
typedef struct {
    uint32_t snapshots, least; /* since the last review */
    uint32_t usual, to_skip;
} InputDelay;

/* Starts zeroed. */
typedef struct {
    InputRing inputs;
    Motion after[INPUT_RING_SIZE]; /* each input, from the last applied on, by number */
    bool placed;                   /* a snapshot has shown the avatar */
    unsigned due;                  /* how many inputs may be made now */
    InputDelay delay;
    uint64_t corrections;
} Prediction;

/* Picks up after a welcome. True if the inputs so far still count, to be sent again as needed. */
bool prediction_welcome(Prediction *prediction, const Welcome *welcome);

/* Checks the avatar in a snapshot, which came `ticks` after the one before. */
void prediction_confirm(Prediction *prediction, const World *world, const Snapshot *snapshot,
                        uint32_t ticks);

/* Lets that many more inputs be made, as far as there is room for them. */
void prediction_allow(Prediction *prediction, uint32_t ticks);

/* Makes one that is due. */
void prediction_step(Prediction *prediction, const World *world, Input input);

/* The avatar after every input made. */
Motion prediction_motion(const Prediction *prediction);
