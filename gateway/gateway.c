#include "gateway/gateway.h"

#include "gateway/sessions/client_messages.h"
#include "gateway/sessions/join_replies.h"
#include "gateway/sessions/snapshot_builder.h"
#include "proto/base/hosted.h"

#define PAUSED_AFTER MILLISECONDS(500)
#define SWEEP_GAP MILLISECONDS(100)
#define LOAD_GAP SECONDS(1)

/* With more complete ticks waiting than this, the gateway is behind, and shows only the last. */
enum { CATCH_UP_MAX = 3 };

struct Gateway {
    GatewayConfig config;
    Mesh *mesh;
    BroadcastCache broadcasts;
    ChunkCache chunk_cache;
    TickAssembler assembler;
    Sessions sessions;
    SnapshotBuilder builder;
    PublicInfo info;

    Micros paused_at; /* when the valley counts as paused, if no tick is published first */
    Micros next_sweep_at;
    Micros load_sent_at;
    Micros cpu; /* spent since then */
    bool draining;
};

static void peer_up(void *core, const NodeInfo *peer) {
    Gateway *gateway = core;
    if (peer->role == ROLE_SHARD)
        tick_assembler_shard_up(&gateway->assembler, peer->id);
}

static void peer_down(void *core, const NodeInfo *peer) {
    Gateway *gateway = core;
    tick_assembler_shard_down(&gateway->assembler, peer->id);
    if (peer->id == LEAD_NODE)
        sessions_lead_down(&gateway->sessions);
}

static bool read_world(Gateway *gateway, Wire *wire) {
    bool changed;
    if (gateway->sessions.has_lead ||
        !broadcast_cache_read_world(&gateway->broadcasts, wire, &changed))
        return false;
    if (changed) {
        chunk_cache_reset(&gateway->chunk_cache, gateway->broadcasts.world.side);
        tick_assembler_watch(&gateway->assembler, &(Bytes){0});
    }
    sessions_lead_up(&gateway->sessions, changed);
    return true;
}

static bool read_update(Gateway *gateway, Wire *wire) {
    if (!gateway->sessions.has_lead || !broadcast_cache_read_update(&gateway->broadcasts, wire))
        return false;
    summary_index_update(&gateway->chunk_cache.summaries, gateway->chunk_cache.side,
                         &gateway->broadcasts.update);
    return true;
}

static bool read_public_info(Gateway *gateway, Wire *wire) {
    PublicInfo info = {0};
    public_info_wire(wire, &info);
    if (!wire_done(wire))
        return false;
    gateway->info = info;
    broadcast_cache_set_rules(&gateway->broadcasts, info.rules);
    return true;
}

static bool receive(void *core, NodeId from, ClusterType type, Wire *wire) {
    Gateway *gateway = core;
    if (type == CLUSTER_FEED)
        return tick_assembler_receive(&gateway->assembler, from, wire->in);
    if (from != LEAD_NODE)
        return false;
    switch (type) {
    case CLUSTER_WORLD:
        return read_world(gateway, wire);
    case CLUSTER_SEAT_REPLIES:
        return join_replies_read(&gateway->sessions, wire);
    case CLUSTER_WORLD_UPDATE:
        return read_update(gateway, wire);
    case CLUSTER_STANDINGS:
        return broadcast_cache_read_standings(&gateway->broadcasts, wire);
    case CLUSTER_ANNOUNCEMENT:
        return broadcast_cache_read_announcement(&gateway->broadcasts, wire);
    case CLUSTER_ANSWER:
        return IS_HOSTED && mesh_pass_query(gateway->mesh, from, wire);
    case CLUSTER_PUBLIC_INFO:
        return read_public_info(gateway, wire);
    case CLUSTER_WATCH_RULES:
        return IS_HOSTED && sessions_read_watch_rules(&gateway->sessions, wire);
    default:
        return false;
    }
}

