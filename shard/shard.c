#include "shard/shard.h"

#include "proto/base/seat_set.h"
#include "shard/region/borders.h"

/* A checkpoint goes out in at most this many pieces, one a tick, so that it delays no tick. */
enum { CHECKPOINT_PIECES_MAX = 24, CHECKPOINT_PIECE_BYTES = 64 * 1024 };

/* Shorter than the lead's deadline for a tick, since only this shard knows whom it waits for. */
#define BORDER_WAIT SECONDS(4)

typedef enum { AWAIT_ASSIGNMENT, AWAIT_TICK, AWAIT_BORDERS, AWAIT_VERDICT } Stage;

/* A neighbour's latest border message. It can come before this shard's own TICK_BEGIN does. */
typedef struct {
    NodeId from;
    Stamp stamp;
    Bytes bytes;
} BorderMessage;

struct Shard {
    Mesh *mesh;
    Simd simd;
    Stopwatch *stopwatch;
    Publisher publisher;
    LIST(BorderMessage) borders;
    bool draining;

    Stage stage;
    Stamp stamp;
    World world;
    Region *region;
    TickBegin begin;
    Map map;
    Frame frame;
    Bytes bulletin;
    SlotSet unheard;
    Micros borders_due_at;
    Report report;
    SeatSet needed; /* whose inputs the lead is to send, as last reported */

    Stamp saved_at;
    Bytes saved;
    Span unsent; /* of that */
    bool saving;
};

static void drop_region(Shard *shard) {
    region_destroy(shard->region);
    publisher_forget(&shard->publisher);
    shard->region = NULL;
    shard->needed = (SeatSet){0};
    shard->stage = AWAIT_ASSIGNMENT;
    shard->saving = false;
}

/* What was in flight is gone, so only a new epoch can mend this. */
static void give_up_epoch(Shard *shard, BreakCause cause, NodeId neighbour) {
    Wire wire = mesh_send_stamped(shard->mesh, LEAD_NODE, CLUSTER_BROKEN, shard->stamp);
    epoch_break_wire(&wire, &(EpochBreak){cause, neighbour});
    drop_region(shard);
}

static void leave(Shard *shard) {
    outbox_log(mesh_outbox(shard->mesh), LOG_INFO, "drained", "drained");
    outbox_add(mesh_outbox(shard->mesh), EFFECT_EXIT, 0);
}

static bool take_assignment(Shard *shard, Stamp stamp, Wire *wire) {
    drop_region(shard);
    uint32_t seed = 0;
    wire_u32(wire, &seed);
    world_wire(wire, &shard->world);
    map_wire(wire, &shard->map);
    unsigned slot = map_slot(&shard->map, mesh_self(shard->mesh)->id);
    wire_check(wire, slot < SHARDS_MAX && shard->map.side == shard->world.side);
    if (wire_done(wire)) {
        shard->region = region_create(&shard->world, seed, shard->simd, &shard->map, (Slot)slot);
        shard->stamp = stamp;
        shard->stage = AWAIT_TICK;
    }
    return wire_done(wire);
}

static void send_borders(Shard *shard) {
    Region *region = shard->region;
    SLOTS_EACH (slot, region->send_to) {
        NodeId neighbour = region->map.members[slot];
        if (!mesh_peer(shard->mesh, neighbour)) {
            give_up_epoch(shard, BREAK_NO_LINK, neighbour);
            return;
        }
        Wire wire = mesh_send_stamped(shard->mesh, neighbour, CLUSTER_BORDER, shard->stamp);
        borders_write(region, slot, &wire);
    }
    shard->unheard = region->receive_from;
    shard->borders_due_at = mesh_now(shard->mesh) + BORDER_WAIT;
    shard->stage = AWAIT_BORDERS;
}

