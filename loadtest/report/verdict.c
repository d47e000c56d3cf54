#include "loadtest/report/verdict.h"

#include "common/text/counted.h"
#include "loadtest/report/threshold.h"

#define TICK_MS (1000.0 / TICKS_PER_S)
#define SNAPSHOT_MS (TICK_MS * TICKS_PER_SNAPSHOT)
#define PACE_MIN 0.97   /* of the full rate of ticks, or of snapshots */
#define BUSY_SHARE 0.75 /* of a tick or a core, on average: the peaks then overrun */
#define LATENCY_SLOW_MS 250
#define PAUSE_MIN_MS 150 /* the lead makes up for 100 */

typedef struct {
    const char *cause;
    bool floor;
    Error finding, advice;
} Blame;

static bool blame_on(Blame *blame, const char *cause, bool floor, const char *advice) {
    blame->cause = cause;
    blame->floor = floor;
    error_set(&blame->advice, "%s", advice);
    return true;
}

/* One that was measured, if there is any. */
static json_t *first_missed(json_t *step) {
    json_t *outcomes = json_object_get(step, "thresholds"), *unmeasured = NULL;
    JSON_EACH (outcome, outcomes) {
        if (!report_figure(outcome, "measured"))
            unmeasured = outcome;
        else if (!report_figure(outcome, "pass"))
            return outcome;
    }
    return unmeasured;
}

static bool missed_on(json_t *step, const char *key) {
    JSON_EACH (outcome, json_object_get(step, "thresholds")) {
        if (report_figure(outcome, "measured") && !report_figure(outcome, "pass") &&
            strstr(report_text(outcome, "threshold"), key))
            return true;
    }
    return false;
}

/* Whether it missed a threshold that overload would explain, or lost its bots. */
static bool missed_on_service(json_t *step) {
    static const char *const keys[] = {"gap_ms",         "input_latency_ms", "snapshots_per_s",
                                       "late_snapshots", "ticks_per_s",      "disconnects",
                                       "seats_lost",     "missing_share",    "server."};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (missed_on(step, keys[i]))
            return true;
    return !report_figure(step, "valid") && report_figure(step, "disconnects") > 0;
}

bool verdict_is_fault(json_t *step) {
    return report_figure(step, "outage") || missed_on(step, "mismatches") ||
           missed_on(step, "protocol_errors");
}

static void blame_fault(json_t *step, Blame *blame) {
    if (report_figure(step, "outage")) {
        error_set(&blame->finding,
                  "By the end, every bot had lost its connection or gone %d s without a snapshot.",
                  OUTAGE_S);
        blame_on(blame, "outage", true,
                 "See whether the lead, the gateways and any proxy are still running, and "
                 "read their logs. Then run this again.");
        return;
    }
    error_set(&blame->finding,
              "What the bots were sent was wrong: %s did not match, and %s could not be decoded.",
              counted(report_figure(step, "mismatches"), "checksums").text,
              counted(report_figure(step, "protocol_errors"), "messages").text);
    blame_on(blame, "protocol", true,
             "More cores will not mend that. See that the swarm and the server are the same "
             "version, and if they are, report it as a bug.");
}

static bool blame_swarm(json_t *step, Blame *blame) {
    error_set(&blame->finding,
              "The swarm itself gave out: it used %.0f%% of its core and ran up to %.0f ms late. "
              "That says nothing of the valley, which may hold more.",
              100 * report_figure(step, "swarm.cpu_share"),
              report_figure(step, "swarm.lag_ms.max"));
    return blame_on(blame, "swarm", true,
                    "Give the swarm a core of its own, or run several swarms with --start-at and "
                    "--record, and merge them with “hirsel report”.");
}

static bool swarm_explains_gaps(json_t *step) {
    double excess_ms = report_figure(step, "gap_ms.p99") - SNAPSHOT_MS;
    double late = report_figure(step, "late_snapshots");
    return late > 0 && report_figure(step, "disconnects") == 0 &&
           report_figure(step, "swarm.holdups") >= late / 2 &&
           report_figure(step, "swarm.lag_ms.max") > excess_ms / 2;
}

