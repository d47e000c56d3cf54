/* Real processes on a disk that hangs, and beside other programs that use scores.db. */
#include "common/os/process.h"
#include "shard/storage/scores/score_store.h"
#include "tests/support/fixture.h"
#include "tests/support/process/operating.h"
#include "tests/support/waiting.h"

#include <limits.h>
#include <sys/resource.h>
#include <unistd.h>

/* For the programs that are started until the variable is unset. */
static void preload_stalling_disk(void) {
    char path[PATH_MAX];
    assert_non_null(realpath("/proc/self/exe", path));
    char *name = strrchr(path, '/') + 1;
    text_copy(name, sizeof path - (size_t)(name - path), "stalling_disk.so");
    assert_int_equal(access(path, R_OK), 0);
    setenv("LD_PRELOAD", path, true);
}

static bool is_saving(TestCluster *cluster, bool wanted) {
    return cluster_runs_on(cluster, 1, 0) &&
           json_is_true(json_object_get(cluster->status, "saving")) == wanted;
}

static Program *start_lead(TestCluster *cluster) {
    preload_stalling_disk();
    Program *lead = pen_start_lead(cluster, "");
    unsetenv("LD_PRELOAD");
    WAIT_UNTIL(is_saving(cluster, true));
    return lead;
}

static void play_for(TestCluster *cluster, double ticks) {
    double until = status_number(cluster, "tick") + ticks;
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0) && status_number(cluster, "tick") >= until);
}

static void a_write_that_hangs_is_left_behind_and_loses_nothing(void **state) {
    TestCluster *cluster = *state;
    Program *lead = start_lead(cluster);
    Path stall = scratch_write(&cluster->directory, "stall-writes", "");
    WAIT_UNTIL(is_saving(cluster, false) && program_said(lead, "not keeping up with the journal"));
    play_for(cluster, TICKS_PER_S / 2.0);
    assert_true(json_is_false(json_object_get(cluster->status, "saving")));
    expect_command(cluster, "hold --after-day", EXIT_FAILURE, "in force, but not yet saved");
    expect_command(cluster, "announce Hello", EXIT_SUCCESS, "It is announced");

    assert_int_equal(unlink(stall.text), 0);
    WAIT_UNTIL(is_saving(cluster, true) && program_said(lead, "being saved again"));
    program_stop(lead, SIGKILL);
    json_t *replay = replay_faithfully(cluster, "");
    assert_true(json_number_at(replay, "last_tick") >= status_number(cluster, "tick"));
    json_decref(replay);
}

static void a_change_that_a_full_disk_refuses_is_not_called_saved(void **state) {
    TestCluster *cluster = *state;
    Program *lead = start_lead(cluster);
    struct rlimit roomy;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &roomy), 0);
    assert_int_equal(prlimit(lead->pid, RLIMIT_FSIZE, &(struct rlimit){0, roomy.rlim_max}, NULL),
                     0);
    expect_command(cluster, "end --hold", EXIT_FAILURE, "in force, but not yet saved");
    expect_command(cluster, "hold", EXIT_FAILURE, "in force, but not yet saved");

    assert_int_equal(prlimit(lead->pid, RLIMIT_FSIZE, &roomy, NULL), 0);
    WAIT_UNTIL(is_saving(cluster, true));
    expect_command(cluster, "hold", EXIT_SUCCESS, "The valley is held");
}

static void a_sync_that_hangs_is_reported_and_the_lead_can_still_stop(void **state) {
    TestCluster *cluster = *state;
    Program *lead = start_lead(cluster);
    scratch_write(&cluster->directory, "stall-syncs", "");
    WAIT_UNTIL(is_saving(cluster, false) && program_said(lead, "NOT BEING SAVED"));
    expect_command(cluster, "end", EXIT_SUCCESS, "Day 1 has ended");
    assert_int_equal(program_stop(lead, SIGTERM), EXIT_FAILURE);
    assert_true(program_said(lead, "stopping with the valley not saved"));
}

static sqlite3 *hold_scores(const TestCluster *cluster, const char *sql) {
    sqlite3 *other = NULL;
    Path path = scratch_path(&cluster->directory, "hirsel-data/" SCORES_FILE);
    assert_int_equal(sqlite3_open(path.text, &other), SQLITE_OK);
    sqlite3_busy_timeout(other, PATIENCE / MILLISECONDS(1));
    assert_int_equal(sqlite3_exec(other, sql, NULL, NULL, NULL), SQLITE_OK);
    return other;
}

static size_t days_stored(const TestCluster *cluster, const char *line) {
    json_t *scores = command_json(cluster, line, EXIT_SUCCESS);
    size_t count = json_array_size(json_object_get(scores, "days"));
    json_decref(scores);
    return count;
}

static void another_programs_reading_holds_up_no_day_restart_or_backup(void **state) {
    TestCluster *cluster = *state;
    Program *lead = start_lead(cluster);
    sqlite3 *other = hold_scores(cluster, "BEGIN; SELECT count(*) FROM days");
    expect_command(cluster, "end", EXIT_SUCCESS, "Day 1 has ended");
    assert_int_equal(days_stored(cluster, "scores --json"), 1);
    assert_int_equal(program_stop(lead, SIGTERM), 0);

    lead = start_lead(cluster);
    assert_false(program_said(lead, "lacks finished days"));
    expect_command(cluster, "end", EXIT_SUCCESS, "Day 2 has ended");
    expect_command(cluster, "backup copy", EXIT_SUCCESS, "Wrote");
    expect_command(cluster, "restore copy --data again", EXIT_SUCCESS, "Restored");
    assert_int_equal(days_stored(cluster, "scores --json --data again"), 2);
    sqlite3_close(other);
}

