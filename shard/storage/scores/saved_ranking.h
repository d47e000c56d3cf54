/* saved_ranking.h: ranks what the score store holds. Each call blocks, replaces what the ranking
 * held, and must follow shown_names_load. An id is that of a row in the store. */
#pragma once

#include "common/state/ranking.h"
#include "shard/storage/scores/sql.h"

bool saved_ranking_of_day(sqlite3 *store, int64_t id, Ranking *ranking);
bool saved_ranking_of_series(sqlite3 *store, int64_t id, int64_t lowest_rank, Ranking *ranking);
