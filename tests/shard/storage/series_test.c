/* Totals over seasons and events, with assisted scores among them, and stores of older formats. */
#include "common/text/json.h"
#include "shard/storage/scores/export.h"
#include "shard/storage/scores/saved_moderation.h"
#include "shard/storage/scores/score_store.h"
#include "shard/storage/scores/series.h"
#include "shard/storage/scores/store_changes.h"
#include "tests/support/fixture.h"
#include "tests/support/process/program.h"
#include "tests/support/seeded.h"

#define OPEN UINT32_MAX

static sqlite3 *open_store(const char *path, bool writable) {
    Error error;
    sqlite3 *store = score_store_open(path, writable, &error);
    if (!store || !shown_names_load(store, &error))
        fail_msg("%s", error.text);
    return store;
}

static void put_series(sqlite3 *store, Series series) {
    assert_true(series_put(store, &series, &(Error){""}));
}

/* Written as "1 Meg 7*, - Roy 3, ", where a star marks an assisted score. */
static void expect_rows(const json_t *rows, const char *wanted) {
    char text[256] = "";
    JSON_EACH (row, rows) {
        const json_t *rank = json_object_get(row, "rank");
        (void)snprintf(text + strlen(text), sizeof text - strlen(text), "%c %s %.0f%s, ",
                       json_is_null(rank) ? '-' : '0' + (int)json_integer_value(rank),
                       json_string_value(json_object_get(row, "name")),
                       json_number_at(row, "score"), json_object_get(row, "assisted") ? "*" : "");
    }
    assert_string_equal(text, wanted);
}

static void expect_report(sqlite3 *store, const char *last_day, const char *all_time) {
    json_t *report = score_store_json(store, 1, &(Error){""});
    expect_rows(json_object_get(json_array_get(json_object_get(report, "days"), 0), "standings"),
                last_day);
    expect_rows(json_object_get(report, "all_time"), all_time);
    json_decref(report);
}

static void an_assisted_score_is_tagged_and_ranked_only_if_its_day_allowed_that(void **state) {
    (void)state;
    sqlite3 *store = open_store(":memory:", true);
    Score scores[] = {{{{1}}, KIND_PLAYER, 4, "Meg", false},
                      {{{1}}, KIND_PLAYER, 5, "Meg", true},
                      {{{2}}, KIND_PLAYER, 3, "Roy", false},
                      {{{3}}, KIND_PLAYER, 3, "Tam", false}};
    DayScores day = {.run_id = 1, .day = 1, .scores = {scores, COUNT_OF(scores), 0}};
    assert_true(score_store_put(store, &day, &(Error){""}));
    expect_report(store, "1 Roy 3, 1 Tam 3, - Meg 9*, ", "1 Roy 3, 1 Tam 3, ");

    json_t *export = export_json(store, (DayFilter){1, 0}, &(Error){""});
    const json_t *rows =
        json_object_get(json_array_get(json_object_get(export, "days"), 0), "standings");
    expect_rows(rows, "1 Roy 3, 1 Tam 3, 3 Meg 9*, ");
    JSON_EACH (row, rows)
        assert_int_equal(json_is_true(json_object_get(row, "unranked")),
                         json_number_at(row, "rank") == 3);
    Bytes csv = {0};
    export_csv(export, TABLE_STANDINGS, &csv);
    *LIST_PUSH(&csv) = '\0';
    assert_non_null(
        strstr((char *)csv.items,
               "\n1,3,\"Meg\",\"player\",9,\"01000000000000000000000000000000\",1\r\n"));
    LIST_FREE(&csv);
    json_decref(export);

    day.day = 2;
    day.ranks_assisted = true;
    assert_true(score_store_put(store, &day, &(Error){""}));
    expect_report(store, "1 Meg 9*, 2 Roy 3, 2 Tam 3, ", "1 Meg 9*, 2 Roy 6, 2 Tam 6, ");
    assert_true(score_store_strike(store, 1, scores[0].player, &(bool){false}, &(Error){""}));
    expect_report(store, "1 Meg 9*, 2 Roy 3, 2 Tam 3, ", "1 Meg 9*, 2 Roy 6, 2 Tam 6, ");
    sqlite3_close(store);
}

enum { DAYS = 12, PLAYERS = 5 };

/* What the test itself knows. */
typedef struct {
    uint32_t scores[DAYS + 1][PLAYERS];
    bool struck[DAYS + 1][PLAYERS];
    uint32_t ends_by[SERIES_KIND_COUNT][DAYS + 1]; /* by first day; 0 where none starts */
} Model;

static ScoreChange draw_change(Rng *rng, Model *model, Score room[PLAYERS]) {
    uint32_t day = 1 + rng_below(rng, DAYS), player = rng_below(rng, PLAYERS);
    switch (rng_below(rng, 3)) {
    case 0: {
        ScoreChange put = {SCORES_PUT_DAY, .day = {.day = day, .scores.items = room}};
        for (unsigned i = 0; i < PLAYERS; i++) {
            Score score = {{{(uint8_t)i}},
                           KIND_PLAYER,
                           rng_below(rng, 3),
                           {(char)('a' + i)},
                           rng_below(rng, 4) == 0};
            model->scores[day][i] =
                model->struck[day][i] ? 0 : score.score << (score.assisted ? 16 : 0);
            if (score.score > 0)
                room[put.day.scores.count++] = score;
        }
        return put;
    }
    case 1:
        model->struck[day][player] |= model->scores[day][player] > 0;
        model->scores[day][player] = 0;
        return (ScoreChange){SCORES_STRIKE, .day.day = day, .player = {{(uint8_t)player}}};
    default: {
        Series series = {rng_below(rng, SERIES_KIND_COUNT), day, OPEN, "x"};
        if (series.kind == SERIES_EVENT && rng_below(rng, 2))
            series.last_day = day + rng_below(rng, 4);
        if (rng_below(rng, 2))
            series.name[0] = '\0';
        bool stays = series.name[0] || (series.kind == SERIES_SEASON && day == 1);
        model->ends_by[series.kind][day] = stays ? series.last_day : 0;
        return (ScoreChange){SCORES_PUT_SERIES, .series = series};
    }
    }
}

