#include "shard/storage/scores/export.h"

#include "shard/moderation/unicode.h"
#include "shard/storage/scores/saved_incidents.h"
#include "shard/storage/scores/saved_moderation.h"
#include "shard/storage/scores/score_store.h"
#include "tests/support/process/program.h"
#include "tests/support/seeded.h"

#define IDENTITY(first) "\"" first "000000000000000000000000000000\",0\r\n"

static void put_day(sqlite3 *store, uint32_t number, Score *scores, size_t count) {
    DayScores day = {1, number, {scores, count, count}, 90 * TICKS_PER_S, 12, false};
    assert_true(score_store_put(store, &day, &(Error){""}));
}

static void expect_csv(sqlite3 *store, uint32_t days, ExportTable table, const char *wanted) {
    json_t *export = export_json(store, (DayFilter){days, 0}, &(Error){""});
    Bytes csv = {0};
    export_csv(export, table, &csv);
    *LIST_PUSH(&csv) = '\0';
    if (!strstr((const char *)csv.items, wanted))
        fail_msg("%s is not in %s", wanted, (const char *)csv.items);
    LIST_FREE(&csv);
    json_decref(export);
}

static void standings_share_ranks_and_no_name_is_a_formula(void **state) {
    (void)state;
    static const char *const names[][2] = {
        {"=1+1", "\"'=1+1\""},         {"+1", "\"'+1\""},        {"-1", "\"'-1\""},
        {"@SUM(A1)", "\"'@SUM(A1)\""}, {" =1", "\" '=1\""},      {"a;=1", "\"a;'=1\""},
        {"a\",=1", "\"a\"\",=1\""},    {"Jo-Ann", "\"Jo-Ann\""},
    };
    sqlite3 *store = score_store_open(":memory:", true, &(Error){""});
    Score scores[] = {{{{1}}, KIND_PLAYER, 5, "Meg", false},
                      {{{2}}, KIND_BOT, 7, "bot", false},
                      {{{1}}, KIND_PLAYER, 2, "Meg", false},
                      {{{3}}, KIND_PLAYER, 1, "Tam", false}};
    put_day(store, 1, scores, COUNT_OF(scores));
    expect_csv(store, 1, TABLE_STANDINGS,
               "day,rank,name,kind,score,identity,assisted\r\n1,1,\"Meg\",\"player\",7," IDENTITY(
                   "01") "1,1,\"bot\",\"bot\",7," IDENTITY("02") "1,3,\"Tam\",\"player\","
                                                                 "1," IDENTITY("03"));
    expect_csv(store, 1, TABLE_DAYS, "Z\",90,12\r\n");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        text_copy(scores[0].name, NAME_CAPACITY, names[i][0]);
        put_day(store, 2, scores, 1);
        expect_csv(store, 1, TABLE_STANDINGS, names[i][1]);
    }
    sqlite3_close(store);
}

static void a_removed_score_leaves_the_totals_and_stays_out_of_a_replayed_day(void **state) {
    (void)state;
    Error error;
    sqlite3 *store = score_store_open(":memory:", true, &error);
    Score scores[] = {{{{1}}, KIND_PLAYER, 9, "Meg", false}, {{{2}}, KIND_PLAYER, 5, "Tam", false}};
    put_day(store, 1, scores, 2);
    put_day(store, 2, scores, 2);
    bool found = false;
    assert_true(score_store_strike(store, 2, scores[0].player, &found, &error) && found);
    assert_true(score_store_strike(store, 2, scores[0].player, &found, &error) && !found);
    assert_true(score_store_strike(store, 3, scores[1].player, &found, &error) && !found);
    put_day(store, 2, scores, 2);
    assert_true(score_store_rename(store, scores[0].player, "Fly", &error));

    Results results = {0};
    assert_true(score_store_results(store, &results, &error));
    const RankedRow *fly = ranking_find(&results.of_all_time, scores[0].player, KIND_PLAYER);
    assert_true(results.of_all_time.rows.count == 2 && fly->rank == 2 && fly->score == 9);
    assert_int_equal(ranking_find(&results.of_all_time, scores[1].player, KIND_PLAYER)->score, 10);
    assert_string_equal(fly->name, "Fly");
    results_free(&results);
    expect_csv(store, 2, TABLE_STANDINGS, "1,1,\"Fly\"");
    expect_csv(store, 1, TABLE_STANDINGS, "assisted\r\n2,1,\"Tam\"");
    sqlite3_close(store);
}

