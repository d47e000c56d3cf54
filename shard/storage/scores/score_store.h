/* score_store.h: finished days and all-time totals, in SQLite. Every call blocks. */
#pragma once

#include "common/state/ranking.h"
#include "shard/storage/scores/schema.h"

enum {
    SCORES_DAYS_DEFAULT = 20,
    SCORES_DAYS_MAX = 1000,
    SCORES_ROWS_MAX = 100000, /* in one report, shared evenly among its days */
    ALL_TIME_MAX = 1000,
};

/* Null on failure. One that is `writable` is made if it is not there, and migrated if it is
 * old. Any other that is old is read through a migrated copy. */
sqlite3 *score_store_open(const char *path, bool writable, Error *error);

/* False if the write-ahead log could not be emptied into the database first. */
bool score_store_close(sqlite3 *store, Error *error);

/* Reads every page, which takes as long as the store is large. The error names the damage. */
bool score_store_check(sqlite3 *store, Error *error);

/* Replaces that day of that run, so writing it twice counts it once. */
bool score_store_put(sqlite3 *store, const DayScores *day, Error *error);

/* Removes a player's score from the latest day of that number, and from the totals. It stays
 * removed if the day is written again. */
bool score_store_strike(sqlite3 *store, uint32_t day, Key player, bool *found, Error *error);
bool score_store_rename(sqlite3 *store, Key player, const char *name, Error *error);

/* Replaces what the results held. The caller frees them, even after a failure. */
bool score_store_results(sqlite3 *store, Results *results, Error *error);

/* Replaces the `id` of each day in the list with its `standings`. Call shown_names_load first. */
bool score_store_add_standings(sqlite3 *store, json_t *days, size_t rows_each,
                               bool with_identities);

/* The latest `days`, oldest first, this season's table and the latest event's, as `hirsel scores`
 * prints them. Null on failure. */
json_t *score_store_json(sqlite3 *store, uint32_t days, Error *error);
