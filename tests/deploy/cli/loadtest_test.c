#include "common/os/process.h"
#include "tests/support/process/cluster.h"
#include "tests/support/waiting.h"

enum { BOTS = 24 };

static Program *start_swarm(TestCluster *cluster, const char *flags) {
    REQUIRE(cluster->program_count < TEST_PROGRAMS_MAX);
    Program *swarm = &cluster->programs[cluster->program_count++];
    *swarm = program_start(&cluster->directory, "loadtest %s --bots %d --ramp 200ms %s",
                           address_text(&cluster->listen).text, BOTS, flags);
    return swarm;
}

static void check_exit(Program *swarm, int got, int status, const char *words) {
    if (got == status && program_said(swarm, words))
        return;
    (void)fprintf(stderr, "%s%s", swarm->out, swarm->err); /* fail_msg would cut a report short */
    fail_msg("wanted status %d and \"%s\", and got %d", status, words, got);
}

static void expect_exit(Program *swarm, int status, const char *words) {
    check_exit(swarm, program_wait(swarm), status, words);
}

static double reported(const Program *swarm, const char *key) {
    json_t *report = program_json(swarm);
    double figure = json_number_at(report, key);
    json_decref(report);
    return figure;
}

typedef void Trouble(TestCluster *cluster, Program *swarm);

/* In such short runs, one stall of the swarm or the server brings that about. */
static bool was_held_up(Program *swarm) {
    return program_said(swarm, "the swarm fell behind") ||
           program_said(swarm, "bots were without a seat for");
}

/* Waits for a run that the machine did not hold up, and checks its end. `trouble` may be null. */
static Program *measure(TestCluster *cluster, const char *flags, Trouble *trouble, int status,
                        const char *words) {
    for (Micros until = clock_now() + PATIENCE;; cluster->program_count--) {
        Program *swarm = start_swarm(cluster, flags);
        if (trouble)
            trouble(cluster, swarm);
        int got = program_wait(swarm);
        if (!was_held_up(swarm) || clock_now() > until) {
            check_exit(swarm, got, status, words);
            return swarm;
        }
        (void)fprintf(stderr, "held up:\n%s", swarm->out);
        if (strstr(flags, "--json")) /* being held up excuses no wrong byte and no lost seat */
            assert_true(reported(swarm, "mismatches") == 0 &&
                        reported(swarm, "protocol_errors") == 0 &&
                        reported(swarm, "seats_lost") == 0);
        program_free(swarm);
        WAIT_UNTIL(cluster_fetch_status(cluster) &&
                   json_number_at(cluster->status, "players") == 0);
    }
}

static double polled(TestCluster *cluster, size_t gateways, const char *key) {
    WAIT_UNTIL(cluster_runs_on(cluster, 2, gateways));
    return json_number_at(cluster->status, key);
}

/* Returns once every bot has had a seat for some snapshots of the measured time. */
static void wait_for_play(TestCluster *cluster, Program *swarm, size_t gateways) {
    WAIT_UNTIL(program_said(swarm, "measuring") && polled(cluster, gateways, "bots") == BOTS);
    double tick = polled(cluster, gateways, "tick");
    WAIT_UNTIL(polled(cluster, gateways, "tick") > tick + 10);
}

static void hold_still(pid_t pid, Micros span) {
    assert_int_equal(kill(pid, SIGSTOP), 0);
    Micros until = clock_now() + span;
    WAIT_UNTIL(clock_now() > until);
    assert_int_equal(kill(pid, SIGCONT), 0);
}

static void assert_exact(const Program *swarm) {
    assert_true(reported(swarm, "verified") > 0);
    assert_int_equal(reported(swarm, "mismatches"), 0);
    assert_int_equal(reported(swarm, "prediction_corrections"), 0);
    assert_int_equal(reported(swarm, "seats_lost"), 0);
}

