#include "shard/lead/lead.h"

#include "proto/base/hosted.h"
#include "shard/lead/balance/slow_shard.h"
#include "shard/lead/epoch.h"
#include "shard/lead/seats/admission.h"
#include "shard/lead/seats/input_queue.h"
#include "shard/lead/tick_loop.h"
#include "shard/lead/tick_reports.h"
#include "shard/lead/visitor_updates.h"

/* Storage is polled this often, even while no tick comes. */
#define STORAGE_POLL_GAP MILLISECONDS(100)

/* Whatever is noted next is dated now. The first thing ever is the lead's own start. */
static ClusterStats *stats_now(Lead *lead) {
    ClusterStats *stats = &lead->stats;
    stats->now = mesh_now(lead->mesh);
    stats->tick = replay_buffer_head(&lead->replay);
    stats->day = MAX(stats->day, MAX(lead->counted.day, lead->ledger.day.number));
    cluster_stats_started(stats, lead->config.outage);
    return stats;
}

static bool handle_load(Lead *lead, NodeId gateway, Wire *wire) {
    GatewayLoad *load = cluster_stats_gateway(&lead->stats, gateway);
    if (load)
        gateway_load_wire(wire, load);
    return load && wire_done(wire);
}

static bool handle_seat_requests(Lead *lead, NodeId gateway, Wire *wire) {
    SeatTable *table = &lead->seat_table;
    seat_requests_wire(wire, &table->requests);
    if (!wire_done(wire) || shard_table_find(&lead->shard_table, gateway))
        return false;
    int64_t closes_in_us = (int64_t)lead->clock.due_at - (int64_t)mesh_now(lead->mesh);
    input_queue_add(table, gateway, closes_in_us);
    LIST_EACH (disconnect, &table->requests.disconnects)
        seat_table_disconnect(table, gateway, disconnect);
    LIST_EACH (request, &table->requests.joins)
        admission_queue(table, gateway, request);
    return true;
}

bool lead_receive(Lead *lead, NodeId from, ClusterType type, Wire *wire) {
    if (type == CLUSTER_FOLLOW || type == CLUSTER_RECEIPT)
        return IS_HOSTED && mesh_peer(lead->mesh, from)->role == ROLE_STANDBY &&
               replicator_receive(&lead->replicator, from, type, wire);
    if (type == CLUSTER_LOAD)
        return handle_load(lead, from, wire);
    if (type == CLUSTER_SEAT_REQUESTS)
        return handle_seat_requests(lead, from, wire);
    if (type == CLUSTER_QUERY)
        return IS_HOSTED && mesh_pass_query(lead->mesh, from, wire);
    if (type == CLUSTER_DRAIN)
        return lead_drain(lead, from) == NULL;
    if (type == CLUSTER_PONG)
        return wire_done(wire) && slow_shard_pong(&lead->shard_table, from);
    stats_now(lead);
    return tick_reports_receive(lead, from, type, wire);
}

static void watch_standbys(Lead *lead) {
    bool stalled = replicator_stalled(&lead->replicator) && !lead->replicator.record_reachable;
    if (cluster_stats_standbys(&lead->stats, replicator_in_sync(&lead->replicator), stalled))
        outbox_log(mesh_outbox(lead->mesh), LOG_ERROR, "paused_for_a_standby",
                   "PLAY IS PAUSED: " AWAITING_STANDBY);
}

Micros lead_poll(Lead *lead, Micros now) {
    cluster_stats_saving(stats_now(lead), !lead->storage || !lead->storage->failing);
    broadcast_poll(&lead->broadcast, now);
    if (IS_HOSTED)
        visitor_updates_poll(lead, now);
    if (lead->live_at && now > lead->wake_at)
        slow_shard_overslept(&lead->shard_table, now - lead->wake_at);
    lead->replicator.shards = (uint32_t)lead->shard_table.shards.count;
    Micros mark_at = IS_HOSTED ? replicator_poll(&lead->replicator, now) : NEVER;
    watch_standbys(lead);
    Micros wake = tick_loop_poll(lead, now);
    wake = MIN(wake, mark_at);
    bool closing = IS_HOSTED && lead->current.last && lead->replay.kept.tick == lead->ledger.tick;
    if (IS_HOSTED && lead->storage)
        checkpoint_writer_poll(lead->storage, closing, now);
    if (closing && replicator_hand_over(&lead->replicator) && !lead->stopped &&
        (!lead->storage || checkpoint_writer_settled(lead->storage))) {
        lead->stopped = true;
        bool unsaved = lead->storage && lead->storage->failing;
        if (unsaved)
            outbox_log(mesh_outbox(lead->mesh), LOG_ERROR, "stopping_with_the_valley_not_saved",
                       "stopping with the valley not saved");
        outbox_add(mesh_outbox(lead->mesh), EFFECT_EXIT, unsaved);
    }
    lead->wake_at = MIN(wake, now + STORAGE_POLL_GAP);
    return lead->wake_at;
}