static void expect_totals(sqlite3 *store, const Model *model, SeriesKind kind, uint32_t first) {
    uint16_t wanted[PLAYERS] = {0}, found[PLAYERS] = {0}; /* which cuts off the assisted scores */
    const uint32_t *ends_by = model->ends_by[kind];
    for (uint32_t day = first; day <= MIN(ends_by[first], DAYS) && (day == first || !ends_by[day]);
         day++) {
        for (size_t i = 0; i < PLAYERS; i++)
            wanted[i] += (uint16_t)model->scores[day][i];
    }
    json_t *answer = json_object();
    assert_true(series_add_totals(store, answer, kind, first, PLAYERS, false));
    const json_t *series = json_object_get(answer, series_kind_name(kind));
    assert_int_equal(json_number_at(series, "first_day"), first);
    JSON_EACH (row, json_object_get(series, "standings"))
        found[json_string_value(json_object_get(row, "name"))[0] - 'a'] =
            (uint16_t)json_number_at(row, "score");
    assert_memory_equal(found, wanted, sizeof wanted);
    json_decref(answer);
}

static void totals_are_the_sums_of_their_days_after_any_changes_each_made_twice(void **state) {
    (void)state;
    Rng rng = rng_announced(1);
    sqlite3 *store = open_store(":memory:", true);
    Model model = {.ends_by[SERIES_SEASON][1] = OPEN};
    for (int step = 0; step < 300; step++) {
        Score room[PLAYERS];
        ScoreChange change = draw_change(&rng, &model, room);
        for (int time = 0; time < 2; time++)
            assert_true(store_changes_apply(store, &change, &(Error){""}));
        for (SeriesKind kind = 0; kind < SERIES_KIND_COUNT; kind++) {
            for (uint32_t first = 1; first <= DAYS; first++) {
                if (model.ends_by[kind][first])
                    expect_totals(store, &model, kind, first);
            }
        }
    }
    sqlite3_close(store);
}

static int64_t format_of(const Path *path) {
    sqlite3 *raw = NULL;
    int64_t format = 0;
    sqlite3_open(path->text, &raw);
    assert_true(schema_read_format(raw, &format, &(Error){""}));
    sqlite3_close(raw);
    return format;
}

/* Only bots and house dogs scored in the fixture, so players are added as that release would. */
static Path copy_format_1(const Path *directory) {
    Path data = fixture_copy_data(directory, "data"), path = scratch_path(&data, SCORES_FILE);
    sqlite3 *raw = NULL;
    sqlite3_open(path.text, &raw);
    assert_int_equal(
        sqlite3_exec(
            raw,
            "INSERT INTO days (id, run, number, ticks, peak_players) VALUES (2, 1, 2, 90, 2);"
            "INSERT INTO scores VALUES (1, x'01000000000000000000000000000000', 'player', 'Meg', "
            "4),"
            " (2, x'01000000000000000000000000000000', 'player', 'Megan', 1),"
            " (2, x'02000000000000000000000000000000', 'player', 'Roy', 2)",
            NULL, NULL, NULL),
        SQLITE_OK);
    sqlite3_close(raw);
    return path;
}

static void format_1_is_read_in_place_and_migrated_by_a_writer(void **state) {
    (void)state;
    Path directory = scratch_create(), path = copy_format_1(&directory);
    for (int writable = 0; writable <= 1; writable++) {
        sqlite3 *store = open_store(path.text, writable);
        expect_report(store, "1 Roy 2, 2 Megan 1, ", "1 Megan 5, 2 Roy 2, ");
        put_series(store, (Series){SERIES_SEASON, 2, OPEN, "Spring"});
        expect_report(store, "1 Roy 2, 2 Megan 1, ", "1 Roy 2, 2 Megan 1, ");
        put_series(store, (Series){SERIES_SEASON, 2, OPEN, ""});
        expect_report(store, "1 Roy 2, 2 Megan 1, ", "1 Megan 5, 2 Roy 2, ");
        sqlite3_close(store);
        assert_int_equal(format_of(&path), writable ? SCORES_FORMAT : 1);
    }
    scratch_remove(&directory);
}

static void a_migration_that_fails_leaves_the_old_format_whole(void **state) {
    (void)state;
    Path directory = scratch_create(), path = copy_format_1(&directory);
    sqlite3 *raw = NULL;
    sqlite3_open(path.text, &raw);
    sqlite3_exec(raw, "CREATE TABLE series (in_the_way)", NULL, NULL, NULL);
    assert_null(score_store_open(path.text, true, &(Error){""}));
    assert_int_equal(format_of(&path), 1);
    assert_int_equal(sqlite3_exec(raw, "DROP TABLE series", NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(raw);
    sqlite3 *store = open_store(path.text, true);
    expect_report(store, "1 Roy 2, 2 Megan 1, ", "1 Megan 5, 2 Roy 2, ");
    sqlite3_close(store);
    scratch_remove(&directory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_assisted_score_is_tagged_and_ranked_only_if_its_day_allowed_that),
        cmocka_unit_test(totals_are_the_sums_of_their_days_after_any_changes_each_made_twice),
        cmocka_unit_test(format_1_is_read_in_place_and_migrated_by_a_writer),
        cmocka_unit_test(a_migration_that_fails_leaves_the_old_format_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
