#include "common/os/process.h"
#include "loadtest/report/figures.h"
#include "loadtest/report/summary.h"
#include "tests/support/seeded.h"

static const SwarmPlan plan = {.scenario = SCENARIO_CROWD, .bots = 10, .duration = SECONDS(10)};
static RampStep step = {.bots = 10};

static void start_from_a_good_run(void) {
    memset(&step.counters, 0, sizeof step.counters);
    step.counters.ramped = true;
    step.counters.verified = 100;
    step.counters.joined = plan.bots;
    Measures *measures = &step.counters.measures;
    measures->elapsed = plan.duration;
    measures->observations = measures->observations_near_goal = 1500;
    measures->entities_seen = measures->observations * 1100;
    measures->entities_sampled = measures->entities_moving = 5000;
    histogram_add(&measures->waits.gap_us, MILLISECONDS(67));
}

/* Checks the exit status and the summary, and then starts again. */
static void expect(int status, const char *words, const char *condition) {
    Threshold threshold;
    json_t *report = figures_of_step(&plan, &step.counters);
    if (condition)
        assert_true(threshold_parse(&threshold, condition, report, &(Error){0}));
    json_decref(report);
    int got;
    report = figures_of_record(&(SwarmRecord){plan, .steps = {&step, 1, 1}},
                               &(Thresholds){&threshold, condition ? 1 : 0, 1}, &got);
    assert_int_equal(got, status);
    char summary[4096] = "";
    FILE *out = fmemopen(summary, sizeof summary, "w");
    summary_print(out, report);
    fclose(out);
    json_decref(report);
    if (!strstr(summary, words))
        fail_msg("no \"%s\" in:\n%s", words, summary);
    start_from_a_good_run();
}

static void a_slow_server_or_a_busy_machine_leaves_a_run_valid(void **state) {
    (void)state;
    histogram_add(&step.counters.measures.waits.gap_us, SECONDS(4));
    expect(EXIT_SUCCESS, "max 4000.0 ms", NULL);
    histogram_add(&step.counters.measures.lag_us, MILLISECONDS(150));
    step.counters.measures.lagging = MILLISECONDS(150);
    step.counters.measures.cpu = SECONDS(6);
    expect(EXIT_SUCCESS, "The run is valid", NULL);
}

static void a_slow_swarm_makes_it_invalid(void **state) {
    (void)state;
    histogram_add(&step.counters.measures.lag_us, MILLISECONDS(600));
    expect(EXIT_FAILURE, "held up for 600 ms", NULL);
    step.counters.measures.lagging = SECONDS(1);
    expect(EXIT_FAILURE, "fell behind for 10% of the time", NULL);
    step.counters.measures.cpu = MILLISECONDS(9500);
    expect(EXIT_FAILURE, "95% of its one core", NULL);
}

static void missing_bots_make_it_invalid(void **state) {
    (void)state;
    step.counters.joined = 9;
    text_copy(step.counters.trouble, sizeof step.counters.trouble, "the valley is full");
    expect(EXIT_FAILURE, "only 9 of 10 bots got a seat (last: the valley is full)", NULL);
    step.counters.measures.missing = plan.duration * 3;
    expect(EXIT_FAILURE, "without a seat for 30%", NULL);
    step.counters.measures.waits.gap_us.count = 0;
    expect(EXIT_FAILURE, "no bot was ever sent a snapshot", NULL);
    step.counters.ramped = false;
    expect(EXIT_FAILURE, "during the ramp", NULL);
}

static void a_fold_without_its_crowd_makes_it_invalid(void **state) {
    (void)state;
    step.counters.measures.entities_seen = step.counters.measures.observations * CROWD_ENTITIES_MIN;
    expect(EXIT_FAILURE, "--valley crowd", NULL);
    step.counters.measures.observations_near_goal = 1350;
    expect(EXIT_FAILURE, "for only 90.0% of the time", NULL);
    step.counters.measures.entities_moving = 500;
    expect(EXIT_FAILURE, "only 10% of the sheep", NULL);
}

