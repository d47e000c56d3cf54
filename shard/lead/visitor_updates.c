#include "shard/lead/visitor_updates.h"

#include "proto/base/hosted.h"
#include "shard/lead/lead_state.h"

#define INFO_GAP MILLISECONDS(200)

static Occupancy occupancy_of(const Lead *lead) {
    return (Occupancy){.players = lead->seat_table.players,
                       .max_players = lead->config.max_players,
                       .waiting = (uint32_t)lead->seat_table.line.count,
                       .needs_code = lead->moderation->code[0] != '\0',
                       .busy = tick_clock_overloaded(&lead->clock),
                       .paused = lead->ledger.paused};
}

static void send_public_info(const Lead *lead, NodeId gateway) {
    const VisitorUpdates *sent = &lead->visitor_updates;
    DayRules rules = {lead->config.autopilot, sent->starts_unix_s, lead->config.record_days};
    Wire wire = mesh_send(lead->mesh, gateway, CLUSTER_PUBLIC_INFO);
    public_info_wire(&wire, &(PublicInfo){lead->config.texts, sent->occupancy, rules});
}

/* Gateways face the internet, so they are told the code and the bans only if they need them. */
static void send_watch_rules(const Lead *lead, NodeId gateway) {
    Wire wire = mesh_send(lead->mesh, gateway, CLUSTER_WATCH_RULES);
    moderation_entry_wire(&wire,
                          lead->config.guards_watchers ? lead->moderation : &(Moderation){0});
}

void visitor_updates_greet(const Lead *lead, NodeId gateway) {
    send_public_info(lead, gateway);
    if (IS_HOSTED)
        send_watch_rules(lead, gateway);
}

void visitor_updates_poll(Lead *lead, Micros now) {
    VisitorUpdates *sent = &lead->visitor_updates;
    if (lead->config.guards_watchers && sent->moderation_edition != lead->moderation->edition) {
        sent->moderation_edition = lead->moderation->edition;
        LIST_EACH (gateway, &lead->seat_table.gateways)
            send_watch_rules(lead, *gateway);
    }
    if (sent->starts_unix_s != lead->counted.starts_unix_s ||
        (now >= sent->next_info_at && !occupancy_equal(sent->occupancy, occupancy_of(lead)))) {
        sent->starts_unix_s = lead->counted.starts_unix_s;
        sent->occupancy = occupancy_of(lead);
        sent->next_info_at = now + INFO_GAP;
        LIST_EACH (gateway, &lead->seat_table.gateways)
            send_public_info(lead, *gateway);
    }
}