static bool take_tick(Shard *shard, Stamp stamp, Wire *wire) {
    tick_begin_wire(wire, &shard->begin);
    if (shard->begin.has_map)
        map_wire(wire, &shard->map);
    Span bulletin = {0};
    bulletin_wire(wire, &bulletin);
    LIST_DRAIN(&shard->frame.spawns);
    frame_wire(wire, &shard->frame);
    if (!wire_done(wire) || shard->stage != AWAIT_TICK || stamp.tick != shard->stamp.tick + 1 ||
        shard->map.side != shard->region->map.side)
        return false;
    shard->stamp = stamp;
    stopwatch_lap(shard->stopwatch, PHASE_BORDERS);
    bytes_set(&shard->bulletin, bulletin);
    region_step(shard->region, &shard->frame, bulletin);
    stopwatch_lap(shard->stopwatch, PHASE_STEP);
    borders_route(shard->region, shard->begin.has_map ? &shard->map : NULL);
    send_borders(shard);
    stopwatch_lap(shard->stopwatch, PHASE_BORDERS);
    return true;
}

static BorderMessage *border_from(const Shard *shard, NodeId from) {
    LIST_EACH (border, &shard->borders) {
        if (border->from == from)
            return border;
    }
    return NULL;
}

/* A change of map may have brought a large one, and no smaller one will come to drain it. */
static void forget_old_borders(Shard *shard) {
    LIST_EACH (border, &shard->borders) {
        if (border->stamp.epoch == shard->stamp.epoch && border->stamp.tick < shard->stamp.tick)
            LIST_FREE(&border->bytes);
    }
}

static bool keep_border(Shard *shard, NodeId from, Stamp stamp, Wire *wire) {
    BorderMessage *border = border_from(shard, from);
    if (!border)
        return false;
    border->stamp = stamp;
    LIST_DRAIN(&border->bytes);
    bytes_append(&border->bytes, wire->in.data, wire->in.size);
    stopwatch_lap(shard->stopwatch, PHASE_BORDERS);
    return true;
}

static void list_toggled(Shard *shard, Seats *toggled) {
    SeatSet changed = shard->needed;
    shard->needed = (SeatSet){0};
    LIST_EACH (avatar, &shard->region->avatars)
        seat_set_add(&shard->needed, avatar->seat);
    LIST_EACH (ghost, region_nearby_avatars(shard->region))
        seat_set_add(&shard->needed, ghost->seat);
    for (size_t at = 0; at < SEAT_SET_WORDS; at++)
        changed.words[at] ^= shard->needed.words[at];
    toggled->count = 0;
    SEATS_EACH (seat, &changed)
        *LIST_PUSH(toggled) = seat;
}

static void send_report(Shard *shard) {
    Region *region = shard->region;
    Report *report = &shard->report;
    report->entities = region_entity_count(region);
    report->avatars = (uint32_t)region->avatars.count;
    report->hash = shard->begin.hashed ? region_hash(region) : 0;
    list_toggled(shard, &report->toggled);
    report->work.count = 0;
    for (size_t i = 0; shard->stamp.tick % TICKS_PER_CENSUS == 0 && i < region->chunks.count; i++) {
        ChunkId chunk = region->chunks.items[i];
        if (region->work[chunk] > 0)
            *LIST_PUSH(&report->work) = (ChunkWork){chunk, region->work[chunk]};
    }
    Wire wire = mesh_send_stamped(shard->mesh, LEAD_NODE, CLUSTER_REPORT, shard->stamp);
    report_wire(&wire, report);
    region->game->write_report(region->entities, &wire);
    report->cpu_us = report->wall_us = 0;
}

/* Whole blobs, so that the lead can put every shard's together as they come. */
static void send_piece(Shard *shard) {
    size_t least = MAX(shard->saved.count / CHECKPOINT_PIECES_MAX + 1, CHECKPOINT_PIECE_BYTES);
    Span piece = chunk_blobs_take(&shard->unsent, least);
    shard->saving = shard->unsent.size > 0;
    Wire wire = mesh_send_stamped(shard->mesh, LEAD_NODE, CLUSTER_CHECKPOINT, shard->saved_at);
    wire_bool(&wire, &(bool){!shard->saving});
    bytes_append(wire.out, piece.data, piece.size);
}

