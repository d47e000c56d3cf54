#include "shard/storage/scores/store_changes.h"

#include "shard/recordings/catalogue.h"
#include "shard/storage/scores/saved_incidents.h"
#include "shard/storage/scores/score_store.h"
#include "shard/storage/scores/series.h"

/* Where a database's header says whether it has a write-ahead log, which one in memory cannot. */
enum { LOG_VERSIONS_AT = 18 };

bool store_changes_copy(sqlite3 *store, Bytes *copy, Error *error) {
    static const char sql[] =
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    int64_t expected = 0;
    if (!sql_run(sql_prepare(store, sql, 0, 0), &expected))
        return sql_failed(store, error);
    if (expected > SCORES_COPY_MAX)
        return FAIL(error, SCORES_FILE " is over %d MiB", SCORES_COPY_MAX >> 20);
    sqlite3_int64 size = 0;
    unsigned char *pages = sqlite3_serialize(store, "main", &size, 0);
    if (!pages)
        return FAIL(error, "cannot read " SCORES_FILE);
    pages[LOG_VERSIONS_AT] = pages[LOG_VERSIONS_AT + 1] = 1;
    bytes_append(copy, pages, (size_t)size);
    sqlite3_free(pages);
    return true;
}

static bool replace_all(sqlite3 *store, Span copy, Error *error) {
    sqlite3 *source = NULL;
    sqlite3_int64 size = (sqlite3_int64)copy.size;
    int result = sqlite3_open(":memory:", &source);
    if (result == SQLITE_OK)
        result = sqlite3_deserialize(source, "main", (unsigned char *)copy.data, size, size,
                                     SQLITE_DESERIALIZE_READONLY);
    if (result == SQLITE_OK)
        result = sql_copy(store, source);
    sqlite3_close(source);
    return result == SQLITE_DONE ||
           FAIL(error, "cannot replace " SCORES_FILE ": %s", sqlite3_errstr(result));
}

static bool add_incidents(sqlite3 *store, const ScoreChange *change, Error *error) {
    json_t *incidents = json_loadb((const char *)change->bytes.data, change->bytes.size, 0, NULL);
    bool added = saved_incidents_add(store, change->boot, incidents, error);
    json_decref(incidents);
    return added;
}

bool store_changes_apply(sqlite3 *store, const ScoreChange *change, Error *error) {
    switch (change->kind) {
    case SCORES_PUT_DAY:
        return score_store_put(store, &change->day, error);
    case SCORES_RENAME:
        return score_store_rename(store, change->player, change->name, error);
    case SCORES_STRIKE:
        return score_store_strike(store, change->day.day, change->player, &(bool){false}, error);
    case SCORES_WISH_RECORDING:
        return catalogue_wish(store, &change->wish, error);
    case SCORES_PUT_SERIES:
        return series_put(store, &change->series, error);
    case SCORES_ADD_INCIDENTS:
        return add_incidents(store, change, error);
    default:
        return replace_all(store, change->bytes, error);
    }
}
