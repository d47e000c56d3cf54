#include "common/state/ranking.h"

#include "proto/base/hash.h"

void ranking_clear(Ranking *ranking) {
    ranking->rows.count = ranking->scorers = ranking->leaders = 0;
    index_map_clear(&ranking->players);
}

/* The key of that player's row, or the unused one that it would have. */
static uint64_t key_for(const Ranking *ranking, Key player, Kind kind) {
    for (uint64_t key = hash_span((Span){player.bytes, sizeof player.bytes});; key++) {
        uint32_t index = index_map_find(&ranking->players, key);
        if (index == NO_INDEX || (ranking->rows.items[index].kind == kind &&
                                  key_equal(ranking->rows.items[index].player, player)))
            return key;
    }
}

void ranking_add(Ranking *ranking, Key player, Kind kind, const char *name, uint64_t score,
                 bool assisted) {
    uint32_t index = index_map_add(&ranking->players, key_for(ranking, player, kind));
    if (index == ranking->rows.count)
        *LIST_PUSH(&ranking->rows) = (RankedRow){.player = player, .kind = kind};
    RankedRow *row = &ranking->rows.items[index];
    row->score += score;
    row->assisted |= assisted;
    text_copy(row->name, sizeof row->name, name);
}

const RankedRow *ranking_find(const Ranking *ranking, Key player, Kind kind) {
    uint32_t index = index_map_find(&ranking->players, key_for(ranking, player, kind));
    return index == NO_INDEX ? NULL : &ranking->rows.items[index];
}

static int highest_first(const void *a, const void *b) {
    return ORDER(*(const uint64_t *)b, *(const uint64_t *)a);
}

/* Numbers the different scores from the highest down. They are few, even when players are many. */
static IndexMap number_scores(const RankedRows *rows) {
    IndexMap met = {0}, sorted = {0};
    LIST_EACH (row, rows)
        index_map_add(&met, row->score);
    LIST_SORT(&met.keys, highest_first);
    LIST_EACH (score, &met.keys)
        index_map_add(&sorted, *score);
    index_map_free(&met);
    return sorted;
}

void ranking_finish(Ranking *ranking, bool ranks_assisted) {
    IndexMap scores = number_scores(&ranking->rows);
    /* How many ranked players have more than each score, and last, how many there are in all. */
    uint32_t *ahead = NEW(uint32_t, scores.keys.count + 1);
    LIST_EACH (row, &ranking->rows)
        ahead[index_map_find(&scores, row->score) + 1] += ranks_assisted || !row->assisted;
    for (size_t i = 0; i < scores.keys.count; i++)
        ahead[i + 1] += ahead[i];
    ranking->scorers = ahead[scores.keys.count];
    ranking->leaders = 0;
    LIST_EACH (row, &ranking->rows) {
        bool ranked = ranks_assisted || !row->assisted;
        row->rank = ranked ? ahead[index_map_find(&scores, row->score)] + 1 : 0;
        ranking->leaders += row->rank == 1;
    }
    free(ahead);
    index_map_free(&scores);
}

static int in_table_order(const void *a, const void *b) {
    const RankedRow *one = a, *other = b;
    int order = ORDER(one->rank == 0, other->rank == 0);
    order = order ? order : ORDER(other->score, one->score);
    order = order ? order : strcmp(one->name, other->name);
    order = order ? order : memcmp(&one->player, &other->player, sizeof(Key));
    return order ? order : ORDER(one->kind, other->kind);
}

RankedRows ranking_list(const Ranking *ranking, size_t most) {
    RankedRows rows = {0};
    LIST_EACH (row, &ranking->rows) {
        if (row->rank ? row->rank <= most : ranking->scorers < most)
            *LIST_PUSH(&rows) = *row;
    }
    LIST_SORT(&rows, in_table_order);
    rows.count = MIN(rows.count, most);
    return rows;
}

void ranking_free(Ranking *ranking) {
    LIST_FREE(&ranking->rows);
    index_map_free(&ranking->players);
}

void results_free(Results *results) {
    ranking_free(&results->of_last_day);
    ranking_free(&results->of_all_time);
}
