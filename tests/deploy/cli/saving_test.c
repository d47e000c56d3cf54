/* What a real lead keeps in its data directory, and the commands that read it. */
#include "common/http/http_client.h"
#include "common/os/process.h"
#include "shard/storage/scores/score_store.h"
#include "tests/support/fixture.h"
#include "tests/support/process/operating.h"
#include "tests/support/waiting.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const json_t *day_standings(const json_t *scores, size_t index) {
    return json_object_get(json_array_get(json_object_get(scores, "days"), index), "standings");
}

static double points_of(const json_t *scores, const char *kind) {
    double points = 0;
    for (size_t day = 0; day_standings(scores, day); day++) {
        for (size_t i = 0; i < json_array_size(day_standings(scores, day)); i++) {
            const json_t *row = json_array_get(day_standings(scores, day), i);
            if (strcmp(json_string_value(json_object_get(row, "kind")), kind) == 0)
                points += json_number_at(row, "score");
        }
    }
    return points;
}

static bool has_points(const TestCluster *cluster, const char *kind) {
    json_t *scores = command_json(cluster, "scores --json", EXIT_SUCCESS);
    double points = points_of(scores, kind);
    json_decref(scores);
    return points > 0;
}

/* Leaves a day in the scores, won by a player with 40. */
static void plant_a_players_day(const TestCluster *cluster, const char *name) {
    Path data = scratch_path(&cluster->directory, "hirsel-data");
    assert_int_equal(mkdir(data.text, 0700), 0);
    Error error;
    sqlite3 *store = score_store_open(scratch_path(&data, SCORES_FILE).text, true, &error);
    DayScores day = {.run_id = 1, .day = 1};
    Score *score = LIST_PUSH(&day.scores);
    *score = (Score){{{1}}, KIND_PLAYER, 40, "", false};
    text_copy(score->name, sizeof score->name, name);
    assert_true(score_store_put(store, &day, &error));
    LIST_FREE(&day.scores);
    sqlite3_close(store);
}

static void wait_for_sheep_home(TestCluster *cluster, size_t shards) {
    WAIT_UNTIL(cluster_runs_on(cluster, shards, 1) && status_number(cluster, "sheep.home") >= 3);
}

/* Starts a lead alone, which must take up the day in the last status. */
static void expect_the_day_to_go_on(TestCluster *cluster, const char *flags) {
    json_t *before = json_incref(cluster->status);
    Program *lead = pen_start_lead(cluster, flags);
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    assert_int_equal(status_number(cluster, "day.number"), json_number_at(before, "day.number"));
    assert_true(status_number(cluster, "day.remaining_s") <=
                json_number_at(before, "day.remaining_s"));
    assert_true(status_number(cluster, "tick") >= json_number_at(before, "tick"));
    assert_true(status_number(cluster, "sheep.home") >= json_number_at(before, "sheep.home"));
    assert_int_equal(status_number(cluster, "sheep.spawned"),
                     status_number(cluster, "sheep.loose") + status_number(cluster, "sheep.home"));
    json_decref(before);
    assert_int_equal(program_stop(lead, SIGTERM), 0);
}

static void the_same_day_goes_on_after_a_full_stop_but_not_with_another_seed(void **state) {
    TestCluster *cluster = *state;
    plant_a_players_day(cluster, "Meg");
    Program *up = pen_up(cluster, 2, "--house-dogs 24");
    WAIT_UNTIL(has_scorer(cluster));
    wait_for_sheep_home(cluster, 2);
    assert_int_equal(status_number(cluster, "day.number"), 2);
    assert_int_equal(program_stop(up, SIGINT), 0);
    expect_the_day_to_go_on(cluster, "");

    Program *lead = pen_start_lead(cluster, "--seed 2");
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    WAIT_UNTIL(program_said(lead, "day 2 ends here, with its scores kept"));
    assert_int_equal(status_number(cluster, "day.number"), 3);
    assert_int_equal(status_number(cluster, "sheep.home"), 0);
    json_t *scores = command_json(cluster, "scores --json", EXIT_SUCCESS);
    assert_int_equal(json_array_size(json_object_get(scores, "days")), 2);
    assert_int_equal(points_of(scores, "player"), 40);
    assert_true(points_of(scores, "house") > 0);
    json_decref(scores);
}

