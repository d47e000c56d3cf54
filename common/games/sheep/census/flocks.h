/* flocks.h: what is remembered of each flock from one census to the next. */
#pragma once

#include "common/state/ledger.h"

enum { STRAYS_MOST = 4 }; /* so few are not treated as a flock */

typedef struct {
    uint32_t id; /* never 0, which is the flock of a sheep that no census has seen */
    uint32_t count;
    Vec centre;
    float radius_m; /* from the centre, holds every sheep */
    Seat owner;     /* the dog with most marks in it */
    Seat taker;     /* whose ring is filling */
    Seat robbed;    /* whose sheep the taker would get */
    uint32_t ring_ticks, ring_full_ticks;
    uint32_t parent; /* the flock that it was cut off from and still makes for */
    Tick parted_at;
} Flock;

static inline void flock_drop_ring(Flock *flock) {
    flock->taker = flock->robbed = SEAT_NONE;
    flock->ring_ticks = flock->ring_full_ticks = 0;
}

typedef struct {
    uint32_t last_id;
    LIST(Flock) all; /* in order of id */
} Flocks;

_Static_assert(sizeof(Flocks) <= sizeof((Ledger *)0)->game_state, "the ledger holds the flocks");

static inline Flocks *flocks_of(const Ledger *ledger) {
    return (Flocks *)&ledger->game_state;
}

/* A seat's game_state is the tick when it last owned a flock or was sent one, or else joined; 0
 * for a person who has had none. */
static inline Tick seat_busy_at(const SeatEntry *entry) {
    return entry->game_state;
}

static inline void seat_note_busy(Ledger *ledger, Seat seat) {
    SeatEntry *entry = ledger_seat(ledger, seat);
    if (entry)
        entry->game_state = ledger->tick;
}

/* A person who has yet to score, for the first three minutes of play. */
static inline bool seat_is_newcomer(const SeatEntry *entry) {
    return entry && entry->taken && entry->kind == KIND_PLAYER && entry->score == 0 &&
           entry->applied < 180 * TICKS_PER_S;
}

void flocks_wire(Wire *wire, Flocks *flocks);

/* Removes every trace of dogs that have left. */
void flocks_forget(Flocks *flocks, const Seats *seats);

/* Counts from 1. The ledger's flocks and dogs stand still for as long as it does, but for a dawn.
 */
static inline uint32_t census_number(const Ledger *ledger) {
    return ledger->tick / TICKS_PER_CENSUS + 1;
}
