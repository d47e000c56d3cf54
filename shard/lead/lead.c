#include "shard/lead/lead.h"

#include "shard/lead/crew.h"
#include "shard/lead/desk.h"
#include "shard/lead/herald.h"
#include "shard/lead/history.h"
#include "shard/lead/judge.h"
#include "shard/lead/pace.h"

enum {
    TICKS_PER_CHECKPOINT = 2 * TICKS_PER_S,
    TICKS_PER_STANDINGS = 2 * TICKS_PER_S,
    STOCK_BYTES = 256 * 1024,
    /* Counted work, roughly in nanoseconds a tick, for what the lead does alone. */
    SEAT_WORK = 70,
    FLOCK_WORK = 50,
};
/* Silence is noticed far sooner. This is for a shard that beats but does not tick. */
#define TICK_DEADLINE SECONDS(5)

/* The tick that the shards are working on. */
typedef struct {
    Orders orders;
    SlotSet uncounted, unreported;
    uint64_t hash;
    Micros deadline;
} Round;

struct Lead {
    LeadConfig config;
    Mesh *mesh;
    Layout layout;
    Terrain *terrain;
    Ledger ledger;
    History history;
    Crew crew;
    Supply *supply;
    Desk *desk;
    Judge *judge;
    Herald herald;
    Pace pace;

    uint32_t epoch;
    bool broken; /* the epoch cannot go on */
    bool checkpoint_wanted;
    Round round;
    Frame frame;
    Report report;
    Status counted; /* the figures that are of one finished tick */
};

static Wire send_stamped(Lead *lead, NodeId shard, ClusterType type) {
    Wire wire = mesh_send(lead->mesh, shard, type);
    stamp_wire(&wire, &(Stamp){lead->epoch, lead->ledger.tick});
    return wire;
}

static void send_deal(Lead *lead, NodeId shard) {
    Wire wire = send_stamped(lead, shard, CLUSTER_DEAL);
    wire_u32(&wire, &lead->config.seed);
    layout_wire(&wire, &lead->layout);
    map_wire(&wire, &lead->crew.map);
}

static void send_stock(Lead *lead, unsigned slot) {
    const Map *map = &lead->crew.map;
    Wire lots = wire_reader(span_of(&lead->history.kept.lots)), out = {0};
    size_t size = STOCK_BYTES;
    while (wire_has_more(&lots)) {
        Lot lot = {0};
        lot_wire(&lots, &lot);
        if (lot.chunk >= map->owners.count || !(map_owners_near(map, lot.chunk) & slot_bit(slot)))
            continue;
        if (size >= STOCK_BYTES) {
            out = send_stamped(lead, map->members[slot], CLUSTER_STOCK);
            size = 0;
        }
        lot_wire(&out, &lot);
        size += lot.cargo.size;
    }
}

/* Goes back to the checkpoint and deals it out. The frames since are then replayed. */
static void begin_epoch(Lead *lead) {
    lead->counted.recoveries = lead->epoch++;
    lead->broken = false;
    lead->checkpoint_wanted = true;
    lead->round = (Round){0};
    history_abandon(&lead->history);
    Wire saved = wire_reader(span_of(&lead->history.kept.ledger));
    ledger_wire(&saved, &lead->ledger);
    REQUIRE(wire_done(&saved));

    crew_muster(&lead->crew);
    SlotSet members = map_members(&lead->crew.map);
    SLOTS_EACH (slot, members) {
        send_deal(lead, lead->crew.map.members[slot]);
        send_stock(lead, slot);
    }
}

static void break_epoch(Lead *lead, const char *why, NodeId shard) {
    if (!lead->broken)
        outbox_log(mesh_outbox(lead->mesh), LOG_WARNING,
                   "shard %u %s; replaying %u ticks from the checkpoint", shard, why,
                   history_head(&lead->history) - lead->history.kept.tick);
    lead->broken = true;
}

static void start_round(Lead *lead, Orders orders, Micros now) {
    ledger_apply(&lead->ledger, &lead->frame);
    Tick tick = lead->ledger.tick;
    SlotSet members = map_members(&lead->crew.map);
    lead->round = (Round){.orders = orders, .unreported = members, .deadline = now + TICK_DEADLINE};
    if (tick % TICKS_PER_CENSUS == 0) {
        lead->round.uncounted = members;
        judge_begin(lead->judge);
        balance_fade(&lead->crew.balance);
    }
    if (orders.checkpoint)
        history_begin(&lead->history, tick, members);

    Span frame = history_frame(&lead->history, tick);
    SLOTS_EACH (slot, members) {
        Wire wire = send_stamped(lead, lead->crew.map.members[slot], CLUSTER_ORDERS);
        orders_wire(&wire, &orders);
        if (orders.has_map)
            map_wire(&wire, &lead->crew.map);
        bytes_append(wire.out, frame.data, frame.size);
    }
}

static void replay_tick(Lead *lead, Micros now) {
    Wire wire = wire_reader(history_frame(&lead->history, lead->ledger.tick + 1));
    frame_wire(&wire, &lead->frame);
    REQUIRE(wire_done(&wire));
    start_round(lead, (Orders){0}, now);
}

