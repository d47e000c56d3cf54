/* bench.h: runs a LocalCluster at full speed, and says what each part of a tick cost. */
#pragma once

#include "common/game.h"
#include "common/math/simd.h"
#include "shard/lead/lead_config.h"
#include "shard/status/status.h"
#include "shard/stopwatch.h"

enum { BENCH_WARM_UP_TICKS = 150 }; /* in which every house dog is seated, and sets to work */
#define BENCH_CROWD_M 150.0f

typedef struct {
    GameConfig game; /* already adjusted to the size and the number kept loose */
    uint32_t house_dogs;
    uint32_t entities; /* kept loose; 0 for an ordinary day */
    uint32_t ticks;    /* measured, after the warm-up */
    uint32_t shards, gateways;
    uint32_t seed;
    Simd simd;
    bool crowd; /* every avatar works within BENCH_CROWD_M of the goal */
} BenchConfig;

static inline LeadConfig bench_lead_config(const BenchConfig *config) {
    return (LeadConfig){.game = config->game,
                        .seed = config->seed,
                        .day_ticks =
                            MAX(10 * 60 * TICKS_PER_S, BENCH_WARM_UP_TICKS + config->ticks + 1),
                        .house_dogs = config->house_dogs,
                        .house = {SKILL_SHARP, 50},
                        .house_within_m = config->crowd ? BENCH_CROWD_M : 0};
}

/* Times are thread CPU, in milliseconds a tick. */
typedef struct {
    uint64_t hash;
    Status status;              /* at the end, so its counts include the warm-up */
    uint32_t entities;          /* as configured, or else as many as were loose at the end */
    double tick_ms, gateway_ms; /* of all shards, and of all gateways */
    double critical_ms, worst_critical_ms; /* the lead's own work and the slowest shard's */
    double shard_ms[SHARDS_MAX];           /* the first includes what the lead does alone */
    double phases_ms[PHASE_COUNT];
    struct {
        double lead_out, shard_in_max, gateway_in_max; /* the lead is not among those shards */
    } link_mbps;
    double peak_resident_mb; /* of the whole process, with the gateways and the bots */
    uint64_t crossings;      /* entities and avatars handed from shard to shard */
    bool grabbing;
    uint64_t carried_across, thrown_across; /* entities, over borders that stood still */
    double moving_share;
    uint64_t bytes, plain_bytes;
    uint32_t scorers;                   /* so far that day */
    uint64_t figures[GAME_FIGURES_MAX]; /* the game's own, in its order */
} BenchResult;

const char *bench_phase_name(Phase phase);
void bench_run(const BenchConfig *config, BenchResult *result);