void lead_peer_up(Lead *lead, const NodeInfo *peer) {
    if (peer->role == ROLE_STANDBY)
        return;
    if (peer->role == ROLE_SHARD) {
        shard_table_add(&lead->shard_table, peer);
        cluster_stats_note(stats_now(lead), INCIDENT_SHARD_JOINED, peer->id);
        return;
    }
    replicator_mark(&lead->replicator); /* in case this lead has been replaced */
    *LIST_PUSH(&lead->seat_table.gateways) = peer->id;
    cluster_stats_add_gateway(stats_now(lead), peer->id);
    visitor_updates_greet(lead, peer->id);
    Wire wire = mesh_send(lead->mesh, peer->id, CLUSTER_WORLD);
    world_wire(&wire, &lead->setup.world);
    broadcast_results(&lead->broadcast, &lead->ledger);
    broadcast_announcement(&lead->broadcast);
}

void lead_peer_down(Lead *lead, const NodeInfo *peer) {
    if (IS_HOSTED && peer->role == ROLE_STANDBY) {
        replicator_peer_down(&lead->replicator, peer->id);
        return;
    }
    if (peer->role == ROLE_GATEWAY) {
        seat_table_remove_gateway(&lead->seat_table, peer->id);
        cluster_stats_remove_gateway(stats_now(lead), peer->id);
        return;
    }
    bool drained = shard_table_find(&lead->shard_table, peer->id)->dismissed;
    cluster_stats_note(stats_now(lead), drained ? INCIDENT_SHARD_DRAINED : INCIDENT_SHARD_LOST,
                       peer->id);
    if (shard_table_remove(&lead->shard_table, peer->id))
        epoch_abort(lead, peer->id, "is gone", peer);
}

const char *lead_drain(Lead *lead, NodeId shard) {
    ShardInfo *entry = shard_table_find(&lead->shard_table, shard);
    if (!entry)
        return "there is no shard with that id";
    if (shard == LEAD_NODE)
        lead->stopping = true;
    else
        entry->draining = true;
    return NULL;
}

void lead_show_results(Lead *lead, Results *stored) {
    broadcast_take_results(&lead->broadcast, &lead->ledger, stored);
}

void lead_play(Lead *lead, Span frame) {
    replay_buffer_add_frame(&lead->replay, frame);
}

bool lead_caught_up(const Lead *lead) {
    return !lead->broken && !lead->current.unreported &&
           lead->ledger.tick == replay_buffer_head(&lead->replay);
}

void lead_finish_run(Lead *lead, ScoreQueue *scores) {
    tick_loop_end_day(lead);
    SWAP(*scores, lead->scores);
}

Ledger *lead_ledger(Lead *lead) {
    return &lead->ledger;
}

const World *lead_world(const Lead *lead) {
    return &lead->setup.world;
}

void lead_status(const Lead *lead, Status *status) {
    Micros now = mesh_now(lead->mesh);
    Headcount everyone = seat_table_headcount(&lead->seat_table, 0);
    *status = lead->counted;
    status->ticks_per_s = tick_clock_ticks_per_s(&lead->clock, now);
    status->paused = tick_clock_paused(&lead->clock, now);
    status->boot = mesh_boot(lead->mesh);
    status->slow = tick_clock_overloaded(&lead->clock);
    status->slow_shard = status->slow ? slow_shard_find(&lead->shard_table) : 0;
    status->autopilot = lead->config.autopilot;
    status->max_players = lead->config.max_players;
    cluster_stats_report(&lead->stats, status);
    memcpy(status->refusals, lead->seat_table.refusals, sizeof status->refusals);
    status->saving = lead->storage && !lead->storage->failing;
    status->term = mesh_term(lead->mesh);
    status->record_reachable = lead->replicator.record_reachable;
    status->awaiting_standby = lead->stats.awaiting_standby.under_way;
    LIST_EACH (follower, &lead->replicator.followers) {
        if (status->standby_count == COUNT_OF(status->standbys))
            break;
        StandbyStatus *standby = &status->standbys[status->standby_count++];
        *standby = (StandbyStatus){follower->info, .in_sync = follower_in_sync(follower)};
        text_copy(standby->admin, sizeof standby->admin, follower->admin);
    }
    status->chunks_moved = lead->shard_table.chunks_moved;
    status->players = everyone.players;
    status->away = MAX(lead->seat_table.players, everyone.players) - everyone.players;
    status->bots = everyone.bots;
    status->house_dogs = everyone.house_dogs;
    LIST_EACH (entry, &lead->shard_table.shards) {
        unsigned slot = map_slot(&lead->shard_table.map, entry->info.id);
        status->shards[status->shard_count++] = (ShardStatus){
            .info = entry->info,
            .working = slot < SHARDS_MAX,
            .draining = entry->draining,
            .left_out = shard_table_excludes(&lead->shard_table, entry),
            .chunks = (uint32_t)map_chunk_count(&lead->shard_table.map, slot),
            .entities = entry->counted.entities,
            .avatars = entry->counted.avatars,
            .load_ms = shard_table_load_ms(entry),
        };
    }
    LIST_EACH (known, &lead->stats.gateways) {
        status->watchers += known->load.watchers;
        status->gateways[status->gateway_count++] = (GatewayStatus){
            .info = *mesh_peer(lead->mesh, known->gateway),
            .players = seat_table_headcount(&lead->seat_table, known->gateway).players,
            .watchers = known->load.watchers,
            .load = (float)known->load.cpu_us_per_s / 1e6f,
        };
    }
}

