/* Two leads on a real etcd, under bots who must notice only a pause. */
#include "tests/support/fixture.h"
#include "tests/support/process/etcd.h"
#include "tests/support/process/operating.h"
#include "tests/support/process/raw_socket.h"
#include "tests/support/waiting.h"

#include <stdio.h>

typedef struct {
    TestCluster *cluster; /* its admin address is that of the one that leads */
    TestEtcd etcd;
    Address links[2], admins[2];
    Program leads[2], shard, gateway;
    unsigned leading;
} Pair;

static const char *const directories[] = {"a", "b"};

static void start_lead(Pair *pair, unsigned which) {
    program_free(&pair->leads[which]);
    pair->leads[which] = program_start(
        &pair->cluster->directory,
        "shard --lead --etcd %s --cluster %s --admin %s --data %s --secret-file secret --valley %s",
        pair->etcd.list, address_text(&pair->links[which]).text,
        address_text(&pair->admins[which]).text, directories[which], fixture_path("pen.ini").text);
}

static void turn_to(Pair *pair, unsigned which) {
    pair->leading = which;
    pair->cluster->admin = pair->admins[which];
}

static bool is_in_sync(TestCluster *cluster) {
    if (!cluster_runs_on(cluster, 2, 1))
        return false;
    const json_t *standby = json_array_get(json_object_get(cluster->status, "standbys"), 0);
    return json_is_true(json_object_get(standby, "in_sync"));
}

static int set_up(void **state) {
    Pair *pair = NEW(Pair, 1);
    cluster_set_up((void **)&pair->cluster);
    *state = pair;
    pair->etcd = etcd_start(1, NULL);
    scratch_write(&pair->cluster->directory, "secret", "0123456789abcdef0123456789abcdef\n");
    setenv("HIRSEL_SECRET_FILE", "secret", true);
    for (unsigned which = 0; which < 2; which++) {
        pair->links[which] = raw_free_address();
        pair->admins[which] = raw_free_address();
    }
    char join[64];
    (void)snprintf(join, sizeof join, "localhost:%u,127.0.0.1:%u", pair->links[0].port,
                   pair->links[1].port);
    pair->shard = program_start(&pair->cluster->directory, "shard --join %s", join);
    pair->gateway = program_start(&pair->cluster->directory, "gateway --join %s --listen %s", join,
                                  address_text(&pair->cluster->listen).text);
    turn_to(pair, 0);
    return 0;
}

static int tear_down(void **state) {
    Pair *pair = *state;
    program_free(&pair->gateway);
    program_free(&pair->shard);
    program_free(&pair->leads[0]);
    program_free(&pair->leads[1]);
    etcd_stop(&pair->etcd);
    cluster_tear_down((void **)&pair->cluster);
    free(pair);
    return 0;
}

/* All that a host has changed, as the commands show it. */
static json_t *lasting_changes(const TestCluster *cluster) {
    static const char *const lines[] = {"bans --json",   "block --json",      "code --json",
                                        "scores --json", "moderators --json", "audit --json"};
    json_t *all = json_array();
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        json_array_append_new(all, command_json(cluster, lines[i], EXIT_SUCCESS));
    /* Each disk dates a day by its own clock. */
    const json_t *days = json_object_get(json_array_get(all, 3), "days");
    for (size_t i = 0; i < json_array_size(days); i++)
        json_object_del(json_array_get(days, i), "ended_at");
    return all;
}

/* Strikes the lead, and expects the standby to go on with all that the lead had shown. */
static void take_over(Pair *pair, int signal_number) {
    TestCluster *cluster = pair->cluster;
    WAIT_UNTIL(is_in_sync(cluster));
    json_t *before = lasting_changes(cluster);
    WAIT_UNTIL(is_in_sync(cluster)); /* a standby that stalls meanwhile is dropped for a moment */
    double term = status_number(cluster, "term"), tick = status_number(cluster, "tick");
    assert_int_equal(kill(pair->leads[pair->leading].pid, signal_number), 0);
    turn_to(pair, !pair->leading);
    WAIT_UNTIL(cluster_runs_on(cluster, 2, 1));
    assert_int_equal(status_number(cluster, "term"), term + 1);
    assert_true(status_number(cluster, "tick") >= tick);
    play_on(cluster, 2);
    json_t *after = lasting_changes(cluster);
    if (!json_equal(before, after))
        fail_msg("%s\nbecame\n%s", json_dumps(before, 0), json_dumps(after, 0));
    json_decref(before);
    json_decref(after);
}

