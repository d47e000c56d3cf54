/* broadcast_cache.h: what the lead has said of the whole valley, ready to pass on.
 * Whatever goes to many players is kept as a finished message. */
#pragma once

#include "common/game.h"
#include "gateway/cache/name_table.h"
#include "proto/cluster/seating.h"

/* A message that replaces the one before. A player is sent it when it has an older edition. */
typedef struct {
    uint32_t edition;
    Bytes message; /* empty while there is none */
} CachedMessage;

typedef enum {
    CACHED_OVERVIEW,
    CACHED_SMALL_MAP,
    CACHED_RENAMED,
    CACHED_ANNOUNCEMENT,
    CACHED_DAY_RULES,
    CACHED_COUNT
} CachedKind;

enum { OWNED_DOTS_MAX = 4 };

typedef struct {
    bool has_alert;
    uint32_t score;
    Alert alert;
    Arrival arrival;
    MapDot owned[OWNED_DOTS_MAX]; /* its largest summaries first; the rest have no count */
} CachedSeat;

/* The latest table of one period. Each reader's copy differs, so it is not kept as a message. */
typedef struct {
    uint32_t edition; /* changes whenever one comes, even the same again */
    bool known;
    RankedTable table;
    LIST(SeatRank) seats; /* in order */
} CachedTable;

typedef struct {
    World world;
    Bytes world_bytes; /* empty until there is one */
    NameTable names;
    SeatNames renamed; /* the latest few, for whoever was behind when they were */

    bool has_update;
    WorldUpdate update;
    LIST(CachedSeat) seats;      /* as the update lists them */
    LIST(uint16_t) seat_numbers; /* by seat: its place among those, from 1 */

    CachedTable tables[PERIOD_COUNT];
    uint32_t days_ended; /* while this gateway was there to hear */

    DayRules rules;
    CachedMessage messages[CACHED_COUNT];
    WorldUpdate incoming; /* scratch */
    Leaderboard board;    /* scratch */
} BroadcastCache;

void broadcast_cache_free(BroadcastCache *cache);

/* Each reads a message from the lead, and is false, with nothing changed, if it is malformed. */
bool broadcast_cache_read_world(BroadcastCache *cache, Wire *wire, bool *changed);
bool broadcast_cache_read_update(BroadcastCache *cache, Wire *wire);
bool broadcast_cache_read_standings(BroadcastCache *cache, Wire *wire);
bool broadcast_cache_read_announcement(BroadcastCache *cache, Wire *wire);

void broadcast_cache_set_rules(BroadcastCache *cache, DayRules rules);

void broadcast_cache_add_names(BroadcastCache *cache, const SeatNames *names);
/* Likewise, and everyone is to be told. */
void broadcast_cache_rename(BroadcastCache *cache, const SeatNames *names);

/* Null unless the lead told of the seat at a census at or after `since`. */
const CachedSeat *broadcast_cache_seat(const BroadcastCache *cache, Seat seat, Tick since);

/* A table as the player in that seat is shown it, or with no seat, a watcher. A row has a seat only
 * while its player holds that, and the reader's own row has the reader's. */
RankedTable broadcast_cache_table(const BroadcastCache *cache, Period period, Seat reader);
