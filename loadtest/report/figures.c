#include "loadtest/report/figures.h"

#include "common/os/process.h"
#include "loadtest/report/validity.h"
#include "loadtest/report/verdict.h"

#include <math.h>

/* Rounded here, so that a threshold judges the very figure that is shown. */
static void put_real(json_t *object, const char *key, double value) {
    json_object_set_new(object, key, json_real(round(value * 1000) / 1000));
}

static json_t *put_group(json_t *object, const char *key) {
    return json_put(object, key, json_object());
}

static void put_times(json_t *object, const char *key, const Histogram *micros) {
    json_t *group = put_group(object, key);
    put_real(group, "mean", histogram_mean(micros) / 1000);
    put_real(group, "p50", histogram_ms(micros, 50));
    put_real(group, "p99", histogram_ms(micros, 99));
    put_real(group, "max", histogram_ms(micros, 100));
}

static void put_measures(json_t *report, const Measures *measures) {
    put_real(report, "measured_s", ratio(measures->elapsed, SECONDS(1)));
    put_real(report, "ticks_per_s", SECONDS(1) * ratio(measures->ticks, measures->elapsed));
    put_real(report, "snapshots_per_s",
             SECONDS(1) * ratio(measures->waits.snapshots, measures->timed));
    json_put_count(report, "late_snapshots", measures->waits.late_snapshots);
    put_times(report, "gap_ms", &measures->waits.gap_us);
    put_times(report, "input_latency_ms", &measures->waits.latency_us);

    json_t *kbps = put_group(report, "kbps");
    put_real(kbps, "mean", histogram_mean(&measures->bits_per_s) / 1000);
    put_real(kbps, "p95", ratio(histogram_percentile(&measures->bits_per_s, 95), 1000));

    json_t *view = put_group(report, "in_view");
    put_real(view, "sheep", ratio(measures->entities_seen, measures->observations));
    put_real(view, "dogs", ratio(measures->avatars_seen, measures->observations));
    put_real(report, "moving_share", ratio(measures->entities_moving, measures->entities_sampled));
    put_real(report, "near_fold_share",
             ratio(measures->observations_near_goal, measures->observations));

    json_t *swarm = put_group(report, "swarm");
    put_real(swarm, "cpu_share", ratio(measures->cpu, measures->elapsed));
    put_times(swarm, "lag_ms", &measures->lag_us);
    json_put_count(swarm, "holdups", measures->holdups);
    json_put_flag(swarm, "kept_up", validity_swarm_kept_up(measures, &(Error){""}));
}

static void put_server(json_t *report, const ServerLoad *load) {
    json_t *server = put_group(report, "server");
    json_put_count(server, "samples", load->samples);
    put_real(server, "ticks_per_s", ratio(load->milliticks_per_s, load->samples) / 1000);
    put_real(server, "paused_share", ratio(load->paused, load->samples));
    put_real(server, "shard_load_ms", ratio(load->shard_load_us, load->samples) / 1000);
    put_real(server, "gateway_cpu_share",
             ratio(load->gateway_cpu_permille, load->gateway_samples) / 1000);
}

static void put_refusals(json_t *report, const RefusalCounts *refusals) {
    json_t *list = json_put(report, "refusals", json_array());
    for (size_t i = 0; i < refusals->count; i++) {
        const RefusalCount *refusal = &refusals->items[i];
        Remedy remedy = refusal_remedy(refusal);
        json_t *entry = json_pack("{ss ss ss?}", "reason", refusal->reason, "text", refusal->text,
                                  "setting", remedy.text[0] ? remedy.text : NULL);
        json_put_count(entry, "count", refusal->count);
        json_array_append_new(list, entry);
    }
}

static void put_misbehaviour(json_t *report, const SwarmPlan *plan, const Counters *counters) {
    json_t *churn = put_group(report, "churn");
    json_put_count(churn, "leaves", counters->leaves);
    json_put_count(churn, "drops", counters->drops);
    json_put_count(churn, "stalls", counters->stalls);
    json_t *strangers = put_group(report, "strangers");
    json_put_count(strangers, "stalled", counters->stalled);
    json_put_count(strangers, "flooders", plan->flooders);
    json_put_count(strangers, "frames", counters->flooded);
    json_put_count(strangers, "thrown_out", counters->flooder_disconnects);
}

static void put_added_delay(json_t *report, SlowNetwork network) {
    json_t *added = put_group(report, "added_delay_ms");
    put_real(added, "least", ratio(network.delay, MILLISECONDS(1)));
    put_real(added, "most", ratio(slow_network_most(network), MILLISECONDS(1)));
}

