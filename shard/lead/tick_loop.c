#include "shard/lead/tick_loop.h"

#include "proto/base/hosted.h"
#include "shard/lead/balance/slow_shard.h"
#include "shard/lead/epoch.h"
#include "shard/lead/schedule.h"
#include "shard/lead/seats/admission.h"
#include "shard/lead/seats/input_queue.h"

enum {
    TICKS_PER_CHECKPOINT = 2 * TICKS_PER_S,
    LARGE_CHECKPOINT_BYTES = 8 << 20, /* one shard would take longer to replay it than to wait */
    TICKS_PER_HASH = 3 * TICKS_PER_CENSUS,
    QUIET_TICK = 3, /* of a census's six: it has no census, snapshot or change of map to see to */
    /* Counted work, roughly in nanoseconds a tick, for what the lead does alone. */
    SEAT_WORK = 70,
    SUMMARY_WORK = 50,
};
/* Silence is noticed far sooner. This is for a shard that beats but does not tick. */
#define TICK_DEADLINE SECONDS(5)
/* For the shards to come to a new lead, so that it need not replay everything alone. */
#define SHARDS_WAIT MILLISECONDS(60)
#define LARGE_SHARDS_WAIT MILLISECONDS(300)

/* True if the map changed. */
static bool redraw_map(Lead *lead) {
    ShardTable *shard_table = &lead->shard_table;
    bool changed = shard_table_retire(shard_table, lead->replay.awaited);
    for (NodeId shard; (shard = shard_table_admit(shard_table, &lead->seat_table.gateways)) != 0;) {
        outbox_log(mesh_outbox(lead->mesh), LOG_DEBUG, "shard_is_taking_its_share",
                   "shard %u is taking its share", shard);
        epoch_assign_region(lead, shard);
        changed = true;
    }
    if (lead->ledger.tick % TICKS_PER_CENSUS != 0)
        return changed;
    shard_table->balance.lead_work = (float)(lead->ledger.seats.count * SEAT_WORK +
                                             lead->broadcast.update.summaries.count * SUMMARY_WORK);
    return shard_table_rebalance(shard_table) || changed;
}

void tick_loop_end_day(Lead *lead) {
    if (!IS_HOSTED || !lead->config.recovery || !ledger_in_play(&lead->ledger))
        return;
    if (lead->scores.count >= SCORE_QUEUE_MAX) {
        outbox_log(mesh_outbox(lead->mesh), LOG_ERROR, "the_scores_of_day_are_lost",
                   "the scores of day %u are lost: %d days already wait for the disk",
                   lead->ledger.day.number, SCORE_QUEUE_MAX);
        return;
    }
    DayScores day = {.run_id = lead->setup.run_id,
                     .day = lead->ledger.day.number,
                     .ticks = lead->ledger.tick + 1 - lead->ledger.dawn_at,
                     .peak_players = lead->ledger.peak_players,
                     .ranks_assisted = lead->config.autopilot == AUTOPILOT_ON};
    ledger_scores(&lead->ledger, &day.scores);
    Bytes change = score_change_encode((ScoreChange){SCORES_PUT_DAY, .day = day});
    replicator_scores(&lead->replicator, span_of(&change));
    *LIST_PUSH(&lead->scores) = change;
    LIST_FREE(&day.scores);
}

static bool checkpoint_is_due(const Lead *lead) {
    Tick tick = lead->frame.tick;
    return lead->frame.dawn ||
           (tick >= lead->checkpoint_due_at && tick % TICKS_PER_CENSUS == QUIET_TICK);
}

/* Live ticks are hashed between checkpoints too, so that most replays have one to compare. */
static bool hash_is_due(const Lead *lead, bool live) {
    Tick tick = lead->frame.tick;
    return live ? tick % TICKS_PER_HASH == QUIET_TICK
                : replay_buffer_hash(&lead->replay, tick) != NULL;
}

/* A handover follows a snapshot, so that players miss as little as they can. */
static bool is_last(const Lead *lead) {
    return lead->stopping && (lead->frame.tick % TICKS_PER_SNAPSHOT == 0 ||
                              replicator_in_sync(&lead->replicator) == 0);
}

