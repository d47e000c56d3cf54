#include "common/cluster/mesh_admission.h"

#include "common/cluster/mesh_links.h"
#include "common/cluster/mesh_probes.h"
#include "proto/player/player.h"

static bool is_shard(const Mesh *mesh, NodeId node) {
    LIST_EACH (link, &mesh->links) {
        if (link->info.id == node && link->info.role == ROLE_SHARD)
            return true;
    }
    return node == mesh->self.id;
}

static const char *refusal_by_lead(const Mesh *mesh, const Greeting *greeting) {
    static const struct {
        size_t most;
        const char *refusal;
    } limits[ROLE_COUNT] = {
        [ROLE_SHARD] = {SHARDS_MAX - 1, "it already has 64 shards"}, /* counting itself */
        [ROLE_GATEWAY] = {GATEWAYS_MAX, "it already has 64 gateways"},
        [ROLE_STANDBY] = {STANDBYS_MAX, "it already has 4 standbys"},
    };
    _Static_assert(SHARDS_MAX == 64 && GATEWAYS_MAX == 64 && STANDBYS_MAX == 4, "as written above");
    Role role = greeting->info.role;
    if (greeting->to == 0)
        return NULL; /* a probe */
    if (role != ROLE_GATEWAY && greeting->rules_version != RULES_VERSION)
        return "its rules version differs; every shard must run the same rules";
    size_t count = 0;
    LIST_EACH (link, &mesh->links)
        count += link->up && link->info.role == role;
    if (count >= limits[role].most)
        return limits[role].refusal;
    return greeting->to == LEAD_NODE ? NULL : "that address is the lead, not a shard";
}

static const char *refusal_by_other(const Mesh *mesh, const Greeting *greeting) {
    if (greeting->to <= LEAD_NODE)
        return mesh->self.role == ROLE_STANDBY ? NULL : "that address is a shard, but not the lead";
    if (greeting->info.role == ROLE_GATEWAY && is_shard(mesh, greeting->info.id))
        return "that id is a shard's";
    bool is_expected = mesh->self.id && greeting->boot == mesh->boot &&
                       greeting->to == mesh->self.id && greeting->info.id > LEAD_NODE;
    return is_expected ? NULL : "the shard at that address has another id, or another lead";
}

static const char *refusal_of(const Mesh *mesh, const MeshLink *from, const Greeting *greeting) {
    if (greeting->link_version != LINK_VERSION)
        return "its link version differs; run the same release of hirsel everywhere";
    if (from->gateway_only && greeting->info.role != ROLE_GATEWAY)
        return "a gateway's key admits only a gateway; give this process the cluster's secret";
    return mesh->is_lead ? refusal_by_lead(mesh, greeting) : refusal_by_other(mesh, greeting);
}

bool mesh_handle_greeting(Mesh *mesh, MeshLink *link, Wire *wire) {
    Greeting greeting = {0};
    greeting_wire(wire, &greeting);
    if (greeting.link_version == LINK_VERSION && !wire_done(wire))
        return false;
    const char *refusal = refusal_of(mesh, link, &greeting);
    if (refusal) {
        Wire answer = mesh_send_on(mesh, link, CLUSTER_REFUSAL);
        wire_span(&answer, &(Span){(const uint8_t *)refusal, strlen(refusal)});
        mesh_end_link(mesh, link, false);
        return true;
    }
    link->probe = link->probing = greeting.to == 0 || mesh->self.role == ROLE_STANDBY;
    if (link->probe) {
        mesh_send_offer(mesh, link);
        return true;
    }
    if (mesh->is_lead)
        greeting.info.id = ++mesh->last_node;
    LinkId id = link->id;
    MeshLink *stale = mesh_find_peer(mesh, greeting.info.id);
    if (stale)
        mesh_end_link(mesh, stale, stale->dialled);
    link = mesh_find_link(mesh, id);
    link->info = greeting.info;
    mesh_greet(mesh, link, CLUSTER_ADMISSION);
    mesh_bring_up(mesh, link);
    return true;
}

bool mesh_handle_admission(Mesh *mesh, MeshLink *link, Wire *wire) {
    Greeting greeting = {0};
    greeting_wire(wire, &greeting);
    if (!wire_done(wire) || greeting.info.id != link->info.id)
        return false;
    if (link->info.id == LEAD_NODE) {
        mesh->self.id = greeting.to;
        mesh->boot = greeting.boot;
        mesh->lead = (Offer){true, greeting.term};
        mesh->ever_admitted = true;
        outbox_log(&mesh->outbox, LOG_INFO, "joined_the_lead_at_as",
                   "joined the lead at %s as %s %u", link->info.address,
                   mesh_role_name(&mesh->self), mesh->self.id);
    }
    mesh_bring_up(mesh, link);
    return true;
}

void mesh_link_refused(Mesh *mesh, LinkId id, const char *why) {
    MeshLink *link = mesh_find_link(mesh, id);
    if (!link)
        return;
    if (!mesh->ever_admitted) {
        outbox_log(&mesh->outbox, LOG_ERROR, "cannot_join", "cannot join %s: %s",
                   link->info.address, why);
        outbox_add(&mesh->outbox, EFFECT_EXIT, 1);
        link->failure_logged = true;
    }
    mesh_lose_link(mesh, link, why);
}

bool mesh_handle_refusal(Mesh *mesh, MeshLink *link, Wire *wire) {
    char why[200] = "";
    wire_text(wire, why, sizeof why);
    if (wire_done(wire))
        mesh_link_refused(mesh, link->id, why);
    return wire_done(wire);
}