static void edit_scores(TestCluster *cluster) {
    WAIT_UNTIL(cluster_runs_on(cluster, 2, 1) && has_scorer(cluster));
    expect_command(cluster, "end", EXIT_SUCCESS, "has ended");
    json_t *export = command_json(cluster, "export --json", EXIT_SUCCESS);
    const json_t *days = json_object_get(export, "days");
    const json_t *day = json_array_get(days, json_array_size(days) - 1);
    const json_t *best = json_array_get(json_object_get(day, "standings"), 0);
    const char *player = json_string_value(json_object_get(best, "identity"));
    assert_non_null(player);
    char line[128];
    (void)snprintf(line, sizeof line, "rename %s Renamed%.0f", player,
                   json_number_at(day, "number"));
    expect_command(cluster, line, EXIT_SUCCESS, "Renamed");
    (void)snprintf(line, sizeof line, "strike %s --from-day 1", player);
    if (json_number_at(day, "number") == 1)
        expect_command(cluster, line, EXIT_SUCCESS, "day 1");
    json_decref(export);
}

static void a_standby_takes_over_with_all_that_was_shown(void **state) {
    Pair *pair = *state;
    TestCluster *cluster = pair->cluster;
    start_lead(pair, 0);
    WAIT_UNTIL(cluster_runs_on(cluster, 2, 1));
    Program *swarm = bots_start(cluster, 2);
    expect_command(cluster, "ban 192.0.2.1", EXIT_SUCCESS, "192.0.2.1");
    start_lead(pair, 1);
    WAIT_UNTIL(is_in_sync(cluster));
    expect_command(cluster, "block turnip", EXIT_SUCCESS, "Blocked");
    expect_command(cluster, "code open-sesame", EXIT_SUCCESS, "code");
    expect_command(cluster, "grant Meg", EXIT_SUCCESS, "#pass=");
    expect_command(cluster, "ban 192.0.2.2 --for 1h", EXIT_SUCCESS, "for 1 h");
    expect_command(cluster, "announce Tea --for 1h", EXIT_SUCCESS, "announced");
    edit_scores(cluster);
    WAIT_UNTIL(cluster_runs_on(cluster, 2, 1) && status_number(cluster, "sheep.loose") > 0);
    expect_command(cluster, "pause", EXIT_SUCCESS, "Day 2 is paused");

    take_over(pair, SIGKILL);
    assert_string_equal(json_string_value(json_object_get(cluster->status, "announcement")), "Tea");
    expect_command(cluster, "incidents", EXIT_SUCCESS, "day 2    A standby took over");
    expect_command(cluster, "status", EXIT_SUCCESS, "2, paused with");
    expect_command(cluster, "resume", EXIT_SUCCESS, "goes on");
    Path lost = scratch_path(&cluster->directory, directories[0]);
    program_wait(&pair->leads[0]);
    scratch_remove(&lost);
    edit_scores(cluster);
    start_lead(pair, 0);

    take_over(pair, SIGSTOP);
    assert_int_equal(kill(pair->leads[1].pid, SIGCONT), 0);

    take_over(pair, SIGTERM);
    assert_int_equal(program_wait(&pair->leads[0]), EXIT_SUCCESS);
    bots_finish(swarm, 0);
    assert_int_equal(program_stop(&pair->leads[1], SIGTERM), EXIT_SUCCESS);
    json_t *replay = replay_faithfully(cluster, "--data b");
    assert_true(json_number_at(replay, "checked") > 0);
    json_decref(replay);
}

static bool awaits_standby(TestCluster *cluster) {
    return cluster_fetch_status(cluster) &&
           json_is_true(json_object_get(cluster->status, "awaiting_standby"));
}

static void the_host_may_go_on_alone_without_record_and_standby(void **state) {
    Pair *pair = *state;
    TestCluster *cluster = pair->cluster;
    start_lead(pair, 0);
    WAIT_UNTIL(cluster_runs_on(cluster, 2, 1));
    start_lead(pair, 1);
    WAIT_UNTIL(is_in_sync(cluster));
    assert_int_equal(kill(pair->etcd.pids[0], SIGKILL), 0);
    WAIT_UNTIL(program_said(&pair->leads[0], "nobody can take over") && is_in_sync(cluster) &&
               json_is_false(json_object_get(cluster->status, "record_reachable")));
    expect_command(cluster, "ban 192.0.2.1", EXIT_SUCCESS, "192.0.2.1");
    expect_command(cluster, "alone", EXIT_FAILURE, "not waiting");

    program_stop(&pair->leads[1], SIGKILL);
    WAIT_UNTIL(awaits_standby(cluster) && program_said(&pair->leads[0], "PLAY IS PAUSED"));
    double tick = status_number(cluster, "tick");
    expect_command(cluster, "alone", EXIT_SUCCESS, "leads");
    WAIT_UNTIL(cluster_runs_on(cluster, 2, 1) && status_number(cluster, "tick") > tick + 2);

    start_lead(pair, 1);
    turn_to(pair, 1);
    WAIT_UNTIL(program_said(&pair->leads[1], "is not in sync"));
    expect_command(cluster, "status", EXIT_FAILURE, "cannot reach the record");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_standby_takes_over_with_all_that_was_shown, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(the_host_may_go_on_alone_without_record_and_standby, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