static void begin_tick(Lead *lead, bool live, Micros now) {
    bool last = live && is_last(lead);
    TickBegin begin = {.live = live, .has_map = redraw_map(lead)};
    begin.checkpoint = last || checkpoint_is_due(lead);
    /* Or else failures that came close together would spoil every checkpoint, and each replay would
     * be longer than the one before. */
    begin.at_once = last || lead->replay.kept.tick < lead->recovered_to;
    begin.hashed = begin.checkpoint || hash_is_due(lead, live);
    ledger_edit_players(&lead->ledger, &lead->frame);
    if (lead->frame.dawn && live && ledger_in_play(&lead->ledger))
        broadcast_day_ended(&lead->broadcast, &lead->ledger);
    if (lead->frame.dawn)
        tick_loop_end_day(lead);
    ledger_apply(&lead->ledger, &lead->frame);
    lead->game_bytes.count = 0;
    Wire to_shards = wire_writer(&lead->game_bytes);
    lead->game->begin_tick(lead->game_state, &lead->ledger, &lead->frame, &to_shards);

    Tick tick = lead->ledger.tick;
    SlotSet members = map_members(&lead->shard_table.map);
    lead->current = (CurrentTick){.begin = begin,
                                  .last = last,
                                  .unreported = members,
                                  .began_at = now,
                                  .deadline = now + TICK_DEADLINE,
                                  .ping_at = live ? now + TICK_TIME : NEVER};
    if (tick % TICKS_PER_CENSUS == 0) {
        lead->current.uncounted = members;
        balance_fade(&lead->shard_table.balance);
    }
    if (begin.checkpoint) {
        replay_buffer_begin(&lead->replay, tick, lead->frame.dawn, members);
        lead->checkpoint_due_at = tick + TICKS_PER_CHECKPOINT;
    }

    Span from_game = span_of(&lead->game_bytes);
    frame_router_split(&lead->router, &lead->frame);
    SLOTS_EACH (slot, members) {
        Wire wire = send_to_shard(lead, lead->shard_table.map.members[slot], CLUSTER_TICK_BEGIN);
        tick_begin_wire(&wire, &begin);
        if (begin.has_map)
            map_wire(&wire, &lead->shard_table.map);
        wire_span(&wire, &from_game);
        frame_router_write(&lead->router, &lead->frame, slot, &wire);
    }
}

static void replay_tick(Lead *lead, Micros now) {
    Wire wire = wire_reader(replay_buffer_frame(&lead->replay, lead->ledger.tick + 1));
    frame_wire(&wire, &lead->frame);
    REQUIRE(wire_done(&wire));
    begin_tick(lead, false, now);
}

static void close_frame(Lead *lead) {
    const Ledger *ledger = &lead->ledger;
    Frame *frame = &lead->frame;
    frame_clear(frame);
    frame->tick = ledger->tick + 1;
    if (!pending_commands_is_empty(&lead->pending))
        lead->settles_at = frame->tick;
    if (IS_HOSTED && lead->config.unix_ms &&
        !schedule_follow(&lead->pending, ledger, lead->config.unix_ms()))
        outbox_log(mesh_outbox(lead->mesh), LOG_WARNING, "the_scheduled_day_is_called_off",
                   "the scheduled day is called off, since its time passed over %d minutes ago",
                   SCHEDULE_LATE_MAX_S / 60);
    lead->pending.paused = lead_day_paused(lead);
    pending_commands_fill(&lead->pending, ledger, frame);
    seat_table_expire(&lead->seat_table);
    admission_decide(&lead->seat_table, tick_clock_overloaded(&lead->clock));
    if (!frame->paused) /* inputs wait, so that clients' predictions stay right */
        input_queue_take(&lead->seat_table);
    if (!frame->paused && (frame->dawn ? frame->day : ledger->day).phase == DAY_PLAYING)
        lead->game->add_spawns(lead->game_state, ledger, frame);

    lead->frame_bytes.count = 0;
    Wire wire = wire_writer(&lead->frame_bytes);
    frame_wire(&wire, frame);
    replay_buffer_add_frame(&lead->replay, span_of(&lead->frame_bytes));
    if (IS_HOSTED && lead->storage)
        journal_writer_frame(&lead->storage->journal);
    replicator_frame(&lead->replicator, span_of(&lead->frame_bytes));
}

