#include "common/cluster/mesh.h"

#include "common/cluster/mesh_admission.h"
#include "common/cluster/mesh_links.h"

/* A silent shard holds up every tick, so it is given up on soonest. */
#define SHARD_SILENCE SECONDS(1)
#define SILENCE SECONDS(5)

static bool has_node(const NodeInfos *infos, NodeId node) {
    LIST_EACH (info, infos) {
        if (info->id == node)
            return true;
    }
    return false;
}

/* Gateways dial every shard, and a shard dials those older than itself. */
static bool handle_roster(Mesh *mesh, Wire *wire) {
    NodeInfos shards = {0}, known = {0};
    roster_wire(wire, &shards);
    for (size_t i = mesh->links.count; wire_done(wire) && i-- > 1;) {
        MeshLink *link = &mesh->links.items[i];
        if (link->dialled && !link->probe && !has_node(&shards, link->info.id))
            mesh_end_link(mesh, link, false);
        else
            *LIST_PUSH(&known) = link->info;
    }
    LIST_EACH (info, &shards) {
        bool mine = mesh->self.role == ROLE_GATEWAY || info->id < mesh->self.id;
        if (wire_done(wire) && mine && info->id > LEAD_NODE && !has_node(&known, info->id))
            *LIST_PUSH(&mesh->links) = (MeshLink){.dialled = true, .info = *info};
    }
    LIST_FREE(&shards);
    LIST_FREE(&known);
    return wire_done(wire);
}

/* Gateways face the internet, so no core is given anything else from one. */
static bool gateway_may_send(ClusterType type) {
    return type == CLUSTER_HEARTBEAT || type == CLUSTER_WATCH || type == CLUSTER_SEAT_REQUESTS ||
           type == CLUSTER_LOAD || type == CLUSTER_QUERY;
}

static bool dispatch(Mesh *mesh, MeshLink *link, Wire *wire) {
    ClusterType type = message_type(wire);
    if (type != CLUSTER_HEARTBEAT)
        link->healthy_at = mesh->now;
    if (!link->up && (link->dialled || link->probe) && type == CLUSTER_OFFER)
        return mesh_handle_offer(mesh, link, wire);
    if (link->probe && link->dialled)
        return type == CLUSTER_REFUSAL && mesh_handle_refusal(mesh, link, wire);
    if (!link->up && !link->dialled)
        return type == CLUSTER_GREETING && mesh_handle_greeting(mesh, link, wire);
    if (!link->up && type == CLUSTER_REFUSAL)
        return mesh_handle_refusal(mesh, link, wire);
    if (!link->up)
        return type == CLUSTER_ADMISSION && mesh_handle_admission(mesh, link, wire);
    if (link->info.role == ROLE_GATEWAY && !gateway_may_send(type))
        return false;
    if (type == CLUSTER_ROSTER)
        return link->info.id == LEAD_NODE && handle_roster(mesh, wire);
    if (type != CLUSTER_HEARTBEAT)
        return mesh->owner.receive(mesh->owner.core, link->info.id, type, wire);
    bool hearing = false;
    heartbeat_wire(wire, &hearing, &link->linked);
    if (hearing)
        link->healthy_at = mesh->now;
    return wire_done(wire);
}

/* Silence that this process slept through, stopped or starved, is nobody else's fault. */
static void set_time(Mesh *mesh, Micros now) {
    if (now > mesh->now + 2 * HEARTBEAT) {
        LIST_EACH (link, &mesh->links)
            link->heard_at = link->healthy_at = now;
    }
    mesh->now = MAX(mesh->now, now);
}

LinkId mesh_accept(Mesh *mesh, Micros now) {
    set_time(mesh, now);
    LinkId id = ++mesh->last_link;
    if (mesh->links.count < LINKS_MAX)
        *LIST_PUSH(&mesh->links) = (MeshLink){.id = id, .healthy_at = now};
    else
        outbox_add(&mesh->outbox, EFFECT_HANG_UP, id);
    return id;
}

