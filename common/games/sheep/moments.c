/* moments.c: what a recording marks in a day of sheep: flocks brought home, and thefts. */
#include "common/games/sheep/census/flocks.h"
#include "common/games/sheep/tables.h"

enum { FLOCK_HOME, THEFT };
enum {
    LULL_TICKS = 5 * TICKS_PER_S, /* with no sheep home, after which a flock counts as all in */
    RUN_UP_TICKS = 4 * TICKS_PER_S,
};

/* What a dog is in the middle of. */
typedef struct {
    bool seen;
    uint8_t tenancy;
    uint32_t score, brought;
    Tick first_home, last_home;
    uint32_t raided; /* a flock, as of the last census */
    Seat robbed;
    uint32_t ring_ticks;
} PlayerHistory;

static GameMoment *add_moment(GameMoments *found, uint8_t kind, Seat seat, Tick began) {
    GameMoment *moment = LIST_PUSH(found);
    *moment = (GameMoment){began - MIN(began, RUN_UP_TICKS), seat, .kind = kind};
    return moment;
}

static void follow_score(const Ledger *ledger, bool last, const SeatEntry *entry,
                         PlayerHistory *dog, GameMoments *found) {
    if (!dog->seen || dog->tenancy != ledger_join(ledger, entry)->tenancy)
        *dog = (PlayerHistory){true, ledger_join(ledger, entry)->tenancy, .score = entry->score};
    if (entry->score > dog->score) {
        dog->first_home = dog->brought ? dog->first_home : ledger->tick;
        dog->last_home = ledger->tick;
        dog->brought += entry->score - dog->score;
    }
    dog->score = entry->score;
    if (dog->brought == 0 || (!last && ledger->tick - dog->last_home < LULL_TICKS))
        return;
    GameMoment *moment = add_moment(found, FLOCK_HOME, entry->seat, dog->first_home);
    moment->size = dog->brought;
    (void)snprintf(moment->text, sizeof moment->text, "brings %u sheep home", dog->brought);
    dog->brought = 0;
}

static void follow_raids(const Ledger *ledger, PlayerHistory *dogs, GameMoments *found) {
    const Flocks *flocks = flocks_of(ledger);
    LIST_EACH (flock, &flocks->all) {
        const PlayerHistory *dog = ledger_seat(ledger, flock->owner) ? &dogs[flock->owner] : NULL;
        if (!dog || dog->raided != flock->id || flock->taker != SEAT_NONE)
            continue;
        GameMoment *moment = add_moment(found, THEFT, flock->owner, ledger->tick - dog->ring_ticks);
        moment->other = dog->robbed;
        moment->size = flock->count;
        (void)snprintf(moment->text, sizeof moment->text, "steals a flock of %u from ",
                       flock->count);
    }
    for (size_t seat = 0; seat < ledger->seats.count; seat++)
        dogs[seat].raided = 0;
    LIST_EACH (flock, &flocks->all) {
        /* A dog that already has most of a flock is only mopping up. */
        if (!flock->robbed || flock->robbed != flock->owner || !ledger_seat(ledger, flock->taker))
            continue;
        PlayerHistory *dog = &dogs[flock->taker];
        dog->raided = flock->id;
        dog->robbed = flock->robbed;
        dog->ring_ticks = MIN(flock->ring_ticks, ledger->tick);
    }
}

void sheep_game_find_moments(const Ledger *ledger, bool last, Bytes *memory, GameMoments *found) {
    (void)LIST_AT(memory, ledger->seats.count * sizeof(PlayerHistory));
    PlayerHistory *dogs = (PlayerHistory *)memory->items;
    LIST_EACH (entry, &ledger->seats)
        if (entry->taken)
            follow_score(ledger, last, entry, &dogs[entry->seat], found);
    if (ledger->tick % TICKS_PER_CENSUS == 0)
        follow_raids(ledger, dogs, found);
}