static void publish_ticks(Gateway *gateway, Micros now) {
    size_t waiting = tick_assembler_complete(&gateway->assembler);
    bool only_last = waiting > CATCH_UP_MAX;
    for (; waiting > 0; waiting--) {
        tick_assembler_advance(&gateway->assembler);
        if (gateway->sessions.has_lead && (waiting == 1 || !only_last)) {
            snapshot_builder_run(&gateway->builder);
            gateway->paused_at = now + PAUSED_AFTER;
        }
    }
}

static void decay(uint32_t *spent, uint32_t per_s) {
    *spent -= MIN(*spent, (uint32_t)(per_s * SWEEP_GAP / SECONDS(1)));
}

static void check_timers(Gateway *gateway, Session *session, Micros now) {
    decay(&session->recent_messages, CLIENT_MESSAGES_PER_S);
    decay(&session->recent_drops, DROPS_PER_S);
    decay(&session->recent_lookups, LOOKUPS_PER_S);
    if (session->state == SESSION_OPENED) {
        if (now >= session->opened_at + SECONDS(HELLO_WAIT_S))
            sessions_disconnect(&gateway->sessions, session, FAREWELL_NO_HELLO,
                                "no hello came in time");
    } else if (session->welcomes == 0) {
        if (now >= session->opened_at + SECONDS(WELCOME_WAIT_S))
            sessions_disconnect(&gateway->sessions, session, FAREWELL_RESTARTING,
                                "the valley is not running");
    } else if (now >= gateway->paused_at && !session->sent.paused && !session_is_behind(session)) {
        session->sent.paused = true;
        session_send(session, mesh_outbox(gateway->mesh), SERVER_PAUSED);
    }
}

static void send_load(Gateway *gateway, Micros now) {
    Micros cpu_per_s = gateway->cpu * SECONDS(1) / MAX(now - gateway->load_sent_at, LOAD_GAP);
    GatewayLoad load = {(uint32_t)MIN(cpu_per_s, SECONDS(1)), gateway->sessions.counts.watchers,
                        gateway->draining};
    gateway->load_sent_at = now;
    gateway->cpu = 0;
    Wire wire = mesh_send(gateway->mesh, LEAD_NODE, CLUSTER_LOAD);
    gateway_load_wire(&wire, &load);
}

static void sweep(Gateway *gateway, Micros now) {
    if (now >= gateway->load_sent_at + LOAD_GAP)
        send_load(gateway, now);
    gateway->next_sweep_at = now + SWEEP_GAP;
    LIST_EACH (session, &gateway->sessions.connections) {
        if ((*session)->state != SESSION_CLOSED)
            check_timers(gateway, *session, now);
    }
}

static Micros poll_core(void *core, Micros now) {
    Gateway *gateway = core;
    publish_ticks(gateway, now);
    tick_assembler_flush(&gateway->assembler);
    if (now >= gateway->next_sweep_at)
        sweep(gateway, now);
    Micros requests_at = sessions_poll(&gateway->sessions, now);
    return MIN(requests_at, gateway->next_sweep_at);
}

Gateway *gateway_create(const GatewayConfig *config) {
    Gateway *gateway = NEW(Gateway, 1);
    gateway->config = *config;
    Mesh *mesh = mesh_create(&config->mesh, ROLE_GATEWAY,
                             (MeshOwner){gateway, peer_up, peer_down, receive, poll_core});
    gateway->mesh = mesh;
    gateway->chunk_cache.log = mesh_outbox(mesh);
    gateway->assembler = (TickAssembler){.mesh = mesh, .chunk_cache = &gateway->chunk_cache};
    gateway->sessions =
        (Sessions){.mesh = mesh, .config = &gateway->config, .broadcasts = &gateway->broadcasts};
    gateway->builder = (SnapshotBuilder){.sessions = &gateway->sessions,
                                         .assembler = &gateway->assembler,
                                         .crowd_writer = {.crowd = &gateway->builder.crowd,
                                                          .assembler = &gateway->assembler,
                                                          .broadcasts = &gateway->broadcasts}};
    return gateway;
}