static void a_run_is_exact_reports_every_figure_and_frees_its_seats(void **state) {
    TestCluster *cluster = *state;
    cluster_up(cluster, "--shards 2 --sheep 1500 --max-players 24");
    Program *swarm = measure(cluster, "--duration 2s --json --threshold joined==24", NULL,
                             EXIT_SUCCESS, "\"valid\": true");
    assert_exact(swarm);
    const char *positive[] = {
        "snapshots_per_s",      "gap_ms.p50", "gap_ms.p99",   "gap_ms.max",
        "input_latency_ms.p50", "kbps.mean",  "kbps.p95",     "input_latency_ms.p99",
        "input_latency_ms.max", "bots",       "in_view.dogs", "in_view.sheep"};
    for (size_t i = 0; i < COUNT_OF(positive); i++)
        assert_true(reported(swarm, positive[i]) > 0);
    assert_int_equal(reported(swarm, "refused") + reported(swarm, "disconnects"), 0);
    assert_true(reported(swarm, "scorers") <= BOTS);

    /* Seats that were only dropped would be held for a minute, and fill the valley. */
    WAIT_UNTIL(polled(cluster, 1, "players") == 0);
    swarm = measure(cluster, "--duration 1s --threshold gap_ms.max<1", NULL, EXIT_THRESHOLD,
                    "Missed: gap_ms.max<1");
    assert_true(program_said(swarm, "24 joined"));
}

static void a_load_that_is_not_there_makes_the_run_invalid(void **state) {
    TestCluster *cluster = *state;
    cluster_up(cluster, "--sheep 300 --max-players 24");
    Program *swarm = measure(cluster, "--duration 1s --scenario fold --json", NULL, EXIT_FAILURE,
                             "--valley crowd");
    assert_true(reported(swarm, "near_fold_share") > 0.99);

    swarm = measure(cluster, "--duration 1s --bots 30 --json", NULL, EXIT_FAILURE,
                    "of 30 bots got a seat (last: the valley is full");
    assert_true(program_said(swarm, "\"setting\": \"--max-players\""));
    assert_true(reported(swarm, "refused") >= 6);
    assert_int_equal(reported(swarm, "disconnects"), 0);
}

static void stepping_stops_at_a_limit_and_names_it(void **state) {
    TestCluster *cluster = *state;
    cluster_up(cluster, "--sheep 300 --max-players 12 --join-code ewe-too");
    measure(cluster, "--duration 1s --bots 2", NULL, EXIT_FAILURE, "change --code");
    /* The gateway stands in for a candidate that does not lead. */
    char flags[2 * ADDRESS_CAPACITY + 96];
    (void)snprintf(
        flags, sizeof flags,
        "--code ewe-too --step 8 --duration 1200ms --threshold refused==0 --json --admin %s,%s",
        address_text(&cluster->listen).text, address_text(&cluster->admin).text);
    Program *swarm = measure(cluster, flags, NULL, EXIT_SUCCESS, "Change --max-players");
    assert_int_equal(reported(swarm, "verdict.holds"), 8);
    assert_int_equal(occurrences(swarm->out, "\"held\": false"), 1);
    assert_true(reported(swarm, "server.shard_load_ms") > 0);
}

static void stallers_and_flooders_are_left_out_of_the_figures_and_free_their_seats(void **state) {
    TestCluster *cluster = *state;
    cluster_up(cluster, "--shards 2 --sheep 300");
    Program *swarm =
        measure(cluster, "--duration 2s --stall-percent 25 --flooders 3 --flood-rate 20000 --json",
                NULL, EXIT_SUCCESS, "\"valid\": true");
    assert_exact(swarm);
    assert_int_equal(reported(swarm, "joined"), BOTS);
    assert_int_equal(reported(swarm, "strangers.stalled"), BOTS / 4);
    assert_true(reported(swarm, "strangers.thrown_out") > 3);
    assert_int_equal(reported(swarm, "disconnects"), 0);
    assert_true(reported(swarm, "gap_ms.max") < reported(swarm, "measured_s") * 1000);
    WAIT_UNTIL(polled(cluster, 1, "players") == 0);
}

