#include "common/cluster/mesh_links.h"

#include "proto/player/player.h"

#define REDIAL MILLISECONDS(100)

const char *mesh_role_name(const NodeInfo *info) {
    static const char *const names[ROLE_COUNT] = {"shard", "gateway", "standby"};
    return info->id == LEAD_NODE ? "the lead" : names[info->role];
}

MeshLink *mesh_find_link(const Mesh *mesh, LinkId id) {
    LIST_EACH (link, &mesh->links) {
        if (link->id == id)
            return link;
    }
    return NULL;
}

MeshLink *mesh_find_peer(const Mesh *mesh, NodeId node) {
    LIST_EACH (link, &mesh->links) {
        if (link->up && link->info.id == node)
            return link;
    }
    return NULL;
}

Wire mesh_send_on(Mesh *mesh, MeshLink *link, ClusterType type) {
    link->sent_at = mesh->now;
    return message_start(outbox_add(&mesh->outbox, EFFECT_SEND, link->id), type);
}

void mesh_greet(Mesh *mesh, MeshLink *link, ClusterType type) {
    Wire wire = mesh_send_on(mesh, link, type);
    greeting_wire(&wire, &(Greeting){LINK_VERSION, RULES_VERSION, mesh->boot, link->info.id,
                                     mesh->self, mesh->lead.term});
}

static void send_roster(Mesh *mesh) {
    NodeInfos shards = {0};
    LIST_EACH (link, &mesh->links) {
        if (link->up && link->info.role == ROLE_SHARD)
            *LIST_PUSH(&shards) = link->info;
    }
    LIST_EACH (link, &mesh->links) {
        if (link->up && link->info.role != ROLE_STANDBY) {
            Wire wire = mesh_send_on(mesh, link, CLUSTER_ROSTER);
            roster_wire(&wire, &shards);
        }
    }
    LIST_FREE(&shards);
}

void mesh_send_heartbeat(Mesh *mesh, MeshLink *to) {
    NodeId ids[LINKS_MAX];
    NodeIds linked = {.items = ids};
    LIST_EACH (link, &mesh->links) {
        if (link->up && linked.count < SHARDS_MAX + GATEWAYS_MAX)
            ids[linked.count++] = link->info.id;
    }
    Wire wire = mesh_send_on(mesh, to, CLUSTER_HEARTBEAT);
    heartbeat_wire(&wire, &(bool){mesh->now < to->heard_at + 2 * HEARTBEAT}, &linked);
}

/* Before the owner hears of a change, so that the lead knows of it ahead of whatever it causes. */
static void announce_links(Mesh *mesh) {
    MeshLink *lead = mesh_find_peer(mesh, LEAD_NODE);
    if (mesh->is_lead)
        send_roster(mesh);
    else if (lead && lead->id)
        mesh_send_heartbeat(mesh, lead);
}

void mesh_bring_up(Mesh *mesh, MeshLink *link) {
    link->up = true;
    link->failure_logged = false;
    announce_links(mesh);
    mesh->owner.peer_up(mesh->owner.core, &link->info);
}

void mesh_end_link(Mesh *mesh, MeshLink *link, bool redial) {
    MeshLink ended = *link;
    if (link->id)
        outbox_add(&mesh->outbox, EFFECT_HANG_UP, link->id);
    LIST_FREE(&link->linked);
    if (redial)
        *link = (MeshLink){.dialled = true,
                           .probe = ended.probe,
                           .failure_logged = true,
                           .info = ended.info,
                           .dial_at = mesh->now + REDIAL};
    else
        LIST_REMOVE(&mesh->links, (size_t)(link - mesh->links.items));
    if (!ended.up)
        return;
    announce_links(mesh);
    mesh->owner.peer_down(mesh->owner.core, &ended.info);
}

void mesh_lose_link(Mesh *mesh, MeshLink *link, const char *why) {
    const NodeInfo *info = &link->info;
    if (link->probe && link->dialled && !link->failure_logged)
        outbox_log(&mesh->outbox, LOG_WARNING, "a_lead_is_out_of_reach",
                   "cannot reach the lead or standby at %s: %s; still trying", info->address, why);
    else if (info->id == LEAD_NODE && !link->failure_logged)
        outbox_log(&mesh->outbox, LOG_WARNING, "the_lead_at_still_trying",
                   "%s the lead at %s: %s; still trying", link->up ? "lost" : "cannot reach",
                   info->address, why);
    else if (link->up || (link->dialled && !link->failure_logged))
        outbox_log(&mesh->outbox, link->up ? LOG_DEBUG : LOG_WARNING, "no_link_to_at",
                   "no link to %s %u at %s: %s", mesh_role_name(info), info->id,
                   info->address[0] ? info->address : info->host, why);
    /* Ids mean nothing without the lead that gave them, so this process starts again. */
    if (info->id == LEAD_NODE) {
        for (size_t i = mesh->links.count; i-- > 1;) {
            if (!mesh->links.items[i].probe)
                mesh_end_link(mesh, &mesh->links.items[i], false);
        }
        mesh->self.id = 0;
        mesh->boot = 0;
        mesh->lead = (Offer){0};
        if (mesh->has_probes) /* the next offer says where to dial */
            link->info.address[0] = '\0';
    }
    mesh_end_link(mesh, link, link->dialled);
}
