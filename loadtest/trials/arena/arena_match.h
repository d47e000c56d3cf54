/* arena_match.h: one day of the real game in a LocalCluster, for the trials that play it.
 * Besides house dogs it seats players, each of which sees through a real client and answers with
 * inputs. Figures are read from the lead's ledger, which no dog sees. */
#pragma once

#include "common/client/client.h"
#include "common/games/sheep/ai/ai.h"
#include "common/games/sheep/census/flocks.h"
#include "common/games/sheep/region/sheep_region.h"
#include "common/games/sheep/valley/valley.h"
#include "gateway/local/local_cluster.h"

enum {
    MATCH_DAY_S = 600,
    FLOCK_LEAST = 5, /* a dog with fewer sheep together has only strays */
};

/* Called once a snapshot. */
typedef Input Driver(void *context, const Observation *observation);

typedef struct {
    Driver *driver;
    void *context;
    Client client;
    ConnectionId connection;
    Bytes unread; /* spans */
    Input input;
} MatchPlayer;

typedef struct {
    LocalCluster *cluster;
    const Ledger *ledger;
    LIST(MatchPlayer *) players;
} Match;

/* A day on a built-in valley, to change before it starts. */
LeadConfig match_config(const char *valley, uint32_t seed);

/* Has that many sheep come at dawn, or up to a flock more, and none later. */
void match_stock_at_dawn(LeadConfig *config, uint32_t dogs, uint32_t sheep_per_dog);

/* Returns once the first census has found the dawn's flocks. */
Match *match_start(const LeadConfig *config);
void match_end(Match *match);

/* The whole valley, since there is one shard. */
const Region *match_region(const Match *match);

MatchPlayer *match_join(Match *match, const Hello *hello, Driver *driver, void *context);
/* Gives up its seat, and frees it. */
void match_leave(Match *match, MatchPlayer *player);

/* For a match with one player. */
void match_seat_player(Match *match, Vec place, Driver *driver, void *context);
uint32_t match_player_score(const Match *match);

/* Plays up to the next census. False, with nothing played, if the day would end first. */
bool match_play(Match *match);

static inline double match_seconds(const Match *match) {
    return (double)(match->ledger->tick - match->ledger->dawn_at) / TICKS_PER_S;
}