static void bots_in_churn_get_their_seats_back(void **state) {
    TestCluster *cluster = *state;
    cluster_up(cluster, "--shards 2 --sheep 1500");
    Program *swarm = measure(cluster, "--duration 4s --bots 90 --scenario churn --json", NULL,
                             EXIT_SUCCESS, "\"valid\": true");
    assert_exact(swarm);
    assert_in_range(reported(swarm, "resumed"), 1, reported(swarm, "churn.drops"));
    assert_true(reported(swarm, "churn.leaves") > 0 && reported(swarm, "churn.stalls") > 0);
    assert_int_equal(reported(swarm, "disconnects"), 0);
}

static void kill_a_gateway(TestCluster *cluster, Program *swarm) {
    wait_for_play(cluster, swarm, 2);
    pid_t doomed = cluster_pid(cluster, "gateways", 0);
    assert_int_equal(kill(doomed, SIGKILL), 0);
    WAIT_UNTIL(cluster_runs_on(cluster, 2, 2) && cluster_pid(cluster, "gateways", 0) != doomed);
    wait_for_play(cluster, swarm, 2);
    kill(swarm->pid, SIGTERM);
}

static void bots_resume_on_another_gateway_when_theirs_is_killed(void **state) {
    TestCluster *cluster = *state;
    cluster_up(cluster, "--shards 2 --gateways 2 --sheep 1500");
    Address second = cluster->listen;
    second.port++;
    char flags[ADDRESS_CAPACITY + 64];
    snprintf(flags, sizeof flags, "http://%s/ --duration 1h --json", address_text(&second).text);
    Program *swarm = measure(cluster, flags, kill_a_gateway, EXIT_SUCCESS, "\"interrupted\": true");
    assert_exact(swarm);
    assert_int_equal(reported(swarm, "disconnects"), BOTS / 2);
    assert_int_equal(reported(swarm, "resumed"), BOTS / 2);
}

static void stop_for_a_second(TestCluster *cluster, Program *swarm, const char *role) {
    wait_for_play(cluster, swarm, 1);
    hold_still(cluster_pid(cluster, role, 0), SECONDS(1));
    wait_for_play(cluster, swarm, 1);
    kill(swarm->pid, SIGINT);
}

static void stop_a_shard(TestCluster *cluster, Program *swarm) {
    stop_for_a_second(cluster, swarm, "shards");
}

static void stop_a_gateway(TestCluster *cluster, Program *swarm) {
    stop_for_a_second(cluster, swarm, "gateways");
}

/* A run that misses its threshold because one process stood still. */
static Program *run_with(TestCluster *cluster, Trouble *stop) {
    cluster_up(cluster, "--shards 2 --sheep 1500");
    return measure(cluster, "--duration 1h --threshold gap_ms.max<900 --json", stop, EXIT_THRESHOLD,
                   "\"valid\": true");
}

static void a_stopped_shard_gets_the_blame(void **state) {
    assert_true(program_said(run_with(*state, stop_a_shard), "\"gave_out\": \"shard\""));
}

static void a_stopped_gateway_shows_in_the_gaps_and_latencies_of_a_valid_run(void **state) {
    Program *swarm = run_with(*state, stop_a_gateway);
    /* On a busy machine the ticks may truly fall behind too, and they are blamed first. */
    if (reported(swarm, "ticks_per_s") >= 0.97 * TICKS_PER_S)
        assert_true(program_said(swarm, "\"gave_out\": \"gateway\""));
    assert_exact(swarm);
    assert_true(reported(swarm, "late_snapshots") >= BOTS);
    assert_true(reported(swarm, "gap_ms.max") > 900);
    assert_true(reported(swarm, "input_latency_ms.p99") > 800);
}

static void kill_a_shard(TestCluster *cluster, Program *swarm) {
    wait_for_play(cluster, swarm, 1);
    double recoveries = polled(cluster, 1, "recoveries");
    assert_int_equal(kill(cluster_pid(cluster, "shards", 1), SIGKILL), 0);
    WAIT_UNTIL(polled(cluster, 1, "recoveries") > recoveries);
    double tick = polled(cluster, 1, "tick");
    WAIT_UNTIL(polled(cluster, 1, "tick") > tick + 1.5 * TICKS_PER_S);
    kill(swarm->pid, SIGINT);
}

