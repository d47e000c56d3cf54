#include "shard/data/score_store.h"

#include "common/os/json.h"

enum { BUSY_WAIT_MS = 5000 };

/* Triggers keep the totals, so that the all-time table costs the same after any number of days. */
static const char schema[] =
    "BEGIN;"
    "CREATE TABLE days (id INTEGER PRIMARY KEY, run INTEGER NOT NULL, number INTEGER NOT NULL,"
    "  ended_at TEXT NOT NULL DEFAULT (strftime('%%Y-%%m-%%dT%%H:%%M:%%SZ', 'now')),"
    "  UNIQUE (run, number));"
    "CREATE TABLE scores (day INTEGER NOT NULL REFERENCES days, player BLOB NOT NULL,"
    "  kind TEXT NOT NULL, name TEXT NOT NULL, score INTEGER NOT NULL);"
    "CREATE INDEX scores_by_day ON scores (day);"
    "CREATE TABLE totals (player BLOB PRIMARY KEY, name TEXT NOT NULL, score INTEGER NOT NULL)"
    "  WITHOUT ROWID;"
    "CREATE INDEX totals_by_score ON totals (score DESC);"
    "CREATE TRIGGER scored AFTER INSERT ON scores WHEN new.kind = 'player' BEGIN"
    "  INSERT INTO totals VALUES (new.player, new.name, new.score) ON CONFLICT DO"
    "  UPDATE SET name = excluded.name, score = score + excluded.score; END;"
    "CREATE TRIGGER unscored AFTER DELETE ON scores WHEN old.kind = 'player' BEGIN"
    "  UPDATE totals SET score = score - old.score WHERE player = old.player;"
    "  DELETE FROM totals WHERE player = old.player AND score = 0; END;"
    "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT;";

static const char all_time_query[] =
    "SELECT name, score FROM totals ORDER BY score DESC, player LIMIT ?1";

static bool failed(sqlite3 *store, Problem *problem) {
    return FAIL(problem, "%s: %s", SCORES_FILE, sqlite3_errmsg(store));
}

/* Binds as many of the two numbers as it takes. After a failure it is null, which steps to an
 * error. */
static sqlite3_stmt *prepare(sqlite3 *store, const char *sql, int64_t first, int64_t second) {
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(store, sql, -1, &statement, NULL);
    if (sqlite3_bind_parameter_count(statement) >= 1)
        sqlite3_bind_int64(statement, 1, first);
    if (sqlite3_bind_parameter_count(statement) >= 2)
        sqlite3_bind_int64(statement, 2, second);
    return statement;
}

static bool finish(sqlite3_stmt *statement) {
    return statement && sqlite3_finalize(statement) == SQLITE_OK;
}

static bool next_row(sqlite3_stmt *statement) {
    return statement && sqlite3_step(statement) == SQLITE_ROW;
}

/* Runs a statement, and keeps its first value if it has one. */
static bool run(sqlite3_stmt *statement, int64_t *value) {
    if (next_row(statement) && value)
        *value = sqlite3_column_int64(statement, 0);
    return finish(statement);
}

static const char *text_at(sqlite3_stmt *statement, int column) {
    const unsigned char *text = sqlite3_column_text(statement, column);
    return text ? (const char *)text : "";
}

static bool check_format(sqlite3 *store, bool writable, Problem *problem) {
    int64_t application = 0, format = 0, tables = 0;
    if (!run(prepare(store, "PRAGMA application_id", 0, 0), &application) ||
        !run(prepare(store, "PRAGMA user_version", 0, 0), &format) ||
        !run(prepare(store, "SELECT count(*) FROM sqlite_master", 0, 0), &tables))
        return FAIL(problem, "%s", sqlite3_errmsg(store));
    if (tables == 0 && writable) {
        char *sql = sqlite3_mprintf(schema, SCORES_APPLICATION, SCORES_FORMAT);
        bool made = sqlite3_exec(store, sql, NULL, NULL, NULL) == SQLITE_OK;
        sqlite3_free(sql);
        return made || FAIL(problem, "%s", sqlite3_errmsg(store));
    }
    if (application != SCORES_APPLICATION)
        return FAIL(problem, "hirsel did not write it");
    return format <= SCORES_FORMAT || FAIL(problem, "a newer version of hirsel wrote it");
}

sqlite3 *score_store_open(const char *path, bool writable, Problem *problem) {
    sqlite3 *store = NULL;
    /* Even a reader must be able to roll back what a killed writer left half done. */
    int opened = sqlite3_open_v2(path, &store,
                                 SQLITE_OPEN_READWRITE | (writable ? SQLITE_OPEN_CREATE : 0), NULL);
    sqlite3_busy_timeout(store, BUSY_WAIT_MS);
    if (opened != SQLITE_OK)
        problem_set(problem, "%s",
                    sqlite3_system_errno(store) ? strerror(sqlite3_system_errno(store))
                                                : sqlite3_errstr(opened));
    else if (check_format(store, writable, problem))
        return store;
    problem_set(problem, "cannot open %s: %s", path, problem->text);
    sqlite3_close(store);
    return NULL;
}

