/* swarm.h: runs the bots of a load test, over real WebSockets, on one thread. */
#pragma once

#include "common/os/address.h"
#include "loadtest/tally.h"

typedef struct {
    bool measuring;
    Micros elapsed; /* of the ramp, or of the measurement */
    uint32_t seated;
    const Tally *tally;
} Progress;

typedef struct {
    Plan plan;
    const Url *urls;
    size_t url_count;
    const Layout *layout; /* needed in the fold scenario */
    /* Called as the ramp and the measurement begin, and after each whole second of them. */
    void (*progress)(const Plan *plan, const Progress *progress);
} SwarmConfig;

/* Returns when the plan is done, or at SIGINT or SIGTERM, having given the seats up. */
void swarm_run(const SwarmConfig *config, Tally *result);