/* True if the map changed. */
static bool redraw_map(Lead *lead) {
    Crew *crew = &lead->crew;
    bool changed = crew_discharge(crew, lead->history.awaited);
    for (NodeId shard; (shard = crew_enlist(crew, desk_gateways(lead->desk))) != 0;) {
        outbox_log(mesh_outbox(lead->mesh), LOG_DEBUG, "shard %u is taking its share", shard);
        send_deal(lead, shard);
        changed = true;
    }
    if (lead->ledger.tick % TICKS_PER_CENSUS != 0)
        return changed;
    crew->balance.lead_work =
        (float)(lead->ledger.seats.count * SEAT_WORK + lead->ledger.flocks.all.count * FLOCK_WORK);
    return crew_rebalance(crew) || changed;
}

static void close_frame(Lead *lead) {
    const Ledger *ledger = &lead->ledger;
    Frame *frame = &lead->frame;
    frame_clear(frame);
    frame->tick = ledger->tick + 1;
    frame->dawn = frame->tick >= ledger->day.ends_at;
    if (frame->dawn) {
        frame->day = (Day){ledger->day.number + 1, frame->tick + lead->config.day_ticks};
        if (ledger->day.number > 0)
            herald_standings(&lead->herald, ledger, true);
    }
    desk_fill(lead->desk, ledger, frame, pace_overloaded(&lead->pace));
    supply_release(lead->supply, ledger, frame);
    history_add_frame(&lead->history, frame);
}

static void live_tick(Lead *lead, Micros now) {
    pace_tick(&lead->pace, now);
    Orders orders = {.live = true, .has_map = redraw_map(lead)};
    close_frame(lead);
    /* On a tick that has no census, snapshot or change of map to see to. */
    lead->checkpoint_wanted |= lead->frame.tick % TICKS_PER_CHECKPOINT == 3;
    orders.checkpoint = lead->checkpoint_wanted && !lead->history.awaited;
    lead->checkpoint_wanted &= !orders.checkpoint;
    start_round(lead, orders, now);
}

static bool hear_census(Lead *lead, unsigned slot, Wire *wire) {
    Round *round = &lead->round;
    if (!(round->uncounted & slot_bit(slot)) || !judge_hear(lead->judge, slot, wire))
        return false;
    round->uncounted &= ~slot_bit(slot);
    if (round->uncounted)
        return true;
    judge_decide(lead->judge, &lead->ledger);
    SLOTS_EACH (member, round->unreported) {
        Wire verdict = send_stamped(lead, lead->crew.map.members[member], CLUSTER_VERDICT);
        judge_answer(lead->judge, member, &verdict);
    }
    if (round->orders.live)
        herald_news(&lead->herald, &lead->ledger);
    return true;
}

static void finish_round(Lead *lead) {
    const Round *round = &lead->round;
    Ledger *ledger = &lead->ledger;
    if (round->orders.checkpoint)
        history_seal(&lead->history, ledger, round->hash);
    if (!round->orders.live)
        return;
    if (ledger->tick % TICKS_PER_STANDINGS == 1)
        herald_standings(&lead->herald, ledger, false);

    Status *counted = &lead->counted;
    counted->tick = ledger->tick;
    counted->day = ledger->day.number;
    counted->day_remaining_s = (float)(ledger->day.ends_at - ledger->tick) * TICK_S;
    counted->spawned = ledger->spawned;
    counted->home = ledger->home;
    counted->loose = 0;
    LIST_EACH (hand, &lead->crew.hands) {
        hand->counted = hand->reported;
        counted->loose += hand->counted.sheep;
    }
}

static bool hear_report(Lead *lead, unsigned slot, Wire *wire) {
    Round *round = &lead->round;
    report_wire(wire, &lead->report);
    if (!wire_done(wire) || round->uncounted || !(round->unreported & slot_bit(slot)))
        return false;
    LIST_EACH (mark, &lead->report.homes)
        ledger_credit(&lead->ledger, *mark);
    crew_note(&lead->crew, lead->crew.map.members[slot], lead->ledger.tick, &lead->report);
    round->hash += lead->report.hash;
    round->unreported &= ~slot_bit(slot);
    if (!round->unreported)
        finish_round(lead);
    return true;
}

static bool hear_checkpoint(Lead *lead, unsigned slot, Wire *wire) {
    bool last = false;
    wire_bool(wire, &last);
    if (wire->failed || !(lead->history.awaited & slot_bit(slot)))
        return false;
    history_add_piece(&lead->history, slot, wire->in, last);
    return true;
}

