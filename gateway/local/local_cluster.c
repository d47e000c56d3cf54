#include "gateway/local/local_cluster.h"

#include "gateway/local/seeded_hooks.h"

#include <stdio.h>

/* Where a link leads. */
typedef struct {
    size_t process;
    LinkId link; /* as it is known there */
    bool open;
} FarEnd;

/* A shard or a gateway. */
typedef struct {
    Node *node;
    Gateway *gateway;
    Mesh *mesh; /* null once it is gone */
    unsigned number;
    char address[24];
    LIST(FarEnd) links; /* by id */
    Micros wake_at;
    bool exiting;
    Traffic traffic;
} Process;

struct LocalCluster {
    LocalClusterConfig config;
    Micros now;
    LIST(Process) processes;
    unsigned shards, gateways; /* ever started */
    Outbox applying;           /* the effects of one process */
    Rng tokens;
    uint64_t gateway_ns;
};

static uint64_t gateway_clock(const LocalCluster *cluster, const Process *process) {
    return process->gateway && cluster->config.clock_ns ? cluster->config.clock_ns() : 0;
}

/* The process at an end, which will have something to do. */
static Process *wake(LocalCluster *cluster, const FarEnd *end) {
    Process *process = &cluster->processes.items[end->process];
    process->wake_at = cluster->now;
    return process;
}

static void hang_up(LocalCluster *cluster, FarEnd *far) {
    Process *peer = wake(cluster, far);
    far->open = peer->links.items[far->link].open = false;
    mesh_link_down(peer->mesh, far->link, "it closed the link", cluster->now);
}

static void dial(LocalCluster *cluster, Process *from, LinkId link, const char *address) {
    from->wake_at = cluster->now;
    LIST_EACH (to, &cluster->processes) {
        if (!to->node || strcmp(to->address, address) != 0)
            continue;
        LinkId accepted = mesh_accept(to->mesh, cluster->now);
        const Process *first = cluster->processes.items;
        *LIST_AT(&from->links, link) = (FarEnd){(size_t)(to - first), accepted, true};
        *LIST_AT(&to->links, accepted) = (FarEnd){(size_t)(from - first), link, true};
        mesh_link_up(to->mesh, accepted, cluster->now);
        mesh_link_up(from->mesh, link, cluster->now);
        return;
    }
    mesh_link_down(from->mesh, link, "nobody is there", cluster->now);
}

static void deliver(LocalCluster *cluster, Process *from, const FarEnd *far, Span message) {
    Process *to = wake(cluster, far);
    from->traffic.sent += message.size;
    to->traffic.received += message.size;
    uint64_t since_ns = gateway_clock(cluster, to);
    mesh_receive(to->mesh, far->link, message, cluster->now);
    cluster->gateway_ns += gateway_clock(cluster, to) - since_ns;
}

static void apply_effect(LocalCluster *cluster, Process *process, const Effect *effect,
                         Span bytes) {
    const LocalClusterListener *listener = &cluster->config.listener;
    bool on_link = effect->kind == EFFECT_SEND || effect->kind == EFFECT_HANG_UP;
    FarEnd *far = on_link ? LIST_AT(&process->links, effect->to) : NULL;
    if (effect->kind == EFFECT_DIAL)
        dial(cluster, process, effect->to, (const char *)bytes.data);
    else if (effect->kind == EFFECT_SEND && far->open)
        deliver(cluster, process, far, bytes);
    else if (effect->kind == EFFECT_HANG_UP && far->open)
        hang_up(cluster, far);
    else if (effect->kind == EFFECT_PLAYER_SEND && listener->message)
        listener->message(listener->context, process->number, effect->to, bytes);
    else if (effect->kind == EFFECT_PLAYER_CLOSE && listener->closed)
        listener->closed(listener->context, process->number, effect->to);
    else if (effect->kind == EFFECT_DISK && listener->disk)
        listener->disk(listener->context, effect->to, bytes);
    else if (effect->kind == EFFECT_EXIT)
        process->exiting = true;
}

