/* keyed_sums.h: sums keyed by piece, kind and key. A shard adds sheep to them, and the lead adds
 * the shards' sums to its own, where the "piece" is a whole flock. */
#pragma once

#include "common/games/sheep/census/pieces.h"
#include "proto/base/index_map.h"

typedef struct {
    PieceSums all; /* in order of arrival, which no outcome may depend on */
    IndexMap index_map;
    LIST(uint32_t) starts; /* scratch */
} KeyedSums;

static inline uint64_t piece_sum_key(uint32_t piece, PieceSumKind kind, uint32_t key) {
    return (uint64_t)(piece * SUM_KIND_COUNT + kind) << 32 | key;
}

/* Leaves out the key 0, which is nobody. */
static inline void keyed_sums_add(KeyedSums *sums, PieceSum more) {
    if (more.key == 0)
        return;
    uint32_t number =
        index_map_add(&sums->index_map, piece_sum_key(more.piece, more.kind, more.key));
    if (number == sums->all.count) {
        *LIST_PUSH(&sums->all) = more;
        return;
    }
    sums->all.items[number].amount += more.amount;
    sums->all.items[number].in_band += more.in_band;
}

/* Appends each to the list for its kind, in order of piece. Pieces are numbered below `count`. */
static inline void keyed_sums_sort(KeyedSums *sums, size_t count, PieceSums lists[SUM_KIND_COUNT]) {
    LIST_ZERO(&sums->starts, count * SUM_KIND_COUNT);
    uint32_t *starts = sums->starts.items;
    LIST_EACH (sum, &sums->all)
        starts[sum->kind * count + sum->piece]++;
    for (PieceSumKind kind = 0; kind < SUM_KIND_COUNT; kind++) {
        uint32_t end = (uint32_t)lists[kind].count;
        for (size_t at = kind * count; at < (kind + 1) * count; at++) {
            end += starts[at];
            starts[at] = end - starts[at];
        }
        LIST_RESIZE(&lists[kind], end);
    }
    LIST_EACH (sum, &sums->all)
        lists[sum->kind].items[starts[sum->kind * count + sum->piece]++] = *sum;
}

static inline void keyed_sums_clear(KeyedSums *sums) {
    sums->all.count = 0;
    index_map_clear(&sums->index_map);
}

static inline void keyed_sums_free(KeyedSums *sums) {
    LIST_FREE(&sums->all);
    index_map_free(&sums->index_map);
    LIST_FREE(&sums->starts);
}
