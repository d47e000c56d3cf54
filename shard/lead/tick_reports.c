#include "shard/lead/tick_reports.h"

#include "proto/base/hosted.h"
#include "shard/lead/epoch.h"

enum { TICKS_PER_STANDINGS = 2 * TICKS_PER_S };

static void send_verdicts(Lead *lead) {
    lead->game->decide_census(lead->game_state, &lead->ledger);
    SLOTS_EACH (slot, lead->current.unreported) {
        Wire verdict = send_to_shard(lead, lead->shard_table.map.members[slot], CLUSTER_VERDICT);
        lead->game->write_verdict(lead->game_state, (Slot)slot, &verdict);
    }
}

/* A malformed census or report may be half applied. That does no harm: its sender is dropped, and
 * the next epoch starts from the checkpoint. */
static bool handle_census(Lead *lead, unsigned slot, Wire *wire) {
    CurrentTick *current = &lead->current;
    if (!(current->uncounted & slot_bit(slot)))
        return false;
    ledger_read_sightings(&lead->ledger, wire);
    if (lead->game->read_census)
        lead->game->read_census(lead->game_state, (Slot)slot, wire);
    if (!wire_done(wire))
        return false;
    current->uncounted &= ~slot_bit(slot);
    if (current->uncounted)
        return true;
    if (lead->game->read_census)
        send_verdicts(lead);
    if (current->begin.live)
        broadcast_world_update(&lead->broadcast, &lead->ledger, &lead->seat_table);
    return true;
}

/* The replayed valley is the only one that there is, so play goes on from it. */
static void compare_with_live(Lead *lead, TickHash replayed) {
    const TickHash *live = replay_buffer_hash(&lead->replay, replayed.tick);
    if (!live || live->hash == replayed.hash)
        return;
    outbox_log(mesh_outbox(lead->mesh), LOG_ERROR, "the_replay_differs_from_live_play",
               "the replay differs from live play at tick %u, so some shard was built differently "
               "or its machine is faulty; play goes on from the replay",
               replayed.tick);
    cluster_stats_note(&lead->stats, INCIDENT_REPLAY_DIFFERED, 0);
    lead->replay.hashes.count = 0; /* the later ones would only say so again */
}

static void note_hash(Lead *lead) {
    const CurrentTick *current = &lead->current;
    TickHash now = {lead->ledger.tick,
                    current->hash + replay_buffer_hash_ledger(&lead->replay, &lead->ledger)};
    if (!current->begin.live) {
        compare_with_live(lead, now);
        return;
    }
    replay_buffer_add_hash(&lead->replay, now);
    replicator_hash(&lead->replicator, now.hash);
    if (IS_HOSTED && lead->storage && current->begin.checkpoint)
        journal_writer_hash(&lead->storage->journal, now.hash);
}

static void finish_tick(Lead *lead) {
    const CurrentTick *current = &lead->current;
    Ledger *ledger = &lead->ledger;
    if (lead->game->end_tick)
        lead->game->end_tick(lead->game_state, ledger);
    if (current->begin.hashed)
        note_hash(lead);
    if (current->begin.checkpoint)
        replay_buffer_seal(&lead->replay);
    if (current->begin.live)
        cluster_stats_time_tick(&lead->stats, mesh_now(lead->mesh) - current->began_at);
    if (ledger->tick < replay_buffer_head(&lead->replay))
        return;
    if (ledger->tick % TICKS_PER_STANDINGS == 1)
        broadcast_standings(&lead->broadcast, ledger);

    Status *counted = &lead->counted;
    counted->tick = ledger->tick;
    counted->day = ledger->day.number;
    counted->phase = ledger->day.phase;
    counted->day_remaining_s =
        (float)(MAX(ledger->day.ends_at, ledger->tick) - ledger->tick) * TICK_S;
    counted->day_paused = ledger->paused;
    counted->then_hold = ledger->plan.then_hold;
    counted->starts_unix_s = ledger->plan.schedule.unix_s;
    counted->peak_players = ledger->peak_players;
    counted->spawned = ledger->spawned;
    counted->home = ledger->home;
    counted->loose = 0;
    LIST_EACH (entry, &lead->shard_table.shards) {
        entry->counted = entry->reported;
        counted->loose += entry->counted.entities;
    }
}

static bool handle_report(Lead *lead, unsigned slot, Wire *wire) {
    CurrentTick *current = &lead->current;
    SlotSet awaited = current->uncounted & (lead->game->read_census ? ~(SlotSet)0 : slot_bit(slot));
    if (awaited || !(current->unreported & slot_bit(slot)))
        return false;
    report_wire(wire, &lead->report);
    lead->game->read_report(lead->game_state, &lead->ledger, wire);
    if (!wire_done(wire))
        return false;
    shard_table_note(&lead->shard_table, lead->shard_table.map.members[slot], lead->ledger.tick,
                     &lead->report);
    frame_router_note(&lead->router, slot, &lead->report.toggled);
    current->hash += lead->report.hash;
    if (current->begin.checkpoint)
        replay_buffer_expect(&lead->replay, slot, lead->report.hash);
    current->unreported &= ~slot_bit(slot);
    if (!current->unreported)
        finish_tick(lead);
    return true;
}

static bool handle_checkpoint(Lead *lead, unsigned slot, Tick tick, Wire *wire) {
    if (tick < lead->replay.forming.tick)
        return true; /* a dawn has overtaken it */
    bool last = false;
    wire_bool(wire, &last);
    return !wire->failed && (lead->replay.awaited & slot_bit(slot)) &&
           replay_buffer_add_piece(&lead->replay, slot, wire->in, last, &lead->setup.world);
}

/* The neighbour is blamed, unless that is the lead, which cannot be left out. So a shard that
 * complains falsely is left out in the end as well. */
static bool handle_epoch_break(Lead *lead, NodeId from, Wire *wire) {
    static const char *const causes[BREAK_CAUSE_COUNT] = {
        [BREAK_NO_LINK] = "lost a neighbour",
        [BREAK_BAD_BORDER] = "could not read a neighbour's border",
        [BREAK_NO_BORDER] = "waited in vain for a neighbour's border"};
    EpochBreak failure = {0};
    epoch_break_wire(wire, &failure);
    if (!wire_done(wire))
        return false;
    NodeId culprit = failure.neighbour == LEAD_NODE ? from : failure.neighbour;
    epoch_abort(lead, from, causes[failure.cause], mesh_peer(lead->mesh, culprit));
    return true;
}

bool tick_reports_receive(Lead *lead, NodeId from, ClusterType type, Wire *wire) {
    Stamp stamp = {0};
    stamp_wire(wire, &stamp);
    unsigned slot = map_slot(&lead->shard_table.map, from);
    if (wire->failed || stamp.epoch != lead->epoch || lead->broken || slot == SHARDS_MAX)
        return !wire->failed;
    switch (type) {
    case CLUSTER_CENSUS:
        return handle_census(lead, slot, wire);
    case CLUSTER_REPORT:
        return handle_report(lead, slot, wire);
    case CLUSTER_CHECKPOINT:
        return handle_checkpoint(lead, slot, stamp.tick, wire);
    case CLUSTER_BROKEN:
        return handle_epoch_break(lead, from, wire);
    default:
        return false;
    }
}