bool lead_receive(Lead *lead, NodeId from, ClusterType type, Wire *wire) {
    if (type == CLUSTER_REQUESTS)
        return !crew_find(&lead->crew, from) && desk_receive(lead->desk, from, wire);
    if (type == CLUSTER_DRAIN)
        return lead_drain(lead, from) == NULL;
    Stamp stamp = {0};
    stamp_wire(wire, &stamp);
    unsigned slot = map_slot(&lead->crew.map, from);
    if (wire->failed || stamp.epoch != lead->epoch || lead->broken || slot == SHARDS_MAX)
        return !wire->failed;
    switch (type) {
    case CLUSTER_CENSUS:
        return hear_census(lead, slot, wire);
    case CLUSTER_REPORT:
        return hear_report(lead, slot, wire);
    case CLUSTER_CHECKPOINT:
        return hear_checkpoint(lead, slot, wire);
    case CLUSTER_BROKEN:
        break_epoch(lead, "lost a neighbour", from);
        return true;
    default:
        return false;
    }
}

Micros lead_poll(Lead *lead, Micros now) {
    const Round *round = &lead->round;
    if (round->unreported && now >= round->deadline)
        break_epoch(lead, "missed a tick's deadline",
                    lead->crew.map.members[slot_from(round->unreported, 0)]);
    if (lead->broken)
        begin_epoch(lead);
    if (round->unreported)
        return round->deadline;
    if (lead->ledger.tick < history_head(&lead->history))
        replay_tick(lead, now);
    else if (now >= lead->pace.due_at)
        live_tick(lead, now);
    return round->unreported ? round->deadline : lead->pace.due_at;
}

void lead_peer_up(Lead *lead, const Card *peer) {
    if (peer->role == ROLE_SHARD) {
        crew_add(&lead->crew, peer);
        return;
    }
    desk_add_gateway(lead->desk, peer->id);
    Wire wire = mesh_send(lead->mesh, peer->id, CLUSTER_LAYOUT);
    layout_wire(&wire, &lead->layout);
}

void lead_peer_down(Lead *lead, const Card *peer) {
    if (peer->role == ROLE_GATEWAY)
        desk_remove_gateway(lead->desk, peer->id);
    else if (crew_remove(&lead->crew, peer->id))
        break_epoch(lead, "is gone", peer->id);
}

const char *lead_drain(Lead *lead, NodeId shard) {
    Hand *hand = crew_find(&lead->crew, shard);
    if (!hand)
        return "there is no shard with that id";
    if (shard == LEAD_NODE)
        return "the lead cannot give its ground away";
    hand->draining = true;
    return NULL;
}

Ledger *lead_ledger(Lead *lead) {
    return &lead->ledger;
}

void lead_status(const Lead *lead, Status *status) {
    Micros now = mesh_now(lead->mesh);
    Headcount everyone = desk_headcount(lead->desk, 0);
    *status = lead->counted;
    status->ticks_per_s = pace_ticks_per_s(&lead->pace, now);
    status->paused = pace_paused(&lead->pace, now);
    status->chunks_moved = lead->crew.chunks_moved;
    status->players = everyone.players;
    status->bots = everyone.bots;
    status->house_dogs = everyone.house_dogs;
    LIST_EACH (hand, &lead->crew.hands) {
        unsigned slot = map_slot(&lead->crew.map, hand->card.id);
        status->shards[status->shard_count++] = (ShardStatus){
            .card = hand->card,
            .working = slot < SHARDS_MAX,
            .draining = hand->draining,
            .chunks = (uint32_t)map_chunk_count(&lead->crew.map, slot),
            .sheep = hand->counted.sheep,
            .dogs = hand->counted.dogs,
            .load_ms = crew_load_ms(hand),
        };
    }
    const NodeIds *gateways = desk_gateways(lead->desk);
    LIST_EACH (gateway, gateways)
        status->gateways[status->gateway_count++] = (GatewayStatus){
            *mesh_peer(lead->mesh, *gateway), desk_headcount(lead->desk, *gateway).players};
}

Lead *lead_create(const LeadConfig *config, Mesh *mesh) {
    Lead *lead = NEW(Lead, 1);
    lead->config = *config;
    lead->mesh = mesh;
    lead->broken = true;
    lead->pace.due_at = config->starts_at;
    const Valley *valley = &lead->config.valley;
    valley_lay_out(valley, config->seed, &lead->layout);
    lead->terrain = terrain_create(&lead->layout);
    lead->supply = supply_create(&valley->supply, &lead->layout, lead->terrain, config->seed);
    lead->judge = judge_create(&lead->layout, lead->terrain, &valley->marks);
    DeskRules rules = {config->max_players, config->house_dogs, config->grace_ticks,
                       config->house_within_m};
    lead->desk = desk_create(rules, mesh, &lead->layout, lead->supply);
    lead->herald = (Herald){.mesh = mesh, .gateways = desk_gateways(lead->desk)};
    history_init(&lead->history);
    crew_init(&lead->crew, mesh, lead->layout.side);
    return lead;
}

void lead_destroy(Lead *lead) {
    desk_destroy(lead->desk);
    judge_destroy(lead->judge);
    supply_destroy(lead->supply);
    terrain_destroy(lead->terrain);
    layout_free(&lead->layout);
    ledger_free(&lead->ledger);
    history_free(&lead->history);
    crew_free(&lead->crew);
    herald_free(&lead->herald);
    frame_free(&lead->frame);
    report_free(&lead->report);
    free(lead);
}
