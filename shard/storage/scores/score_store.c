#include "shard/storage/scores/score_store.h"

#include "common/text/json.h"
#include "shard/storage/scores/ranking_json.h"
#include "shard/storage/scores/saved_moderation.h"
#include "shard/storage/scores/saved_ranking.h"
#include "shard/storage/scores/series.h"

enum { BUSY_WAIT_MS = 5000, CLOSE_WAIT_MS = 500 };

/* Leaves the file as it is, since an older lead may be using it. */
static bool take_private_copy(sqlite3 **store, Error *error) {
    sqlite3 *copy = NULL;
    sqlite3_open("", &copy);
    int result = sql_copy(copy, *store);
    sqlite3_file_control(*store, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){1});
    sqlite3_close(*store);
    *store = copy;
    return result == SQLITE_DONE || FAIL(error, "%s", sqlite3_errstr(result));
}

static bool bring_up_to_date(sqlite3 **store, bool writable, Error *error) {
    int64_t format = 0;
    if (!schema_read_format(*store, &format, error))
        return false;
    if (!writable && format == 0)
        return FAIL(error, "hirsel did not write it");
    return (writable || format == SCORES_FORMAT || take_private_copy(store, error)) &&
           schema_migrate(*store, format, error);
}

/* The log's files are left in place, since a directory that is read-only cannot be read without
 * them. A reader that prevents the log does not hold up the start. */
static sqlite3 *share(sqlite3 *store, bool writable) {
    sqlite3_file_control(store, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){1});
    sqlite3_busy_timeout(store, 0);
    if (writable)
        sql_use_log(store);
    sqlite3_busy_timeout(store, BUSY_WAIT_MS);
    return store;
}

sqlite3 *score_store_open(const char *path, bool writable, Error *error) {
    sqlite3 *store = NULL;
    /* Even a reader must be able to roll back what a killed writer left half done. */
    int opened = sqlite3_open_v2(path, &store,
                                 SQLITE_OPEN_READWRITE | (writable ? SQLITE_OPEN_CREATE : 0), NULL);
    sqlite3_busy_timeout(store, BUSY_WAIT_MS);
    if (opened != SQLITE_OK)
        error_set(error, "%s",
                  sqlite3_system_errno(store) ? strerror(sqlite3_system_errno(store))
                                              : sqlite3_errstr(opened));
    else if (bring_up_to_date(&store, writable, error))
        return share(store, writable);
    error_set(error, "cannot open %s: %s", path, error->text);
    sqlite3_close(store);
    return NULL;
}

bool score_store_close(sqlite3 *store, Error *error) {
    sqlite3_busy_timeout(store, CLOSE_WAIT_MS);
    bool emptied = sqlite3_wal_checkpoint_v2(store, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL,
                                             NULL) == SQLITE_OK ||
                   sql_failed(store, error);
    sqlite3_close(store);
    return emptied;
}

bool score_store_check(sqlite3 *store, Error *error) {
    sqlite3_stmt *check = sql_prepare(store, "PRAGMA quick_check(1)", 0, 0);
    bool sound = sql_next_row(check) || sql_failed(store, error);
    const char *finding = sql_text_at(check, 0), *heading_end = strchr(finding, '\n');
    if (sound && strcmp(finding, "ok") != 0)
        sound = FAIL(error, SCORES_FILE " is damaged: %s", heading_end ? heading_end + 1 : finding);
    sql_finish(check);
    return sound;
}

/* One row for each player. */
static bool insert_scores(sqlite3 *store, int64_t id, const DayScores *day) {
    static const char sql[] =
        "INSERT INTO scores SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7 WHERE NOT EXISTS"
        " (SELECT * FROM struck WHERE day = ?1 AND player = ?2)";
    Ranking ranking = {0};
    LIST_EACH (score, &day->scores)
        ranking_add(&ranking, score->player, score->kind, score->name, score->score,
                    score->assisted);
    sqlite3_stmt *insert = sql_prepare(store, sql, id, 0);
    for (size_t i = 0; insert && i < ranking.rows.count; i++) {
        const RankedRow *row = &ranking.rows.items[i];
        sql_with_key(insert, 2, row->player);
        sql_with_text(insert, 3, kind_name(row->kind));
        sql_with_text(insert, 4, row->name);
        sqlite3_bind_int64(insert, 5, (int64_t)row->score);
        sqlite3_bind_int(insert, 6, row->assisted);
        sqlite3_bind_int(insert, 7, day->ranks_assisted || !row->assisted);
        if (sqlite3_step(insert) != SQLITE_DONE)
            break;
        sqlite3_reset(insert);
    }
    ranking_free(&ranking);
    return sql_finish(insert);
}