static bool blame_refusal(json_t *step, Blame *blame) {
    json_t *refusals = json_object_get(step, "refusals"), *commonest = NULL;
    JSON_EACH (refusal, refusals) {
        if (!commonest || report_figure(refusal, "count") > report_figure(commonest, "count"))
            commonest = refusal;
    }
    json_t *missed = first_missed(step);
    bool mattered = report_figure(step, "joined") < report_figure(step, "bots") ||
                    (missed && strstr(report_text(missed, "threshold"), "refused"));
    if (!commonest || !mattered)
        return false;
    double refused = report_figure(step, "refused");
    error_set(&blame->finding, "%s %s turned away: “%s” (%s).", counted(refused, "bots").text,
              refused == 1 ? "was" : "were", report_text(commonest, "text"),
              report_text(commonest, "reason"));
    const char *setting = report_text(commonest, "setting");
    if (strcmp(report_text(commonest, "reason"), farewell_name(FAREWELL_BUSY)) == 0) {
        error_set(&blame->finding, "The valley's tick gave out. %s", blame->finding.text);
        return blame_on(blame, "shard", false,
                        "Add a shard if the shards are busy. “hirsel status” says whether they "
                        "are, or whether one shard or the network is slow.");
    }
    if (!setting)
        return blame_on(blame, "gateway", false,
                        "See the logs of the gateway, and of any proxy in front of it.");
    if (strcmp(setting, "--code") == 0)
        return blame_on(blame, "load", true, "Give the join code with --code, and run this again.");
    error_set(&blame->finding, "A limit was reached. %s", blame->finding.text);
    blame_on(blame, "limit", false, "");
    error_set(&blame->advice, "Change %s, and run this again.", setting);
    return true;
}

/* Whether the ticks kept pace but for `pause_ms`. They are seen only by the snapshot, so a count
 * may be a snapshot or two short. */
static bool kept_pace(json_t *step, double pause_ms) {
    double measured_s = report_figure(step, "measured_s");
    double ticks = report_figure(step, "ticks_per_s") * measured_s + 2 * TICKS_PER_SNAPSHOT;
    return ticks >= PACE_MIN * TICKS_PER_S * (measured_s - pause_ms / 1000);
}

/* One pause, in a step that was otherwise on time, is no sign of too little capacity. */
static bool blame_pause(json_t *step, Blame *blame) {
    double pause_ms = report_figure(step, "gap_ms.max") - SNAPSHOT_MS;
    if (pause_ms < PAUSE_MIN_MS || report_figure(step, "disconnects") > 0 ||
        !kept_pace(step, pause_ms))
        return false;
    error_set(&blame->finding,
              "The valley stood still for up to %.0f ms, and otherwise kept its pace.", pause_ms);
    return blame_on(
        blame, "shard", false,
        "See in the lead's log whether a shard was lost or held up, and run this again.");
}

static bool blame_sampled_tick(json_t *step, Blame *blame) {
    double pace = report_figure(step, "server.ticks_per_s");
    double load_ms = report_figure(step, "server.shard_load_ms");
    double paused = report_figure(step, "server.paused_share");
    bool busy = load_ms > BUSY_SHARE * TICK_MS;
    if (!busy && paused == 0 && pace >= PACE_MIN * TICKS_PER_S)
        return false;
    if (paused > 0) {
        error_set(&blame->finding,
                  "The valley paused to recover, as it does when a shard or the lead is lost.");
        return blame_on(blame, "shard", false,
                        "The lead's log says which was lost. Mend that, and run this again.");
    }
    if (!busy && blame_pause(step, blame))
        return true;
    error_set(&blame->finding,
              "The valley's tick gave out: it made %.1f of %d ticks a second, and its busiest "
              "shard worked for %.1f ms of each %.1f.",
              pace, TICKS_PER_S, load_ms, TICK_MS);
    return blame_on(blame, "shard", false,
                    busy ? "Add a shard, on a core of its own."
                         : "The shards were waiting more than working, for a core or for each "
                           "other. Give them more cores, or move the swarm and the gateways to "
                           "another machine.");
}

/* In a long step, a pause that every bot saw costs too few ticks to show in the pace. */
static bool ticks_were_lost(json_t *step) {
    double lost_ms =
        report_figure(step, "measured_s") * (1000 - report_figure(step, "ticks_per_s") * TICK_MS);
    double pause_ms = report_figure(step, "gap_ms.max") - SNAPSHOT_MS;
    return !kept_pace(step, 0) ||
           (pause_ms >= PAUSE_MIN_MS && lost_ms > MAX(pause_ms / 2, SNAPSHOT_MS) &&
            report_figure(step, "disconnects") == 0);
}

