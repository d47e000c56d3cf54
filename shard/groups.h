/* groups.h: union-find, and the rule by which cells join, for both halves of the census. */
#pragma once

#include "proto/memory.h"

/* The neighbours that come after a cell in reading order. Every touching pair is met once, and
 * the terrain is asked about it the same way round by a shard and by the lead. */
static const struct { int columns, rows; } CELLS_AHEAD[] = {{1, 0}, {-1, 1}, {0, 1}, {1, 1}};

/* Each member points at an earlier member of its group, and the first at itself. */
typedef LIST(uint32_t) Groups;

/* Puts each of `count` members in a group of its own. */
static inline void groups_start(Groups *groups, size_t count) {
    LIST_RESIZE(groups, count);
    for (uint32_t member = 0; member < count; member++)
        groups->items[member] = member;
}

static inline uint32_t groups_first(Groups *groups, uint32_t member) {
    uint32_t *earlier = groups->items;
    while (earlier[member] != member) {
        earlier[member] = earlier[earlier[member]];
        member = earlier[member];
    }
    return member;
}

/* Takes the first members of two groups. */
static inline void groups_join(Groups *groups, uint32_t first, uint32_t other_first) {
    groups->items[MAX(first, other_first)] = MIN(first, other_first);
}

/* Ends the joining: each item becomes its group's number, from 0. Returns how many there are. */
static inline uint32_t groups_number(Groups *groups) {
    uint32_t count = 0;
    for (uint32_t member = 0; member < groups->count; member++) {
        uint32_t earlier = groups->items[member];
        groups->items[member] = earlier == member ? count++ : groups->items[earlier];
    }
    return count;
}
