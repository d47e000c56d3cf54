#include "tests/support/faults/simulator.h"

#include "common/games/sheep/valley/valley_file.h"
#include "gateway/local/seeded_hooks.h"
#include "shard/lead/lead_state.h"

#include <stdarg.h>
#include <stdio.h>

/* What a turn of a shell's loop can take. Messages that come meanwhile are read in one batch. */
enum { TURN_US = 100 };

static Valley small_valley(void) {
    Valley valley;
    Error error;
    REQUIRE(valley_load("arena", &valley, &error));
    valley.size_m = 128;
    valley.ponds = 0;
    valley.trees = 3;
    valley.band_m = 6;
    valley.ring_count = 1;
    valley.rings[0].radius_m = 30;
    valley.rings[0].opening_count = 8;
    valley.rings[0].opening_m = 19;
    valley.supply =
        (SupplyRules){.flock_least = 4, .flock_most = 10, .keep_loose = 60, .nearest_m = 36};
    REQUIRE(!valley_fault(&valley));
    return valley;
}

Simulator *sim_create(uint32_t seed) {
    Simulator *sim = NEW(Simulator, 1);
    sim->lead = (LeadConfig){.game = valley_config(small_valley()),
                             .seed = seed,
                             .day_ticks = 12 * TICKS_PER_S,
                             .max_players = 6,
                             .house = {SKILL_SHARP, 50},
                             .grace_ticks = 8 * TICKS_PER_S,
                             .data_cap_bytes = 1 << 30};
    sim->rng = rng_for(seed, 0, 1);
    sim->network = (Network){.rng = rng_for(seed, 0, 2), .delay = MILLISECONDS(1)};
    sim->disk.rng = rng_for(seed, 0, 3);
    sim->record.rng = rng_for(seed, 0, 6);
    for (unsigned host = 1; host < CANDIDATES_MAX; host++)
        sim_disk(sim, host)->rng = rng_for(seed, host, 3);
    sim->tracing = getenv("FAULT_TRACE") != NULL;
    for (unsigned host = 0; host < FIRST_PLAYER; host++)
        sim->processes[host].start_at = NEVER;
    *LIST_PUSH(&sim->log) = '\0';
    return sim;
}

void sim_destroy(Simulator *sim) {
    for (unsigned host = 0; host < FIRST_PLAYER; host++)
        sim_kill(sim, host);
    network_free(&sim->network);
    for (unsigned host = 0; host < CANDIDATES_MAX; host++)
        fake_disk_free(sim_disk(sim, host));
    LIST_FREE(&sim->record.requests);
    LIST_FREE(&sim->log);
    free(sim);
}

void sim_fail(Simulator *sim, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!sim->failure[0])
        (void)vsnprintf(sim->failure, sizeof sim->failure, format, arguments);
    va_end(arguments);
}

void sim_log(Simulator *sim, unsigned host, const char *format, ...) {
    char line[600];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    sim->log.items[sim->log.count - 1] = '\n';
    bytes_append(&sim->log, line, strlen(line) + 1);
    if (sim->tracing)
        (void)fprintf(stderr, "%10.6f tick %4u host %2u: %s\n", (double)sim_now(sim) / 1e6,
                      sim_status(sim)->tick, host, line);
}

bool sim_logged(const Simulator *sim, const char *words) {
    return strstr((const char *)sim->log.items, words) != NULL;
}

Lead *sim_lead(const Simulator *sim) {
    Node *node = sim->processes[sim->lead_host].node;
    return node ? node->lead : NULL;
}

const Status *sim_status(const Simulator *sim) {
    static Status status, none;
    if (!sim_lead(sim))
        return &none;
    lead_status(sim_lead(sim), &status);
    return &status;
}

bool sim_shard_works(const Simulator *sim, unsigned host) {
    const Mesh *mesh = sim->processes[host].mesh;
    const Status *status = sim_status(sim);
    for (size_t i = 0; mesh && i < status->shard_count; i++) {
        const ShardStatus *shard = &status->shards[i];
        if (shard->info.pid == host && shard->info.id == mesh_self(mesh)->id)
            return shard->working;
    }
    return false;
}

static bool has_disk(const Simulator *sim, unsigned host) {
    return host < MAX(sim->candidates, 1);
}