static void a_lost_shard_is_named_as_the_cause(void **state) {
    TestCluster *cluster = *state;
    cluster_up(cluster, "--shards 2 --sheep 300");
    char flags[ADDRESS_CAPACITY + 64];
    (void)snprintf(flags, sizeof flags, "--duration 1h --threshold gap_ms.max<1 --admin %s",
                   address_text(&cluster->admin).text);
    measure(cluster, flags, kill_a_shard, EXIT_THRESHOLD, "The valley paused to recover");
}

static void a_server_that_is_gone_at_the_end_fails_the_run(void **state) {
    TestCluster *cluster = *state;
    cluster_up(cluster, "--shards 2 --sheep 300");
    Program *swarm = start_swarm(cluster, "--duration 1h");
    wait_for_play(cluster, swarm, 1);
    program_stop(&cluster->programs[0], SIGTERM);
    WAIT_UNTIL(program_said(swarm, "24 disconnects"));
    kill(swarm->pid, SIGINT);
    expect_exit(swarm, EXIT_FAILURE, "The server stopped answering with 24 bots");
    assert_non_null(strstr(swarm->out, address_text(&cluster->listen).text));
}

static void a_stopped_swarm_calls_itself_invalid_and_ctrl_c_prints_the_summary(void **state) {
    TestCluster *cluster = *state;
    cluster_up(cluster, "--shards 2 --sheep 1500");
    Program *swarm = start_swarm(cluster, "--duration 1h");
    wait_for_play(cluster, swarm, 1);
    hold_still(swarm->pid, MILLISECONDS(700));
    kill(swarm->pid, SIGINT);
    expect_exit(swarm, EXIT_FAILURE, "The run is invalid: the swarm fell behind");
    assert_non_null(strstr(swarm->out, "(interrupted), 24 bots"));
    assert_non_null(strstr(swarm->out, "Input latency"));
}

static void a_mistake_gets_one_line_before_any_bot_sets_out(void **state) {
    TestCluster *cluster = *state;
    const struct {
        const char *flags, *words;
        int status;
    } cases[] = {
        {"--json", "connection refused", EXIT_FAILURE},
        {"--threshold gap_ms.p98<1", "p50, p99, max", EXIT_USAGE},
        {"--threshold fast", "expected a key", EXIT_USAGE},
        {"--threshold server.shard_load_ms<9", "--admin", EXIT_USAGE},
        {"--admin 127.0.0.1:1,nowhere", "'nowhere' has no port", EXIT_USAGE},
        {"--ca-file absent.pem", "absent.pem", EXIT_USAGE},
        {"--start-at soon", "such as 19:30", EXIT_USAGE},
        {"--step 1 --bots 999", "more than 200 steps", EXIT_USAGE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Program *swarm = start_swarm(cluster, cases[i].flags);
        expect_exit(swarm, cases[i].status, cases[i].words);
        assert_string_equal(swarm->out, "");
        assert_int_equal(occurrences(swarm->err, "\n"), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(a_run_is_exact_reports_every_figure_and_frees_its_seats),
        CLUSTER_TEST(a_load_that_is_not_there_makes_the_run_invalid),
        CLUSTER_TEST(stepping_stops_at_a_limit_and_names_it),
        CLUSTER_TEST(stallers_and_flooders_are_left_out_of_the_figures_and_free_their_seats),
        CLUSTER_TEST(bots_in_churn_get_their_seats_back),
        CLUSTER_TEST(bots_resume_on_another_gateway_when_theirs_is_killed),
        CLUSTER_TEST(a_stopped_shard_gets_the_blame),
        CLUSTER_TEST(a_stopped_gateway_shows_in_the_gaps_and_latencies_of_a_valid_run),
        CLUSTER_TEST(a_lost_shard_is_named_as_the_cause),
        CLUSTER_TEST(a_server_that_is_gone_at_the_end_fails_the_run),
        CLUSTER_TEST(a_stopped_swarm_calls_itself_invalid_and_ctrl_c_prints_the_summary),
        CLUSTER_TEST(a_mistake_gets_one_line_before_any_bot_sets_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