static bool blame_tick(json_t *step, Blame *blame) {
    double samples = report_figure(step, "server.samples");
    if (samples > 0 && blame_sampled_tick(step, blame))
        return true;
    /* A lead that was away for part of the time gave only its good samples. */
    bool sampled_throughout = samples > 0 && samples >= report_figure(step, "measured_s") - 2;
    if (sampled_throughout || !ticks_were_lost(step))
        return false;
    if (blame_pause(step, blame))
        return true;
    double pace = report_figure(step, "ticks_per_s");
    error_set(&blame->finding,
              "The valley's tick gave out: snapshots showed %.1f of %d ticks a second.", pace,
              TICKS_PER_S);
    return blame_on(blame, "shard", false,
                    "Add a shard, on a core of its own. With --admin, this test shows their load.");
}

/* Beyond what the swarm's own delay and jitter explain. */
static bool was_served_late(json_t *step) {
    double added_ms = report_figure(step, "added_delay_ms.most");
    double one_way_jitter_ms = (added_ms - report_figure(step, "added_delay_ms.least")) / 2;
    double late_ms = ratio(SNAPSHOT_LATE, MILLISECONDS(1)) + one_way_jitter_ms;
    return (report_figure(step, "late_snapshots") > 0 &&
            report_figure(step, "gap_ms.max") >= late_ms) ||
           report_figure(step, "input_latency_ms.p99") >= LATENCY_SLOW_MS + added_ms;
}

static bool blame_gateway(json_t *step, Blame *blame) {
    if (!was_served_late(step) && report_figure(step, "disconnects") == 0)
        return false;
    double lost = report_figure(step, "disconnects");
    error_set(&blame->finding,
              "A gateway, or the way to it, gave out: the valley kept its pace, but %s came "
              "late and %s %s lost.",
              counted(report_figure(step, "late_snapshots"), "snapshots").text,
              counted(lost, "connections").text, lost == 1 ? "was" : "were");
    double cpu = report_figure(step, "server.gateway_cpu_share");
    if (cpu > 0)
        error_set(&blame->finding, "%s The busiest gateway used %.0f%% of a core.",
                  blame->finding.text, 100 * cpu);
    if (report_figure(step, "disconnects") > 0 && cpu < BUSY_SHARE)
        return blame_on(
            blame, "gateway", false,
            "See in the logs of the gateways, and of any proxy, why the connections ended.");
    return blame_on(blame, "gateway", false,
                    cpu > 0 && cpu < BUSY_SHARE
                        ? "See whether the gateways' machine has a core free for each, and then "
                          "look at the proxy and the network."
                        : "Add a gateway, on a core of its own. If that changes nothing, look at "
                          "the proxy and the network.");
}

static bool blame_overload(json_t *step, Blame *blame) {
    return missed_on_service(step) &&
           (blame_tick(step, blame) || (swarm_explains_gaps(step) && blame_swarm(step, blame)) ||
            blame_gateway(step, blame));
}

static void find_blame(json_t *step, Blame *blame) {
    bool refused = blame_refusal(step, blame);
    /* A limit is there however late the swarm ran. */
    if (refused && strcmp(blame->cause, "limit") == 0)
        return;
    if (!report_figure(step, "swarm.kept_up")) {
        blame_swarm(step, blame);
    } else if (refused || blame_overload(step, blame)) {
        return;
    } else if (!report_figure(step, "valid")) {
        error_set(&blame->finding, "The load was not there: %s.",
                  report_text(step, "invalid_reason"));
        blame_on(blame, "load", true, "Mend that, and run this again.");
    } else {
        error_set(&blame->finding, "Nothing that was missed points to overload.");
        blame_on(blame, "threshold", false, "See whether that threshold asks for what you need.");
    }
}

