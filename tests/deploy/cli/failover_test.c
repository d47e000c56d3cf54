/* Processes are killed, frozen, drained and upgraded under bots, who must notice only a pause. */
#include "tests/support/fixture.h"
#include "tests/support/process/operating.h"
#include "tests/support/waiting.h"

#include <libgen.h>
#include <limits.h>

enum { SHARDS = 3 };

/* One shard, to which nothing happens, gets from the journal what the troubled cluster got. */
static void finish(TestCluster *cluster, Program *up, Program *swarm) {
    bots_finish(swarm, 0);
    /* A lead that stops records a last hash, and a frozen `up` cannot start another. */
    assert_int_equal(kill(up->pid, SIGSTOP), 0);
    pid_t lead = cluster_pid(cluster, "shards", 0);
    assert_int_equal(kill(lead, SIGTERM), 0);
    WAIT_UNTIL(!process_is_running(lead));
    program_stop(up, SIGKILL);
    json_t *replay = replay_faithfully(cluster, "--shards 1");
    assert_true(json_number_at(replay, "checked") > 0);
    assert_true(json_number_at(replay, "last_tick") >= status_number(cluster, "tick"));
    json_decref(replay);
}

static void wait_for_new_lead(TestCluster *cluster, pid_t old) {
    double tick = status_number(cluster, "tick");
    WAIT_UNTIL(!process_is_running(old));
    WAIT_UNTIL(cluster_runs_on(cluster, SHARDS, 1));
    assert_int_not_equal(cluster_pid(cluster, "shards", 0), old);
    assert_true(status_number(cluster, "tick") >= tick);
    assert_int_equal(status_number(cluster, "day.number"), 1);
    play_on(cluster, SHARDS);
}

static void play_goes_on_when_a_shard_is_killed(void **state) {
    TestCluster *cluster = *state;
    Program *up = pen_up(cluster, SHARDS, ""), *swarm = bots_start(cluster, SHARDS);
    assert_int_equal(kill(cluster_pid(cluster, "shards", 1), SIGKILL), 0);
    WAIT_UNTIL(cluster_runs_on(cluster, SHARDS, 1) && status_number(cluster, "recoveries") > 0);
    play_on(cluster, SHARDS);
    finish(cluster, up, swarm);
}

static void play_goes_on_when_the_lead_is_killed(void **state) {
    TestCluster *cluster = *state;
    Program *up = pen_up(cluster, SHARDS, ""), *swarm = bots_start(cluster, SHARDS);
    pid_t lead = cluster_pid(cluster, "shards", 0);
    assert_int_equal(kill(lead, SIGKILL), 0);
    wait_for_new_lead(cluster, lead);
    finish(cluster, up, swarm);
}

static void a_frozen_shard_is_left_behind_and_rejoins_when_it_wakes(void **state) {
    TestCluster *cluster = *state;
    Program *up = pen_up(cluster, SHARDS, ""), *swarm = bots_start(cluster, SHARDS);
    pid_t sleeper = cluster_pid(cluster, "shards", 1);
    assert_int_equal(kill(sleeper, SIGSTOP), 0);
    play_on(cluster, SHARDS - 1);
    assert_true(status_number(cluster, "recoveries") > 0);
    assert_int_equal(kill(sleeper, SIGCONT), 0);
    play_on(cluster, SHARDS);
    assert_int_equal(cluster_pid(cluster, "shards", SHARDS - 1), sleeper);
    finish(cluster, up, swarm);
}

static void up_replaces_a_frozen_lead(void **state) {
    TestCluster *cluster = *state;
    Program *up = pen_up(cluster, SHARDS, ""), *swarm = bots_start(cluster, SHARDS);
    pid_t lead = cluster_pid(cluster, "shards", 0);
    assert_int_equal(kill(lead, SIGSTOP), 0);
    wait_for_new_lead(cluster, lead);
    WAIT_UNTIL(program_said(up, "the lead has gone silent"));
    assert_int_equal(occurrences(up->err, "has gone silent"), 1);
    finish(cluster, up, swarm);
}