static void save_rules(sqlite3 *store, Moderation *moderation) {
    Bytes rules = {0};
    Wire wire = wire_writer(&rules);
    moderation_wire(&wire, moderation);
    assert_true(saved_moderation_write(store, span_of(&rules), &(Error){""}));
    LIST_FREE(&rules);
}

static const json_t *first_of(const json_t *object, const char *key) {
    return json_array_get(json_object_get(object, key), 0);
}

static void expect_winner_everywhere(sqlite3 *store, const char *name) {
    Error error;
    json_t *export = export_json(store, (DayFilter){1, 0}, &error);
    json_t *report = score_store_json(store, 1, &error);
    const json_t *rows[] = {first_of(first_of(export, "days"), "standings"),
                            first_of(first_of(report, "days"), "standings"),
                            first_of(report, "all_time")};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(json_string_value(json_object_get(rows[i], "name")), name);
    Results results = {0};
    assert_true(score_store_results(store, &results, &error));
    assert_string_equal(ranking_find(&results.of_all_time, (Key){{7}}, KIND_PLAYER)->name, name);
    assert_string_equal(ranking_find(&results.of_last_day, (Key){{7}}, KIND_PLAYER)->name, name);
    results_free(&results);
    json_decref(export);
    json_decref(report);
}

static void a_blocked_word_leaves_finished_days_until_it_is_unblocked(void **state) {
    (void)state;
    sqlite3 *store = score_store_open(":memory:", true, &(Error){""});
    Score scores[] = {{{{7}}, KIND_PLAYER, 9, "Big W0lf", false},
                      {{{2}}, KIND_HOUSE, 5, "Wolfie", false}};
    put_day(store, 1, scores, COUNT_OF(scores));
    Moderation moderation = {.skeleton_of = name_skeleton};
    moderation_block(&moderation, "wolf");
    save_rules(store, &moderation);
    Score seated = scores[0];
    moderation_vet_name(&moderation, seated.player, seated.name);
    assert_memory_equal(seated.name, "Dog ", 4);
    expect_winner_everywhere(store, seated.name);
    expect_csv(store, 1, TABLE_STANDINGS, "1,2,\"Wolfie\"");

    moderation_unblock(&moderation, "wolf");
    save_rules(store, &moderation);
    expect_winner_everywhere(store, "Big W0lf");
    moderation_free(&moderation);
    sqlite3_close(store);
}

static void one_day_is_exported_with_its_own_incidents(void **state) {
    (void)state;
    Error error;
    sqlite3 *store = score_store_open(":memory:", true, &error);
    json_t *incidents = json_array();
    for (uint32_t day = 1; day <= 30; day++) {
        put_day(store, day, &(Score){{{1}}, KIND_PLAYER, 100 + day, "Meg", false}, 1);
        json_array_append_new(incidents, json_pack("{si ss si si ss si si ss}", "number", day, "at",
                                                   "2026", "day", day, "tick", 1, "kind", "slow",
                                                   "node", 1, "lasted_ms", 0, "text", "Slow."));
    }
    assert_true(saved_incidents_add(store, 1, incidents, &error));
    json_t *export = export_json(store, (DayFilter){1, 3}, &error);
    const json_t *winner = first_of(first_of(export, "days"), "standings");
    assert_int_equal(json_array_size(json_object_get(export, "days")), 1);
    assert_int_equal(json_integer_value(json_object_get(winner, "score")), 103);
    assert_int_equal(json_array_size(json_object_get(export, "incidents")), 1);
    assert_int_equal(json_integer_value(json_object_get(first_of(export, "incidents"), "day")), 3);
    json_decref(export);
    json_decref(incidents);
    sqlite3_close(store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(standings_share_ranks_and_no_name_is_a_formula),
        cmocka_unit_test(a_removed_score_leaves_the_totals_and_stays_out_of_a_replayed_day),
        cmocka_unit_test(a_blocked_word_leaves_finished_days_until_it_is_unblocked),
        cmocka_unit_test(one_day_is_exported_with_its_own_incidents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
