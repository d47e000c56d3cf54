#include "shard/node.h"

#include "proto/base/hosted.h"
#include "shard/lead/lead_state.h"

static bool is_candidate(const Node *node) {
    return IS_HOSTED && node->candidate;
}

static bool stands_by(const Node *node) {
    return is_candidate(node) && !node->lead;
}

static void peer_up(void *core, const NodeInfo *peer) {
    Node *node = core;
    if (stands_by(node))
        candidate_lead_up(node->candidate);
    else if (peer->role != ROLE_STANDBY)
        shard_peer_up(node->shard, peer);
    if (node->lead)
        lead_peer_up(node->lead, peer);
}

static void peer_down(void *core, const NodeInfo *peer) {
    Node *node = core;
    if (stands_by(node))
        standby_lead_down(&node->candidate->standby);
    else if (peer->role != ROLE_STANDBY)
        shard_peer_down(node->shard, peer);
    if (node->lead)
        lead_peer_down(node->lead, peer);
}

static bool receive(void *core, NodeId from, ClusterType type, Wire *wire) {
    Node *node = core;
    if (stands_by(node))
        return type == CLUSTER_REPLICATE && standby_receive(&node->candidate->standby, wire);
    if (type >= CLUSTER_ASSIGN_REGION && type <= CLUSTER_WATCH)
        return shard_receive(node->shard, from, type, wire);
    stopwatch_start(&node->stopwatch);
    bool understood = node->lead && lead_receive(node->lead, from, type, wire);
    stopwatch_lap(&node->stopwatch, PHASE_LEAD);
    return understood;
}

static Micros poll_cores(void *core, Micros now) {
    Node *node = core;
    shard_poll(node->shard);
    Micros wake = NEVER;
    if (node->lead) {
        stopwatch_start(&node->stopwatch);
        wake = lead_poll(node->lead, now);
        stopwatch_lap(&node->stopwatch, PHASE_LEAD);
    }
    if (!is_candidate(node))
        return wake;
    node->candidate->stopping |= node->lead && node->lead->stopping;
    Micros candidate_wake = candidate_poll(node->candidate, now);
    return MIN(wake, candidate_wake);
}

static Node *assemble(const NodeConfig *config) {
    Node *node = NEW(Node, 1);
    node->stopwatch.clock_ns = config->clock_ns;
    node->simd = config->simd;
    node->mesh = mesh_create(&config->mesh,
                             config->lead && config->lead->candidate ? ROLE_STANDBY : ROLE_SHARD,
                             (MeshOwner){node, peer_up, peer_down, receive, poll_cores});
    node->shard = shard_create(node->mesh, config->simd, &node->stopwatch);
    return node;
}

/* Plays a run that cannot go on to its last frame, alone, to keep the scores of its last day. */
static void finish_old_run(Simd simd, LeadConfig *next) {
    Recovery *recovery = next->recovery;
    Node *node = assemble(&(NodeConfig){.simd = simd});
    node->lead = lead_create(
        &(LeadConfig){.recovery = recovery, .autopilot = next->autopilot, .playback = true},
        node->mesh, shard_watchers(node->shard));
    while (!lead_caught_up(node->lead)) {
        mesh_poll(node->mesh, 0);
        outbox_clear(mesh_outbox(node->mesh));
    }
    const Ledger *ledger = lead_ledger(node->lead);
    lead_finish_run(node->lead, &recovery->scores);
    next->days_before = MAX(next->days_before, ledger->day.number);
    outbox_log(
        &recovery->notes, LOG_WARNING, "the_valley_its_size_or_its",
        "the valley, its size or its seed has changed, so day %u ends here, with its scores kept. "
        "Days up to it can still be recorded, until --data-cap needs the room",
        ledger->day.number);
    recovery->found = false;
    node_destroy(node);
}

static void start_lead(Node *node, LeadConfig config) {
    Recovery *recovery = config.recovery;
    bool goes_on = IS_HOSTED && recovery && !config.playback;
    lead_config_suit(&config, recovery);
    if (goes_on && recovery->found && !setup_fits(&recovery->setup, &config.game, config.seed))
        finish_old_run(node->simd, &config);
    /* What a lone lead plays is no part of any record's cluster, which must not overwrite it. */
    if (goes_on && recovery->has_membership && !config.candidate)
        disk_effect(&recovery->notes, DISK_REMOVE, MEMBERSHIP_FILE);
    node->lead = lead_create(&config, node->mesh, shard_watchers(node->shard));
}

static void take_over(void *context) {
    Node *node = context;
    start_lead(node, node->candidate->config);
    node->candidate->config.storage = NULL;
    node->candidate->replicator = &node->lead->replicator;
}

Node *node_create(const NodeConfig *config) {
    Node *node = assemble(config);
    if (IS_HOSTED && config->lead && config->lead->candidate)
        node->candidate =
            candidate_create(config->lead, node->mesh, config->mesh.boot, take_over, node);
    else if (config->lead)
        start_lead(node, *config->lead);
    return node;
}

CheckpointWriter *node_storage(const Node *node) {
    return node->lead ? node->lead->storage : node->candidate->config.storage;
}

void node_disk_result(Node *node, DiskOperation operation, Bytes *answer, const char *error) {
    if (operation == DISK_MEMBERSHIP)
        candidate_saved(node->candidate, error);
    else if (operation == DISK_COPY_SCORES)
        replicator_store(&node->lead->replicator, answer, error);
    else
        checkpoint_writer_result(node_storage(node), operation, error, mesh_now(node->mesh));
}

void node_destroy(Node *node) {
    if (node->lead)
        lead_destroy(node->lead);
    if (is_candidate(node))
        candidate_destroy(node->candidate);
    shard_destroy(node->shard);
    mesh_destroy(node->mesh);
    free(node);
}

void node_drain(Node *node) {
    if (node->lead)
        lead_drain(node->lead, LEAD_NODE);
    else if (is_candidate(node))
        candidate_drain(node->candidate);
    else
        shard_drain(node->shard);
}