static void another_programs_writing_is_reported_and_the_day_ends_once(void **state) {
    TestCluster *cluster = *state;
    Program *lead = start_lead(cluster);
    sqlite3 *other = hold_scores(cluster, "BEGIN IMMEDIATE");
    expect_command(cluster, "end", EXIT_SUCCESS, "Day 1 has ended");
    WAIT_UNTIL(is_saving(cluster, false) && program_said(lead, "NOT BEING SAVED"));
    WAIT_UNTIL(program_said(lead, "bans and incidents are not being saved"));
    sqlite3_close(other);
    WAIT_UNTIL(days_stored(cluster, "scores --json") == 1);
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    assert_int_equal(status_number(cluster, "day.number"), 2);
}

static void a_drain_of_the_lead_fails_if_the_last_save_hangs(void **state) {
    TestCluster *cluster = *state;
    Program *lead = start_lead(cluster);
    Path stall = scratch_write(&cluster->directory, "stall-syncs", "");
    expect_command(cluster, "drain 1", EXIT_FAILURE, "has not saved everything");
    assert_int_equal(unlink(stall.text), 0);
    assert_int_equal(program_wait(lead), EXIT_FAILURE);
}

static void days_that_are_lost_with_the_write_ahead_log_are_reported(void **state) {
    TestCluster *cluster = *state;
    Program *lead = start_lead(cluster);
    expect_command(cluster, "end", EXIT_SUCCESS, "Day 1 has ended");
    assert_int_equal(program_stop(lead, SIGTERM), 0);
    assert_false(program_said(lead, SCORES_LOG_FILE));

    lead = start_lead(cluster);
    sqlite3 *other = hold_scores(cluster, "BEGIN; SELECT count(*) FROM days");
    expect_command(cluster, "end", EXIT_SUCCESS, "Day 2 has ended");
    expect_command(cluster, "end --hold", EXIT_SUCCESS, "Day 3 has ended");
    assert_int_equal(program_stop(lead, SIGTERM), 0);
    assert_false(program_said(lead, "lacks finished days"));
    assert_true(program_said(lead, "may be only in scores.db-wal"));
    sqlite3_db_config(other, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_close(other);

    assert_int_equal(unlink(scratch_path(&cluster->directory, "hirsel-data/" SCORES_LOG_FILE).text),
                     0);
    lead = pen_start_lead(cluster, "");
    WAIT_UNTIL(program_said(lead, "lacks finished days 2 to 3"));
}

static void a_lost_score_store_is_reported(void **state) {
    TestCluster *cluster = *state;
    Path data = fixture_copy_data(&cluster->directory, "hirsel-data");
    scratch_write(&data, SCORES_FILE, "");
    Program *lead = pen_start_lead(cluster, "--seed 7");
    WAIT_UNTIL(program_said(lead, "finished days and bans are lost"));
}

static void a_restore_that_is_killed_stops_a_lead_and_can_be_run_again(void **state) {
    TestCluster *cluster = *state;
    fixture_copy_data(&cluster->directory, "recorded");
    /* The disk hangs from the moment that the scores are in place. */
    Path stall = scratch_path(&cluster->directory, "stall-syncs");
    assert_int_equal(symlink("hirsel-data/" SCORES_FILE, stall.text), 0);
    preload_stalling_disk();
    Program restore = program_start(&cluster->directory, "restore recorded/backup");
    unsetenv("LD_PRELOAD");
    WAIT_UNTIL(access(stall.text, F_OK) == 0);
    program_stop(&restore, SIGKILL);
    program_free(&restore);

    Program *lead = pen_start_lead(cluster, "--seed 7");
    assert_int_equal(program_wait(lead), EXIT_FAILURE);
    assert_true(program_said(lead, "run `hirsel restore` again"));
    expect_command(cluster, "restore recorded/backup", EXIT_SUCCESS, "Restored");
    pen_start_lead(cluster, "--seed 7");
    expect_fixture_to_go_on(cluster);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(a_write_that_hangs_is_left_behind_and_loses_nothing),
        CLUSTER_TEST(a_change_that_a_full_disk_refuses_is_not_called_saved),
        CLUSTER_TEST(a_sync_that_hangs_is_reported_and_the_lead_can_still_stop),
        CLUSTER_TEST(another_programs_reading_holds_up_no_day_restart_or_backup),
        CLUSTER_TEST(another_programs_writing_is_reported_and_the_day_ends_once),
        CLUSTER_TEST(a_drain_of_the_lead_fails_if_the_last_save_hangs),
        CLUSTER_TEST(days_that_are_lost_with_the_write_ahead_log_are_reported),
        CLUSTER_TEST(a_lost_score_store_is_reported),
        CLUSTER_TEST(a_restore_that_is_killed_stops_a_lead_and_can_be_run_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
