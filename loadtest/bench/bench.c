#include "loadtest/bench/bench.h"

#include "common/os/clock.h"
#include "gateway/local/local_cluster.h"
#include "loadtest/bench/bench_disk.h"
#include "proto/base/hash.h"

#include <sys/resource.h>

/* Running totals, so that a measurement is the difference between two. */
typedef struct {
    uint64_t phases_ns[SHARDS_MAX][PHASE_COUNT];
    uint64_t gateway_ns;
    Traffic shards[SHARDS_MAX], gateways[GATEWAYS_MAX];
    Crossings crossings;
    uint64_t map; /* its hash */
    FeedCounts feeds;
} Totals;

const char *bench_phase_name(Phase phase) {
    static const char *const names[PHASE_COUNT] = {"step",   "borders",    "census",
                                                   "encode", "checkpoint", "lead"};
    return names[phase];
}

static LocalCluster *create_cluster(const BenchConfig *config, BenchDisk *disk) {
    LocalClusterConfig cluster = {
        .lead = bench_lead_config(config),
        .shards = config->shards,
        .gateways = config->gateways,
        .simd = config->simd,
        .clock_ns = clock_thread_cpu_ns,
        .house_snapshots = true,
        .listener = {disk, .disk = bench_disk_post},
    };
    static Recovery empty_directory;
    cluster.lead.recovery = &empty_directory;
    cluster.lead.data_cap_bytes = UINT64_MAX;
    return local_cluster_create(&cluster);
}

static void play_tick(LocalCluster *cluster, BenchDisk *disk) {
    bench_disk_answer(disk);
    local_cluster_tick(cluster);
}

static void read_totals(LocalCluster *cluster, const BenchConfig *config, Totals *totals) {
    *totals = (Totals){.gateway_ns = local_cluster_gateway_ns(cluster)};
    for (unsigned gateway = 0; gateway < config->gateways; gateway++) {
        totals->gateway_ns -= gateway_counts(local_cluster_gateway(cluster, gateway)).ai_ns;
        totals->gateways[gateway] = local_cluster_traffic(cluster, ROLE_GATEWAY, gateway);
    }
    for (unsigned shard = 0; shard < config->shards; shard++) {
        totals->shards[shard] = local_cluster_traffic(cluster, ROLE_SHARD, shard);
        const Node *node = local_cluster_node(cluster, shard);
        memcpy(totals->phases_ns[shard], node->stopwatch.spent_ns, sizeof totals->phases_ns[shard]);
        const Region *region = shard_region(node->shard);
        totals->crossings.all += region->crossings.all;
        totals->crossings.carried += region->crossings.carried;
        totals->crossings.thrown += region->crossings.thrown;
        totals->map = hash_span((Span){region->map.owners.items, region->map.owners.count});
        FeedCounts feeds = shard_feed_counts(node->shard);
        totals->feeds.bytes += feeds.bytes;
        totals->feeds.plain_bytes += feeds.plain_bytes;
        totals->feeds.entities += feeds.entities;
        totals->feeds.moving_entities += feeds.moving_entities;
    }
}

static void add_tick(BenchResult *result, const BenchConfig *config, const Totals *before,
                     const Totals *after) {
    double ms_per_ns = 1e-6 / config->ticks, lead_ms = 0, slowest_ms = 0;
    for (unsigned shard = 0; shard < config->shards; shard++) {
        double own_ms = 0;
        for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
            double ms = (double)(after->phases_ns[shard][phase] - before->phases_ns[shard][phase]) *
                        ms_per_ns;
            result->phases_ms[phase] += ms;
            result->shard_ms[shard] += ms;
            result->tick_ms += ms;
            *(phase == PHASE_LEAD ? &lead_ms : &own_ms) += ms;
        }
        slowest_ms = MAX(slowest_ms, own_ms);
    }
    result->critical_ms += lead_ms + slowest_ms;
    result->worst_critical_ms =
        MAX(result->worst_critical_ms, (lead_ms + slowest_ms) * config->ticks);
    result->gateway_ms += (double)(after->gateway_ns - before->gateway_ns) * ms_per_ns;
}

static uint64_t most_received(const Traffic *first, const Traffic *last, size_t count) {
    uint64_t most = 0;
    for (size_t i = 0; i < count; i++)
        most = MAX(most, last[i].received - first[i].received);
    return most;
}

static void add_traffic(BenchResult *result, const BenchConfig *config, const Totals *first,
                        const Totals *last) {
    double mbps_per_byte = 8e-6 * TICKS_PER_S / config->ticks;
    result->link_mbps.lead_out =
        (double)(last->shards[0].sent - first->shards[0].sent) * mbps_per_byte;
    result->link_mbps.shard_in_max =
        (double)most_received(first->shards + 1, last->shards + 1, config->shards - 1) *
        mbps_per_byte;
    result->link_mbps.gateway_in_max =
        (double)most_received(first->gateways, last->gateways, config->gateways) * mbps_per_byte;
}

static void read_outcome(LocalCluster *cluster, BenchResult *result) {
    lead_status(local_cluster_lead(cluster), &result->status);
    result->hash = local_cluster_hash(cluster);
    result->grabbing = lead_world(local_cluster_lead(cluster))->grabbing;
    const Ledger *ledger = lead_ledger(local_cluster_lead(cluster));
    LIST_EACH (entry, &ledger->seats)
        result->scorers += entry->score > 0;
    size_t count = 0;
    FIGURES_EACH (figure, ledger->game) {
        REQUIRE(count < GAME_FIGURES_MAX);
        result->figures[count++] = figure->read(ledger);
    }
}

static double peak_resident_mb(void) {
    struct rusage usage;
    REQUIRE(getrusage(RUSAGE_SELF, &usage) == 0);
    return (double)usage.ru_maxrss * 1024 / 1e6;
}

void bench_run(const BenchConfig *config, BenchResult *result) {
    *result = (BenchResult){0};
    BenchDisk disk;
    bench_disk_open(&disk);
    LocalCluster *cluster = create_cluster(config, &disk);
    disk.lead = local_cluster_node(cluster, 0);
    for (unsigned tick = 0; tick < BENCH_WARM_UP_TICKS; tick++)
        play_tick(cluster, &disk);
    REQUIRE(ledger_seats_taken(lead_ledger(disk.lead->lead)) == config->house_dogs);

    Totals first, before, after;
    read_totals(cluster, config, &first);
    after = first;
    for (uint32_t tick = 0; tick < config->ticks; tick++) {
        before = after;
        play_tick(cluster, &disk);
        read_totals(cluster, config, &after);
        add_tick(result, config, &before, &after);
        if (after.map == before.map) {
            result->carried_across += after.crossings.carried - before.crossings.carried;
            result->thrown_across += after.crossings.thrown - before.crossings.thrown;
        }
    }
    add_traffic(result, config, &first, &after);
    result->crossings = after.crossings.all - first.crossings.all;
    result->bytes = after.feeds.bytes - first.feeds.bytes;
    result->plain_bytes = after.feeds.plain_bytes - first.feeds.plain_bytes;
    result->moving_share = (double)(after.feeds.moving_entities - first.feeds.moving_entities) /
                           (double)MAX(after.feeds.entities - first.feeds.entities, 1);
    read_outcome(cluster, result);
    result->peak_resident_mb = peak_resident_mb();
    result->entities = config->entities ? config->entities : result->status.loose;
    local_cluster_destroy(cluster);
    bench_disk_close(&disk);
}