static bool insert_scores(sqlite3 *store, int64_t day, const Scores *scores) {
    static const char *const kinds[KIND_COUNT] = {"player", "bot", "watcher", "house"};
    sqlite3_stmt *insert = prepare(store, "INSERT INTO scores VALUES (?1, ?2, ?3, ?4, ?5)", day, 0);
    for (size_t i = 0; insert && i < scores->count; i++) {
        const Score *score = &scores->items[i];
        sqlite3_bind_blob(insert, 2, score->player.bytes, sizeof score->player.bytes,
                          SQLITE_STATIC);
        sqlite3_bind_text(insert, 3, kinds[score->kind], -1, SQLITE_STATIC);
        sqlite3_bind_text(insert, 4, score->name, -1, SQLITE_STATIC);
        sqlite3_bind_int64(insert, 5, score->score);
        if (sqlite3_step(insert) != SQLITE_DONE)
            break;
        sqlite3_reset(insert);
    }
    return finish(insert);
}

bool score_store_put(sqlite3 *store, const DayScores *day, Problem *problem) {
    int64_t run_id = (int64_t)day->run_id, id = 0;
    if (run(prepare(store, "BEGIN IMMEDIATE", 0, 0), NULL) &&
        run(prepare(store, "INSERT OR IGNORE INTO days (run, number) VALUES (?1, ?2)", run_id,
                    day->day),
            NULL) &&
        run(prepare(store, "SELECT id FROM days WHERE run = ?1 AND number = ?2", run_id, day->day),
            &id) &&
        run(prepare(store, "DELETE FROM scores WHERE day = ?1", id, 0), NULL) &&
        insert_scores(store, id, &day->scores) && run(prepare(store, "COMMIT", 0, 0), NULL))
        return true;
    failed(store, problem);
    run(prepare(store, "ROLLBACK", 0, 0), NULL);
    return false;
}

bool score_store_summary(sqlite3 *store, uint32_t *last_day, Standings *all_time,
                         Problem *problem) {
    *all_time = (Standings){0};
    sqlite3_stmt *best = prepare(store, all_time_query, STANDINGS_MAX, 0);
    while (next_row(best)) {
        Standing *standing = &all_time->best[all_time->count++];
        text_copy(standing->who.name, sizeof standing->who.name, text_at(best, 0));
        standing->score = (uint32_t)MIN(sqlite3_column_int64(best, 1), UINT32_MAX);
    }
    int64_t number = 0;
    if (!finish(best) ||
        !run(prepare(store, "SELECT number FROM days ORDER BY id DESC LIMIT 1", 0, 0), &number))
        return failed(store, problem);
    *last_day = (uint32_t)number;
    return true;
}

/* Appends an object for each row, keyed by the names of the columns. */
static bool append_rows(json_t *array, sqlite3_stmt *query) {
    while (next_row(query)) {
        json_t *row = json_object();
        for (int column = 0; column < sqlite3_column_count(query); column++) {
            bool number = sqlite3_column_type(query, column) == SQLITE_INTEGER;
            json_t *value = number ? json_integer(sqlite3_column_int64(query, column))
                                   : json_string(text_at(query, column));
            json_put(row, sqlite3_column_name(query, column), value ? value : json_string("?"));
        }
        json_array_append_new(array, row);
    }
    return finish(query);
}

json_t *score_store_json(sqlite3 *store, uint32_t days, Problem *problem) {
    static const char days_query[] = "SELECT * FROM (SELECT id, number, ended_at FROM days ORDER "
                                     "BY id DESC LIMIT ?1) ORDER BY id";
    static const char standings_query[] =
        "SELECT max(name) AS name, kind, sum(score) AS score FROM scores"
        " WHERE day = ?1 GROUP BY player, kind ORDER BY 3 DESC, 1 LIMIT ?2";
    json_t *report = json_object(), *listed = json_put(report, "days", json_array()), *day;
    bool read = append_rows(listed, prepare(store, days_query, days, 0));
    size_t index, rows_each = SCORES_ROWS_MAX / MAX(json_array_size(listed), 1);
    json_array_foreach(listed, index, day) {
        int64_t id = json_integer_value(json_object_get(day, "id"));
        json_object_del(day, "id");
        read = read && append_rows(json_put(day, "standings", json_array()),
                                   prepare(store, standings_query, id, (int64_t)rows_each));
    }
    if (read && append_rows(json_put(report, "all_time", json_array()),
                            prepare(store, all_time_query, ALL_TIME_MAX, 0)))
        return report;
    failed(store, problem);
    json_decref(report);
    return NULL;
}
