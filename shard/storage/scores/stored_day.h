/* stored_day.h: one finished day, as the score store has it. */
#pragma once

#include "common/state/ranking.h"
#include "shard/storage/scores/sql.h"

typedef struct {
    uint64_t run_id;
    uint32_t number, ticks;
    Ranking ranking;
} StoredDay;

/* The latest day of that number, or with 0 of any. It blocks. */
bool stored_day_read(sqlite3 *store, uint32_t number, StoredDay *day, Error *error);
