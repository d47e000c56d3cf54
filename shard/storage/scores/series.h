/* series.h: seasons and events in the score store. Every day is in one season, and the latest
 * season's totals are the all-time table. A day is in one event at most. Both are only ways to add
 * days up, so no change to them loses a score. Every call blocks. */
#pragma once

#include "shard/storage/score_change.h"
#include "shard/storage/scores/sql.h"

enum { SERIES_MAX = 1000 }; /* of each kind */

/* "season" or "event". */
const char *series_kind_name(SeriesKind kind);

/* Replaces any of that kind and first day. One with no name is removed, but for the first season.
 */
bool series_put(sqlite3 *store, const Series *series, Error *error);

/* The id of the one that holds that day, or for day 0, of the latest. It is 0 if there is none. */
int64_t series_find(sqlite3 *store, SeriesKind kind, uint32_t day);
/* The same one, as it was put. False if there is none. */
bool series_read(sqlite3 *store, SeriesKind kind, uint32_t day, Series *series);

int64_t series_count(sqlite3 *store, SeriesKind kind);

/* Puts `seasons` or `events`, latest first: [{name, first_day, last_day, days}]. One that is open
 * has no `last_day`, and `days` counts those that have finished. */
bool series_add_list(sqlite3 *store, json_t *object, SeriesKind kind);

/* Puts `season` or `event`, if series_find finds one: the same, with its `scorers`, `leaders` and
 * the first `rows` of its `standings`. Call shown_names_load first. */
bool series_add_totals(sqlite3 *store, json_t *object, SeriesKind kind, uint32_t day, size_t rows,
                       bool with_identities);