static void scores_tag_bots_and_house_dogs_and_keep_them_out_of_all_time(void **state) {
    TestCluster *cluster = *state;
    plant_a_players_day(cluster, "Meg\x1b[2J\n");
    Program *up = pen_up(cluster, 1, "--house-dogs 24 --day 2s");
    Program *swarm = bots_start(cluster, 1);
    WAIT_UNTIL(has_points(cluster, "bot") && has_points(cluster, "house"));
    bots_finish(swarm, 0);
    /* So that no day ends between the two readings. */
    expect_command(cluster, "hold", EXIT_SUCCESS, "the valley is held");
    assert_int_equal(program_stop(up, SIGTERM), 0);

    json_t *stored = command_json(cluster, "scores --json --data hirsel-data", EXIT_SUCCESS);
    pen_start_lead(cluster, "");
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    json_t *served = command_json(cluster, "scores --json", EXIT_SUCCESS);
    assert_true(json_equal(stored, served));
    const json_t *all_time = json_object_get(served, "all_time");
    assert_int_equal(json_array_size(all_time), 1);
    assert_int_equal(json_number_at(json_array_get(all_time, 0), "score"), 40);
    json_decref(stored);
    json_decref(served);

    expect_command(cluster, "scores", EXIT_SUCCESS, " house ");
    Program table = program_start(&cluster->directory, "scores --data hirsel-data");
    assert_int_equal(program_wait(&table), EXIT_SUCCESS);
    assert_int_equal(occurrences(table.out, "Meg\\x1b"), 2);
    assert_null(strchr(table.out, '\x1b'));
    program_free(&table);
}

static void a_backup_goes_on_with_the_day_in_another_directory(void **state) {
    TestCluster *cluster = *state;
    plant_a_players_day(cluster, "Meg");
    Program *up = pen_up(cluster, 1, "--house-dogs 24 --seed 5");
    wait_for_sheep_home(cluster, 1);
    expect_command(cluster, "backup copy", EXIT_SUCCESS, "hirsel restore copy");
    expect_command(cluster, "restore copy", EXIT_FAILURE, "is in use");
    assert_int_equal(program_stop(up, SIGTERM), 0);
    expect_command(cluster, "restore copy", EXIT_FAILURE, "already holds a valley");

    expect_command(cluster, "restore copy --data far/away", EXIT_SUCCESS, "valley pen, seed 5");
    expect_the_day_to_go_on(cluster, "--data far/away --seed 5");
    expect_command(cluster, "scores --data far/away", EXIT_SUCCESS, "Meg");
}

static int http_status(const TestCluster *cluster, const char *method, const char *path) {
    HttpResponse response;
    HttpCall call = {path, .body = strcmp(method, "POST") == 0 ? "" : NULL};
    assert_true(http_call(&cluster->admin, call, &response, &(Error){""}));
    LIST_FREE(&response.body);
    return response.status;
}

static void drain_and_backup_need_the_secret_and_sensible_words(void **state) {
    TestCluster *cluster = *state;
    pen_start_lead(cluster, "");
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    scratch_write(&cluster->directory, "guess", "not the secret at all\n");
    expect_command(cluster, "drain 1 --secret-file guess", EXIT_FAILURE, "the cluster's secret");
    expect_command(cluster, "backup b --secret-file guess", EXIT_FAILURE, "the cluster's secret");
    expect_command(cluster, "drain 1 --data elsewhere", EXIT_FAILURE, "--secret-file");
    assert_int_not_equal(access(scratch_path(&cluster->directory, "b").text, F_OK), 0);
    assert_int_equal(http_status(cluster, "POST", "/drain?shard=1"), 403);
    assert_int_equal(http_status(cluster, "GET", "/backup"), 403);
    assert_int_equal(http_status(cluster, "GET", "/drain?shard=1"), 405);
    assert_int_equal(http_status(cluster, "GET", "/scores?days=1001"), 400);
    assert_int_equal(http_status(cluster, "GET", "/scores?days=-1"), 400);

    expect_command(cluster, "drain lead", EXIT_USAGE, "one shard's id");
    expect_command(cluster, "backup", EXIT_USAGE, "one file");
    assert_int_equal(mkfifo(scratch_path(&cluster->directory, "pipe").text, 0600), 0);
    expect_command(cluster, "backup pipe", EXIT_FAILURE, "not an ordinary file");
    expect_command(cluster, "restore pipe", EXIT_FAILURE, "not an ordinary file");
    expect_command(cluster, "backup nowhere/b", EXIT_FAILURE, "cannot write nowhere/b");
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
}

static void replay_matches_on_other_shard_counts_and_catches_a_forged_journal(void **state) {
    TestCluster *cluster = *state;
    Program *up = pen_up(cluster, 2, "--house-dogs 24 --day 1s");
    WAIT_UNTIL(cluster_runs_on(cluster, 2, 1) && status_number(cluster, "day.number") > 1);
    assert_int_equal(program_stop(up, SIGTERM), 0);
    json_t *on_one = replay_faithfully(cluster, "--shards 1");
    json_t *on_five = replay_faithfully(cluster, "--shards 5");
    assert_true(json_number_at(on_one, "checked") > 1);
    assert_true(json_equal(on_one, on_five));
    json_decref(on_one);
    json_decref(on_five);

    Path data = scratch_path(&cluster->directory, "hirsel-data");
    Path journal = data_newest_file(&data, true);
    data_forge_journal(&journal);
    expect_command(cluster, "replay --shards 5", EXIT_FAILURE, "live hashes DIFFER");
    expect_command(cluster, "replay --data .", EXIT_FAILURE, "no checkpoint");
}

static void expect_no_lead(const TestCluster *cluster, const char *data, const char *words) {
    char line[128];
    (void)snprintf(line, sizeof line,
                   "shard --lead --cluster 127.0.0.1:0 --admin 127.0.0.1:0 --data %s", data);
    expect_command(cluster, line, EXIT_FAILURE, words);
}

