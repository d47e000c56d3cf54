/* lead_config.h: what a lead is started with. */
#pragma once

#include "proto/cluster/public_info.h"
#include "shard/moderation/moderation.h"
#include "shard/status/incident_log.h"
#include "shard/storage/checkpoint_writer.h"

typedef struct Lead Lead;
typedef struct LeadConfig LeadConfig;

typedef struct {
    const char *directory; /* or null, for none */
    Micros every;
    uint32_t keep;
} BackupPlan;

struct LeadConfig {
    GameConfig game;
    uint32_t seed;
    uint32_t day_ticks;
    uint32_t max_players;
    uint32_t house_dogs;
    HouseRules house;
    uint32_t grace_ticks; /* how long a seat outlives its connection */
    uint32_t idle_ticks;  /* after which a seat gives way in a full valley; 0 for never */
    Autopilot autopilot;
    uint64_t (*unix_ms)(void);     /* the wall clock; or null, and no day can be scheduled */
    bool one_seat;                 /* for each identity */
    float house_within_m;          /* if not 0, house dogs start no farther than this from a goal */
    Micros starts_at;              /* no tick comes before this */
    bool starts_held;              /* of a new run */
    char join_code[CODE_CAPACITY]; /* as in the settings, for whoever sets up moderation */
    Moderation *moderation;        /* which outlives the lead; or null, to start with no rules */
    bool guards_watchers;          /* the code and the bans hold for them too */
    ValleyTexts texts;

    /* What the data directory holds, after recovery_load_latest; or null, to save nothing. The lead
     * takes what it needs from it when it is made. */
    Recovery *recovery;
    uint64_t data_cap_bytes;
    BackupPlan backups;
    bool record_days;
    uint64_t recordings_cap_bytes;
    const IncidentLog *incidents; /* of earlier leads, likewise; or null */
    Micros outage;                /* since the last of them wrote a frame; or 0 */
    uint32_t days_before; /* the last day in the score store, for a new run to count on from */
    bool playback; /* it closes no frames and saves nothing, but plays those it has or is given */

    /* It starts as a standby, and leads when the record says so. Then `recovery` is kept. */
    bool candidate;
    char admin[ADDRESS_CAPACITY]; /* where operators reach it, for the record */
    uint64_t cluster;             /* the record's, once it leads */
    CheckpointWriter *storage;    /* that it had as a standby, for the lead to take; or null */
    uint32_t shards_before;       /* that the lead whose standby it was had; or 0 */

    /* Null unless the host gave only one of the valley's size and its seats. It sets the other as
     * the stored run has it; or to suit, if `stored` is null or that run cannot go on. */
    void (*suit)(LeadConfig *config, const Setup *stored);
    GameConfig unsized; /* for it: the valley as its file has it, */
    uint32_t keep_loose;
    uint32_t suited_seats; /* from it, for a new run to store; or 0 */
};

static inline void lead_config_suit(LeadConfig *config, const Recovery *recovery) {
    if (config->suit)
        config->suit(config, recovery && recovery->found ? &recovery->setup : NULL);
}