static void send_checkpoint(Shard *shard) {
    if (shard->begin.checkpoint) {
        shard->saved.count = 0;
        shard->saved_at = shard->stamp;
        shard->saving = true;
        borders_save(shard->region, &shard->saved);
        shard->unsent = span_of(&shard->saved);
    }
    bool lead_is_busy = shard->begin.hashed || shard->stamp.tick % TICKS_PER_CENSUS == 0;
    if (shard->saving && !lead_is_busy)
        send_piece(shard);
    while (shard->saving && shard->begin.at_once)
        send_piece(shard);
}

static void finish_tick(Shard *shard) {
    if (shard->begin.live && shard->stamp.tick % TICKS_PER_SNAPSHOT == 0)
        publisher_feed(&shard->publisher, shard->region, shard->stamp, span_of(&shard->bulletin));
    stopwatch_lap(shard->stopwatch, PHASE_ENCODE);
    send_report(shard);
    send_checkpoint(shard);
    stopwatch_lap(shard->stopwatch, PHASE_CHECKPOINT);
    shard->stage = AWAIT_TICK;
}

static bool take_verdict(Shard *shard, Wire *wire) {
    if (shard->stage != AWAIT_VERDICT)
        return false;
    shard->region->game->read_verdict(shard->region->entities, wire);
    if (!wire_done(wire))
        return false;
    stopwatch_lap(shard->stopwatch, PHASE_CENSUS);
    finish_tick(shard);
    return true;
}

bool shard_receive(Shard *shard, NodeId from, ClusterType type, Wire *wire) {
    stopwatch_start(shard->stopwatch);
    if (type == CLUSTER_WATCH) {
        bool understood = publisher_watch(&shard->publisher, from, wire);
        stopwatch_lap(shard->stopwatch, PHASE_ENCODE);
        return understood;
    }
    if (type == CLUSTER_PING && from == LEAD_NODE) {
        mesh_send(shard->mesh, LEAD_NODE, CLUSTER_PONG);
        return wire_done(wire);
    }
    Stamp stamp = {0};
    stamp_wire(wire, &stamp);
    if (type == CLUSTER_BORDER)
        return !wire->failed && keep_border(shard, from, stamp, wire);
    if (wire->failed || from != LEAD_NODE)
        return false;
    if (type == CLUSTER_ASSIGN_REGION)
        return take_assignment(shard, stamp, wire);
    if (type == CLUSTER_DRAINED) {
        leave(shard);
        return true;
    }
    if (shard->stage == AWAIT_ASSIGNMENT || stamp.epoch != shard->stamp.epoch)
        return true;
    if (type == CLUSTER_RESTORE_CHUNKS)
        return shard->stage == AWAIT_TICK && borders_restore(shard->region, wire);
    if (type == CLUSTER_TICK_BEGIN)
        return take_tick(shard, stamp, wire);
    return type == CLUSTER_VERDICT && take_verdict(shard, wire);
}

/* Returns the sender of one that was malformed, or 0. */
static NodeId read_borders(Shard *shard) {
    SLOTS_EACH (slot, shard->unheard) {
        const BorderMessage *border = border_from(shard, shard->region->map.members[slot]);
        if (!border || border->stamp.epoch != shard->stamp.epoch ||
            border->stamp.tick != shard->stamp.tick)
            continue;
        Wire wire = wire_reader(span_of(&border->bytes));
        if (!borders_read(shard->region, &wire))
            return border->from;
        shard->unheard &= ~slot_bit(slot);
    }
    return 0;
}

