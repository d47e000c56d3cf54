/* public_results.h: what anybody who may watch the valley may read of its past. It has no
 * identities. docs/results.md describes the JSON. */
#pragma once

#include "shard/storage/scores/sql.h"

enum { PUBLIC_DAYS = 10, PUBLIC_ROWS = 50, PUBLIC_ROWS_MAX = 5000 };

/* The request is "day N", "season N", "event N" or "before N", with " all" for more rows. N is a
 * day, or 0 for the latest. It blocks. The object is empty if there is no such thing, and null on
 * failure. */
json_t *public_results(sqlite3 *store, const char *request, Error *error);
