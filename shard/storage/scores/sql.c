#include "shard/storage/scores/sql.h"

#include "common/text/json.h"

bool sql_failed(sqlite3 *store, Error *error) {
    return FAIL(error, SCORES_FILE ": %s", sqlite3_errmsg(store));
}

sqlite3_stmt *sql_prepare(sqlite3 *store, const char *sql, int64_t first, int64_t second) {
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(store, sql, -1, &statement, NULL);
    if (sqlite3_bind_parameter_count(statement) >= 1)
        sqlite3_bind_int64(statement, 1, first);
    if (sqlite3_bind_parameter_count(statement) >= 2)
        sqlite3_bind_int64(statement, 2, second);
    return statement;
}

bool sql_finish(sqlite3_stmt *statement) {
    return statement && sqlite3_finalize(statement) == SQLITE_OK;
}

bool sql_next_row(sqlite3_stmt *statement) {
    return statement && sqlite3_step(statement) == SQLITE_ROW;
}

bool sql_run(sqlite3_stmt *statement, int64_t *value) {
    if (sql_next_row(statement) && value)
        *value = sqlite3_column_int64(statement, 0);
    return sql_finish(statement);
}

const char *sql_text_at(sqlite3_stmt *statement, int column) {
    const unsigned char *text = sqlite3_column_text(statement, column);
    return text ? (const char *)text : "";
}

bool sql_append_rows(json_t *array, sqlite3_stmt *query) {
    while (sql_next_row(query)) {
        json_t *row = json_object();
        for (int column = 0; column < sqlite3_column_count(query); column++) {
            if (sqlite3_column_type(query, column) == SQLITE_NULL)
                continue;
            bool number = sqlite3_column_type(query, column) == SQLITE_INTEGER;
            json_t *value = number ? json_integer(sqlite3_column_int64(query, column))
                                   : json_string(sql_text_at(query, column));
            json_put(row, sqlite3_column_name(query, column), value ? value : json_string("?"));
        }
        json_array_append_new(array, row);
    }
    return sql_finish(query);
}

sqlite3_stmt *sql_with_key(sqlite3_stmt *statement, int index, Key key) {
    sqlite3_bind_blob(statement, index, key.bytes, sizeof key.bytes, SQLITE_TRANSIENT);
    return statement;
}

sqlite3_stmt *sql_with_text(sqlite3_stmt *statement, int index, const char *text) {
    sqlite3_bind_text(statement, index, text, -1, SQLITE_TRANSIENT);
    return statement;
}

int sql_copy(sqlite3 *to, sqlite3 *from) {
    sqlite3_backup *backup = sqlite3_backup_init(to, "main", from, "main");
    int result = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(to);
    sqlite3_backup_finish(backup);
    return result;
}

bool sql_use_log(sqlite3 *store) {
    static const char sql[] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                              "PRAGMA wal_autocheckpoint = 1; PRAGMA journal_size_limit = 4194304";
    return sqlite3_exec(store, sql, NULL, NULL, NULL) == SQLITE_OK;
}

bool sql_begin(sqlite3 *store) {
    return sql_use_log(store) && sql_run(sql_prepare(store, "BEGIN IMMEDIATE", 0, 0), NULL);
}

bool sql_end(sqlite3 *store, bool succeeded, Error *error) {
    if (succeeded && sql_run(sql_prepare(store, "COMMIT", 0, 0), NULL))
        return true;
    sql_failed(store, error);
    sql_run(sql_prepare(store, "ROLLBACK", 0, 0), NULL);
    return false;
}
