#include "shard/storage/scores/stored_day.h"

#include "shard/storage/scores/saved_moderation.h"
#include "shard/storage/scores/saved_ranking.h"

bool stored_day_read(sqlite3 *store, uint32_t number, StoredDay *day, Error *error) {
    static const char sql[] = "SELECT id, run, number, ticks FROM days WHERE ?1 IN (0, number)"
                              " ORDER BY id DESC LIMIT 1";
    if (!shown_names_load(store, error))
        return false;
    sqlite3_stmt *query = sql_prepare(store, sql, number, 0);
    bool found = sql_next_row(query);
    int64_t id = sqlite3_column_int64(query, 0);
    day->run_id = (uint64_t)sqlite3_column_int64(query, 1);
    day->number = (uint32_t)sqlite3_column_int64(query, 2);
    day->ticks = (uint32_t)sqlite3_column_int64(query, 3);
    if (!sql_finish(query))
        return sql_failed(store, error);
    if (!found)
        return number ? FAIL(error, "day %u has not been played to its end", number)
                      : FAIL(error, "no day has ended yet");
    return saved_ranking_of_day(store, id, &day->ranking) || sql_failed(store, error);
}
