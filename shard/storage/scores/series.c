#include "shard/storage/scores/series.h"

#include "common/text/json.h"
#include "shard/storage/scores/ranking_json.h"
#include "shard/storage/scores/saved_ranking.h"

#define FACTS                                                                                      \
    "name, first_day, nullif(last_day, 0xffffffff) AS last_day,"                                   \
    " (SELECT count(*) FROM days WHERE number BETWEEN first_day AND last_day) AS days"

const char *series_kind_name(SeriesKind kind) {
    return kind == SERIES_SEASON ? "season" : "event";
}

/* The kind is the first parameter. */
static sqlite3_stmt *prepare(sqlite3 *store, const char *sql, SeriesKind kind, int64_t second) {
    return sql_with_text(sql_prepare(store, sql, 0, second), 1, series_kind_name(kind));
}

/* A new one starts with no days, so that a trigger adds them up as it grows. */
static bool insert(sqlite3 *store, const Series *series) {
    static const char sql[] = "INSERT INTO series (kind, first_day, name, ends_by, last_day) "
                              "VALUES (?1, ?2, ?3, ?4, ?2 - 1)"
                              " ON CONFLICT DO UPDATE SET name = ?3, ends_by = ?4";
    sqlite3_stmt *statement = prepare(store, sql, series->kind, series->first_day);
    sqlite3_bind_int64(statement, 4, series->last_day);
    return sql_run(sql_with_text(statement, 3, series->name), NULL);
}

bool series_put(sqlite3 *store, const Series *series, Error *error) {
    static const char tidy[] =
        "DELETE FROM series WHERE name = '' AND id > 1;"
        "UPDATE series SET last_day = min(ends_by, coalesce((SELECT min(first_day) - 1 FROM series"
        " AS later WHERE kind = series.kind AND first_day > series.first_day), ends_by))";
    bool put = sql_begin(store) && insert(store, series) &&
               sqlite3_exec(store, tidy, NULL, NULL, NULL) == SQLITE_OK;
    return sql_end(store, put, error);
}

int64_t series_find(sqlite3 *store, SeriesKind kind, uint32_t day) {
    static const char sql[] =
        "SELECT id FROM series WHERE kind = ?1 AND (?2 = 0 OR ?2 BETWEEN first_day AND last_day)"
        " ORDER BY first_day DESC LIMIT 1";
    int64_t id = 0;
    sql_run(prepare(store, sql, kind, day), &id);
    return id;
}

bool series_read(sqlite3 *store, SeriesKind kind, uint32_t day, Series *series) {
    static const char sql[] = "SELECT first_day, ends_by, name FROM series WHERE id = ?1";
    sqlite3_stmt *query = sql_prepare(store, sql, series_find(store, kind, day), 0);
    bool found = sql_next_row(query);
    if (found) {
        *series = (Series){kind, (uint32_t)sqlite3_column_int64(query, 0),
                           (uint32_t)sqlite3_column_int64(query, 1), ""};
        text_copy(series->name, sizeof series->name, sql_text_at(query, 2));
    }
    return sql_finish(query) && found;
}

int64_t series_count(sqlite3 *store, SeriesKind kind) {
    int64_t count = 0;
    sql_run(prepare(store, "SELECT count(*) FROM series WHERE kind = ?1", kind, 0), &count);
    return count;
}

bool series_add_list(sqlite3 *store, json_t *object, SeriesKind kind) {
    static const char sql[] =
        "SELECT " FACTS " FROM series WHERE kind = ?1 ORDER BY first_day DESC";
    json_t *list = json_put(object, kind == SERIES_SEASON ? "seasons" : "events", json_array());
    return sql_append_rows(list, prepare(store, sql, kind, 0));
}

bool series_add_totals(sqlite3 *store, json_t *object, SeriesKind kind, uint32_t day, size_t rows,
                       bool with_identities) {
    static const char sql[] = "SELECT " FACTS ", (SELECT count(*) FROM totals WHERE series = ?1)"
                              " AS scorers FROM series WHERE id = ?1";
    int64_t id = series_find(store, kind, day);
    json_t *found = json_array();
    Ranking ranking = {0};
    bool read = sql_append_rows(found, sql_prepare(store, sql, id, 0)) &&
                saved_ranking_of_series(store, id, (int64_t)rows, &ranking);
    JSON_EACH (series, found) {
        json_put_count(series, "leaders", ranking.leaders);
        json_put(series, "standings", ranking_json(&ranking, rows, with_identities));
        json_object_set(object, series_kind_name(kind), series);
    }
    ranking_free(&ranking);
    json_decref(found);
    return read;
}