static void a_game_without_sheep_needs_only_its_bots_at_the_goal(void **state) {
    (void)state;
    step.counters.no_entities = true;
    step.counters.measures.entities_seen = step.counters.measures.entities_moving = 0;
    expect(EXIT_SUCCESS, "scored 0 points", NULL);
    step.counters.no_entities = true;
    step.counters.measures.observations_near_goal = 1350;
    expect(EXIT_FAILURE, "of the goal for only 90.0% of the time", NULL);
}

static void a_pasture_whose_hands_lift_nothing_makes_it_invalid(void **state) {
    (void)state;
    step.counters.measures.grabbers_sampled = 1000;
    step.counters.measures.entities_lifted = 40;
    expect(EXIT_FAILURE, "only 4 sheep were held or in the air for every 100 hands", NULL);
    step.counters.measures.grabbers_sampled = 1000;
    step.counters.measures.entities_lifted = 300;
    expect(EXIT_SUCCESS, "The run is valid", NULL);
}

static void a_mismatch_fails_unless_a_threshold_allows_it(void **state) {
    (void)state;
    step.counters.mismatches = 1;
    expect(EXIT_THRESHOLD, "Missed: mismatches==0 (it was 1)", "bots==10");
    step.counters.protocol_errors = 1;
    expect(EXIT_THRESHOLD, "Missed: protocol_errors==0", NULL);
    step.counters.mismatches = 1;
    expect(EXIT_SUCCESS, "Met:    mismatches<5", "mismatches<5");
}

static void what_was_not_measured_meets_no_threshold(void **state) {
    (void)state;
    step.counters.verified = 0;
    expect(EXIT_FAILURE, "Missed: mismatches==0 (it was not measured)", NULL);
    step.counters.verified = 0;
    expect(EXIT_FAILURE, "invalid: no checksum was verified", "mismatches<5");
    step.counters.verified = 0;
    expect(EXIT_FAILURE, "it missed joined>10", "joined>10");
    expect(EXIT_THRESHOLD, "nothing was measured for server.shard_load_ms<9",
           "server.shard_load_ms<9");
}

static void a_pass_mentions_trouble_that_no_threshold_forbade(void **state) {
    (void)state;
    histogram_add(&step.counters.measures.waits.gap_us, SECONDS(4));
    step.counters.disconnects = 10;
    expect(EXIT_SUCCESS, "snapshot was 4000 ms. 10 connections were lost.", NULL);
}

static void an_invalid_run_is_not_passed_off_as_a_missed_threshold(void **state) {
    (void)state;
    expect(EXIT_THRESHOLD, "Missed: gap_ms.p99<50 (it was 67)", "gap_ms.p99<50");
    step.counters.joined = 0;
    expect(EXIT_FAILURE, "Missed: gap_ms.p99<50", "gap_ms.p99<50");
}

static void one_of_a_thing_is_named_in_the_singular(void **state) {
    (void)state;
    step.counters.disconnects = 1;
    expect(EXIT_SUCCESS, "0 refused, 1 disconnect, 0 resumed", NULL);
    step.counters.scorers = 1;
    expect(EXIT_SUCCESS, "1 bot scored 0 sheep, 0 dawns\n", NULL);
    step.counters.mismatches = 1;
    expect(EXIT_THRESHOLD, "1 mismatch, 0 prediction corrections\n", NULL);
}

int main(void) {
    start_from_a_good_run();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_server_or_a_busy_machine_leaves_a_run_valid),
        cmocka_unit_test(a_slow_swarm_makes_it_invalid),
        cmocka_unit_test(missing_bots_make_it_invalid),
        cmocka_unit_test(a_fold_without_its_crowd_makes_it_invalid),
        cmocka_unit_test(a_game_without_sheep_needs_only_its_bots_at_the_goal),
        cmocka_unit_test(a_pasture_whose_hands_lift_nothing_makes_it_invalid),
        cmocka_unit_test(a_mismatch_fails_unless_a_threshold_allows_it),
        cmocka_unit_test(what_was_not_measured_meets_no_threshold),
        cmocka_unit_test(a_pass_mentions_trouble_that_no_threshold_forbade),
        cmocka_unit_test(an_invalid_run_is_not_passed_off_as_a_missed_threshold),
        cmocka_unit_test(one_of_a_thing_is_named_in_the_singular),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