void mesh_limit_to_gateway(Mesh *mesh, LinkId id) {
    size_t others = 0;
    LIST_EACH (link, &mesh->links)
        others += link->gateway_only;
    MeshLink *link = mesh_find_link(mesh, id);
    if (link && others < GATEWAY_KEY_LINKS_MAX)
        link->gateway_only = true;
    else if (link)
        mesh_end_link(mesh, link, false);
}

void mesh_link_up(Mesh *mesh, LinkId id, Micros now) {
    set_time(mesh, now);
    MeshLink *link = mesh_find_link(mesh, id);
    if (link && link->dialled)
        mesh_greet(mesh, link, CLUSTER_GREETING);
}

void mesh_link_down(Mesh *mesh, LinkId id, const char *why, Micros now) {
    set_time(mesh, now);
    MeshLink *link = mesh_find_link(mesh, id);
    if (link) {
        link->id = 0;
        mesh_lose_link(mesh, link, why);
    }
}

void mesh_receive(Mesh *mesh, LinkId id, Span message, Micros now) {
    set_time(mesh, now);
    MeshLink *link = mesh_find_link(mesh, id);
    if (!link)
        return;
    link->heard_at = mesh->now;
    Wire wire = wire_reader(message);
    if (dispatch(mesh, link, &wire))
        return;
    link = mesh_find_link(mesh, id);
    outbox_log(&mesh->outbox, LOG_WARNING, "dropping_a_link_for_a_malformed",
               "dropping a link for a malformed message of type %u",
               message.size ? message.data[0] : 0);
    mesh_lose_link(mesh, link, "it sent a malformed message");
}

/* Dials, sends a heartbeat or gives up, and says when to call again. */
static Micros poll_link(Mesh *mesh, MeshLink *link) {
    if (!link->id && !link->info.address[0])
        return NEVER;
    if (!link->id && mesh->now < link->dial_at)
        return link->dial_at;
    if (!link->id) {
        link->id = ++mesh->last_link;
        link->healthy_at = mesh->now;
        outbox_text(&mesh->outbox, EFFECT_DIAL, link->id, "%s", link->info.address);
    }
    bool in_tick = link->up && link->info.id != LEAD_NODE && link->info.role == ROLE_SHARD &&
                   mesh->self.role == ROLE_SHARD;
    Micros deadline = link->healthy_at + (in_tick ? SHARD_SILENCE : SILENCE);
    if (mesh->now >= deadline) {
        mesh_lose_link(mesh, link, "it has gone silent");
        return mesh->now;
    }
    if (!link->up && !link->probing)
        return MIN(deadline, mesh->now + HEARTBEAT);
    if (mesh->now >= link->sent_at + HEARTBEAT)
        (link->probing ? mesh_send_offer : mesh_send_heartbeat)(mesh, link);
    return MIN(deadline, link->sent_at + HEARTBEAT);
}

static bool deliver_to_self(Mesh *mesh) {
    if (mesh->delivered == mesh->delivering.effects.count) {
        outbox_clear(&mesh->delivering);
        SWAP(mesh->delivering, mesh->to_self);
        mesh->delivered = 0;
    }
    if (mesh->delivering.effects.count == 0)
        return false;
    Wire wire = wire_reader(outbox_bytes(&mesh->delivering, mesh->delivered++));
    ClusterType type = message_type(&wire);
    if (mesh->owner.receive(mesh->owner.core, mesh->self.id, type, &wire))
        return true;
    /* There is no link to drop. A forged file or a faulty shard can bring this about. */
    outbox_log(&mesh->outbox, LOG_ERROR, "the_lead_refused_its_own_message",
               "the lead refused its own message of type %u, so the valley's state is unsound; "
               "restore a backup, or use another data directory",
               type);
    outbox_add(&mesh->outbox, EFFECT_EXIT, EXIT_FAILURE);
    return true;
}

Micros mesh_poll(Mesh *mesh, Micros now) {
    set_time(mesh, now);
    /* What others are waiting for goes out before this process starts on its own share. */
    if (mesh->outbox.effects.count > 0 || deliver_to_self(mesh))
        return now;
    Micros wake = mesh->owner.poll(mesh->owner.core, mesh->now);
    for (size_t i = 0; i < mesh->links.count; i++) {
        Micros due = poll_link(mesh, &mesh->links.items[i]);
        wake = MIN(wake, due);
    }
    return mesh->to_self.effects.count > 0 ? now : wake;
}