static void a_drained_shard_leaves_without_a_recovery(void **state) {
    TestCluster *cluster = *state;
    Program *up = pen_up(cluster, SHARDS, ""), *swarm = bots_start(cluster, SHARDS);
    const json_t *row = json_array_get(json_object_get(cluster->status, "shards"), 1);
    pid_t drained = cluster_pid(cluster, "shards", 1);
    char line[32];
    (void)snprintf(line, sizeof line, "drain %.0f", json_number_at(row, "id"));
    expect_command(cluster, line, EXIT_SUCCESS, "is drained");
    play_on(cluster, SHARDS - 1);
    WAIT_UNTIL(!process_is_running(drained));
    assert_int_equal(status_number(cluster, "recoveries"), 0);
    expect_command(cluster, line, EXIT_FAILURE, "there is no shard with that id");
    finish(cluster, up, swarm);
}

static void draining_the_lead_is_a_clean_restart(void **state) {
    TestCluster *cluster = *state;
    Program *up = pen_up(cluster, SHARDS, ""), *swarm = bots_start(cluster, SHARDS);
    expect_command(cluster, "drain 1", EXIT_SUCCESS, "The lead has stopped");
    wait_for_new_lead(cluster, cluster_pid(cluster, "shards", 0));
    WAIT_UNTIL(program_said(up, "the lead exited with status 0"));
    finish(cluster, up, swarm);
}

/* Far more than one socket holds notices. */
static void up_hears_from_every_one_of_many_children(void **state) {
    Program *up = cluster_up(*state, "--shards 24 --valley dale");
    assert_int_equal(program_stop(up, SIGTERM), 0);
}

typedef struct {
    char old[PATH_MAX], next[PATH_MAX + 32];
} Builds;

static Builds builds_beside(const Program *running) {
    Builds builds;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "/proc/%d/exe", running->pid);
    assert_non_null(realpath(path, builds.old));
    text_copy(path, sizeof path, builds.old);
    (void)snprintf(builds.next, sizeof builds.next, "%s/next-rules/hirsel", dirname(path));
    return builds;
}

static void an_upgrade_to_other_rules_costs_no_seat(void **state) {
    TestCluster *cluster = *state;
    Program *lead = pen_start_lead(cluster, ""), *shard = cluster_start_shard(cluster, "");
    Program *gateway = cluster_start_gateway(cluster, "");
    WAIT_UNTIL(cluster_runs_on(cluster, 2, 1));
    Program *swarm = bots_start(cluster, 2);
    Builds builds = builds_beside(lead);

    assert_int_equal(kill(shard->pid, SIGTERM), 0);
    assert_int_equal(program_stop(lead, SIGTERM), 0);
    assert_int_equal(program_wait(shard), 0);
    Path data = scratch_path(&cluster->directory, "hirsel-data");
    Path old_journal = data_newest_file(&data, true);
    Program *straggler = cluster_start_shard(cluster, "");
    setenv("HIRSEL", builds.next, true);
    lead = pen_start_lead(cluster, "");
    cluster_start_shard(cluster, "");
    assert_int_equal(program_wait(straggler), EXIT_FAILURE);
    assert_true(program_said(straggler, "its rules version differs"));
    play_on(cluster, 2);

    assert_int_equal(program_stop(gateway, SIGTERM), 0);
    WAIT_UNTIL(cluster_runs_on(cluster, 2, 0));
    cluster_start_gateway(cluster, "");
    play_on(cluster, 2);
    assert_int_equal(status_number(cluster, "day.number"), 1);

    bots_finish(swarm, PEN_BOTS);
    assert_int_equal(program_stop(lead, SIGTERM), 0);
    /* These two builds differ only in name. Real ones would make another valley of old frames. */
    data_forge_journal(&old_journal);
    json_t *replay = replay_faithfully(cluster, "--shards 3");
    assert_true(json_number_at(replay, "unchecked") > 0);
    assert_true(json_number_at(replay, "checked") > 0);
    json_decref(replay);
    expect_command(cluster, "replay", EXIT_SUCCESS, "other rules");
    setenv("HIRSEL", builds.old, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(play_goes_on_when_a_shard_is_killed),
        CLUSTER_TEST(play_goes_on_when_the_lead_is_killed),
        CLUSTER_TEST(a_frozen_shard_is_left_behind_and_rejoins_when_it_wakes),
        CLUSTER_TEST(up_replaces_a_frozen_lead),
        CLUSTER_TEST(a_drained_shard_leaves_without_a_recovery),
        CLUSTER_TEST(draining_the_lead_is_a_clean_restart),
        CLUSTER_TEST(up_hears_from_every_one_of_many_children),
        CLUSTER_TEST(an_upgrade_to_other_rules_costs_no_seat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
