#include "shard/storage/scores/schema.h"

/* A step that has been released never changes. */
static const char to_format_1[] =
    "CREATE TABLE days (id INTEGER PRIMARY KEY, run INTEGER NOT NULL, number INTEGER NOT NULL,"
    "  ended_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),"
    "  ticks INTEGER NOT NULL, peak_players INTEGER NOT NULL, UNIQUE (run, number));"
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
    "CREATE TABLE struck (day INTEGER NOT NULL REFERENCES days, player BLOB NOT NULL,"
    "  PRIMARY KEY (day, player)) WITHOUT ROWID;"
    "CREATE TABLE incidents (id INTEGER PRIMARY KEY, boot INTEGER NOT NULL,"
    "  number INTEGER NOT NULL, at TEXT NOT NULL, day INTEGER NOT NULL, tick INTEGER NOT NULL,"
    "  kind TEXT NOT NULL, node INTEGER NOT NULL, lasted_ms INTEGER NOT NULL, text TEXT NOT NULL,"
    "  UNIQUE (boot, number));"
    "CREATE TABLE warden (id INTEGER PRIMARY KEY, rules BLOB NOT NULL);";

#define ADD_TO_TOTALS                                                                              \
    " ON CONFLICT DO UPDATE SET name = excluded.name, score = score + excluded.score,"             \
    " assisted = assisted + excluded.assisted;"

/* Assisted scores, and series: the seasons and events of series.h. The old totals become the first
 * season's. Triggers keep each series' totals, so that a table costs the same to read after any
 * number of days. `assisted` there counts the scores that were. */
static const char to_format_2[] =
    "DROP TRIGGER scored; DROP TRIGGER unscored; DROP INDEX totals_by_score;"
    "ALTER TABLE totals RENAME TO old_totals;"
    "ALTER TABLE scores ADD assisted INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE scores ADD ranked INTEGER NOT NULL DEFAULT 1;"
    "CREATE INDEX days_by_number ON days (number);"
    "CREATE TABLE series (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL,"
    "  first_day INTEGER NOT NULL, ends_by INTEGER NOT NULL, last_day INTEGER NOT NULL,"
    "  UNIQUE (kind, first_day));"
    "INSERT INTO series VALUES (1, 'season', '', 1, 0xffffffff, 0xffffffff);"
    "CREATE VIEW series_days AS SELECT series.id AS series, days.id AS day"
    "  FROM series JOIN days ON number BETWEEN first_day AND last_day;"
    "CREATE TABLE totals (series INTEGER NOT NULL REFERENCES series, player BLOB NOT NULL,"
    "  name TEXT NOT NULL, score INTEGER NOT NULL, assisted INTEGER NOT NULL,"
    "  PRIMARY KEY (player, series)) WITHOUT ROWID;"
    "INSERT INTO totals SELECT 1, player, name, score, 0 FROM old_totals; DROP TABLE old_totals;"
    "CREATE INDEX totals_by_score ON totals (series, score DESC);"
    "CREATE TRIGGER scored AFTER INSERT ON scores WHEN new.kind = 'player' AND new.ranked BEGIN"
    "  INSERT INTO totals SELECT series, new.player, new.name, new.score, new.assisted"
    "  FROM series_days WHERE day = new.day" ADD_TO_TOTALS " END;"
    "CREATE TRIGGER unscored AFTER DELETE ON scores WHEN old.kind = 'player' AND old.ranked BEGIN"
    "  UPDATE totals SET score = score - old.score, assisted = assisted - old.assisted"
    "  WHERE player = old.player AND series IN (SELECT series FROM series_days WHERE day = "
    "old.day);"
    "  DELETE FROM totals WHERE player = old.player AND score = 0; END;"
    "CREATE TRIGGER resized AFTER UPDATE OF last_day ON series WHEN EXISTS (SELECT * FROM days"
    "  WHERE number > min(old.last_day, new.last_day) AND number <= max(old.last_day, "
    "new.last_day))"
    "  BEGIN DELETE FROM totals WHERE series = new.id;"
    "  INSERT INTO totals SELECT series, player, name, score, assisted FROM series_days"
    "  JOIN scores USING (day) WHERE series = new.id AND kind = 'player' AND ranked"
    "  ORDER BY scores.rowid" ADD_TO_TOTALS " END;"
    "CREATE TRIGGER removed AFTER DELETE ON series BEGIN"
    "  DELETE FROM totals WHERE series = old.id; END;"
    "CREATE TABLE recordings (day INTEGER PRIMARY KEY, kept INTEGER NOT NULL,"
    "  asked_ms INTEGER NOT NULL);";

bool schema_read_format(sqlite3 *store, int64_t *format, Error *error) {
    int64_t application = 0, tables = 0;
    if (!sql_run(sql_prepare(store, "PRAGMA application_id", 0, 0), &application) ||
        !sql_run(sql_prepare(store, "PRAGMA user_version", 0, 0), format) ||
        !sql_run(sql_prepare(store, "SELECT count(*) FROM sqlite_master", 0, 0), &tables))
        return FAIL(error, "%s", sqlite3_errmsg(store));
    if (tables == 0)
        *format = 0;
    else if (application != SCORES_APPLICATION || *format < 1)
        return FAIL(error, "hirsel did not write it");
    return *format <= SCORES_FORMAT || FAIL(error, "a newer version of hirsel wrote it");
}

bool schema_migrate(sqlite3 *store, int64_t format, Error *error) {
    static const char *const steps[SCORES_FORMAT] = {to_format_1, to_format_2};
    if (format == SCORES_FORMAT)
        return true;
    sqlite3_str *script = sqlite3_str_new(store);
    sqlite3_str_appendall(script, "BEGIN IMMEDIATE;");
    while (format < SCORES_FORMAT)
        sqlite3_str_appendall(script, steps[format++]);
    sqlite3_str_appendf(script, "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT;",
                        SCORES_APPLICATION, SCORES_FORMAT);
    bool migrated = sqlite3_exec(store, sqlite3_str_value(script), NULL, NULL, NULL) == SQLITE_OK ||
                    FAIL(error, "%s", sqlite3_errmsg(store));
    sqlite3_free(sqlite3_str_finish(script));
    return migrated;
}
