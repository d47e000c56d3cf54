/* counters.h: what a swarm is asked to do, and everything that it counts while doing it.
 * The counters of swarms that ran side by side merge into that of one larger swarm. */
#pragma once

#include "loadtest/measure/refusal_counts.h"
#include "loadtest/measure/timing.h"

/* Hosts know the crowd as "fold". */
typedef enum {
    SCENARIO_SPREAD,
    SCENARIO_CROWD,
    SCENARIO_CHURN,
    SCENARIO_SPOT,
    SCENARIO_COUNT
} Scenario;
const char *scenario_name(Scenario scenario);

enum { GOAL_LEASH_M = 150, CROWD_ENTITIES_MIN = 1000, OUTAGE_S = 2 };

/* A round trip takes `delay`, and up to `jitter` more. Each direction has half of both. */
typedef struct {
    Micros delay, jitter;
} SlowNetwork;

static inline Micros slow_network_most(SlowNetwork network) {
    return network.delay + network.jitter;
}

typedef struct {
    Scenario scenario;
    uint32_t bots; /* in all, or at the last step */
    uint32_t step; /* bots added at a time; 0 for all at once */
    uint32_t seed;
    uint32_t tag;          /* tells it from other swarms with that seed; 0 if it is alone */
    Micros ramp, duration; /* of each step */
    uint32_t stall_percent, flooders, flood_rate;
    SlowNetwork network;
    bool decode_all;  /* no bot shares a decode cache */
    const char *code; /* to join with, or null */
} SwarmPlan;

/* Sums over samples of the lead's status. Each is of the busiest shard or gateway. */
typedef struct {
    uint64_t samples, paused; /* or recovered since the sample before */
    uint64_t milliticks_per_s, shard_load_us;
    uint64_t gateway_samples, gateway_cpu_permille;
} ServerLoad;
void server_load_merge(ServerLoad *into, const ServerLoad *from);
void server_load_wire(Wire *wire, ServerLoad *load);

/* Starts again when a ramp ends. */
typedef struct {
    Micros elapsed;
    Waits waits;
    Micros timed;         /* summed over bots: how long each expected snapshots */
    Micros missing;       /* summed over bots: how long each wanted a seat and had none */
    Histogram bits_per_s; /* one sample a bot */

    uint64_t observations, observations_near_goal, entities_seen, avatars_seen;
    uint64_t entities_sampled, entities_moving;
    uint64_t grabbers_sampled, entities_lifted; /* in a world with grabbing */
    uint64_t ticks;                             /* that snapshots showed passing */
    ServerLoad server;

    /* The swarm's own health. */
    Histogram lag_us;
    Micros lagging, cpu;
    uint64_t holdups; /* summed over bots: lags long enough to make a snapshot late */
} Measures;

/* Over the whole run so far, ramps included. */
typedef struct {
    uint64_t joined, refused, scorers; /* bots, each counted once */
    uint64_t disconnects, resumed, seats_lost, protocol_errors;
    uint64_t leaves, drops, stalls;                 /* on purpose, in churn */
    uint64_t stalled, flooded, flooder_disconnects; /* bots; frames; times that a flooder was */
    uint64_t verified, mismatches, corrections;
    uint64_t bytes, scored;
    uint64_t dawns, day, tick;
    Histogram resume_us;
    RefusalCounts refusals;
    bool ramped, interrupted;
    bool outage;       /* as the step ended, no bot had a seat and a snapshot within OUTAGE_S */
    bool no_entities;  /* the game that the bots found keeps none loose */
    char trouble[200]; /* why a connection last ended or was refused; safe to print */
    Measures measures;
} Counters;

/* If one swarm measured for less time than the other, its bots count as missing for the rest. The
 * swarm's own health is that of the worse. */
void counters_merge(Counters *into, uint32_t into_bots, const Counters *from, uint32_t from_bots);

/* Read into zeroed counters. A record keeps `outage` and `no_entities` apart, since its first
 * version had neither. */
void counters_wire(Wire *wire, Counters *counters);

double counters_missing_share(const SwarmPlan *plan, const Counters *counters);

/* 0 when there is no whole. */
static inline double ratio(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}
