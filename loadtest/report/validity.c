#include "loadtest/report/validity.h"

#include "common/text/counted.h"

#include <inttypes.h>

/* A slow server leaves the swarm's loop idle and punctual, and a machine that is merely busy makes
 * it late by a few time slices, so neither comes near these. */
#define LAG_MAX MILLISECONDS(500)
#define LAGGING_SHARE_MAX 0.05
#define CPU_SHARE_MAX 0.9

/* Loose enough for a gateway to be killed in a short run. */
#define MISSING_SHARE_MAX 0.25

#define NEAR_GOAL_SHARE_MIN 0.99
#define MOVING_SHARE_MIN 0.25

/* In a world with grabbing, entities that nobody lifts are next to no work. */
#define LIFTED_PER_GRABBER_MIN 0.1

#define SWARM_ADVICE "give it a core of its own, or use fewer bots"
#define CROWD_ADVICE "the fold scenario needs a server started with --valley crowd"

bool validity_swarm_kept_up(const Measures *measures, Error *reason) {
    double lagging = ratio(measures->lagging, measures->elapsed);
    double cpu = ratio(measures->cpu, measures->elapsed);
    if (measures->lag_us.max > LAG_MAX)
        return FAIL(reason, "the swarm fell behind: it was held up for %.0f ms; " SWARM_ADVICE,
                    ratio(measures->lag_us.max, MILLISECONDS(1)));
    if (lagging > LAGGING_SHARE_MAX)
        return FAIL(reason, "the swarm fell behind for %.0f%% of the time; " SWARM_ADVICE,
                    100 * lagging);
    if (cpu > CPU_SHARE_MAX)
        return FAIL(reason, "the swarm fell behind: it used %.0f%% of its one core; use fewer bots",
                    100 * cpu);
    return true;
}

static bool bots_were_there(const SwarmPlan *plan, const Counters *counters, Error *reason) {
    double missing = counters_missing_share(plan, counters);
    if (counters->joined < plan->bots)
        error_set(reason, "only %" PRIu64 " of %s got a seat", counters->joined,
                  counted(plan->bots, "bots").text);
    else if (missing > MISSING_SHARE_MAX)
        error_set(reason, "bots were without a seat for %.0f%% of the time", 100 * missing);
    else if (counters->measures.waits.gap_us.count == 0)
        error_set(reason, "no bot was ever sent a snapshot");
    else
        return true;
    return counters->trouble[0] && FAIL(reason, "%s (last: %s)", reason->text, counters->trouble);
}

static bool goal_was_crowded(const Counters *counters, Error *reason) {
    const Measures *measures = &counters->measures;
    double entities = ratio(measures->entities_seen, measures->observations);
    double near = ratio(measures->observations_near_goal, measures->observations);
    double moving = ratio(measures->entities_moving, measures->entities_sampled);
    if (counters->no_entities)
        return near >= NEAR_GOAL_SHARE_MIN ||
               FAIL(reason, "bots were within %d m of the goal for only %.1f%% of the time",
                    GOAL_LEASH_M, 100 * near);
    if (entities <= CROWD_ENTITIES_MIN)
        return FAIL(reason, "bots were sent %.0f sheep on average, not over %d; " CROWD_ADVICE,
                    entities, CROWD_ENTITIES_MIN);
    if (near < NEAR_GOAL_SHARE_MIN)
        return FAIL(reason,
                    "bots were within %d m of the fold for only %.1f%% of the time; " CROWD_ADVICE,
                    GOAL_LEASH_M, 100 * near);
    if (moving < MOVING_SHARE_MIN)
        return FAIL(reason, "only %.0f%% of the sheep in view were moving; " CROWD_ADVICE,
                    100 * moving);
    return true;
}

static bool grabbers_were_busy(const Measures *measures, Error *reason) {
    double lifted = ratio(measures->entities_lifted, measures->grabbers_sampled);
    return measures->grabbers_sampled == 0 || lifted >= LIFTED_PER_GRABBER_MIN ||
           FAIL(reason,
                "only %.0f sheep were held or in the air for every 100 hands in view; "
                "the pasture is held, or short of sheep",
                100 * lifted);
}

static bool flooders_were_there(const SwarmPlan *plan, const Counters *counters, Error *reason) {
    return plan->flooders == 0 || counters->flooded > 0 ||
           FAIL(reason, "no flooder ever got a seat to flood from");
}

static bool checksums_were_seen(const Counters *counters, Error *reason) {
    return counters->verified + counters->mismatches > 0 ||
           FAIL(reason, "no checksum was verified; run it for longer, or with more bots");
}

bool validity_judge(const SwarmPlan *plan, const Counters *counters, Error *reason) {
    if (counters->outage)
        return FAIL(reason, "the server had stopped sending snapshots when it ended");
    if (!counters->ramped)
        return FAIL(reason, "it was stopped during the ramp, and the figures are the ramp's");
    return validity_swarm_kept_up(&counters->measures, reason) &&
           bots_were_there(plan, counters, reason) && flooders_were_there(plan, counters, reason) &&
           grabbers_were_busy(&counters->measures, reason) &&
           (plan->scenario != SCENARIO_CROWD || goal_was_crowded(counters, reason)) &&
           checksums_were_seen(counters, reason);
}
