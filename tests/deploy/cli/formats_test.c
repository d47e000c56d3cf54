/* tests/fixtures/format-1 was recorded by the first release, and format-2.backup by the first
 * to write that format. Every later one must read them. */
#include "common/os/process.h"
#include "tests/support/fixture.h"
#include "tests/support/process/operating.h"
#include "tests/support/waiting.h"

#include <unistd.h>

static void a_journal_of_older_rules_still_replays(void **state) {
    TestCluster *cluster = *state;
    fixture_copy_data(&cluster->directory, "hirsel-data");
    json_t *replay = replay_faithfully(cluster, "--shards 2");
    assert_true(json_number_at(replay, "last_tick") > 3 * TICKS_PER_S);
    assert_int_equal(json_number_at(replay, "checked"), 0);
    assert_int_equal(json_number_at(replay, "unchecked"), 4);
    json_decref(replay);
}

/* A mismatch here means that the rules have changed. Raise HIRSEL_RULES_VERSION, and keep the
 * journal and first dawn that record.sh then makes. */
static void a_journal_of_these_rules_gives_the_same_hashes(void **state) {
    char flags[sizeof(Path) + 32];
    (void)snprintf(flags, sizeof flags, "--shards 2 --data %s", fixture_path("rules-2").text);
    json_t *replay = replay_faithfully(*state, flags);
    assert_int_equal(json_number_at(replay, "checked"), 4);
    json_decref(replay);
}

static void expect_a_lead_to_go_on(TestCluster *cluster) {
    Program *lead = pen_start_lead(cluster, "--seed 7");
    expect_fixture_to_go_on(cluster);
    expect_command(cluster, "scores", EXIT_SUCCESS, "bot    bot ");
    assert_int_equal(program_stop(lead, SIGTERM), 0);
    assert_false(program_said(lead, "warning"));
}

static void a_lead_still_goes_on_from_the_directory(void **state) {
    TestCluster *cluster = *state;
    fixture_copy_data(&cluster->directory, "hirsel-data");
    expect_a_lead_to_go_on(cluster);
}

/* The bots had left by the end of the recording, so this goes on from its last dawn. */
static void its_seats_and_scores_are_kept(void **state) {
    TestCluster *cluster = *state;
    Path data = fixture_copy_data(&cluster->directory, "hirsel-data");
    assert_int_equal(unlink(data_newest_file(&data, false).text), 0);
    assert_int_equal(unlink(data_newest_file(&data, true).text), 0);
    pen_start_lead(cluster, "--seed 7");
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    assert_int_equal(status_number(cluster, "away"), 3);
    expect_command(cluster, "players", EXIT_SUCCESS, "2b5b673d9a1af015f07582d9ae94f242");
    expect_command(cluster, "scores --json", EXIT_SUCCESS,
                   "\"name\": \"bot 1\", \"kind\": \"bot\", \"score\": 3}");
}

static void the_backup_still_restores(void **state) {
    TestCluster *cluster = *state;
    fixture_copy_data(&cluster->directory, "recorded");
    expect_command(cluster, "restore recorded/backup", EXIT_SUCCESS, "valley pen, seed 7");
    expect_a_lead_to_go_on(cluster);
}

static void the_backup_of_format_2_restores_with_its_valley_file(void **state) {
    TestCluster *cluster = *state;
    char line[sizeof(Path) + 16];
    (void)snprintf(line, sizeof line, "restore %s", fixture_path("format-2.backup").text);
    expect_command(cluster, line, EXIT_SUCCESS, "hirsel-data/restored-valley.ini --seed 7");
    expect_a_lead_to_go_on(cluster);
}

/* It has scores.db at format 2, and a scheduled day in its journal. */
static void a_backup_with_an_event_and_an_assisted_score_restores(void **state) {
    TestCluster *cluster = *state;
    char line[sizeof(Path) + 16];
    (void)snprintf(line, sizeof line, "restore %s", fixture_path("scores-2.backup").text);
    expect_command(cluster, line, EXIT_SUCCESS, "restored-valley.ini");
    expect_command(cluster, "scores --data hirsel-data", EXIT_SUCCESS, "assisted Fly");
    json_t *scores = command_json(cluster, "scores --data hirsel-data --json", EXIT_SUCCESS);
    assert_int_equal(json_number_at(scores, "event.last_day"), 2);
    assert_int_equal(json_number_at(scores, "event.scorers"), 1);
    json_decref(scores);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(a_journal_of_older_rules_still_replays),
        CLUSTER_TEST(a_journal_of_these_rules_gives_the_same_hashes),
        CLUSTER_TEST(a_lead_still_goes_on_from_the_directory),
        CLUSTER_TEST(its_seats_and_scores_are_kept),
        CLUSTER_TEST(the_backup_still_restores),
        CLUSTER_TEST(the_backup_of_format_2_restores_with_its_valley_file),
        CLUSTER_TEST(a_backup_with_an_event_and_an_assisted_score_restores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
