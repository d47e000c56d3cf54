/* tallies.h: sums keyed by piece, kind and key. A shard adds sheep to them, and the lead adds the
 * shards' sums to its own, where the "piece" is a whole flock. */
#pragma once

#include "proto/census.h"
#include "shard/numbering.h"

typedef struct {
    TallyList all; /* in order of arrival, which no outcome may depend on */
    Numbering numbering;
} Tallies;

static inline uint64_t tally_key(uint32_t piece, TallyKind kind, uint32_t key) {
    return (uint64_t)(piece * TALLY_KIND_COUNT + kind) << 32 | key;
}

/* Leaves out the key 0, which is nobody. */
static inline void tallies_add(Tallies *tallies, Tally more) {
    if (more.key == 0)
        return;
    uint32_t number =
        numbering_add(&tallies->numbering, tally_key(more.piece, more.kind, more.key));
    if (number == tallies->all.count) {
        *LIST_PUSH(&tallies->all) = more;
        return;
    }
    tallies->all.items[number].amount += more.amount;
    tallies->all.items[number].in_band += more.in_band;
}

static inline void tallies_clear(Tallies *tallies) {
    tallies->all.count = 0;
    numbering_clear(&tallies->numbering);
}

static inline void tallies_free(Tallies *tallies) {
    LIST_FREE(&tallies->all);
    numbering_free(&tallies->numbering);
}
