#include "loadtest/swarm_report.h"

#include "common/os/process.h"
#include "loadtest/validity.h"

#include <inttypes.h>
#include <math.h>

static const char *const scenario_names[SCENARIO_COUNT] = {"spread", "fold", "churn"};

static void put_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

/* Rounded here, so that a threshold judges the very figure that is shown. */
static void put_real(json_t *object, const char *key, double value) {
    json_object_set_new(object, key, json_real(round(value * 1000) / 1000));
}

static json_t *put_group(json_t *object, const char *key) {
    json_t *group = json_object();
    json_object_set_new(object, key, group);
    return group;
}

static double percentile_ms(const Histogram *micros, unsigned percent) {
    return ratio(histogram_percentile(micros, percent), MILLISECONDS(1));
}

static void put_times(json_t *object, const char *key, const Histogram *micros) {
    json_t *group = put_group(object, key);
    put_real(group, "p50", percentile_ms(micros, 50));
    put_real(group, "p99", percentile_ms(micros, 99));
    put_real(group, "max", percentile_ms(micros, 100));
}

static void put_measures(json_t *report, const Plan *plan, const Measures *measures) {
    put_real(report, "measured_s", ratio(measures->elapsed, SECONDS(1)));
    put_real(report, "missing_share", ratio(measures->missing, measures->elapsed * plan->bots));
    put_real(report, "snapshots_per_s",
             SECONDS(1) * ratio(measures->waits.snapshots, measures->timed));
    put_count(report, "late_snapshots", measures->waits.late_snapshots);
    put_times(report, "gap_ms", &measures->waits.gap_us);
    put_times(report, "input_latency_ms", &measures->waits.latency_us);

    json_t *kbps = put_group(report, "kbps");
    put_real(kbps, "mean", histogram_mean(&measures->bits_per_s) / 1000);
    put_real(kbps, "p95", ratio(histogram_percentile(&measures->bits_per_s, 95), 1000));

    json_t *view = put_group(report, "in_view");
    put_real(view, "sheep", ratio(measures->sheep_seen, measures->sights));
    put_real(view, "dogs", ratio(measures->dogs_seen, measures->sights));
    put_real(report, "moving_share", ratio(measures->sheep_moving, measures->sheep_sampled));
    put_real(report, "near_fold_share", ratio(measures->sights_near_fold, measures->sights));

    json_t *swarm = put_group(report, "swarm");
    put_real(swarm, "cpu_share", ratio(measures->cpu, measures->elapsed));
    put_times(swarm, "lag_ms", &measures->lag_us);
}

json_t *swarm_report(const Plan *plan, const Tally *tally) {
    Problem reason;
    bool valid = validity_judge(plan, tally, &reason);
    json_t *report =
        json_pack("{sb ss? sb ss}", "valid", valid, "invalid_reason", valid ? NULL : reason.text,
                  "interrupted", tally->interrupted, "scenario", scenario_names[plan->scenario]);
    REQUIRE(report);
    put_count(report, "seed", plan->seed);
    put_count(report, "bots", plan->bots);
    put_count(report, "joined", tally->joined);
    put_count(report, "refused", tally->refused);
    put_count(report, "disconnects", tally->disconnects);
    put_count(report, "resumed", tally->resumed);
    put_count(report, "seats_lost", tally->seats_lost);
    put_times(report, "resume_ms", &tally->resume_us);
    json_object_set_new(report, "last_trouble",
                        tally->trouble[0] ? json_string(tally->trouble) : json_null());
    json_t *churn = put_group(report, "churn");
    put_count(churn, "leaves", tally->leaves);
    put_count(churn, "drops", tally->drops);
    put_count(churn, "stalls", tally->stalls);
    put_measures(report, plan, &tally->measures);
    put_count(report, "verified", tally->verified);
    put_count(report, "mismatches", tally->mismatches);
    put_count(report, "protocol_errors", tally->protocol_errors);
    put_count(report, "prediction_corrections", tally->corrections);
    put_count(report, "scorers", tally->scorers);
    put_count(report, "scored_sheep", tally->scored);
    put_count(report, "dawns", tally->dawns);
    return report;
}

static bool add_outcome(json_t *outcomes, const Threshold *threshold, json_t *report) {
    bool pass = threshold_holds(threshold, report);
    json_array_append_new(outcomes, json_pack("{ss sf sb}", "threshold", threshold->text, "value",
                                              report_figure(report, threshold->key), "pass", pass));
    return pass;
}

static bool is_named(const char *key, const Threshold *thresholds, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(thresholds[i].key, key) == 0)
            return true;
    return false;
}