static void take_recovered_state(Lead *lead, Recovery *recovery) {
    const LeadConfig *config = &lead->config;
    if (recovery && recovery->found) {
        SWAP(lead->setup, recovery->setup);
        SWAP(lead->replay, recovery->replay);
    } else {
        lead->setup = (Setup){.run_id = mesh_boot(lead->mesh),
                              .seed = config->seed,
                              .game = config->game,
                              .seats = config->suited_seats};
        game_leads[config->game.id]->make_world(&config->game, config->seed, &lead->setup.world);
        lead->setup.world.game = config->game.id;
        replay_buffer_init(&lead->replay, config->game.id, config->days_before);
    }
    if (recovery)
        SWAP(lead->scores, recovery->scores);
    lead->storage = config->storage;
    if (IS_HOSTED && lead->storage)
        checkpoint_writer_move(lead->storage, &lead->setup, &lead->replay, &lead->scores);
    else if (IS_HOSTED && recovery && !config->playback)
        lead->storage =
            checkpoint_writer_create(recovery, config->data_cap_bytes, mesh_outbox(lead->mesh),
                                     &lead->setup, &lead->replay, &lead->scores);
}

/* The ledger is empty until the first epoch, but the lead's start is noted before that. */
static uint32_t day_at_start(const Lead *lead) {
    Wire saved = wire_reader(span_of(&lead->replay.kept.ledger));
    Day day = {0};
    wire_u32(&saved, &(Tick){0});
    day_wire(&saved, &day);
    return day.number + (lead->replay.kept.tick == 0 && !lead->config.starts_held);
}

Lead *lead_create(const LeadConfig *config, Mesh *mesh, const Watchers *watchers) {
    Lead *lead = NEW(Lead, 1);
    lead->config = *config;
    lead->mesh = mesh;
    lead->broken = true;
    lead->moderation = config->moderation ? config->moderation : &lead->own_moderation;
    lead->pending =
        (PendingCommands){.usual_ticks = config->day_ticks, .starts_held = config->starts_held};
    lead->clock.due_at = config->starts_at;
    if (config->incidents)
        lead->stats.incident_log = *config->incidents;
    take_recovered_state(lead, config->recovery);
    lead->replicator = (Replicator){.mesh = mesh,
                                    .storage = lead->storage,
                                    .moderation = lead->moderation,
                                    .cluster = config->cluster};
    lead->stats.day = day_at_start(lead);
    lead->stats.took_over = config->storage != NULL;
    lead->ledger.game = lead->setup.world.game;
    lead->game = game_leads[lead->ledger.game];
    lead->game_state = lead->game->create(config->playback ? &lead->setup.game : &lead->config.game,
                                          &lead->setup.world, lead->setup.seed);
    lead->seat_table = (SeatTable){.rules = {config->max_players, config->house_dogs,
                                             config->grace_ticks, config->house_within_m,
                                             config->house, config->idle_ticks, config->one_seat},
                                   .mesh = mesh,
                                   .game_state = lead->game_state,
                                   .moderation = lead->moderation,
                                   .ledger = &lead->ledger,
                                   .frame = &lead->frame};
    lead->broadcast = (Broadcast){.mesh = mesh,
                                  .watchers = watchers,
                                  .side = lead->setup.world.side,
                                  .ranks_assisted = config->autopilot == AUTOPILOT_ON};
    shard_table_init(&lead->shard_table, mesh, &lead->setup.world);
    return lead;
}

void lead_destroy(Lead *lead) {
    if (IS_HOSTED && lead->storage)
        checkpoint_writer_destroy(lead->storage);
    replicator_free(&lead->replicator);
    seat_table_free(&lead->seat_table);
    lead->game->destroy(lead->game_state);
    world_free(&lead->setup.world);
    ledger_free(&lead->ledger);
    replay_buffer_free(&lead->replay);
    moderation_free(&lead->own_moderation);
    LIST_FREE(&lead->pending.player_edits);
    LIST_FREE(&lead->stats.gateways);
    shard_table_free(&lead->shard_table);
    broadcast_free(&lead->broadcast);
    frame_free(&lead->frame);
    LIST_FREE(&lead->frame_bytes);
    frame_router_free(&lead->router);
    LIST_FREE(&lead->game_bytes);
    score_queue_free(&lead->scores);
    report_free(&lead->report);
    free(lead);
}
