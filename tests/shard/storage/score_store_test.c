#include "common/text/json.h"
#include "shard/storage/scores/score_store.h"
#include "tests/support/process/program.h"
#include "tests/support/seeded.h"

typedef struct {
    Path directory;
    sqlite3 *store;
    json_t *report; /* the last one read */
} Bench;

static int set_up(void **state) {
    Bench *bench = *state = NEW(Bench, 1);
    bench->directory = scratch_create();
    bench->store =
        score_store_open(scratch_path(&bench->directory, SCORES_FILE).text, true, &(Error){""});
    return bench->store == NULL;
}

static int tear_down(void **state) {
    Bench *bench = *state;
    json_decref(bench->report);
    sqlite3_close(bench->store);
    scratch_remove(&bench->directory);
    free(bench);
    return 0;
}

static bool try_put(Bench *bench, uint64_t run, uint32_t day, Score *scores, size_t count) {
    DayScores ended = {.run_id = run, .day = day, .scores = {.items = scores, .count = count}};
    return score_store_put(bench->store, &ended, &(Error){""});
}

#define PUT(bench, run, day, ...)                                                                  \
    assert_true(                                                                                   \
        try_put(bench, run, day, (Score[]){__VA_ARGS__}, COUNT_OF(((Score[]){__VA_ARGS__}))))
#define PLAYER(identity, name, score)                                                              \
    { {{identity}}, KIND_PLAYER, score, name, false }

static const json_t *read_report(Bench *bench, uint32_t days, const char *key) {
    json_decref(bench->report);
    bench->report = score_store_json(bench->store, days, &(Error){""});
    assert_non_null(bench->report);
    return json_object_get(bench->report, key);
}

static const json_t *latest_standings(Bench *bench) {
    return json_object_get(json_array_get(read_report(bench, 1, "days"), 0), "standings");
}

static const char *text_of(const json_t *rows, size_t index, const char *key) {
    return json_string_value(json_object_get(json_array_get(rows, index), key));
}

/* Written as "Meg 7, Roy 3, ". */
static void assert_rows(const json_t *rows, const char *wanted) {
    char text[256] = "";
    for (size_t i = 0, length = 0; i < json_array_size(rows); i++, length = strlen(text))
        (void)snprintf(text + length, sizeof text - length, "%s %.0f, ", text_of(rows, i, "name"),
                       json_number_at(json_array_get(rows, i), "score"));
    assert_string_equal(text, wanted);
}

static void a_day_written_twice_counts_once_as_last_written(void **state) {
    Bench *bench = *state;
    PUT(bench, 1, 1, PLAYER(1, "Meg", 7), PLAYER(2, "Roy", 3));
    PUT(bench, 1, 1, PLAYER(1, "Meg", 7), PLAYER(2, "Roy", 3));
    assert_rows(read_report(bench, 0, "all_time"), "Meg 7, Roy 3, ");
    PUT(bench, 1, 1, PLAYER(1, "Meg", 9));
    assert_rows(read_report(bench, 0, "all_time"), "Meg 9, ");
    assert_rows(latest_standings(bench), "Meg 9, ");
    assert_int_equal(json_array_size(read_report(bench, 10, "days")), 1);
}

static void totals_follow_an_identity_across_days_runs_and_names(void **state) {
    Bench *bench = *state;
    PUT(bench, 1, 1, PLAYER(1, "Meg", 7), PLAYER(2, "Roy", 3));
    PUT(bench, 1, 2, PLAYER(2, "Roy", UINT32_MAX), PLAYER(3, "Meg", 1));
    PUT(bench, UINT64_MAX, 2, PLAYER(1, "Megan", 5));
    assert_rows(read_report(bench, 0, "all_time"), "Roy 4294967298, Megan 12, Meg 1, ");
    assert_int_equal(json_array_size(read_report(bench, 10, "days")), 3);
    assert_rows(latest_standings(bench), "Megan 5, ");

    Results results = {0};
    assert_true(score_store_results(bench->store, &results, &(Error){""}));
    assert_int_equal(results.last_day, 2);
    assert_int_equal(results.of_last_day.rows.count, 1);
    assert_int_equal(results.of_all_time.rows.count, 3);
    assert_int_equal(ranking_find(&results.of_all_time, (Key){{2}}, KIND_PLAYER)->rank, 1);
    results_free(&results);
}

static void two_seats_of_one_identity_add_up(void **state) {
    Bench *bench = *state;
    PUT(bench, 1, 1, PLAYER(1, "Meg", 4), PLAYER(2, "Roy", 5), PLAYER(1, "Meg", 2));
    assert_rows(latest_standings(bench), "Meg 6, Roy 5, ");
    assert_rows(read_report(bench, 0, "all_time"), "Meg 6, Roy 5, ");
}