Mesh *mesh_create(const MeshConfig *config, Role role, MeshOwner owner) {
    Mesh *mesh = NEW(Mesh, 1);
    mesh->owner = owner;
    mesh->self = (NodeInfo){.role = role, .pid = config->pid};
    text_copy(mesh->self.host, sizeof mesh->self.host, config->host);
    text_copy(mesh->self.address, sizeof mesh->self.address, config->address);
    text_copy(mesh->self.monitor, sizeof mesh->self.monitor, config->monitor);
    mesh->own_boot = config->boot;
    mesh->is_lead = config->lead[0] == '\0' && role != ROLE_STANDBY;
    if (mesh->is_lead) {
        mesh->self.id = mesh->last_node = LEAD_NODE;
        mesh->boot = config->boot;
    } else {
        MeshLink *lead = LIST_PUSH(&mesh->links);
        *lead = (MeshLink){.dialled = true, .info.id = LEAD_NODE};
        text_copy(lead->info.address, sizeof lead->info.address, config->lead);
    }
    return mesh;
}

void mesh_destroy(Mesh *mesh) {
    LIST_EACH (link, &mesh->links)
        LIST_FREE(&link->linked);
    LIST_FREE(&mesh->links);
    LIST_FREE(&mesh->discarded);
    outbox_free(&mesh->outbox);
    outbox_free(&mesh->held);
    outbox_free(&mesh->to_self);
    outbox_free(&mesh->delivering);
    free(mesh);
}

Outbox *mesh_outbox(Mesh *mesh) {
    return &mesh->outbox;
}

const NodeInfo *mesh_self(const Mesh *mesh) {
    return &mesh->self;
}

uint64_t mesh_boot(const Mesh *mesh) {
    return mesh->boot;
}

uint32_t mesh_term(const Mesh *mesh) {
    return mesh->lead.term;
}

Micros mesh_now(const Mesh *mesh) {
    return mesh->now;
}

const NodeInfo *mesh_peer(const Mesh *mesh, NodeId node) {
    const MeshLink *link = mesh_find_peer(mesh, node);
    return link ? &link->info : NULL;
}

static bool reports_link(const Mesh *mesh, NodeId node, NodeId to) {
    const MeshLink *link = mesh_find_peer(mesh, node);
    if (!link)
        return node == mesh->self.id && mesh_find_peer(mesh, to);
    LIST_EACH (id, &link->linked) {
        if (*id == to)
            return true;
    }
    return false;
}

bool mesh_linked(const Mesh *mesh, NodeId a, NodeId b) {
    return reports_link(mesh, a, b) && reports_link(mesh, b, a);
}

void mesh_hold(Mesh *mesh, bool holding) {
    mesh->holding = holding;
    if (holding)
        return;
    for (size_t i = 0; i < mesh->held.effects.count; i++) {
        MeshLink *link = mesh_find_link(mesh, mesh->held.effects.items[i].to);
        Span message = outbox_bytes(&mesh->held, i);
        if (!link)
            continue;
        link->sent_at = mesh->now;
        bytes_append(outbox_add(&mesh->outbox, EFFECT_SEND, link->id).out, message.data,
                     message.size);
    }
    outbox_clear(&mesh->held);
}

Wire mesh_send(Mesh *mesh, NodeId to, ClusterType type) {
    if (to == mesh->self.id)
        return message_start(outbox_add(&mesh->to_self, EFFECT_SEND, to), type);
    MeshLink *link = mesh_find_peer(mesh, to);
    if (link && mesh->holding && link->info.role == ROLE_GATEWAY)
        return message_start(outbox_add(&mesh->held, EFFECT_SEND, link->id), type);
    mesh->discarded.count = 0;
    return link ? mesh_send_on(mesh, link, type) : wire_writer(&mesh->discarded);
}
