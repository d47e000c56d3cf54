/* cluster_stats.h: what the lead measures of the cluster: tick times, gateways' loads and
 * incidents. Nothing in the valley depends on any of it. */
#pragma once

#include "proto/cluster/seating.h"
#include "shard/status/incident_log.h"
#include "shard/status/status.h"

/* A trouble that lasts. */
typedef struct {
    bool under_way;
    Micros since;
} Episode;

typedef struct {
    NodeId gateway;
    GatewayLoad load;
} GatewayStats;

typedef struct {
    Micros now; /* these three date an incident, and are the lead's to keep up */
    Tick tick;
    uint32_t day;

    IncidentLog incident_log;
    bool started, took_over;
    unsigned standbys; /* in sync */
    NodeId slow_shard; /* the last that was named in this slow episode */
    Episode recovering, slow, unsaved, awaiting_standby;
    Micros in_recovery;
    BackupStatus backups;
    uint32_t tick_us[10 * TICKS_PER_S]; /* a ring */
    uint64_t ticks;
    LIST(GatewayStats) gateways;
} ClusterStats;

void cluster_stats_note(ClusterStats *stats, IncidentKind kind, NodeId node);
void cluster_stats_time_tick(ClusterStats *stats, Micros time);

/* Each may be told the same thing again and again. */
void cluster_stats_started(ClusterStats *stats, Micros outage);
void cluster_stats_recovering(ClusterStats *stats, Micros paused_for);
void cluster_stats_playing(ClusterStats *stats);
void cluster_stats_slow(ClusterStats *stats, bool slow);
/* True if that is news. */
bool cluster_stats_slow_shard(ClusterStats *stats, NodeId shard);
void cluster_stats_saving(ClusterStats *stats, bool saving);
/* True if play has just begun to wait for one. */
bool cluster_stats_standbys(ClusterStats *stats, unsigned in_sync, bool awaited);

void cluster_stats_add_gateway(ClusterStats *stats, NodeId gateway);
void cluster_stats_remove_gateway(ClusterStats *stats, NodeId gateway);
/* Null if that is no gateway. */
GatewayLoad *cluster_stats_gateway(const ClusterStats *stats, NodeId gateway);

/* Fills in the times. */
void cluster_stats_report(const ClusterStats *stats, Status *status);