static void a_directory_in_use_is_refused_by_name(void **state) {
    TestCluster *cluster = *state;
    pen_start_lead(cluster, "--data taken");
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 0));
    expect_no_lead(cluster, "taken", "the data directory taken is in use");
}

static void data_from_a_newer_version_is_refused_by_name(void **state) {
    TestCluster *cluster = *state;
    for (int journal = 0; journal < 2; journal++) {
        Path data = fixture_copy_data(&cluster->directory, "hirsel-data");
        Path file = data_newest_file(&data, journal);
        data_make_newer(&file);
        char words[FILE_NAME_CAPACITY + 32];
        (void)snprintf(words, sizeof words, "%s: a newer version", strrchr(file.text, '/') + 1);
        expect_no_lead(cluster, "hirsel-data", words);
        scratch_remove(&data);
    }
    Path data = fixture_copy_data(&cluster->directory, "hirsel-data");
    sqlite3 *store = score_store_open(scratch_path(&data, SCORES_FILE).text, true, &(Error){""});
    assert_int_equal(sqlite3_exec(store, "PRAGMA user_version = 1000", NULL, NULL, NULL), 0);
    sqlite3_close(store);
    expect_no_lead(cluster, "hirsel-data", "scores.db: a newer version");
    expect_command(cluster, "scores --data hirsel-data", EXIT_FAILURE, "a newer version");
}

static void a_damaged_checkpoint_is_kept_aside_and_the_one_before_serves(void **state) {
    TestCluster *cluster = *state;
    Path data = fixture_copy_data(&cluster->directory, "hirsel-data");
    Path checkpoint = data_newest_file(&data, false);
    data_flip_bit(&checkpoint);
    Program *lead = pen_start_lead(cluster, "--seed 7");
    expect_fixture_to_go_on(cluster);
    WAIT_UNTIL(program_said(lead, "is damaged"));
    char aside[sizeof checkpoint + sizeof ".damaged"];
    (void)snprintf(aside, sizeof aside, "%s.damaged", checkpoint.text);
    WAIT_UNTIL(access(aside, F_OK) == 0);
}

static bool is_saving(TestCluster *cluster, bool wanted) {
    return cluster_runs_on(cluster, 1, 1) &&
           json_is_true(json_object_get(cluster->status, "saving")) == wanted;
}

/* A limit on the size of its files stands in for a full disk. Its log is a file too, and fits. */
static void a_full_disk_stops_the_saving_loudly_but_not_the_play(void **state) {
    TestCluster *cluster = *state;
    Program *lead = pen_start_lead(cluster, "");
    cluster_start_gateway(cluster, "");
    WAIT_UNTIL(is_saving(cluster, true));
    Program *swarm = bots_start(cluster, 1);
    struct rlimit roomy;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &roomy), 0);
    assert_int_equal(prlimit(lead->pid, RLIMIT_FSIZE, &(struct rlimit){4096, roomy.rlim_max}, NULL),
                     0);
    WAIT_UNTIL(is_saving(cluster, false) && program_said(lead, "NOT BEING SAVED"));
    play_on(cluster, 1);
    expect_command(cluster, "status", EXIT_SUCCESS, "NOT BEING SAVED");
    expect_command(cluster, "backup copy", EXIT_FAILURE, "would be out of date");
    expect_command(cluster, "incidents", EXIT_SUCCESS, "is not being saved");

    assert_int_equal(prlimit(lead->pid, RLIMIT_FSIZE, &roomy, NULL), 0);
    WAIT_UNTIL(is_saving(cluster, true) && program_said(lead, "being saved again"));
    play_on(cluster, 1);
    expect_command(cluster, "export --table incidents", EXIT_SUCCESS, "\"not_saving\"");
    expect_command(cluster, "export --table incidents", EXIT_SUCCESS, "\"saving_again\"");
    double tick = status_number(cluster, "tick");
    program_stop(lead, SIGKILL);
    pen_start_lead(cluster, "");
    WAIT_UNTIL(is_saving(cluster, true));
    assert_true(status_number(cluster, "tick") >= tick);
    play_on(cluster, 1);
    bots_finish(swarm, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(the_same_day_goes_on_after_a_full_stop_but_not_with_another_seed),
        CLUSTER_TEST(scores_tag_bots_and_house_dogs_and_keep_them_out_of_all_time),
        CLUSTER_TEST(a_backup_goes_on_with_the_day_in_another_directory),
        CLUSTER_TEST(drain_and_backup_need_the_secret_and_sensible_words),
        CLUSTER_TEST(replay_matches_on_other_shard_counts_and_catches_a_forged_journal),
        CLUSTER_TEST(a_directory_in_use_is_refused_by_name),
        CLUSTER_TEST(data_from_a_newer_version_is_refused_by_name),
        CLUSTER_TEST(a_damaged_checkpoint_is_kept_aside_and_the_one_before_serves),
        CLUSTER_TEST(a_full_disk_stops_the_saving_loudly_but_not_the_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
