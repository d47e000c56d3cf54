#include "shard/storage/scores/saved_ranking.h"

enum { PLAYER, KIND, NAME, SCORE, ASSISTED, RANKED }; /* the columns of each query */

static Kind kind_named(const char *name) {
    Kind kind = KIND_PLAYER;
    while (kind < KIND_HOUSE && strcmp(kind_name(kind), name) != 0)
        kind++;
    return kind;
}

static bool rank_rows(sqlite3_stmt *query, Ranking *ranking) {
    bool all_ranked = true;
    ranking_clear(ranking);
    while (sql_next_row(query)) {
        Key player = {{0}};
        if (sqlite3_column_bytes(query, PLAYER) == sizeof player.bytes)
            memcpy(player.bytes, sqlite3_column_blob(query, PLAYER), sizeof player.bytes);
        ranking_add(ranking, player, kind_named(sql_text_at(query, KIND)), sql_text_at(query, NAME),
                    (uint64_t)sqlite3_column_int64(query, SCORE),
                    sqlite3_column_int(query, ASSISTED));
        all_ranked &= sqlite3_column_int(query, RANKED) != 0;
    }
    ranking_finish(ranking, all_ranked);
    return sql_finish(query);
}

bool saved_ranking_of_day(sqlite3 *store, int64_t id, Ranking *ranking) {
    static const char sql[] =
        "SELECT player, kind, shown_name(player, kind, name), score, assisted, ranked"
        " FROM scores WHERE day = ?1 ORDER BY rowid";
    return rank_rows(sql_prepare(store, sql, id, 0), ranking);
}

bool saved_ranking_of_series(sqlite3 *store, int64_t id, int64_t lowest_rank, Ranking *ranking) {
    static const char sql[] =
        "SELECT player, 'player', shown_name(player, 'player', name), score, assisted, true"
        " FROM totals WHERE series = ?1 AND score >= (SELECT min(score) FROM"
        " (SELECT score FROM totals WHERE series = ?1 ORDER BY 1 DESC LIMIT ?2))";
    return rank_rows(sql_prepare(store, sql, id, lowest_rank), ranking);
}