static bool insert_day(sqlite3 *store, const DayScores *day, int64_t *id) {
    static const char sql[] =
        "INSERT INTO days (run, number, ticks, peak_players) VALUES (?1, ?2, ?3, ?4)"
        " ON CONFLICT DO UPDATE SET ticks = ?3, peak_players = ?4 RETURNING id";
    sqlite3_stmt *insert = sql_prepare(store, sql, (int64_t)day->run_id, day->day);
    sqlite3_bind_int64(insert, 3, day->ticks);
    sqlite3_bind_int64(insert, 4, day->peak_players);
    return sql_run(insert, id);
}

bool score_store_put(sqlite3 *store, const DayScores *day, Error *error) {
    int64_t id = 0;
    bool put = sql_begin(store) && insert_day(store, day, &id) &&
               sql_run(sql_prepare(store, "DELETE FROM scores WHERE day = ?1", id, 0), NULL) &&
               insert_scores(store, id, day);
    return sql_end(store, put, error);
}

static bool run_for_player(sqlite3 *store, const char *sql, int64_t day, Key player) {
    return sql_run(sql_with_key(sql_prepare(store, sql, day, 0), 2, player), NULL);
}

bool score_store_strike(sqlite3 *store, uint32_t day, Key player, bool *found, Error *error) {
    int64_t id = 0;
    bool struck =
        sql_begin(store) &&
        sql_run(sql_prepare(store, "SELECT max(id) FROM days WHERE number = ?1", day, 0), &id) &&
        run_for_player(store, "DELETE FROM scores WHERE day = ?1 AND player = ?2", id, player);
    *found = struck && sqlite3_changes(store) > 0;
    if (*found)
        struck = run_for_player(store, "INSERT INTO struck VALUES (?1, ?2)", id, player);
    return sql_end(store, struck, error);
}

static bool set_name(sqlite3 *store, const char *sql, Key player, const char *name) {
    return sql_run(sql_with_text(sql_with_key(sql_prepare(store, sql, 0, 0), 1, player), 2, name),
                   NULL);
}

bool score_store_rename(sqlite3 *store, Key player, const char *name, Error *error) {
    bool renamed = sql_begin(store) &&
                   set_name(store, "UPDATE scores SET name = ?2 WHERE player = ?1", player, name) &&
                   set_name(store, "UPDATE totals SET name = ?2 WHERE player = ?1", player, name);
    return sql_end(store, renamed, error);
}

bool score_store_results(sqlite3 *store, Results *results, Error *error) {
    if (!shown_names_load(store, error))
        return false;
    int64_t id = 0, number = 0;
    bool read =
        sql_run(sql_prepare(store, "SELECT max(id) FROM days", 0, 0), &id) &&
        sql_run(sql_prepare(store, "SELECT number FROM days WHERE id = ?1", id, 0), &number) &&
        saved_ranking_of_day(store, id, &results->of_last_day) &&
        saved_ranking_of_series(store, series_find(store, SERIES_SEASON, 0), STANDINGS_MAX,
                                &results->of_all_time);
    results->last_day = (uint32_t)number;
    return read || sql_failed(store, error);
}

bool score_store_add_standings(sqlite3 *store, json_t *days, size_t rows_each,
                               bool with_identities) {
    Ranking ranking = {0};
    bool read = true;
    for (size_t i = 0; read && i < json_array_size(days); i++) {
        json_t *day = json_array_get(days, i);
        read =
            saved_ranking_of_day(store, json_integer_value(json_object_get(day, "id")), &ranking);
        json_object_del(day, "id");
        json_put(day, "standings", ranking_json(&ranking, rows_each, with_identities));
    }
    ranking_free(&ranking);
    return read;
}

json_t *score_store_json(sqlite3 *store, uint32_t days, Error *error) {
    static const char days_query[] = "SELECT * FROM (SELECT id, number, ended_at FROM days ORDER "
                                     "BY id DESC LIMIT ?1) ORDER BY id";
    if (!shown_names_load(store, error))
        return NULL;
    json_t *report = json_object(), *listed = json_put(report, "days", json_array());
    bool read = sql_append_rows(listed, sql_prepare(store, days_query, days, 0));
    size_t rows_each = SCORES_ROWS_MAX / MAX(json_array_size(listed), 1);
    read = read && score_store_add_standings(store, listed, rows_each, false) &&
           series_add_totals(store, report, SERIES_SEASON, 0, ALL_TIME_MAX, false) &&
           series_add_totals(store, report, SERIES_EVENT, 0, ALL_TIME_MAX, false);
    if (read) {
        json_t *season = json_object_get(report, "season");
        json_object_set(report, "all_time", json_object_get(season, "standings"));
        json_object_del(season, "standings");
        return report;
    }
    sql_failed(store, error);
    json_decref(report);
    return NULL;
}
