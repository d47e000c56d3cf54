#include "loadtest/trials/arena_day.h"

enum { FLOCK_LEAST = 5 }; /* a dog with fewer sheep together has only strays */

typedef struct {
    Flocks before;
    LIST(bool) busy; /* by seat, at this census */
    uint64_t censuses, busy_censuses;
    uint32_t markings, thefts, largest;
} Watch;

static void count_markings(Watch *watch, const Flocks *now) {
    size_t old = 0;
    LIST_EACH (flock, &now->all) {
        while (old < watch->before.all.count && watch->before.all.items[old].id < flock->id)
            old++;
        if (old == watch->before.all.count)
            break;
        const Flock *was = &watch->before.all.items[old];
        if (was->id == flock->id && was->taker != SEAT_NONE && was->taker == flock->owner &&
            was->owner != flock->owner && flock->taker == SEAT_NONE) {
            watch->markings++;
            watch->thefts += was->owner != SEAT_NONE;
        }
    }
    LIST_COPY(&watch->before.all, &now->all);
}

static bool is_house_dog(const SeatEntry *entry) {
    return entry && entry->taken && entry->join.kind == KIND_HOUSE;
}

static void watch_census(Watch *watch, const Ledger *ledger) {
    count_markings(watch, &ledger->flocks);
    watch->censuses++;
    LIST_ZERO(&watch->busy, ledger->seats.count);
    LIST_EACH (flock, &ledger->flocks.all) {
        watch->largest = MAX(watch->largest, flock->count);
        if (flock->count >= FLOCK_LEAST && is_house_dog(ledger_seat(ledger, flock->owner))) {
            watch->busy_censuses += !watch->busy.items[flock->owner];
            watch->busy.items[flock->owner] = true;
        }
    }
}

DayFigures day_play(Match *match) {
    const Ledger *ledger = match->ledger;
    Watch watch = {0};
    while (match_play(match))
        watch_census(&watch, ledger);
    double dogs = 0, scorers = 0, score = 0;
    LIST_EACH (entry, &ledger->seats) {
        if (!is_house_dog(entry))
            continue;
        dogs++;
        scorers += entry->score > 0;
        score += entry->score;
    }
    LIST_FREE(&watch.before.all);
    LIST_FREE(&watch.busy);
    return (DayFigures){.sheep = ledger->spawned,
                        .home_percent = 100.0 * ledger->home / ledger->spawned,
                        .home_per_dog = ledger->home / dogs,
                        .scorers_percent = 100 * scorers / dogs,
                        .mean_score = score / dogs,
                        .busy_percent =
                            100 * (double)watch.busy_censuses / ((double)watch.censuses * dogs),
                        .largest_flock = watch.largest,
                        .markings = watch.markings,
                        .thefts_percent = 100.0 * watch.thefts / watch.markings};
}