int swarm_report_judge(json_t *report, const Threshold *thresholds, size_t count) {
    static const Threshold defaults[] = {
        {.text = "mismatches==0", .key = "mismatches", .equal = true},
        {.text = "protocol_errors==0", .key = "protocol_errors", .equal = true},
    };
    json_t *outcomes = json_array();
    bool pass = true;
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (!is_named(defaults[i].key, thresholds, count))
            pass &= add_outcome(outcomes, &defaults[i], report);
    for (size_t i = 0; i < count; i++)
        pass &= add_outcome(outcomes, &thresholds[i], report);
    json_object_set_new(report, "thresholds", outcomes);
    if (!json_is_true(json_object_get(report, "valid")))
        return EXIT_FAILURE;
    return pass ? EXIT_SUCCESS : EXIT_THRESHOLD;
}

static const char *text_at(json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* Prints `form` with each {key} replaced by that figure, and each {key:N} likewise to N places. */
static void print_form(FILE *out, json_t *report, const char *form) {
    for (const char *open; (open = strchr(form, '{')); form = strchr(open, '}') + 1) {
        char key[THRESHOLD_CAPACITY] = "";
        size_t length = strcspn(open + 1, ":}");
        memcpy(key, open + 1, length);
        int places = open[1 + length] == ':' ? open[2 + length] - '0' : 0;
        fprintf(out, "%.*s%.*f", (int)(open - form), form, places, report_figure(report, key));
    }
    fputs(form, out);
}

static void print_outcomes(FILE *out, json_t *report, bool pass) {
    json_t *outcomes = json_object_get(report, "thresholds");
    for (size_t i = 0; i < json_array_size(outcomes); i++) {
        json_t *outcome = json_array_get(outcomes, i);
        if (json_is_true(json_object_get(outcome, "pass")) == pass)
            fprintf(out, "%s %s (it was %.10g)\n",
                    pass ? "Met:   " : "Missed:", text_at(outcome, "threshold"),
                    report_figure(outcome, "value"));
    }
}

void swarm_report_print_failures(FILE *out, json_t *report) {
    print_outcomes(out, report, false);
    if (text_at(report, "invalid_reason"))
        fprintf(out, "The run is invalid: %s.\n", text_at(report, "invalid_reason"));
}

void swarm_report_print(FILE *out, json_t *report) {
    fprintf(out, "Scenario %s%s", text_at(report, "scenario"),
            report_figure(report, "interrupted") ? " (interrupted)" : "");
    print_form(out, report,
               ", {bots} bots, {measured_s:1} s measured\n\n"
               "  Seats          {joined} joined, {refused} refused, {disconnects} disconnects, "
               "{resumed} resumed, {seats_lost} lost\n");
    if (text_at(report, "last_trouble"))
        fprintf(out, "  Last trouble   %s\n", text_at(report, "last_trouble"));
    if (strcmp(text_at(report, "scenario"), scenario_names[SCENARIO_CHURN]) == 0)
        print_form(out, report,
                   "  Churn          {churn.leaves} leaves, {churn.drops} drops, "
                   "{churn.stalls} stalls\n");
    if (report_figure(report, "resumed") > 0)
        print_form(out, report,
                   "  Resuming       p50 {resume_ms.p50:1}, p99 {resume_ms.p99:1}, "
                   "max {resume_ms.max:1} ms\n");
    print_form(
        out, report,
        "  Snapshots      {snapshots_per_s:2} a second, {late_snapshots} late\n"
        "  Gap            p50 {gap_ms.p50:1}, p99 {gap_ms.p99:1}, max {gap_ms.max:1} ms\n"
        "  Input latency  p50 {input_latency_ms.p50:1}, p99 {input_latency_ms.p99:1}, "
        "max {input_latency_ms.max:1} ms\n"
        "  Download       mean {kbps.mean:1}, p95 {kbps.p95:1} kbps a bot\n"
        "  In view        {in_view.sheep} sheep ({moving_share:2} moving), {in_view.dogs:1} dogs\n"
        "  Checks         {verified} verified, {mismatches} mismatches, "
        "{prediction_corrections} prediction corrections\n"
        "  Play           {scorers} bots scored {scored_sheep} sheep, {dawns} dawns\n"
        "  The swarm      {swarm.cpu_share:2} of a core; lag p99 {swarm.lag_ms.p99:1}, "
        "max {swarm.lag_ms.max:1} ms\n\n");
    print_outcomes(out, report, true);
    swarm_report_print_failures(out, report);
    if (!text_at(report, "invalid_reason"))
        fputs("The run is valid.\n", out);
}

void swarm_report_progress(FILE *out, const Plan *plan, const Progress *progress) {
    const Tally *tally = progress->tally;
    const Histogram *gaps = &tally->measures.waits.gap_us;
    fprintf(out,
            "%s %" PRIu64 "/%g s: %u/%u bots, gap p99 %.0f max %.0f ms, %" PRIu64
            " disconnects, %u scorers",
            progress->measuring ? "measuring" : "ramping", progress->elapsed / SECONDS(1),
            ratio(progress->measuring ? plan->duration : plan->ramp, SECONDS(1)), progress->seated,
            plan->bots, percentile_ms(gaps, 99), percentile_ms(gaps, 100), tally->disconnects,
            tally->scorers);
}
