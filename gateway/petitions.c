#include "gateway/petitions.h"

static const char *hear_hello(Lobby *lobby, Guest *guest, Wire *wire) {
    Hello hello = {0};
    hello_wire(wire, &hello);
    if (!wire_done(wire))
        return "the hello is malformed";
    if (guest->state != GUEST_SILENT)
        return "a connection says hello only once";
    lobby_hello(lobby, guest, &hello);
    return NULL;
}

static const char *hear_inputs(Lobby *lobby, Guest *guest, Wire *wire) {
    Inputs inputs = {0};
    inputs_wire(wire, &inputs);
    if (!wire_done(wire))
        return "the inputs are malformed";
    if (guest->welcomes == 0)
        return "inputs came before the welcome";
    if ((uint8_t)(guest->snapshots_sent - inputs.snapshots_seen) >
        (uint8_t)(guest->snapshots_sent - guest->snapshots_seen))
        return "the count of snapshots seen went back, or past those sent";
    if (guest->kind == KIND_WATCHER && inputs.run.count > 0)
        return "a watcher has no dog to steer";
    guest->snapshots_seen = inputs.snapshots_seen;

    uint32_t received = guest->backlog.received;
    /* Inputs that crossed with a second welcome have the old numbers, through nobody's fault. */
    if (!backlog_add(&guest->backlog, &inputs.run) && guest->welcomes == 1)
        return "the inputs skip a number, or too many are unacknowledged";
    if (guest->backlog.received != received)
        lobby_forward(lobby, guest);
    return NULL;
}

static const char *hear_view(Guest *guest, Wire *wire) {
    View view = {0};
    view_wire(wire, &view);
    if (!wire_done(wire))
        return "the view is malformed or too large";
    guest->next_view = view;
    return NULL;
}

static const char *hear_who(Petitions *petitions, Guest *guest, Wire *wire) {
    const Lobby *lobby = petitions->lobby;
    who_wire(wire, &petitions->asked);
    if (!wire_done(wire))
        return "the list of seats is malformed or too long";
    if (guest->welcomes == 0)
        return "names were asked for before the welcome";
    if (guest_is_behind(guest) || guest->asking + petitions->asked.count > ASKING_MAX)
        return NULL;
    guest->asking += (uint32_t)MAX(petitions->asked.count, 1);
    petitions->names.count = 0;
    LIST_EACH (seat, &petitions->asked) {
        const Nameplate *nameplate = bulletin_nameplate(lobby->bulletin, *seat);
        if (nameplate)
            *LIST_PUSH(&petitions->names) = *nameplate;
    }
    Wire answer = guest_send(guest, mesh_outbox(lobby->mesh), SERVER_NAMES);
    names_wire(&answer, &petitions->names);
    return NULL;
}

static const char *hear_goodbye(Lobby *lobby, Guest *guest, const Wire *wire) {
    if (!wire_done(wire))
        return "a goodbye has no fields";
    outbox_text(mesh_outbox(lobby->mesh), POST_PLAYER_CLOSE, guest->id, "goodbye");
    lobby_part(lobby, guest, true);
    return NULL;
}

const char *petitions_hear(Petitions *petitions, Guest *guest, Span message) {
    Wire wire = wire_reader(message);
    unsigned type = message_type(&wire);
    if (guest->state == GUEST_SILENT && type != CLIENT_HELLO)
        return "the first message must be a hello";
    switch (type) {
    case CLIENT_HELLO:
        return hear_hello(petitions->lobby, guest, &wire);
    case CLIENT_INPUTS:
        return hear_inputs(petitions->lobby, guest, &wire);
    case CLIENT_VIEW:
        return hear_view(guest, &wire);
    case CLIENT_WHO:
        return hear_who(petitions, guest, &wire);
    case CLIENT_GOODBYE:
        return hear_goodbye(petitions->lobby, guest, &wire);
    default:
        return "the message's type is unknown";
    }
}

void petitions_free(Petitions *petitions) {
    LIST_FREE(&petitions->asked);
    LIST_FREE(&petitions->names);
}