static void empty_outbox(LocalCluster *cluster, Process *process) {
    SWAP(cluster->applying, *mesh_outbox(process->mesh));
    for (size_t i = 0; i < cluster->applying.effects.count; i++)
        apply_effect(cluster, process, &cluster->applying.effects.items[i],
                     outbox_bytes(&cluster->applying, i));
    outbox_clear(&cluster->applying);
    /* Or else every process would come to have the largest buffer that any had needed. */
    if (mesh_outbox(process->mesh)->effects.count == 0)
        SWAP(cluster->applying, *mesh_outbox(process->mesh));
}

static void kill_process(LocalCluster *cluster, Process *process) {
    LIST_EACH (far, &process->links) {
        if (far->open)
            hang_up(cluster, far);
    }
    LIST_FREE(&process->links);
    if (process->node)
        node_destroy(process->node);
    if (process->gateway)
        gateway_destroy(process->gateway);
    *process = (Process){.wake_at = NEVER};
}

static void run(LocalCluster *cluster, Process *process) {
    uint64_t since_ns = gateway_clock(cluster, process);
    process->wake_at = mesh_poll(process->mesh, cluster->now);
    cluster->gateway_ns += gateway_clock(cluster, process) - since_ns;
    empty_outbox(cluster, process);
    if (process->exiting)
        kill_process(cluster, process);
}

/* Gateways, and so the house dogs, run only when the shards have nothing left to do. */
static Process *next_to_run(const LocalCluster *cluster) {
    Process *gateway = NULL;
    LIST_EACH (process, &cluster->processes) {
        if (process->wake_at <= cluster->now && process->node)
            return process;
        if (process->wake_at <= cluster->now && !gateway)
            gateway = process;
    }
    return gateway;
}

static void run_until_idle(LocalCluster *cluster) {
    LIST_EACH (process, &cluster->processes)
        process->wake_at = process->mesh ? cluster->now : NEVER;
    for (Process *process; (process = next_to_run(cluster)) != NULL;)
        run(cluster, process);
}

void local_cluster_advance(LocalCluster *cluster, Micros time) {
    cluster->now += time;
    run_until_idle(cluster);
}

/* Players' messages reach the lead halfway between ticks, as they would over a network. */
void local_cluster_tick(LocalCluster *cluster) {
    local_cluster_advance(cluster, TICK_TIME / 2);
    local_cluster_advance(cluster, TICK_TIME - TICK_TIME / 2);
}

static Process *add_process(LocalCluster *cluster, unsigned number, MeshConfig *mesh) {
    Process *process = LIST_PUSH(&cluster->processes);
    *process = (Process){.number = number};
    *mesh = (MeshConfig){.host = "room", .boot = 1};
    if (cluster->processes.count > 1)
        text_copy(mesh->lead, sizeof mesh->lead, cluster->processes.items[0].address);
    return process;
}

unsigned local_cluster_add_shard(LocalCluster *cluster) {
    const LocalClusterConfig *config = &cluster->config;
    NodeConfig node = {.lead = cluster->shards == 0 ? &config->lead : NULL,
                       .simd = config->simd,
                       .clock_ns = config->clock_ns};
    Process *process = add_process(cluster, cluster->shards, &node.mesh);
    (void)snprintf(process->address, sizeof process->address, "shard:%u", cluster->shards);
    text_copy(node.mesh.address, sizeof node.mesh.address, process->address);
    process->node = node_create(&node);
    process->mesh = process->node->mesh;
    return cluster->shards++;
}