static void explain_failure(json_t *step, Blame *blame) {
    if (verdict_is_fault(step)) {
        blame_fault(step, blame);
        return;
    }
    find_blame(step, blame);
    json_t *missed = first_missed(step);
    if (missed && !report_figure(missed, "measured"))
        error_set(&blame->finding, "With %s nothing was measured for %s. %s",
                  counted(report_figure(step, "bots"), "bots").text,
                  report_text(missed, "threshold"), blame->finding.text);
    else if (missed)
        error_set(&blame->finding, "With %s it missed %s, at %.10g. %s",
                  counted(report_figure(step, "bots"), "bots").text,
                  report_text(missed, "threshold"), report_figure(missed, "value"),
                  blame->finding.text);
    double added_ms = report_figure(step, "added_delay_ms.most");
    if (added_ms > 0)
        error_set(&blame->finding, "%s The swarm added up to %.0f ms to each round trip.",
                  blame->finding.text, added_ms);
}

static void explain_success(const SwarmPlan *plan, uint32_t holds, bool stopped, Blame *blame) {
    error_set(&blame->finding, "%s",
              stopped              ? "The run was stopped before it was done."
              : holds < plan->bots ? "Nothing gave out while every swarm was still running."
                                   : "Nothing gave out, by the thresholds that were set.");
    blame_on(blame, NULL, true,
             !plan->step          ? "To find the limit, run this with --step."
             : holds < plan->bots ? "To find the limit, let it run further."
                                  : "To find the limit, run this with more --bots.");
}

/* A run with no thresholds of its own passes whatever happens in the middle of it. */
static void mention_trouble(json_t *step, Blame *blame) {
    double gap_ms = report_figure(step, "gap_ms.max");
    double disconnects = report_figure(step, "disconnects");
    if (gap_ms >= SNAPSHOT_MS + PAUSE_MIN_MS)
        error_set(&blame->finding, "%s The longest wait for a snapshot was %.0f ms.",
                  blame->finding.text, gap_ms);
    if (disconnects > 0)
        error_set(&blame->finding, "%s %s %s lost.", blame->finding.text,
                  counted(disconnects, "connections").text, disconnects == 1 ? "was" : "were");
}

static json_t *headline(const SwarmPlan *plan, uint32_t holds, json_t *failed, bool floor) {
    if (failed && verdict_is_fault(failed))
        return json_sprintf("The server %s with %s",
                            report_figure(failed, "outage") ? "stopped answering"
                                                            : "sent wrong data",
                            counted(report_figure(failed, "bots"), "bots").text);
    if (holds > 0 && !plan->step)
        return json_sprintf("%s played, and met the thresholds", counted(holds, "bots").text);
    if (holds > 0)
        return json_sprintf("It holds %s%s", floor ? "at least " : "",
                            counted(holds, "players").text);
    if (floor)
        return json_string("This run does not show what it holds");
    return json_sprintf("It did not hold %s",
                        counted(report_figure(failed, "bots"), "players").text);
}

json_t *verdict_decide(const SwarmPlan *plan, json_t *steps) {
    json_t *held = NULL, *failed = NULL;
    bool stopped = false;
    for (size_t i = 0; i < json_array_size(steps) && !failed && !stopped; i++) {
        json_t *step = json_array_get(steps, i);
        stopped = report_figure(step, "interrupted") && plan->step && !verdict_is_fault(step);
        if (!stopped && report_figure(step, "held"))
            held = step;
        else if (!stopped)
            failed = step;
    }
    uint32_t holds = held ? (uint32_t)report_figure(held, "bots") : 0;
    Blame blame;
    if (failed)
        explain_failure(failed, &blame);
    else
        explain_success(plan, holds, stopped, &blame);
    if (!failed && held)
        mention_trouble(held, &blame);
    if (held && report_figure(held, "has_sheep") && report_figure(held, "in_view.sheep") == 0)
        error_set(&blame.advice,
                  "%s No bot saw a sheep, so this is not the load of a day. If the valley is "
                  "held, use “hirsel start” first. A few bots find sheep sooner in a valley "
                  "started with --sheep.",
                  blame.advice.text);

    json_t *verdict =
        json_pack("{sI sb ss? so}", "holds", (json_int_t)holds, "floor", blame.floor, "gave_out",
                  blame.cause, "headline", headline(plan, holds, failed, blame.floor));
    json_put_text(verdict, "finding", blame.finding.text);
    json_put_text(verdict, "advice", blame.advice.text);
    return verdict;
}
