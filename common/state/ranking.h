/* ranking.h: turns scores into ranks. Every table that a player or a host sees comes from here.
 * A player has one row, however many seats they scored from. Equal scores share a rank, and the
 * ranks after them are skipped: 1, 1, 3. Ranking takes time in proportion to the number of scores,
 * because only the rows that are listed get sorted. */
#pragma once

#include "common/state/day_scores.h"
#include "proto/base/index_map.h"

typedef struct {
    Key player;
    Kind kind;
    bool assisted;
    uint32_t rank; /* 0 for a score that is kept out of the ranks */
    uint64_t score;
    char name[NAME_CAPACITY];
} RankedRow;
typedef LIST(RankedRow) RankedRows;

/* It starts zeroed, and keeps its room when cleared. */
typedef struct {
    RankedRows rows;           /* in no order */
    uint32_t scorers, leaders; /* how many have a rank, and how many share the first */
    IndexMap players;
} Ranking;

void ranking_clear(Ranking *ranking);
/* Adds to that player's row, which takes the name that was added last. */
void ranking_add(Ranking *ranking, Key player, Kind kind, const char *name, uint64_t score,
                 bool assisted);
/* Works out the ranks, once every score is in. A row is assisted if any of its scores is. */
void ranking_finish(Ranking *ranking, bool ranks_assisted);

/* Null if that player has no score. */
const RankedRow *ranking_find(const Ranking *ranking, Key player, Kind kind);
/* The first rows, by rank, then by name, then by identity. Those with no rank follow, by score. The
 * caller frees them. */
RankedRows ranking_list(const Ranking *ranking, size_t most);

void ranking_free(Ranking *ranking);

/* What finished days have come to. */
typedef struct {
    uint32_t last_day; /* its number; 0 if none has ended */
    Ranking of_last_day;
    Ranking of_all_time; /* of this season; only those among the first STANDINGS_MAX */
} Results;
void results_free(Results *results);
