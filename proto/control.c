#include "proto/control.h"

void card_wire(Wire *wire, Card *card) {
    wire_u32(wire, &card->id);
    WIRE_ENUM(wire, &card->role, ROLE_COUNT);
    wire_u32(wire, &card->pid);
    wire_text(wire, card->host, sizeof card->host);
    wire_text(wire, card->address, sizeof card->address);
    wire_text(wire, card->monitor, sizeof card->monitor);
}

void greeting_wire(Wire *wire, Greeting *greeting) {
    wire_u16(wire, &greeting->link_version);
    wire_u16(wire, &greeting->rules_version);
    wire_u64(wire, &greeting->boot);
    wire_u32(wire, &greeting->to);
    card_wire(wire, &greeting->card);
}

void roster_wire(Wire *wire, Cards *shards) {
    WIRE_LIST(wire, shards, SHARDS_MAX, card_wire);
}

void heartbeat_wire(Wire *wire, bool *hearing, NodeIds *linked) {
    wire_bool(wire, hearing);
    WIRE_LIST(wire, linked, SHARDS_MAX + GATEWAYS_MAX, wire_varint);
}