void shard_poll(Shard *shard) {
    if (shard->stage != AWAIT_BORDERS)
        return;
    stopwatch_start(shard->stopwatch);
    NodeId bad_sender = read_borders(shard);
    if (bad_sender) {
        outbox_log(mesh_outbox(shard->mesh), LOG_WARNING, "a_neighbour_sent_a_malformed_border",
                   "a neighbour sent a malformed border");
        give_up_epoch(shard, BREAK_BAD_BORDER, bad_sender);
        return;
    }
    stopwatch_lap(shard->stopwatch, PHASE_BORDERS);
    if (shard->unheard) {
        if (mesh_now(shard->mesh) >= shard->borders_due_at)
            give_up_epoch(shard, BREAK_NO_BORDER,
                          shard->region->map.members[slot_from(shard->unheard, 0)]);
        return;
    }
    forget_old_borders(shard);
    bool census = shard->stamp.tick % TICKS_PER_CENSUS == 0;
    if (census) {
        Wire wire = mesh_send_stamped(shard->mesh, LEAD_NODE, CLUSTER_CENSUS, shard->stamp);
        region_write_census(shard->region, &wire);
        stopwatch_lap(shard->stopwatch, PHASE_CENSUS);
    }
    if (census && shard->region->game->read_verdict)
        shard->stage = AWAIT_VERDICT;
    else
        finish_tick(shard);
}

void shard_peer_up(Shard *shard, const NodeInfo *peer) {
    if (peer->role == ROLE_GATEWAY)
        publisher_add(&shard->publisher, peer->id);
    else
        *LIST_PUSH(&shard->borders) = (BorderMessage){.from = peer->id};
}

void shard_peer_down(Shard *shard, const NodeInfo *peer) {
    if (peer->role == ROLE_GATEWAY) {
        publisher_remove(&shard->publisher, peer->id);
        return;
    }
    BorderMessage *border = border_from(shard, peer->id);
    LIST_FREE(&border->bytes);
    LIST_REMOVE(&shard->borders, (size_t)(border - shard->borders.items));
    if (peer->id == LEAD_NODE) {
        drop_region(shard);
        if (shard->draining)
            leave(shard);
    } else if (shard->region) {
        unsigned slot = map_slot(&shard->region->map, peer->id);
        if (slot < SHARDS_MAX &&
            ((shard->region->send_to | shard->region->receive_from) & slot_bit(slot)))
            give_up_epoch(shard, BREAK_NO_LINK, peer->id);
    }
}

void shard_drain(Shard *shard) {
    shard->draining = true;
    if (mesh_peer(shard->mesh, LEAD_NODE))
        mesh_send_stamped(shard->mesh, LEAD_NODE, CLUSTER_DRAIN, shard->stamp);
    else
        leave(shard);
}

void shard_note_cost(Shard *shard, Micros cpu, Micros wall) {
    shard->report.cpu_us = (uint32_t)MIN(shard->report.cpu_us + cpu, SECONDS(1));
    shard->report.wall_us = (uint32_t)MIN(shard->report.wall_us + wall, SECONDS(1));
}

const Region *shard_region(const Shard *shard) {
    return shard->region;
}

const Watchers *shard_watchers(const Shard *shard) {
    return &shard->publisher.watchers;
}

FeedCounts shard_feed_counts(const Shard *shard) {
    return shard->publisher.counts;
}

Shard *shard_create(Mesh *mesh, Simd simd, Stopwatch *stopwatch) {
    Shard *shard = NEW(Shard, 1);
    *shard = (Shard){.mesh = mesh, .simd = simd, .stopwatch = stopwatch, .publisher.mesh = mesh};
    return shard;
}

void shard_destroy(Shard *shard) {
    drop_region(shard);
    publisher_free(&shard->publisher);
    LIST_EACH (border, &shard->borders)
        LIST_FREE(&border->bytes);
    LIST_FREE(&shard->borders);
    LIST_FREE(&shard->saved);
    world_free(&shard->world);
    map_free(&shard->map);
    frame_free(&shard->frame);
    LIST_FREE(&shard->bulletin);
    report_free(&shard->report);
    free(shard);
}