/* Null if the data directory is refused. */
static Node *create_lead(Simulator *sim, unsigned host, NodeConfig config) {
    Process *process = &sim->processes[host];
    Recovery *recovery = &process->recovery;
    FakeDisk *disk = sim_disk(sim, host);
    LeadConfig lead = sim->lead;
    lead.recovery = recovery;
    lead.days_before = fake_disk_last_day(disk);
    lead.candidate = sim->candidates > 0;
    if (lead.candidate)
        lead.moderation = &process->moderation;
    config.lead = &lead;
    config.mesh.lead[0] = '\0';
    config.mesh.boot = rng_next(&sim->rng) + 1ull;
    if (recovery_open(recovery, fake_disk_storage_reader(disk)) && recovery_load_latest(recovery))
        return node_create(&config);
    sim_fail(sim, "%s", recovery->error);
    return NULL;
}

static void point_at_leads(const Simulator *sim, Mesh *mesh) {
    static const char *const addresses[CANDIDATES_MAX] = {"0", "1", "2"};
    mesh_set_leads(mesh, addresses, sim->candidates);
}

static void note_lead(Simulator *sim, unsigned host) {
    sim->lead_host = host;
    if (sim->hooks.lead_started)
        sim->hooks.lead_started(sim->hooks.context);
}

void sim_start(Simulator *sim, unsigned host) {
    Process *process = &sim->processes[host];
    REQUIRE(!process->mesh);
    *process = (Process){.start_at = NEVER, .cost_us = 50};
    sim_log(sim, host, "starting");
    MeshConfig mesh = {.lead = "0", .host = "world", .pid = host};
    if (host >= FIRST_GATEWAY) {
        process->gateway = gateway_create(&(GatewayConfig){
            .mesh = mesh, .hooks = seeded_hooks(&sim->rng), .watchers_most = WATCHERS_DEFAULT});
        process->mesh = gateway_mesh(process->gateway);
        point_at_leads(sim, process->mesh);
        return;
    }
    (void)snprintf(mesh.address, sizeof mesh.address, "%u", host);
    NodeConfig config = {.mesh = mesh};
    process->node = has_disk(sim, host) ? create_lead(sim, host, config) : node_create(&config);
    process->mesh = process->node ? process->node->mesh : NULL;
    if (!has_disk(sim, host))
        point_at_leads(sim, process->mesh);
    else if (process->node && process->node->lead)
        note_lead(sim, host);
}

void sim_kill(Simulator *sim, unsigned host) {
    Network *network = &sim->network;
    for (size_t i = network->sockets.count; i-- > 0;) {
        if (network->sockets.items[i]->host == host)
            network_close(network, network->sockets.items[i]);
    }
    network->asleep_until[host] = 0;
    if (has_disk(sim, host)) {
        fake_disk_abandon(sim_disk(sim, host), sim_now(sim));
        fake_record_forget(&sim->record, host);
    }
    Process *process = &sim->processes[host];
    if (process->node)
        node_destroy(process->node);
    if (process->gateway)
        gateway_destroy(process->gateway);
    outbox_free(&process->carrying);
    recovery_free(&process->recovery);
    moderation_free(&process->moderation);
    *process = (Process){.start_at = NEVER};
}

void sim_freeze(Simulator *sim, unsigned host, Micros span) {
    sim->network.asleep_until[host] = sim_now(sim) + span;
}

void sim_drain(Simulator *sim, unsigned host) {
    Process *process = &sim->processes[host];
    process->draining = true;
    process->poll_at = 0;
    if (process->node)
        node_drain(process->node);
    else
        gateway_drain(process->gateway);
}

bool sim_cut(Simulator *sim, unsigned a, unsigned b, Micros noticed_within) {
    bool any = false;
    LIST_EACH (socket, &sim->network.sockets) {
        if ((*socket)->host == a && (*socket)->far_host == b && (*socket)->far) {
            network_cut(&sim->network, *socket, noticed_within);
            any = true;
        }
    }
    return any;
}

void sim_block(Simulator *sim, unsigned from, unsigned to, Micros span) {
    sim->network.blocked_until[from][to] = sim_now(sim) + span;
}

static void exit_process(Simulator *sim, unsigned host, uint32_t status) {
    const Node *node = sim->processes[host].node;
    bool unsaved = node && node->lead && node->lead->storage->failing;
    if (status != EXIT_DEPOSED && (status != unsaved || !sim->processes[host].draining))
        sim_fail(sim, "host %u exited wrongly, with status %u", host, status);
    sim_kill(sim, host);
    if (has_disk(sim, host) || host >= FIRST_GATEWAY)
        sim->processes[host].start_at = sim_now(sim) + MILLISECONDS(200);
}

