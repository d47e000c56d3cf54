/* lead_state.h: everything that the lead holds. Outside shard/, only tests look into it. */
#pragma once

#include "shard/lead/balance/shard_table.h"
#include "shard/lead/broadcast.h"
#include "shard/lead/frame_router.h"
#include "shard/lead/lead_config.h"
#include "shard/lead/pending_commands.h"
#include "shard/lead/seats/seat_table.h"
#include "shard/lead/tick_clock.h"
#include "shard/replication/replicator.h"
#include "shard/status/cluster_stats.h"
#include "shard/storage/checkpoint_writer.h"

/* The tick that the shards are working on. */
typedef struct {
    TickBegin begin;
    bool last; /* before the lead stops */
    SlotSet uncounted, unreported;
    uint64_t hash;
    Micros began_at, deadline;
    Micros ping_at; /* when it is overdue, until the shards have been pinged */
} CurrentTick;

/* What every gateway was last sent for its visitors. */
typedef struct {
    Occupancy occupancy;
    uint32_t starts_unix_s;
    Micros next_info_at;
    uint32_t moderation_edition;
} VisitorUpdates;

struct Lead {
    LeadConfig config;
    Mesh *mesh;
    Setup setup;
    const GameLead *game;
    void *game_state;
    Ledger ledger;
    ReplayBuffer replay;
    ShardTable shard_table;
    SeatTable seat_table;
    Broadcast broadcast;
    VisitorUpdates visitor_updates;
    TickClock clock;
    PendingCommands pending;
    ClusterStats stats;
    Moderation *moderation, own_moderation;
    ScoreQueue scores;
    CheckpointWriter *storage; /* null if nothing is saved */
    Replicator replicator;     /* with no followers, it holds nothing back */

    uint32_t epoch;
    bool broken; /* the epoch cannot go on */
    bool stopping, stopped;
    Tick checkpoint_due_at, recovered_to;
    Tick settles_at;   /* the last whose frame carries something that the host asked for */
    Micros live_at;    /* when the latest frame was closed */
    Micros started_at; /* when it was first polled */
    Micros wake_at;    /* when it last asked to be polled */
    CurrentTick current;
    Frame frame;
    Bytes frame_bytes;
    FrameRouter router;
    Bytes game_bytes; /* what the game tells the shards of this tick */
    Report report;
    Status counted; /* the figures that are of one finished tick */
};

static inline bool lead_day_paused(const Lead *lead) {
    return ledger_in_play(&lead->ledger) && lead->moderation->paused_day == lead->ledger.day.number;
}

static inline Wire send_to_shard(Lead *lead, NodeId shard, ClusterType type) {
    return mesh_send_stamped(lead->mesh, shard, type, (Stamp){lead->epoch, lead->ledger.tick});
}