void gateway_destroy(Gateway *gateway) {
    mesh_destroy(gateway->mesh);
    snapshot_builder_free(&gateway->builder);
    sessions_free(&gateway->sessions);
    tick_assembler_free(&gateway->assembler);
    chunk_cache_free(&gateway->chunk_cache);
    broadcast_cache_free(&gateway->broadcasts);
    free(gateway);
}

Mesh *gateway_mesh(Gateway *gateway) {
    return gateway->mesh;
}

bool gateway_ready(const Gateway *gateway) {
    return gateway->sessions.has_lead && !gateway->draining &&
           mesh_now(gateway->mesh) < gateway->paused_at;
}

GameId gateway_game(const Gateway *gateway) {
    return gateway->broadcasts.world.game;
}

const PublicInfo *gateway_public_info(const Gateway *gateway) {
    return gateway->sessions.has_lead ? &gateway->info : NULL;
}

bool gateway_day(const Gateway *gateway, Day *day, Tick *tick) {
    *day = gateway->broadcasts.update.day;
    *tick = gateway->broadcasts.update.tick;
    return gateway->broadcasts.has_update;
}

bool gateway_lets_watch(Gateway *gateway, const char *address, const char *code, Micros now,
                        Farewell *why) {
    return sessions_let_watch(&gateway->sessions, (Key){{0}}, address, code, now, why);
}

GatewayCounts gateway_counts(const Gateway *gateway) {
    GatewayCounts counts = gateway->sessions.counts;
    counts.repairs = gateway->chunk_cache.repairs;
    LIST_EACH (session, &gateway->sessions.connections)
        counts.players += (*session)->state != SESSION_CLOSED && (*session)->seat != SEAT_NONE;
    return counts;
}

void gateway_note_cost(Gateway *gateway, Micros cpu) {
    gateway->cpu += cpu;
}

ConnectionId gateway_opened(Gateway *gateway, const char *address, uint32_t seats_most,
                            Micros now) {
    Session *session = sessions_add(&gateway->sessions, now);
    text_copy(session->address, sizeof session->address, address);
    session->seats_most = seats_most;
    return session->id;
}

static void disconnect_for_drain(Gateway *gateway, Session *session) {
    sessions_disconnect(&gateway->sessions, session, FAREWELL_RESTARTING,
                        "this gateway is stopping; connect again to resume");
}

void gateway_message(Gateway *gateway, ConnectionId id, Span message) {
    Session *session = sessions_connection(&gateway->sessions, id);
    if (!session)
        return;
    if (gateway->draining) {
        disconnect_for_drain(gateway, session);
        return;
    }
    if (++session->recent_messages > CLIENT_BURST_MAX) {
        sessions_disconnect(&gateway->sessions, session, FAREWELL_TOO_FAST,
                            "messages came too fast");
        return;
    }
    const char *fault = client_messages_handle(&gateway->sessions, session, message);
    if (fault)
        sessions_disconnect(&gateway->sessions, session, FAREWELL_BAD_MESSAGE, fault);
}

void gateway_backed_up(Gateway *gateway, ConnectionId id, bool backed_up) {
    Session *session = sessions_connection(&gateway->sessions, id);
    if (session)
        session->backed_up = backed_up;
}

void gateway_closed(Gateway *gateway, ConnectionId id) {
    Session *session = sessions_connection(&gateway->sessions, id);
    if (session)
        sessions_remove(&gateway->sessions, session, false);
}

void gateway_drain(Gateway *gateway) {
    if (gateway->draining)
        return;
    gateway->draining = true;
    LIST_EACH (session, &gateway->sessions.connections) {
        if ((*session)->state != SESSION_CLOSED)
            disconnect_for_drain(gateway, *session);
    }
    sessions_flush(&gateway->sessions);
    send_load(gateway, mesh_now(gateway->mesh));
    outbox_add(mesh_outbox(gateway->mesh), EFFECT_EXIT, 0);
}
