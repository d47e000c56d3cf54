#include "common/cluster/mesh_probes.h"

#include "common/cluster/mesh_links.h"

void mesh_send_offer(Mesh *mesh, MeshLink *link) {
    Wire wire = mesh_send_on(mesh, link, CLUSTER_OFFER);
    offer_wire(&wire, &(Offer){mesh->is_lead, mesh->lead.term});
}

void mesh_follow(Mesh *mesh, const char *address) {
    MeshLink *lead = &mesh->links.items[0];
    lead->failure_logged = true;
    if (lead->id)
        mesh_lose_link(mesh, lead, "another is to be followed");
    text_copy(lead->info.address, sizeof lead->info.address, address);
    lead->failure_logged = false;
    lead->dial_at = 0;
}

void mesh_lead(Mesh *mesh, uint32_t term) {
    if (!mesh->is_lead) {
        mesh_follow(mesh, "");
        LIST_REMOVE(&mesh->links, 0);
        mesh->is_lead = true;
        mesh->self.role = ROLE_SHARD;
        mesh->self.id = mesh->last_node = LEAD_NODE;
        mesh->boot = mesh->own_boot;
    }
    mesh->lead = (Offer){true, term};
    LIST_EACH (link, &mesh->links) {
        if (link->probing)
            mesh_send_offer(mesh, link);
    }
}

static MeshLink *find_probe(const Mesh *mesh, const char *address) {
    LIST_EACH (link, &mesh->links) {
        if (link->probe && link->dialled && strcmp(link->info.address, address) == 0)
            return link;
    }
    return NULL;
}

/* A sole address is dialled as the lead's, with no probe, unless another has been in use. */
void mesh_set_leads(Mesh *mesh, const char *const *addresses, size_t count) {
    const MeshLink *lead = &mesh->links.items[0];
    count = MIN(count, LEADS_MAX);
    if (count == 0 ||
        (count == 1 && !mesh->has_probes && strcmp(lead->info.address, addresses[0]) == 0))
        return;
    mesh->has_probes |= count > 1 || lead->up;
    if (!lead->up && !mesh->lead.leads)
        mesh_follow(mesh, mesh->has_probes ? "" : addresses[0]);
    for (size_t i = mesh->links.count; i-- > 1;) {
        MeshLink *link = &mesh->links.items[i];
        bool kept = !link->probe || !link->dialled;
        for (size_t each = 0; each < count; each++)
            kept |= strcmp(link->info.address, addresses[each]) == 0;
        if (!kept)
            mesh_end_link(mesh, link, false);
    }
    for (size_t i = 0; mesh->has_probes && i < count; i++) {
        if (find_probe(mesh, addresses[i]))
            continue;
        MeshLink *probe = LIST_PUSH(&mesh->links);
        *probe = (MeshLink){.dialled = true, .probe = true};
        text_copy(probe->info.address, sizeof probe->info.address, addresses[i]);
    }
}

/* Players are waiting, so the probe's connection becomes the link to the lead, which spares a
 * handshake. The probe is dialled again later. */
static void take_offer(Mesh *mesh, MeshLink *probe, Offer offer) {
    MeshLink offered = *probe;
    probe->id = 0;
    mesh_end_link(mesh, probe, true);
    mesh_follow(mesh, offered.info.address);
    mesh->lead = offer;
    MeshLink *lead = &mesh->links.items[0];
    lead->id = offered.id;
    lead->healthy_at = mesh->now;
    mesh_greet(mesh, lead, CLUSTER_GREETING);
}

/* A lead's offer may cross with the greeting that takes it up. Any other answer to a greeting comes
 * from a standby, which may lead later. */
bool mesh_handle_offer(Mesh *mesh, MeshLink *link, Wire *wire) {
    Offer offer = {0};
    offer_wire(wire, &offer);
    if (!wire_done(wire))
        return false;
    if (!link->probe && offer.leads)
        return true;
    if (!link->probe) {
        mesh_lose_link(mesh, link,
                       mesh->self.role == ROLE_STANDBY
                           ? "it no longer leads"
                           : "it is a standby, so give --join the address of every lead");
        return true;
    }
    link->probing = true;
    link->failure_logged = false;
    if (link->dialled && offer.leads && (!mesh->lead.leads || offer.term > mesh->lead.term))
        take_offer(mesh, link, offer);
    return true;
}
