/* seat_set.h: a set of seats, as a bit for each. It starts zeroed. */
#pragma once

#include "proto/base/units.h"

enum { SEAT_SET_WORDS = SEATS_MAX / 64 + 1 };

typedef struct {
    uint64_t words[SEAT_SET_WORDS];
} SeatSet;

static inline void seat_set_add(SeatSet *set, Seat seat) {
    set->words[seat / 64] |= (uint64_t)1 << seat % 64;
}

static inline void seat_set_remove(SeatSet *set, Seat seat) {
    set->words[seat / 64] &= ~((uint64_t)1 << seat % 64);
}

static inline bool seat_set_has(const SeatSet *set, Seat seat) {
    return set->words[seat / 64] >> seat % 64 & 1;
}

/* The lowest that is above `seat`, or SEAT_NONE. */
static inline Seat seat_set_after(const SeatSet *set, Seat seat) {
    uint64_t above = ~(uint64_t)1 << seat % 64;
    for (unsigned at = seat / 64; at < SEAT_SET_WORDS; at++, above = UINT64_MAX)
        if (set->words[at] & above)
            return (Seat)(at * 64 + (unsigned)__builtin_ctzll(set->words[at] & above));
    return SEAT_NONE;
}

/* SEAT_NONE if it is empty. */
static inline Seat seat_set_highest(const SeatSet *set) {
    for (unsigned at = SEAT_SET_WORDS; at-- > 0;)
        if (set->words[at])
            return (Seat)(at * 64 + 63 - (unsigned)__builtin_clzll(set->words[at]));
    return SEAT_NONE;
}

/* Declares `seat` as each member in turn, from the lowest. It may be removed meanwhile. */
#define SEATS_EACH(seat, set)                                                                      \
    for (Seat seat = seat_set_after(set, SEAT_NONE); (seat) != SEAT_NONE;                          \
         (seat) = seat_set_after(set, seat))