static void note_line(Simulator *sim, unsigned host, const char *line) {
    sim_log(sim, host, "%s", line);
    /* Nothing here alters a message, so any of these means that a core is wrong. */
    if (!sim->tampered &&
        (strstr(line, "malformed") || strstr(line, "checksum") || strstr(line, "replay differs")))
        sim_fail(sim, "host %u: %s", host, line);
}

static void ask_record(Simulator *sim, unsigned host, Span effect) {
    RecordValue swap;
    bool swaps = candidate_request(effect, &swap);
    if (swaps && sim->tracing)
        sim_log(sim, host, "asks to swap version %s for %s", swap.version, swap.text);
    fake_record_ask(&sim->record, host, swaps ? &swap : NULL, sim_now(sim));
}

static void carry_out_effect(Simulator *sim, unsigned host, Effect effect, Span bytes) {
    Network *network = &sim->network;
    bool to_player = effect.kind == EFFECT_PLAYER_SEND || effect.kind == EFFECT_PLAYER_CLOSE;
    Socket *socket = network_find(network, host, to_player, effect.to);
    switch (effect.kind) {
    case EFFECT_DIAL:
        socket = network_dial(network, host, (unsigned)strtoul((const char *)bytes.data, NULL, 10));
        socket->named = true;
        socket->id = effect.to;
        break;
    case EFFECT_SEND:
    case EFFECT_PLAYER_SEND:
        if (socket)
            network_send(network, socket, PACKET_MESSAGE, bytes);
        break;
    case EFFECT_HANG_UP:
    case EFFECT_PLAYER_CLOSE:
        if (socket)
            network_close(network, socket);
        break;
    case EFFECT_DISK:
        sim_freeze(sim, host,
                   fake_disk_post(sim_disk(sim, host), sim->processes[host].node, effect.to, bytes,
                                  sim_now(sim)));
        break;
    case EFFECT_RECORD:
        ask_record(sim, host, bytes);
        break;
    case EFFECT_LOG:
        note_line(sim, host, (const char *)bytes.data);
        break;
    case EFFECT_QUERY: /* no visitor asks */
        break;
    case EFFECT_EXIT:
        exit_process(sim, host, effect.to);
        break;
    }
}

/* False if the process was stopped partway. */
static bool carry_out(Simulator *sim, unsigned host) {
    Process *process = &sim->processes[host];
    while (sim_awake(sim, host)) {
        Outbox *carrying = &process->carrying;
        if (process->carried == carrying->effects.count) {
            outbox_clear(carrying);
            process->carried = 0;
            SWAP(*carrying, *mesh_outbox(process->mesh));
        }
        if (carrying->effects.count == 0)
            return true;
        size_t index = process->carried++;
        carry_out_effect(sim, host, carrying->effects.items[index], outbox_bytes(carrying, index));
        if (sim->hooks.posted)
            sim->hooks.posted(sim->hooks.context, host);
    }
    process->poll_at = 0;
    return false;
}

static void after_call(Simulator *sim, unsigned host, Micros poll_at) {
    sim->processes[host].poll_at = poll_at + 1 + rng_below(&sim->rng, TURN_US);
    if (host == sim->lead_host && sim_lead(sim) && sim->hooks.lead_ran)
        sim->hooks.lead_ran(sim->hooks.context);
    carry_out(sim, host);
}

static void accept_dial(Simulator *sim, Process *process, Socket *socket) {
    Micros now = sim_now(sim);
    socket->named = true;
    socket->to_player = socket->far_host >= FIRST_PLAYER;
    socket->id = socket->to_player ? gateway_opened(process->gateway, "", 0, now)
                                   : mesh_accept(process->mesh, now);
    network_send(&sim->network, socket, PACKET_ACCEPT, (Span){0});
    if (!socket->to_player)
        mesh_link_up(process->mesh, socket->id, now);
}

