/* ledger.h: all lasting state that is not on an entity or an avatar: the day, seats and scores.
 * Only frames, censuses and reports change it, so replaying the frames rebuilds it exactly. */
#pragma once

#include "common/game.h"
#include "common/state/ranking.h"

/* What ticks and censuses read of every seat, in half a line of the cache. */
typedef struct {
    bool taken;
    bool assisted; /* the autopilot has made one of its inputs today */
    Seat seat;     /* these two are its join's */
    Kind kind;
    uint32_t applied; /* inputs */
    uint32_t score;
    Vec place;             /* its avatar's, at the last census */
    uint32_t avatar_state; /* its avatar's game_state, likewise */
    uint32_t game_state;   /* the game's; 0 at first */
} SeatEntry;

struct Ledger {
    GameId game; /* which is not stored with it */
    Tick tick;
    Day day;
    DayPlan plan;
    Tick dawn_at; /* a pause puts this off, as it does the day's end */
    bool paused;  /* as its latest frame was; it is not stored */
    uint32_t next_entity;
    uint32_t spawned, home; /* entities since dawn; the game counts those that have gone home */
    uint32_t peak_players;  /* seats of players and bots at once, likewise */
    LIST(SeatEntry) seats;  /* by Seat; the first is never taken */
    LIST(Join) joins;       /* beside those: who took each. A free seat keeps only its tenancy */
    Scores departed;        /* of those who left today; each gets it back on returning */
    GAME_STORAGE(256) game_state;

    /* These follow from the rest, and spare a join a search. */
    uint32_t players;
    IndexMap have_left; /* a hash of everyone in `departed`, and of some who have come back */
};

/* A frame goes in by these two in turn. Between them, a day that it ends has its final scores. */
void ledger_edit_players(Ledger *ledger, const Frame *frame);
void ledger_apply(Ledger *ledger, const Frame *frame);
/* Nothing happens if that seat is not taken. */
void ledger_add_score(Ledger *ledger, Seat seat, uint32_t points);
/* Reads the AvatarSightings of one shard's census. */
void ledger_read_sightings(Ledger *ledger, Wire *census);

/* Null unless that seat is taken. */
static inline SeatEntry *ledger_seat(const Ledger *ledger, Seat seat) {
    bool taken = seat < ledger->seats.count && ledger->seats.items[seat].taken;
    return taken ? &ledger->seats.items[seat] : NULL;
}

static inline Join *ledger_join(const Ledger *ledger, const SeatEntry *entry) {
    return &ledger->joins.items[entry - ledger->seats.items];
}

static inline bool seat_has_player(const SeatEntry *entry) {
    return entry->taken && entry->kind != KIND_HOUSE;
}

static inline bool ledger_in_play(const Ledger *ledger) {
    return ledger->tick > 0 && ledger->day.phase == DAY_PLAYING;
}

uint32_t ledger_seats_taken(const Ledger *ledger);
/* Everyone who has scored today, here or gone. Replaces what the list held. */
void ledger_scores(const Ledger *ledger, Scores *scores);
/* The same, ranked. */
void ledger_rank(const Ledger *ledger, bool ranks_assisted, Ranking *ranking);

void ledger_wire(Wire *wire, Ledger *ledger);
uint64_t ledger_hash(Ledger *ledger);
void ledger_free(Ledger *ledger);
