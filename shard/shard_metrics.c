#include "shard/shard_metrics.h"

#include "shard/lead/lead_state.h"

#include <stdio.h>

static void measure_region(const Shard *shard, Metrics *metrics) {
    const Region *region = shard_region(shard);
    metrics_put(metrics, METRIC_GAUGE, "hirsel_shard_chunks", "Chunks that this shard owns.",
                region ? (double)region->chunks.count : 0);
    metrics_put(metrics, METRIC_GAUGE, "hirsel_shard_sheep", "Sheep on this shard's ground.",
                region ? region_entity_count(region) : 0);
    metrics_put(metrics, METRIC_GAUGE, "hirsel_shard_dogs", "Dogs on this shard's ground.",
                region ? (double)region->avatars.count : 0);
    metrics_put(metrics, METRIC_COUNTER, "hirsel_shard_encoded_bytes_total",
                "Chunk deltas encoded for gateways.", (double)shard_feed_counts(shard).bytes);
}

static void measure_valley(const Status *status, Metrics *metrics) {
    unsigned in_sync = 0;
    for (size_t i = 0; i < status->standby_count; i++)
        in_sync += status->standbys[i].in_sync;
    const struct {
        MetricType type;
        const char *name, *help;
        double value;
    } figures[] = {
        {METRIC_GAUGE, "hirsel_tick", "The last tick that every shard has finished.", status->tick},
        {METRIC_GAUGE, "hirsel_ticks_per_second", "30 while the valley keeps up.",
         status->ticks_per_s},
        {METRIC_GAUGE, "hirsel_tick_mean_seconds",
         "From closing a frame to the last report, over 10 s.", status->tick_mean_ms / 1e3},
        {METRIC_GAUGE, "hirsel_tick_worst_seconds", "The longest tick of the last 10 s.",
         status->tick_worst_ms / 1e3},
        {METRIC_GAUGE, "hirsel_slow", "1 while it cannot keep up, and takes no new player.",
         status->slow},
        {METRIC_GAUGE, "hirsel_paused", "1 while no ticks are played.", status->paused},
        {METRIC_GAUGE, "hirsel_saving", "1 while the valley is being saved.", status->saving},
        {METRIC_GAUGE, "hirsel_day", "The number of this day.", status->day},
        {METRIC_GAUGE, "hirsel_day_paused", "1 while the host or a moderator has paused the day.",
         status->day_paused},
        {METRIC_GAUGE, "hirsel_day_remaining_seconds", "Until the next dawn.",
         status->day_remaining_s},
        {METRIC_COUNTER, "hirsel_recoveries_total", "Times that play went back to a checkpoint.",
         status->recoveries},
        {METRIC_COUNTER, "hirsel_recovering_seconds_total", "Time that recoveries have taken.",
         (double)status->recovering / 1e6},
        {METRIC_COUNTER, "hirsel_chunks_moved_total", "Chunks handed from shard to shard.",
         (double)status->chunks_moved},
        {METRIC_GAUGE, "hirsel_players", "Connected seats, bots among them.", status->players},
        {METRIC_GAUGE, "hirsel_players_away", "Seats that wait for their players.", status->away},
        {METRIC_GAUGE, "hirsel_bots", "Connected seats that bots hold.", status->bots},
        {METRIC_GAUGE, "hirsel_house_dogs", "Dogs that the server plays.", status->house_dogs},
        {METRIC_GAUGE, "hirsel_sheep_spawned", "Sheep let out since dawn.", status->spawned},
        {METRIC_GAUGE, "hirsel_sheep_loose", "Sheep that the shards count.", status->loose},
        {METRIC_GAUGE, "hirsel_sheep_home", "Sheep brought home since dawn.", status->home},
        {METRIC_GAUGE, "hirsel_shards", "Shards that have joined, the lead among them.",
         (double)status->shard_count},
        {METRIC_GAUGE, "hirsel_gateways", "Gateways that have joined.",
         (double)status->gateway_count},
        {METRIC_GAUGE, "hirsel_term", "Rises at each takeover; 0 in a lone lead.", status->term},
        {METRIC_GAUGE, "hirsel_standbys", "Standbys that the lead knows of.",
         (double)status->standby_count},
        {METRIC_GAUGE, "hirsel_standbys_in_sync", "Standbys that could take over.", in_sync},
        {METRIC_GAUGE, "hirsel_record_reachable", "1 while the lead can reach etcd or its Lease.",
         status->record_reachable},
    };
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        metrics_put(metrics, figures[i].type, figures[i].name, figures[i].help, figures[i].value);
    metrics_open(metrics, METRIC_COUNTER, "hirsel_refused_seats_total",
                 "Seats that the lead refused.");
    for (unsigned reason = 0; reason < FAREWELL_REASON_COUNT; reason++)
        metrics_add(metrics, "reason", farewell_name(reason), (double)status->refusals[reason]);
}

static void add_for_node(Metrics *metrics, const char *label, const NodeInfo *info, double value) {
    char id[16];
    (void)snprintf(id, sizeof id, "%u", info->id);
    metrics_add(metrics, label, id, value);
}

/* So that a host who can scrape only the lead still sees which process is the busy one. */
static void measure_members(const Status *status, Metrics *metrics) {
    metrics_open(metrics, METRIC_GAUGE, "hirsel_load_seconds",
                 "Each shard's CPU per tick, over the last second.");
    for (size_t i = 0; i < status->shard_count; i++)
        add_for_node(metrics, "shard", &status->shards[i].info, status->shards[i].load_ms / 1e3);
    metrics_open(metrics, METRIC_GAUGE, "hirsel_seated_players", "Each gateway's connected seats.");
    for (size_t i = 0; i < status->gateway_count; i++)
        add_for_node(metrics, "gateway", &status->gateways[i].info, status->gateways[i].players);
    metrics_open(metrics, METRIC_GAUGE, "hirsel_load_ratio", "Each gateway's share of one core.");
    for (size_t i = 0; i < status->gateway_count; i++)
        add_for_node(metrics, "gateway", &status->gateways[i].info, status->gateways[i].load);
}

static void measure_backups(const BackupStatus *backups, Metrics *metrics) {
    metrics_put(metrics, METRIC_COUNTER, "hirsel_backups_total", "Backups written to --backup-to.",
                backups->written);
    metrics_put(metrics, METRIC_COUNTER, "hirsel_backup_failures_total",
                "Backups to --backup-to that failed.", backups->failures);
    metrics_put(metrics, METRIC_GAUGE, "hirsel_backup_last_success_timestamp_seconds",
                "When the newest backup in --backup-to was made; 0 if there is none.",
                (double)backups->last_unix_s);
    metrics_put(metrics, METRIC_GAUGE, "hirsel_backup_failing", "1 if the last backup failed.",
                backups->failing);
    metrics_put(metrics, METRIC_GAUGE, "hirsel_backup_late",
                "1 while a backup is overdue by a whole --backup-every.", backups->late);
}

void shard_metrics_measure(Node *node, Metrics *metrics) {
    measure_region(node->shard, metrics);
    if (!node->lead)
        return;
    Status status = {0};
    lead_status(node->lead, &status);
    measure_valley(&status, metrics);
    measure_members(&status, metrics);
    measure_backups(&node->lead->stats.backups, metrics);
}