static void note_slowness(Lead *lead) {
    bool slow = tick_clock_overloaded(&lead->clock);
    if (slow || tick_clock_at_ease(&lead->clock))
        cluster_stats_slow(&lead->stats, slow);
    slow_shard_fade(&lead->shard_table);
    if (!slow || !cluster_stats_slow_shard(&lead->stats, slow_shard_find(&lead->shard_table)))
        return;
    const NodeInfo *shard = &shard_table_find(&lead->shard_table, lead->stats.slow_shard)->info;
    outbox_log(mesh_outbox(lead->mesh), LOG_WARNING, "shard_is_holding_up_the_valley",
               "shard %u is holding up the valley (pid %u on %s)", shard->id, shard->pid,
               shard->host);
}

static void live_tick(Lead *lead, Micros now) {
    tick_clock_tick(&lead->clock, now);
    lead->live_at = now;
    cluster_stats_playing(&lead->stats);
    note_slowness(lead);
    close_frame(lead);
    seat_table_reply(&lead->seat_table);
    broadcast_pause(&lead->broadcast, lead->frame.paused);
    begin_tick(lead, true, now);
}

/* A lead that is stopping needs its last tick, though nobody may ever be shown it. */
static bool may_close_frames(const Lead *lead) {
    const Replicator *replicator = &lead->replicator;
    return !lead->config.playback && !lead->current.last &&
           (replicator_reached(replicator, replicator->mark) ||
            (lead->stopping && replicator_stalled(replicator))) &&
           (!lead->storage || checkpoint_writer_ready(lead->storage));
}

/* A shard that was only waiting for a border has said so by now. The lead's own has slot 0, and is
 * waited for however long it takes, since no new epoch could do without it. */
static void miss_deadline(Lead *lead, Micros now) {
    CurrentTick *current = &lead->current;
    SlotSet late = (current->uncounted ? current->uncounted : current->unreported) & ~slot_bit(0);
    current->deadline = now + TICK_DEADLINE;
    if (!late)
        return;
    NodeId shard = lead->shard_table.map.members[slot_from(late, 0)];
    epoch_abort(lead, shard, "missed a tick's deadline", mesh_peer(lead->mesh, shard));
}

/* A standby knows how many shards to expect. A restarted lead does not. */
static Micros first_epoch_due_at(const Lead *lead) {
    bool large = lead->replay.kept.blobs.count >= LARGE_CHECKPOINT_BYTES && !lead->config.playback;
    size_t expected =
        large && !lead->config.shards_before ? SHARDS_MAX : lead->config.shards_before;
    if (shard_table_has_linked(&lead->shard_table, expected))
        return 0;
    return lead->started_at + (large ? LARGE_SHARDS_WAIT : SHARDS_WAIT);
}

Micros tick_loop_poll(Lead *lead, Micros now) {
    CurrentTick *current = &lead->current;
    if (current->unreported && now >= current->ping_at) {
        current->ping_at = NEVER;
        slow_shard_ping(&lead->shard_table);
    }
    if (current->unreported && now >= current->deadline)
        miss_deadline(lead, now);
    lead->started_at = lead->started_at ? lead->started_at : now;
    Micros starts_at = lead->epoch == 0 ? first_epoch_due_at(lead) : now;
    if (now < starts_at)
        return starts_at;
    if (lead->broken)
        epoch_begin(lead, now);
    if (current->unreported)
        return MIN(current->ping_at, current->deadline);
    if (lead->ledger.tick < replay_buffer_head(&lead->replay))
        replay_tick(lead, now);
    else if (!may_close_frames(lead))
        return NEVER;
    else if (now >= lead->clock.due_at)
        live_tick(lead, now);
    return current->unreported ? MIN(current->ping_at, current->deadline) : lead->clock.due_at;
}
