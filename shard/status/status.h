/* status.h: how the cluster is doing, and what its host should do about it. */
#pragma once

#include "proto/cluster/control.h"
#include "proto/player/player.h"

/* Both leave room for a burst, and time to start another process. */
#define SHARD_BUSY_MS 20.0f
#define GATEWAY_BUSY 0.7f

typedef struct {
    NodeInfo info;
    bool working; /* it has been given a place in the map */
    bool draining;
    bool left_out; /* for a while, having broken epoch after epoch */
    uint32_t chunks, entities, avatars;
    float load_ms; /* CPU per tick over the last second */
} ShardStatus;

typedef struct {
    NodeInfo info;
    uint32_t players, watchers;
    float load; /* its share of one core */
} GatewayStatus;

typedef struct {
    NodeInfo info; /* its id is 0 while its link is down */
    bool in_sync;  /* it has all that anybody was shown, and the record lets it take over */
    char admin[ADDRESS_CAPACITY];
} StandbyStatus;

/* Of the lead's own backups. The counts are this lead's. */
typedef struct {
    uint64_t last_unix_s; /* or 0 */
    uint32_t written, failures;
    bool failing, late;
} BackupStatus;

#define AWAITING_STANDBY                                                                           \
    "A standby is lost and the record cannot be reached, so the standby may have taken over. "     \
    "Bring either back. If you are sure that the standby is off, run `hirsel alone`."

typedef struct {
    uint64_t boot; /* new at each start of the lead */
    Tick tick;     /* the last that every shard has finished; the counts below are of that tick */
    float ticks_per_s;
    float tick_mean_ms, tick_worst_ms; /* from closing a frame to the last report, over 10 s */
    bool paused;
    bool slow;         /* it cannot keep up, and so takes no new player */
    NodeId slow_shard; /* that it is then waiting for; or 0 */
    bool saving;
    uint32_t day;
    DayPhase phase;
    float day_remaining_s;  /* or of the countdown */
    uint32_t starts_unix_s; /* of a scheduled day; or 0 */
    Autopilot autopilot;
    bool day_paused; /* by the host or a moderator */
    bool then_hold;
    uint32_t peak_players;
    uint32_t recoveries;
    Micros recovering;                        /* in all of them */
    uint64_t refusals[FAREWELL_REASON_COUNT]; /* of seats, by the lead */
    uint64_t chunks_moved;                    /* from shard to shard, ever */
    uint32_t players;                         /* connected seats, bots among them */
    uint32_t away;                            /* seats that wait for their players */
    uint32_t bots, house_dogs, watchers, max_players;
    uint32_t spawned, loose, home;
    uint32_t term; /* 0 in a lone lead */
    bool record_reachable;
    bool awaiting_standby; /* play is paused, as AWAITING_STANDBY says */
    size_t shard_count, gateway_count, standby_count;
    StandbyStatus standbys[2 * STANDBYS_MAX]; /* some may be lost, and not yet out of the record */
    ShardStatus shards[SHARDS_MAX];           /* the lead's own is LEAD_NODE */
    GatewayStatus gateways[GATEWAYS_MAX];
} Status;

typedef struct {
    const char *kind; /* one word */
    char text[256];   /* a sentence or two; empty when all is well */
} Hint;

/* The most pressing thing that another process or setting would mend. */
Hint status_hint(const Status *status);
