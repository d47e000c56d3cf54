/* sql.h: shorthand over SQLite. A failure carries through, so a caller asks once, at the end. */
#pragma once

#include "common/text/error.h"
#include "shard/storage/disk.h"

#include <jansson.h>
#include <sqlite3.h>

/* Sets the error to the store's last error, and is false. */
bool sql_failed(sqlite3 *store, Error *error);

/* Binds as many of the two numbers as it takes. After a failure it is null, which steps to an
 * error. */
sqlite3_stmt *sql_prepare(sqlite3 *store, const char *sql, int64_t first, int64_t second);
sqlite3_stmt *sql_with_key(sqlite3_stmt *statement, int index, Key key);
sqlite3_stmt *sql_with_text(sqlite3_stmt *statement, int index, const char *text);

bool sql_next_row(sqlite3_stmt *statement);
const char *sql_text_at(sqlite3_stmt *statement, int column);
bool sql_finish(sqlite3_stmt *statement);

/* Each runs a statement and finishes it. The first keeps its first value, if it has one; the second
 * appends an object for each row, keyed by the names of the columns that are not null. */
bool sql_run(sqlite3_stmt *statement, int64_t *value);
bool sql_append_rows(json_t *array, sqlite3_stmt *query);

/* Replaces all of one database with another, in one transaction. Returns SQLITE_DONE or an error.
 */
int sql_copy(sqlite3 *to, sqlite3 *from);

/* Turns on the write-ahead log, so that no reader holds up a write, and empties it into the
 * database after each commit if it can. It stays on in the file. A reader of a file that lacks it
 * can prevent this, so each transaction tries again. */
bool sql_use_log(sqlite3 *store);

/* A transaction, which is committed only if all of it `succeeded`. */
bool sql_begin(sqlite3 *store);
bool sql_end(sqlite3 *store, bool succeeded, Error *error);