json_t *figures_of_step(const SwarmPlan *plan, const Counters *counters) {
    Error reason;
    bool valid = validity_judge(plan, counters, &reason);
    json_t *report =
        json_pack("{sb ss? sb ss}", "valid", valid, "invalid_reason", valid ? NULL : reason.text,
                  "interrupted", counters->interrupted, "scenario", scenario_name(plan->scenario));
    REQUIRE(report);
    json_put_flag(report, "outage", counters->outage);
    json_put_flag(report, "has_sheep", !counters->no_entities);
    json_put_count(report, "seed", plan->seed);
    json_put_count(report, "bots", plan->bots);
    json_put_count(report, "joined", counters->joined);
    json_put_count(report, "refused", counters->refused);
    put_refusals(report, &counters->refusals);
    json_put_count(report, "disconnects", counters->disconnects);
    json_put_count(report, "resumed", counters->resumed);
    json_put_count(report, "seats_lost", counters->seats_lost);
    put_times(report, "resume_ms", &counters->resume_us);
    json_object_set_new(report, "last_trouble",
                        counters->trouble[0] ? json_string(counters->trouble) : json_null());
    put_misbehaviour(report, plan, counters);
    put_added_delay(report, plan->network);
    put_server(report, &counters->measures.server);
    put_real(report, "missing_share", counters_missing_share(plan, counters));
    put_measures(report, &counters->measures);
    json_put_count(report, "verified", counters->verified);
    json_put_count(report, "mismatches", counters->mismatches);
    json_put_count(report, "protocol_errors", counters->protocol_errors);
    json_put_count(report, "prediction_corrections", counters->corrections);
    json_put_count(report, "scorers", counters->scorers);
    json_put_count(report, "scored_sheep", counters->scored);
    json_put_count(report, "dawns", counters->dawns);
    return report;
}

/* A figure that nothing was counted towards is 0, which must not meet a threshold. */
static bool was_measured(const char *key, json_t *report) {
    if (strcmp(key, "mismatches") == 0)
        return report_figure(report, "verified") + report_figure(report, "mismatches") > 0;
    return !strstr(key, "server.") || report_figure(report, "server.samples") > 0;
}

static bool add_outcome(json_t *outcomes, const Threshold *threshold, json_t *report) {
    bool measured = was_measured(threshold->key, report);
    bool pass = measured && threshold_holds(threshold, report);
    json_array_append_new(outcomes, json_pack("{ss sf sb sb}", "threshold", threshold->text,
                                              "value", report_figure(report, threshold->key),
                                              "pass", pass, "measured", measured));
    return pass;
}

static bool is_named(const char *key, const Thresholds *thresholds) {
    for (size_t i = 0; i < thresholds->count; i++)
        if (strcmp(thresholds->items[i].key, key) == 0)
            return true;
    return false;
}

static Threshold built_in(const char *text, json_t *report) {
    Threshold threshold;
    REQUIRE(threshold_parse(&threshold, text, report, &(Error){""}));
    return threshold;
}

int figures_judge(json_t *report, const Thresholds *thresholds, bool stepping) {
    static const char *const always[] = {"mismatches==0", "protocol_errors==0"};
    static const char *const smooth_play[] = {"gap_ms.p99<100", "input_latency_ms.p99<250",
                                              "snapshots_per_s>14", "disconnects==0", "refused==0"};
    json_t *outcomes = json_array();
    bool pass = true;
    for (size_t i = 0; i < COUNT_OF(always); i++) {
        Threshold threshold = built_in(always[i], report);
        if (!is_named(threshold.key, thresholds))
            pass &= add_outcome(outcomes, &threshold, report);
    }
    for (size_t i = 0; stepping && thresholds->count == 0 && i < COUNT_OF(smooth_play); i++) {
        Threshold threshold = built_in(smooth_play[i], report);
        pass &= add_outcome(outcomes, &threshold, report);
    }
    for (size_t i = 0; i < thresholds->count; i++)
        pass &= add_outcome(outcomes, &thresholds->items[i], report);
    json_put(report, "thresholds", outcomes);
    bool valid = json_is_true(json_object_get(report, "valid"));
    json_put_flag(report, "held", valid && pass);
    return !valid ? EXIT_FAILURE : pass ? EXIT_SUCCESS : EXIT_THRESHOLD;
}

json_t *figures_of_record(const SwarmRecord *record, const Thresholds *thresholds, int *status) {
    json_t *steps = json_array(), *shown = NULL;
    bool holding = true;
    LIST_EACH (step, &record->steps) {
        SwarmPlan plan = record->plan;
        plan.bots = step->bots;
        json_t *figures = figures_of_step(&plan, &step->counters);
        int outcome = figures_judge(figures, thresholds, plan.step > 0);
        json_array_append_new(steps, figures);
        bool ended_by_fault = holding && verdict_is_fault(figures);
        holding &= outcome == EXIT_SUCCESS && !step->counters.interrupted;
        if (holding || !shown || ended_by_fault) {
            shown = figures;
            *status = outcome;
        }
    }
    json_t *report = json_copy(shown);
    json_put_flag(report, "interrupted",
                  record->steps.items[record->steps.count - 1].counters.interrupted);
    json_put_count(report, "swarms", record->tags.count);
    json_t *urls = json_put(report, "urls", json_array());
    LIST_EACH (url, &record->urls)
        json_array_append_new(urls, json_string(url->text));
    json_put(report, "verdict", verdict_decide(&record->plan, steps));
    json_put(report, "steps", steps);
    return report;
}