static void hand_to_core(Simulator *sim, Process *process, Socket *socket, const Packet *packet) {
    Micros now = sim_now(sim);
    if (packet->kind == PACKET_DIAL)
        accept_dial(sim, process, socket);
    else if (packet->kind == PACKET_ACCEPT)
        mesh_link_up(process->mesh, socket->id, now);
    else if (packet->kind == PACKET_MESSAGE && socket->to_player)
        gateway_message(process->gateway, socket->id, span_of(&packet->bytes));
    else if (packet->kind == PACKET_MESSAGE)
        mesh_receive(process->mesh, socket->id, span_of(&packet->bytes), now);
    else if (socket->named && socket->to_player)
        gateway_closed(process->gateway, socket->id);
    else if (socket->named)
        mesh_link_down(process->mesh, socket->id, "it closed the link", now);
    if (packet->kind == PACKET_CLOSE)
        network_close(&sim->network, socket);
}

static bool has_effects(const Process *process) {
    return process->carried < process->carrying.effects.count ||
           mesh_outbox(process->mesh)->effects.count > 0;
}

static void deliver(Simulator *sim, Socket *socket) {
    unsigned host = socket->host;
    Packet packet = {0};
    if (host >= FIRST_PLAYER) {
        packet = network_take(socket);
        sim->hooks.player_heard(sim->hooks.context, socket, &packet);
    } else if (!sim->processes[host].mesh) {
        network_close(&sim->network, socket);
    } else if (has_effects(&sim->processes[host])) {
        carry_out(sim, host);
    } else {
        packet = network_take(socket);
        hand_to_core(sim, &sim->processes[host], socket, &packet);
        after_call(sim, host, sim_now(sim));
    }
    LIST_FREE(&packet.bytes);
}

static Micros answer_due_at(const Simulator *sim, unsigned host) {
    return host < sim->candidates && sim->record.answer_at[host] ? sim->record.answer_at[host]
                                                                 : NEVER;
}

static void give_answer(Simulator *sim, unsigned host) {
    Node *node = sim->processes[host].node;
    bool led = node->lead != NULL;
    sim->record.answer_at[host] = 0;
    candidate_answer(node->candidate, &sim->record.answers[host]);
    if (node->lead && !led)
        note_lead(sim, host);
}

static Micros turn_due_at(Simulator *sim, unsigned host) {
    const Process *process = &sim->processes[host];
    if (!process->mesh)
        return process->start_at;
    Micros disk_at = has_disk(sim, host) ? fake_disk_due(sim_disk(sim, host)) : NEVER;
    Micros answer_at = answer_due_at(sim, host);
    return MAX(MIN(process->poll_at, MIN(disk_at, answer_at)), sim->network.asleep_until[host]);
}

static void take_turn(Simulator *sim, unsigned host) {
    Process *process = &sim->processes[host];
    Micros now = sim_now(sim);
    if (!process->mesh) {
        sim_start(sim, host);
    } else if (has_effects(process)) {
        carry_out(sim, host);
    } else if (answer_due_at(sim, host) <= now) {
        give_answer(sim, host);
        after_call(sim, host, now);
    } else if (has_disk(sim, host) && fake_disk_due(sim_disk(sim, host)) <= now) {
        FakeDisk *disk = sim_disk(sim, host);
        DiskOperation operation;
        const char *error = fake_disk_work(disk, &operation, now);
        node_disk_result(process->node, operation, &disk->copy, error);
        after_call(sim, host, now);
    } else {
        Micros wake_at = mesh_poll(process->mesh, now);
        if (process->node)
            shard_note_cost(process->node->shard, process->cost_us, process->cost_us);
        after_call(sim, host, CLAMP(wake_at, now, now + SECONDS(1)));
    }
}

void sim_advance(Simulator *sim, Micros span) {
    Network *network = &sim->network;
    for (Micros until = network->now + span; network->now < until && !sim->failure[0];) {
        Micros at;
        Socket *socket = network_next(network, &at);
        unsigned next = FIRST_PLAYER;
        for (unsigned host = 0; host < FIRST_PLAYER; host++) {
            Micros due_at = turn_due_at(sim, host);
            if (due_at < at) {
                at = due_at;
                next = host;
            }
        }
        Micros record_at = fake_record_due(&sim->record);
        network->now = CLAMP(MIN(at, record_at), network->now, until);
        if (record_at <= MIN(at, until))
            fake_record_work(&sim->record, network->now);
        else if (at <= until && next < FIRST_PLAYER)
            take_turn(sim, next);
        else if (at <= until && socket)
            deliver(sim, socket);
    }
}
