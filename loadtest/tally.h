/* tally.h: what a swarm is asked to do, and everything that it counts while doing it. */
#pragma once

#include "loadtest/timing.h"

typedef enum { SCENARIO_SPREAD, SCENARIO_FOLD, SCENARIO_CHURN, SCENARIO_COUNT } Scenario;

enum { FOLD_LEASH_M = 150, FOLD_SHEEP_MIN = 1000 };

typedef struct {
    Scenario scenario;
    uint32_t bots, seed;
    Micros ramp, duration;
    bool decode_all; /* no bot shares a gallery */
} Plan;

/* Starts again when the ramp ends. */
typedef struct {
    Micros elapsed;
    Waits waits;
    Micros timed;         /* summed over bots: how long each expected snapshots */
    Micros missing;       /* summed over bots: how long each wanted a seat and had none */
    Histogram bits_per_s; /* one sample a bot */

    uint64_t sights, sights_near_fold, sheep_seen, dogs_seen;
    uint64_t sheep_sampled, sheep_moving;

    /* The swarm's own health. */
    Histogram lag_us;
    Micros lagging, cpu;
} Measures;

/* Over the whole run, ramp included. */
typedef struct {
    uint32_t joined, refused, scorers; /* bots, each counted once */
    uint64_t disconnects, resumed, seats_lost, protocol_errors;
    uint64_t leaves, drops, stalls; /* on purpose */
    uint64_t verified, mismatches, corrections;
    uint64_t scored;
    uint32_t dawns, day;
    Histogram resume_us;
    bool ramped, interrupted;
    char trouble[200]; /* why a connection last ended or was refused; safe to print */
    Measures measures;
} Tally;
