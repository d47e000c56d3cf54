#include "shard/lead/epoch.h"

enum { RESTORE_BYTES = 256 * 1024 };

void epoch_assign_region(Lead *lead, NodeId shard) {
    Wire wire = send_to_shard(lead, shard, CLUSTER_ASSIGN_REGION);
    wire_u32(&wire, &lead->setup.seed);
    world_wire(&wire, &lead->setup.world);
    map_wire(&wire, &lead->shard_table.map);
}

static void send_chunks(Lead *lead, unsigned slot) {
    const Map *map = &lead->shard_table.map;
    Wire blobs = wire_reader(span_of(&lead->replay.kept.blobs)), out = {0};
    size_t size = RESTORE_BYTES;
    while (wire_has_more(&blobs)) {
        ChunkBlob blob = {0};
        chunk_blob_wire(&blobs, &blob);
        if (blob.chunk >= map->owners.count || !(map_owners_near(map, blob.chunk) & slot_bit(slot)))
            continue;
        if (size >= RESTORE_BYTES) {
            out = send_to_shard(lead, map->members[slot], CLUSTER_RESTORE_CHUNKS);
            size = 0;
        }
        chunk_blob_wire(&out, &blob);
        size += blob.contents.size;
    }
}

void epoch_begin(Lead *lead, Micros now) {
    /* Epochs that follow one another with no new tick between are one recovery. */
    Tick head = replay_buffer_head(&lead->replay);
    bool troubled = lead->epoch++ > 0 || head > lead->replay.kept.tick;
    lead->counted.recoveries += troubled && head != lead->recovered_to;
    lead->recovered_to = head;
    if (troubled)
        cluster_stats_recovering(&lead->stats,
                                 lead->live_at ? now - lead->live_at : lead->config.outage);
    tick_clock_recovering(&lead->clock);
    lead->broken = false;
    lead->checkpoint_due_at = head;
    lead->current = (CurrentTick){0};
    replay_buffer_abandon(&lead->replay);
    Wire saved = wire_reader(span_of(&lead->replay.kept.ledger));
    ledger_wire(&saved, &lead->ledger);
    REQUIRE(wire_done(&saved));

    shard_table_reset(&lead->shard_table);
    SlotSet members = map_members(&lead->shard_table.map);
    frame_router_reset(&lead->router, members);
    SLOTS_EACH (slot, members) {
        epoch_assign_region(lead, lead->shard_table.map.members[slot]);
        send_chunks(lead, slot);
    }
}

static void blame(Lead *lead, const NodeInfo *shard) {
    Micros wait = backoff_blame(&lead->shard_table.backoff, shard, mesh_now(lead->mesh));
    if (!wait)
        return;
    outbox_log(mesh_outbox(lead->mesh), LOG_ERROR, "shard_keeps_causing_recoveries_so_it",
               "shard %u keeps causing recoveries, so it is left out for %u s (pid %u on %s)",
               shard->id, (unsigned)(wait / SECONDS(1)), shard->pid, shard->host);
    cluster_stats_note(&lead->stats, INCIDENT_SHARD_LEFT_OUT, shard->id);
}

void epoch_abort(Lead *lead, NodeId shard, const char *why, const NodeInfo *culprit) {
    if (lead->broken)
        return;
    lead->broken = true;
    uint32_t ticks = replay_buffer_head(&lead->replay) - lead->replay.kept.tick;
    outbox_log(mesh_outbox(lead->mesh), LOG_WARNING, "shard_replaying_ticks_from_the_checkpoint",
               "shard %u %s; replaying %u tick%s from the checkpoint", shard, why, ticks,
               ticks == 1 ? "" : "s");
    if (culprit)
        blame(lead, culprit);
}