static void bots_and_house_dogs_are_tagged_and_never_reach_all_time(void **state) {
    Bench *bench = *state;
    PUT(bench, 1, 1, {{{1}}, KIND_BOT, 9, "Tin", false}, {{{2}}, KIND_HOUSE, 8, "Fly", false},
        PLAYER(1, "Meg", 1));
    const json_t *rows = latest_standings(bench);
    assert_string_equal(text_of(rows, 0, "kind"), "bot");
    assert_string_equal(text_of(rows, 1, "kind"), "house");
    assert_string_equal(text_of(rows, 2, "kind"), "player");
    assert_rows(read_report(bench, 0, "all_time"), "Meg 1, ");
}

static void hostile_names_stay_text(void **state) {
    Bench *bench = *state;
    const char *names[] = {
        "'); DROP TABLE totals; --", "\"}],\\", "%s%n", "007", "1e3", "\x1b[2J\n", "Mòr 🐑"};
    Score score = PLAYER(1, "", 1);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        text_copy(score.name, sizeof score.name, names[i]);
        PUT(bench, 1, 1, score);
        assert_string_equal(text_of(latest_standings(bench), 0, "name"), names[i]);
        assert_string_equal(text_of(read_report(bench, 0, "all_time"), 0, "name"), names[i]);
    }
    PUT(bench, 1, 1, PLAYER(1, "\xff\xc0", 1));
    assert_rows(latest_standings(bench), "? 1, ");
}

static void a_score_that_was_stored_with_no_name_is_shown_with_one(void **state) {
    Bench *bench = *state;
    PUT(bench, 1, 1, PLAYER(1, "", 3));
    assert_rows(latest_standings(bench), "Dog 3278 3, ");
    assert_rows(read_report(bench, 0, "all_time"), "Dog 3278 3, ");
}

static Scores crowd_of(size_t count) {
    Scores scores = {0};
    for (size_t i = 0; i < count; i++)
        *LIST_PUSH(&scores) =
            (Score){{{i & 0xff, i >> 8}}, KIND_PLAYER, i + 1, "one of many", false};
    return scores;
}

static void a_day_that_finds_no_room_changes_nothing_and_can_be_written_later(void **state) {
    Bench *bench = *state;
    PUT(bench, 1, 1, PLAYER(1, "Meg", 7));
    Scores crowd = crowd_of(ALL_TIME_MAX + 1);
    assert_int_equal(sqlite3_exec(bench->store, "PRAGMA max_page_count = 1", NULL, NULL, NULL), 0);
    assert_false(try_put(bench, 1, 2, crowd.items, crowd.count));
    assert_rows(latest_standings(bench), "Meg 7, ");
    assert_rows(read_report(bench, 0, "all_time"), "Meg 7, ");

    sqlite3_exec(bench->store, "PRAGMA max_page_count = 100000", NULL, NULL, NULL);
    assert_true(try_put(bench, 1, 2, crowd.items, crowd.count));
    assert_int_equal(json_array_size(read_report(bench, 0, "all_time")), ALL_TIME_MAX);
    LIST_FREE(&crowd);
}

static void a_report_of_many_days_lists_only_the_best_of_each(void **state) {
    Bench *bench = *state;
    sqlite3_exec(bench->store, "PRAGMA synchronous = OFF", NULL, NULL, NULL);
    Scores crowd = crowd_of(SCORES_ROWS_MAX / SCORES_DAYS_MAX + 1);
    for (uint32_t day = 1; day <= SCORES_DAYS_MAX; day++)
        assert_true(try_put(bench, 1, day, crowd.items, day == 1 ? crowd.count : 0));
    const json_t *first = json_array_get(read_report(bench, SCORES_DAYS_MAX, "days"), 0);
    const json_t *rows = json_object_get(first, "standings");
    assert_int_equal(json_array_size(rows), crowd.count - 1);
    assert_int_equal(json_number_at(json_array_get(rows, 0), "score"), crowd.count);
    LIST_FREE(&crowd);
}

static void another_programs_file_is_refused_by_name(void **state) {
    Bench *bench = *state;
    sqlite3_exec(bench->store, "PRAGMA application_id = 0", NULL, NULL, NULL);
    Path paths[] = {scratch_path(&bench->directory, SCORES_FILE),
                    scratch_write(&bench->directory, "letter", "This is no database at all.")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Error error;
        assert_null(score_store_open(paths[i].text, true, &error));
        assert_non_null(strstr(error.text, paths[i].text));
    }
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_day_written_twice_counts_once_as_last_written),
        TEST(totals_follow_an_identity_across_days_runs_and_names),
        TEST(two_seats_of_one_identity_add_up),
        TEST(bots_and_house_dogs_are_tagged_and_never_reach_all_time),
        TEST(hostile_names_stay_text),
        TEST(a_score_that_was_stored_with_no_name_is_shown_with_one),
        TEST(a_day_that_finds_no_room_changes_nothing_and_can_be_written_later),
        TEST(a_report_of_many_days_lists_only_the_best_of_each),
        TEST(another_programs_file_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
