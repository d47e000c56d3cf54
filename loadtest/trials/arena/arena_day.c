#include "loadtest/trials/arena/arena_day.h"

#include "common/math/vec.h"

static const float STEP_M = 0.5f; /* a sheep may have moved since the census */

/* A ring that is filling round a flock that its dog does not own. */
typedef struct {
    uint32_t flock;
    Seat taker;
    bool is_theft;
} Bid;

typedef struct {
    LIST(Bid) bids;  /* at the census before */
    LIST(bool) busy; /* by seat, at this census */
    uint64_t censuses, busy_censuses;
    uint32_t markings, thefts, largest;
} DayObserver;

static bool would_be_theft(const Region *region, const Flock *flock) {
    uint32_t sheep = 0, marked = 0;
    int side = region->world.side;
    ChunkRange range = chunks_under(side, box_around(flock->centre, flock->radius_m));
    CHUNKS_EACH (chunk, side, range) {
        const Herd *herd = &sheep_of(region)->herds[chunk];
        for (size_t i = 0; i < herd->count; i++) {
            if (vec_distance((Vec){herd->x[i], herd->y[i]}, flock->centre) >
                flock->radius_m + STEP_M)
                continue;
            if ((Seat)herd->mark[i] == flock->taker)
                return false;
            sheep++;
            marked += herd->mark[i] != SEAT_NONE;
        }
    }
    return 2 * marked > sheep;
}

/* Bids and flocks are both in order of id. */
static void count_markings(DayObserver *watch, const Flocks *flocks) {
    size_t next = 0;
    LIST_EACH (bid, &watch->bids) {
        while (next < flocks->all.count && flocks->all.items[next].id < bid->flock)
            next++;
        if (next == flocks->all.count)
            break;
        const Flock *flock = &flocks->all.items[next];
        if (flock->id == bid->flock && flock->owner == bid->taker && flock->taker == SEAT_NONE) {
            watch->markings++;
            watch->thefts += bid->is_theft;
        }
    }
}

static void note_bids(DayObserver *watch, const Match *match) {
    watch->bids.count = 0;
    LIST_EACH (flock, &flocks_of(match->ledger)->all) {
        if (flock->count >= FLOCK_LEAST && flock->taker != SEAT_NONE &&
            flock->taker != flock->owner)
            *LIST_PUSH(&watch->bids) =
                (Bid){flock->id, flock->taker, would_be_theft(match_region(match), flock)};
    }
}

static bool is_house_dog(const SeatEntry *entry) {
    return entry && entry->taken && entry->kind == KIND_HOUSE;
}

static void watch_census(DayObserver *watch, const Match *match) {
    const Ledger *ledger = match->ledger;
    count_markings(watch, flocks_of(ledger));
    note_bids(watch, match);
    watch->censuses++;
    LIST_ZERO(&watch->busy, ledger->seats.count);
    LIST_EACH (flock, &flocks_of(ledger)->all) {
        watch->largest = MAX(watch->largest, flock->count);
        if (flock->count >= FLOCK_LEAST && is_house_dog(ledger_seat(ledger, flock->owner))) {
            watch->busy_censuses += !watch->busy.items[flock->owner];
            watch->busy.items[flock->owner] = true;
        }
    }
}

DayFigures day_play(Match *match) {
    return day_play_with(match, NULL);
}

DayFigures day_play_with(Match *match, Newcomers *newcomers) {
    const Ledger *ledger = match->ledger;
    DayObserver watch = {0};
    while (match_play(match)) {
        watch_census(&watch, match);
        if (newcomers)
            newcomers_attend(newcomers, match);
    }
    double dogs = 0, scorers = 0, score = 0;
    LIST_EACH (entry, &ledger->seats) {
        if (!is_house_dog(entry))
            continue;
        dogs++;
        scorers += entry->score > 0;
        score += entry->score;
    }
    LIST_FREE(&watch.bids);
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
                        .thefts_percent = 100.0 * watch.thefts / MAX(watch.markings, 1)};
}
