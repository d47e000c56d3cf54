#include "common/client/client.h"

void client_init(Client *client, const Hello *hello, View view) {
    *client = (Client){.hello = *hello, .view = view};
}

void client_free(Client *client) {
    mirror_free(&client->mirror);
    world_free(&client->world);
    LIST_FREE(&client->bulletin);
    LIST_FREE(&client->message);
    LIST_FREE(&client->crowd);
}

void client_closed(Client *client) {
    mirror_reset(&client->mirror, NULL);
    client->welcomed = client->seeing = client->paused = false;
    client->hello_due = client->view_due = client->acknowledgement_due = false;
    client->goodbye_due = client->friend_due = client->knows_crowds = false;
    client->crowd.count = 0;
    client->snapshots_seen = 0;
}

void client_opened(Client *client, DecodeCache *shared) {
    client_closed(client);
    mirror_reset(&client->mirror, shared);
    client->latest.tick = 0;
    client->hello_due = true;
}

static bool handle_welcome(Client *client, Wire *wire) {
    Welcome welcome = {0};
    welcome_wire(wire, &welcome);
    world_wire(wire, &client->world);
    mirror_reset(&client->mirror, client->mirror.shared);
    client->seeing = false;
    client->welcomed = client->view_due = !wire->failed;
    if (wire->failed)
        return false;
    client->welcome = welcome;
    client->hello.token = welcome.token;
    client->inputs_kept = prediction_welcome(&client->prediction, &welcome);
    client->latest = (Snapshot){.tick = client->latest.tick};
    return true;
}

static bool handle_snapshot(Client *client, Wire *wire) {
    Snapshot snapshot = client->latest;
    snapshot_wire(wire, &snapshot);
    if (wire->failed || !client->welcomed)
        return false;
    if (snapshot.tick < client->latest.tick) {
        if (client->seeing)
            return false;
        /* The valley has started again, and would look older than the states that others hold. */
        mirror_reset(&client->mirror, NULL);
    }
    if (!mirror_read(&client->mirror, wire, &client->world, snapshot.tick) ||
        !mirror_read_crowd(&client->mirror, span_of(&client->crowd), &client->world))
        return false;
    client->crowd.count = 0;
    uint32_t ticks = client->seeing ? snapshot.tick - client->latest.tick : TICKS_PER_SNAPSHOT;
    if (snapshot.has_avatar)
        prediction_confirm(&client->prediction, &client->world, &snapshot, ticks);
    bytes_set(&client->bulletin, snapshot.bulletin);
    snapshot.bulletin = span_of(&client->bulletin);
    client->latest = snapshot;
    client->snapshots_seen++;
    client->seeing = client->acknowledgement_due = true;
    client->paused = false;
    return true;
}

Received client_receive(Client *client, Span message) {
    Wire wire = wire_reader(message);
    switch (message_type(&wire)) {
    case SERVER_WELCOME:
        return handle_welcome(client, &wire) ? RECEIVED_WELCOME : RECEIVED_MALFORMED;
    case SERVER_SNAPSHOT:
        return handle_snapshot(client, &wire) ? RECEIVED_SNAPSHOT : RECEIVED_MALFORMED;
    case SERVER_CROWD:
        client->friend_due |= !client->knows_crowds;
        client->knows_crowds = true;
        bytes_set(&client->crowd, wire.in);
        return RECEIVED_OTHER;
    case SERVER_ARRIVAL:
        arrival_wire(&wire, &client->arrival);
        return wire.failed ? RECEIVED_MALFORMED : RECEIVED_ARRIVAL;
    case SERVER_STANDINGS:
        standings_wire(&wire, &client->standings);
        return wire.failed ? RECEIVED_MALFORMED : RECEIVED_STANDINGS;
    case SERVER_FAREWELL:
        farewell_wire(&wire, &client->farewell);
        client->place_in_line = 0;
        if (client->farewell.reason == FAREWELL_FULL && wire_has_more(&wire))
            wire_varint(&wire, &client->place_in_line);
        return wire.failed ? RECEIVED_MALFORMED : RECEIVED_FAREWELL;
    case SERVER_PAUSED:
        client->paused = true;
        return RECEIVED_PAUSE;
    default:
        return wire.failed ? RECEIVED_MALFORMED : RECEIVED_OTHER;
    }
}

bool client_observe(const Client *client, Observation *observation) {
    if (!client->seeing || (client->welcome.seat != SEAT_NONE && !client->prediction.placed))
        return false;
    *observation = (Observation){
        .world = &client->world,
        .tick = client->latest.tick,
        .seat = client->welcome.seat,
        .avatar = prediction_motion(&client->prediction),
        .score = client->latest.score,
        .day = client->latest.day,
        .alert = client->latest.has_alert ? &client->latest.alert : NULL,
        .bulletin = client->latest.bulletin,
        .chunks = client->mirror.chunks.items,
        .chunk_count = client->mirror.chunks.count,
    };
    return true;
}

unsigned client_inputs_due(const Client *client) {
    return client->seeing ? client->prediction.due : 0;
}

void client_step(Client *client, Input input) {
    prediction_step(&client->prediction, &client->world, input);
}

void client_acknowledge_with_next_input(Client *client) {
    client->acknowledgement_due = false;
}

void client_look(Client *client, View view) {
    client->view = view;
    client->view_due = client->welcomed;
}

void client_keep_in_sight(Client *client, Seat friend) {
    client->friend_due |= client->knows_crowds && friend != client->friend;
    client->friend = friend;
}

void client_offer_code(Client *client, const char *code) {
    text_copy(client->hello.code, sizeof client->hello.code, code);
}

void client_leave(Client *client) {
    client_closed(client);
    client->hello.token = (Key){{0}};
    client->goodbye_due = true;
}

static Wire begin(Client *client, ClientType type) {
    return message_start(wire_writer(&client->message), type);
}

bool client_next_message(Client *client, Span *message) {
    InputRing *inputs = &client->prediction.inputs;
    client->message.count = 0;
    if (client->hello_due) {
        Wire wire = begin(client, CLIENT_HELLO);
        hello_wire(&wire, &client->hello);
        client->hello_due = false;
    } else if (client->view_due) {
        Wire wire = begin(client, CLIENT_VIEW);
        view_wire(&wire, &client->view);
        client->view_due = false;
    } else if (client->friend_due) {
        Wire wire = begin(client, CLIENT_FRIEND);
        seat_wire(&wire, &client->friend);
        client->friend_due = false;
    } else if (client->welcomed && (client->acknowledgement_due || input_ring_has_unsent(inputs))) {
        Wire wire = begin(client, CLIENT_INPUTS);
        inputs_wire(&wire, &(Inputs){client->snapshots_seen, input_ring_take_unsent(inputs)});
        client->acknowledgement_due = false;
    } else if (client->goodbye_due) {
        begin(client, CLIENT_GOODBYE);
        client->goodbye_due = false;
    }
    *message = span_of(&client->message);
    return message->size > 0;
}
