/* broadcast.h: tells the gateways what the ledger knows: summaries, scores and standings;
 * and what the host announces. Each is told only of the chunks and seats that it watches. */
#pragma once

#include "common/cluster/mesh.h"
#include "common/state/ledger.h"
#include "proto/cluster/seating.h"
#include "shard/lead/overviews.h"
#include "shard/lead/seats/seat_table.h"
#include "shard/watchers.h"

typedef struct {
    Mesh *mesh;
    const Watchers *watchers;
    int side;
    bool ranks_assisted;
    uint32_t overviews_second, overviews_day; /* when they were last drawn */
    Results results;
    uint32_t avatars_at_end; /* of the last day that ended while this lead ran */
    Announcement announcement;
    Micros announced_until;

    /* Scratch. */
    WorldUpdate update, updates[GATEWAYS_MAX]; /* the whole, and each gateway's part */
    Overviews overviews;
    Ranking today;
    Leaderboard board, boards[GATEWAYS_MAX]; /* likewise */
} Broadcast;

void broadcast_world_update(Broadcast *broadcast, const Ledger *ledger, SeatTable *seat_table);
/* Today's table, and the last day's again, for whoever has taken a seat since. */
void broadcast_standings(Broadcast *broadcast, const Ledger *ledger);
/* The ledger's day is ending, so its table becomes the last day's. */
void broadcast_day_ended(Broadcast *broadcast, const Ledger *ledger);
/* Takes what the score store holds, in exchange for what that replaces. */
void broadcast_take_results(Broadcast *broadcast, const Ledger *ledger, Results *stored);
/* Says them again, for a gateway that has just come. */
void broadcast_results(Broadcast *broadcast, const Ledger *ledger);

/* An empty text takes the last one down. */
void broadcast_announce(Broadcast *broadcast, const char *text, Micros lasting);
/* It may be told the same thing again and again. */
void broadcast_pause(Broadcast *broadcast, bool day_paused);
/* Says both again, for a gateway that has just come. */
void broadcast_announcement(Broadcast *broadcast);
/* Takes it down when its time is up. */
void broadcast_poll(Broadcast *broadcast, Micros now);

/* Fills the board's rows from a ranking, and matches them with the seats that are held now. */
void leaderboard_fill(Leaderboard *board, const Ranking *ranking, const Ledger *ledger);

void broadcast_free(Broadcast *broadcast);
