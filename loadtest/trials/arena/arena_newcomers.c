#include "loadtest/trials/arena/arena_newcomers.h"

enum { APART_TICKS = 10 * TICKS_PER_S, PATIENCE_TICKS = 150 * TICKS_PER_S };

struct Newcomer {
    MatchPlayer *player;
    Driving driving;
    Tick joined_at, marked_at;
};

static void join(Newcomers *newcomers, Match *match) {
    Newcomer *newcomer = *LIST_PUSH(&newcomers->playing) = NEW(Newcomer, 1);
    newcomer->joined_at = match->ledger->tick;
    uint32_t seed = match->ledger->tick + (uint32_t)newcomers->mark_s.count;
    newcomer->driving =
        (Driving){.ai = ai_create((AiConfig){.seed = seed, .skill = SKILL_SHARP, .eager = true}),
                  .rng = rng_for(seed, 0, 1)};
    newcomer->player =
        match_join(match, &(Hello){.kind = KIND_PLAYER}, driver_late, &newcomer->driving);
}

static bool has_flock(const Ledger *ledger, Seat seat) {
    LIST_EACH (flock, &flocks_of(ledger)->all)
        if (flock->owner == seat && flock->count >= FLOCK_LEAST)
            return true;
    return false;
}

/* Whether it is done. */
static bool watch(Newcomer *newcomer, const Ledger *ledger) {
    const SeatEntry *entry = ledger_seat(ledger, newcomer->player->client.welcome.seat);
    if (entry && !newcomer->marked_at && has_flock(ledger, entry->seat))
        newcomer->marked_at = ledger->tick;
    return (entry && entry->score > 0 && newcomer->marked_at) ||
           ledger->tick - newcomer->joined_at >= PATIENCE_TICKS;
}

static void watch_all(Newcomers *newcomers, Match *match) {
    Tick now = match->ledger->tick;
    size_t kept = 0;
    LIST_EACH (each, &newcomers->playing) {
        Newcomer *newcomer = *each;
        if (!watch(newcomer, match->ledger)) {
            newcomers->playing.items[kept++] = newcomer;
            continue;
        }
        Tick marked_at = newcomer->marked_at ? newcomer->marked_at : now;
        *LIST_PUSH(&newcomers->mark_s) = (double)(marked_at - newcomer->joined_at) / TICKS_PER_S;
        *LIST_PUSH(&newcomers->point_s) = (double)(now - newcomer->joined_at) / TICKS_PER_S;
        match_leave(match, newcomer->player);
        driving_free(&newcomer->driving);
        free(newcomer);
    }
    newcomers->playing.count = kept;
}

void newcomers_attend(Newcomers *newcomers, Match *match) {
    const Ledger *ledger = match->ledger;
    watch_all(newcomers, match);
    if (ledger->tick % APART_TICKS < TICKS_PER_CENSUS &&
        ledger->tick + PATIENCE_TICKS + TICKS_PER_S < ledger->day.ends_at)
        join(newcomers, match);
}

void newcomers_visit_alone(Newcomers *newcomers, const LeadConfig *config) {
    Match *match = match_start(config);
    join(newcomers, match);
    while (newcomers->playing.count > 0 && match_play(match))
        watch_all(newcomers, match);
    match_end(match);
}

void newcomers_free(Newcomers *newcomers) {
    REQUIRE(newcomers->playing.count == 0);
    LIST_FREE(&newcomers->mark_s);
    LIST_FREE(&newcomers->point_s);
    LIST_FREE(&newcomers->playing);
}
