#include "shard/storage/scores/public_results.h"

#include "common/text/json.h"
#include "shard/storage/scores/ranking_json.h"
#include "shard/storage/scores/saved_moderation.h"
#include "shard/storage/scores/saved_ranking.h"
#include "shard/storage/scores/series.h"

#define DAY_FACTS "id, number, ended_at, (ticks + ?2 / 2) / ?2 AS length_s, peak_players"

/* Replaces the day's `id` with its first rows, and how many there are in all. */
static bool add_standings(sqlite3 *store, json_t *day, size_t rows) {
    Ranking ranking = {0};
    bool read =
        saved_ranking_of_day(store, json_integer_value(json_object_get(day, "id")), &ranking);
    json_object_del(day, "id");
    json_put_count(day, "scorers", ranking.rows.count);
    json_put_count(day, "leaders", ranking.leaders);
    json_put(day, "standings", ranking_json(&ranking, rows, false));
    ranking_free(&ranking);
    return read;
}

static bool add_day(sqlite3 *store, json_t *results, uint32_t number, size_t rows) {
    static const char sql[] =
        "SELECT " DAY_FACTS
        ", (SELECT max(number) FROM days WHERE number < day.number) AS previous,"
        " (SELECT min(number) FROM days WHERE number > day.number) AS next FROM days AS day"
        " WHERE number = iif(?1, ?1, (SELECT max(number) FROM days)) ORDER BY id DESC LIMIT 1";
    json_t *found = json_array();
    bool read = sql_append_rows(found, sql_prepare(store, sql, number, TICKS_PER_S));
    JSON_EACH (day, found)
        read &= add_standings(store, json_put(results, "day", json_incref(day)), rows);
    json_decref(found);
    return read;
}

static bool add_index(sqlite3 *store, json_t *results, uint32_t before) {
    static const char sql[] = "SELECT " DAY_FACTS " FROM days WHERE number < ?1"
                              " ORDER BY number DESC, id DESC LIMIT ?3";
    json_t *days = json_put(results, "days", json_array());
    sqlite3_stmt *query = sql_prepare(store, sql, before ? before : INT64_MAX, TICKS_PER_S);
    sqlite3_bind_int(query, 3, PUBLIC_DAYS + 1);
    bool read = sql_append_rows(days, query);
    json_put_flag(results, "more", json_array_remove(days, PUBLIC_DAYS) == 0);
    JSON_EACH (day, days)
        read = read && add_standings(store, day, 1);
    return read && series_add_list(store, results, SERIES_SEASON) &&
           series_add_list(store, results, SERIES_EVENT);
}

static bool add_subject(sqlite3 *store, json_t *results, const char *request) {
    size_t length = strcspn(request, " ");
    char *rest;
    uint32_t day = (uint32_t)strtoul(request + length, &rest, 10);
    size_t rows = strcmp(rest, " all") == 0 ? PUBLIC_ROWS_MAX : PUBLIC_ROWS;
    for (SeriesKind kind = 0; kind < SERIES_KIND_COUNT; kind++) {
        if (strncmp(request, series_kind_name(kind), length) == 0)
            return series_add_totals(store, results, kind, day, rows, false);
    }
    return strncmp(request, "day", length) == 0 ? add_day(store, results, day, rows)
                                                : add_index(store, results, day);
}

/* In one transaction, so that a rename or a new day shows in all of it or none. */
json_t *public_results(sqlite3 *store, const char *request, Error *error) {
    json_t *results = json_object();
    bool read = (sql_run(sql_prepare(store, "BEGIN", 0, 0), NULL) || sql_failed(store, error)) &&
                shown_names_load(store, error) &&
                (add_subject(store, results, request) || sql_failed(store, error));
    sql_run(sql_prepare(store, "ROLLBACK", 0, 0), NULL);
    if (read)
        return results;
    json_decref(results);
    return NULL;
}
