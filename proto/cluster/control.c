#include "proto/cluster/control.h"

static void node_info_wire(Wire *wire, NodeInfo *info) {
    wire_u32(wire, &info->id);
    WIRE_ENUM(wire, &info->role, ROLE_COUNT);
    wire_u32(wire, &info->pid);
    wire_text(wire, info->host, sizeof info->host);
    wire_text(wire, info->address, sizeof info->address);
    wire_text(wire, info->monitor, sizeof info->monitor);
}

void greeting_wire(Wire *wire, Greeting *greeting) {
    wire_u16(wire, &greeting->link_version);
    wire_u16(wire, &greeting->rules_version);
    wire_u64(wire, &greeting->boot);
    wire_u32(wire, &greeting->to);
    node_info_wire(wire, &greeting->info);
    wire_u32(wire, &greeting->term);
}

void offer_wire(Wire *wire, Offer *offer) {
    wire_bool(wire, &offer->leads);
    wire_u32(wire, &offer->term);
}

void roster_wire(Wire *wire, NodeInfos *shards) {
    WIRE_LIST(wire, shards, SHARDS_MAX, node_info_wire);
}

void heartbeat_wire(Wire *wire, bool *hearing, NodeIds *linked) {
    wire_bool(wire, hearing);
    WIRE_LIST(wire, linked, SHARDS_MAX + GATEWAYS_MAX, wire_varint);
}