unsigned local_cluster_add_gateway(LocalCluster *cluster) {
    GatewayConfig gateway = {.hooks = seeded_hooks(&cluster->tokens),
                             .watchers_most = WATCHERS_DEFAULT,
                             .untimed = !cluster->config.timed,
                             .clock_ns = cluster->config.clock_ns,
                             .house_snapshots = cluster->config.house_snapshots,
                             .house_leash_m = cluster->config.lead.house_within_m};
    Process *process = add_process(cluster, cluster->gateways, &gateway.mesh);
    process->gateway = gateway_create(&gateway);
    process->mesh = gateway_mesh(process->gateway);
    return cluster->gateways++;
}

LocalCluster *local_cluster_create(const LocalClusterConfig *config) {
    LocalCluster *cluster = NEW(LocalCluster, 1);
    cluster->config = *config;
    cluster->config.lead.starts_at = SECONDS(1) + TICK_TIME;
    cluster->tokens = rng_for(config->lead.seed, 0, 0);
    while (cluster->shards < config->shards)
        local_cluster_add_shard(cluster);
    while (cluster->gateways < config->gateways)
        local_cluster_add_gateway(cluster);
    while (cluster->now < SECONDS(1))
        local_cluster_advance(cluster, MILLISECONDS(200));
    return cluster;
}

void local_cluster_destroy(LocalCluster *cluster) {
    LIST_EACH (process, &cluster->processes) {
        process->links.count = 0; /* nobody is left to tell */
        kill_process(cluster, process);
    }
    LIST_FREE(&cluster->processes);
    outbox_free(&cluster->applying);
    free(cluster);
}

static Process *find_process(const LocalCluster *cluster, bool gateway, unsigned number) {
    LIST_EACH (process, &cluster->processes) {
        if (process->mesh && process->number == number && (process->gateway != NULL) == gateway)
            return process;
    }
    return NULL;
}

static Process *live_process(const LocalCluster *cluster, bool gateway, unsigned number) {
    Process *process = find_process(cluster, gateway, number);
    REQUIRE(process != NULL);
    return process;
}

void local_cluster_kill_shard(LocalCluster *cluster, unsigned shard) {
    kill_process(cluster, live_process(cluster, false, shard));
}

void local_cluster_kill_gateway(LocalCluster *cluster, unsigned gateway) {
    kill_process(cluster, live_process(cluster, true, gateway));
}

Node *local_cluster_node(LocalCluster *cluster, unsigned shard) {
    const Process *process = find_process(cluster, false, shard);
    return process ? process->node : NULL;
}

Gateway *local_cluster_gateway(LocalCluster *cluster, unsigned gateway) {
    const Process *process = find_process(cluster, true, gateway);
    return process ? process->gateway : NULL;
}

Lead *local_cluster_lead(LocalCluster *cluster) {
    return local_cluster_node(cluster, 0)->lead;
}

ConnectionId local_cluster_connect(LocalCluster *cluster, unsigned gateway, const char *address) {
    Process *process = live_process(cluster, true, gateway);
    empty_outbox(cluster, process);
    return gateway_opened(process->gateway, address, 0, cluster->now);
}

void local_cluster_send(LocalCluster *cluster, unsigned gateway, ConnectionId id, Span message) {
    gateway_message(live_process(cluster, true, gateway)->gateway, id, message);
}

void local_cluster_disconnect(LocalCluster *cluster, unsigned gateway, ConnectionId id) {
    gateway_closed(live_process(cluster, true, gateway)->gateway, id);
}

uint64_t local_cluster_hash(LocalCluster *cluster) {
    uint64_t hash = ledger_hash(lead_ledger(local_cluster_lead(cluster)));
    LIST_EACH (process, &cluster->processes) {
        const Region *region = process->node ? shard_region(process->node->shard) : NULL;
        hash += region ? region_hash(region) : 0;
    }
    return hash;
}

Traffic local_cluster_traffic(const LocalCluster *cluster, Role role, unsigned number) {
    return live_process(cluster, role == ROLE_GATEWAY, number)->traffic;
}

uint64_t local_cluster_gateway_ns(const LocalCluster *cluster) {
    return cluster->gateway_ns;
}
