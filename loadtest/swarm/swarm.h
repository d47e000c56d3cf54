/* swarm.h: runs the bots of a load test, over real WebSockets, on one thread.
 * A run is one or more steps. In each, more bots join over the ramp, and then all are measured. */
#pragma once

#include "common/game.h"
#include "loadtest/measure/swarm_record.h"
#include "loadtest/swarm/status_poller.h"

#include <stdio.h>

typedef enum { SWARM_WAITING, SWARM_RAMPING, SWARM_MEASURING, SWARM_STOPPING } SwarmPhase;

typedef struct {
    SwarmPhase phase;
    Micros elapsed, length; /* of the phase */
    uint32_t seated, bots;
    const Counters *counters;
} Progress;

typedef struct {
    SwarmPlan plan;
    const Url *urls;
    size_t url_count;
    const World *world;          /* needed if bots ask for a place */
    Micros start_at;             /* since 1970; 0 for at once */
    StatusPoller *status_poller; /* optional */
    FILE *samples;               /* optional: gets every measured gap and latency, as CSV */

    /* Called as each phase begins, and after each whole second of it. */
    void (*progress)(const Progress *progress);
    /* Says whether to go on from the record's last step to the next. */
    bool (*step_held)(void *context, const SwarmRecord *record);
    void *context;
} SwarmConfig;

/* Returns when the plan is done, or at SIGINT or SIGTERM, having given the seats up. */
void swarm_run(const SwarmConfig *config, SwarmRecord *record);
