#include "common/games/sheep/census/contest.h"

#define RESERVED_M 20.0f /* round a newcomer, in which only newcomers can mark a free flock */

/* A dog that has left counts as nobody, whatever sheep still say of it. */
typedef enum { DOG_ABSENT, DOG_SETTLED, DOG_NEWCOMER } DogStanding;

void contests_begin(Contests *contests, Ledger *ledger, int side) {
    contests->ledger = ledger;
    LIST_RESIZE(&contests->standing, ledger->seats.count);
    spatial_grid_reset(&contests->newcomers, side);
    uint8_t *standing = contests->standing.items;
    LIST_EACH (entry, &ledger->seats) {
        bool is_newcomer = seat_is_newcomer(entry);
        *standing++ = is_newcomer ? DOG_NEWCOMER : entry->taken ? DOG_SETTLED : DOG_ABSENT;
        if (is_newcomer)
            spatial_grid_add(&contests->newcomers, entry->place, 0);
    }
}

static DogStanding standing_of(const Contests *contests, uint32_t seat) {
    return seat < contests->standing.count ? contests->standing.items[seat] : DOG_ABSENT;
}

static Seat find_controller(const Contests *contests, const Flock *flock, FlockSums pressures,
                            bool is_free) {
    /* A newcomer's ring round a free flock, once begun, fills even if she strays. */
    if (is_free && standing_of(contests, flock->taker) == DOG_NEWCOMER)
        return flock->taker;
    bool is_reserved = is_free && pressures.count > 0 && contests->newcomers.all.count > 0 &&
                       !spatial_grid_have_room(&contests->newcomers, flock->centre, RESERVED_M);
    Leader hardest = {0};
    LIST_EACH (sum, &pressures)
        if (standing_of(contests, sum->key) >= (is_reserved ? DOG_NEWCOMER : DOG_SETTLED))
            leader_offer(&hardest, (Seat)sum->key, sum->amount);
    return marks_controller(&contests->rules, hardest, flock->count);
}

/* Counts the sheep that the claimant would take from other dogs, and finds who would lose most. */
static void weigh_defence(const Contests *contests, Claim *claim, FlockSums pressures,
                          FlockSums marks) {
    bool spares_newcomers = standing_of(contests, claim->seat) != DOG_NEWCOMER;
    Leader rival = {0};
    LIST_EACH (sum, &marks) {
        DogStanding standing = standing_of(contests, sum->key);
        if (sum->key == claim->seat || standing == DOG_ABSENT)
            continue;
        leader_offer(&rival, (Seat)sum->key, sum->amount);
        claim->taken += sum->amount;
        claim->taken_safe +=
            spares_newcomers && standing == DOG_NEWCOMER ? sum->amount : sum->in_band;
    }
    if (rival.seat == SEAT_NONE)
        return;
    const SeatEntry *defender = &contests->ledger->seats.items[rival.seat];
    claim->defender.seat = rival.seat;
    claim->defender.place = defender->place;
    claim->defender.barked_at = defender->avatar_state;
    LIST_EACH (sum, &pressures) {
        if (sum->key == claim->seat)
            claim->pressure = sum->amount;
        if (sum->key == rival.seat)
            claim->defender.pressure = sum->amount;
    }
}

Seat contest_decide(Contests *contests, Flock *flock, Box box, FlockSums pressures,
                    FlockSums marks) {
    Leader most_marks = {0};
    uint32_t marked = 0;
    LIST_EACH (sum, &marks) {
        if (standing_of(contests, sum->key) == DOG_ABSENT)
            continue;
        leader_offer(&most_marks, (Seat)sum->key, sum->amount);
        marked += sum->amount;
    }
    Seat controller = find_controller(contests, flock, pressures, marked == 0);
    Claim claim = {.seat = controller != SEAT_NONE ? controller : flock->taker,
                   .in_control = controller != SEAT_NONE,
                   .unmarked = flock->count - MIN(marked, flock->count),
                   .box = box};
    if (claim.seat != SEAT_NONE)
        weigh_defence(contests, &claim, pressures, marks);
    flock->owner = most_marks.seat;
    bool captured = !contests->ledger->paused &&
                    marks_judge(&contests->rules, &claim, contests->ledger->tick, flock);
    return captured ? flock->owner : SEAT_NONE;
}

/* Owners' seats lie far apart, and in a loop of its own none waits for the last to be fetched. */
void contests_end(Contests *contests) {
    Ledger *ledger = contests->ledger;
    LIST_EACH (flock, &flocks_of(ledger)->all) {
        DogStanding owner = standing_of(contests, flock->owner);
        if (owner == DOG_SETTLED || (owner == DOG_NEWCOMER && flock->count > STRAYS_MOST))
            ledger->seats.items[flock->owner].game_state = ledger->tick;
    }
}

void contests_free(Contests *contests) {
    LIST_FREE(&contests->standing);
    spatial_grid_free(&contests->newcomers);
}
