#include "tests/fuzz/rehearsal.h"

#include "common/valleys/valleys.h"

enum {
    TURN_TICKS = 4,
    WHO_AT = 5,
    KILL_AT = 7,
    DROP_AT = 10,
    DRAIN_AT = 9,
    DAY_TICKS = 16,
    LEAVE_AT = 19,
    TICKS = 21
};

typedef struct {
    Prompter prompter;
    Room *room;
    Client client;
    ConnectionId id;
    bool connected;
    unsigned welcomes, snapshots, nonsense;
} Rehearsal;

RoomConfig rehearsal_config(void) {
    static Valley valley;
    char error[256];
    REQUIRE(valley.name[0] || valley_load("tests/fixtures/pen.ini", &valley, error, sizeof error));
    valley.supply.keep_loose = 16;
    valley.dog.acceleration = 200; /* so that a dog reaches its top speed between turns */
    return (RoomConfig){.lead = {.valley = valley,
                                 .seed = 1,
                                 .day_ticks = DAY_TICKS,
                                 .max_players = 3,
                                 .house_dogs = 2,
                                 .grace_ticks = 8},
                        .shards = 2,
                        .gateways = 1};
}

void rehearsal_client(Client *client) {
    client_init(client, &(Hello){.name = " Zo\u00EB  \u7F8A", .identity = {{1}}},
                (View){.width_m = VIEW_MAX_M, .height_m = VIEW_MAX_M, .wants = WANTS_ALL});
    client_opened(client, NULL);
}

static void on_message(void *context, unsigned gateway, ConnectionId id, Span message) {
    (void)gateway;
    (void)id;
    Rehearsal *rehearsal = context;
    if (rehearsal->prompter.player_heard)
        rehearsal->prompter.player_heard(message);
    Heard heard = client_receive(&rehearsal->client, message);
    rehearsal->welcomes += heard == HEARD_WELCOME;
    rehearsal->snapshots += heard == HEARD_SNAPSHOT;
    rehearsal->nonsense += heard == HEARD_NONSENSE;
}

static void on_closed(void *context, unsigned gateway, ConnectionId id) {
    (void)gateway;
    (void)id;
    ((Rehearsal *)context)->connected = false;
}

static void say(Rehearsal *rehearsal, Span message) {
    if (rehearsal->prompter.player_said)
        rehearsal->prompter.player_said(message);
    room_send(rehearsal->room, 0, rehearsal->id, message);
}

static void ask_who(Rehearsal *rehearsal) {
    Bytes message = {0};
    Wire wire = message_start(wire_writer(&message), CLIENT_WHO);
    who_wire(&wire, &(Seats){.items = (Seat[]){1, 2}, .count = 2});
    say(rehearsal, span_of(&message));
    LIST_FREE(&message);
}

/* Flat out, and to each quarter in turn. */
static Input input_at(unsigned tick) {
    static const Input inputs[] = {{.aim_x = INT16_MAX, .aim_y = -900, .buttons = BUTTON_BARK},
                                   {.aim_x = 900, .aim_y = INT16_MAX},
                                   {.aim_x = INT16_MIN, .aim_y = 900, .buttons = BUTTON_BARK},
                                   {.aim_x = -900, .aim_y = INT16_MIN}};
    return inputs[tick / TURN_TICKS % COUNT_OF(inputs)];
}

static void take_turn(Rehearsal *rehearsal, unsigned tick) {
    Client *client = &rehearsal->client;
    if (tick == DROP_AT) {
        room_disconnect(rehearsal->room, 0, rehearsal->id);
        if (rehearsal->prompter.player_dropped)
            rehearsal->prompter.player_dropped();
    }
    if (tick == 0 || tick == DROP_AT) {
        rehearsal->id = room_connect(rehearsal->room, 0);
        client_opened(client, NULL);
    }
    if (tick == WHO_AT)
        ask_who(rehearsal);
    if (tick == LEAVE_AT)
        client_leave(client);
    while (client_inputs_due(client) > 0)
        client_step(client, input_at(tick));
    for (Span message; client_next_message(client, &message);)
        say(rehearsal, message);
}

bool rehearsal_run(Prompter prompter) {
    Rehearsal rehearsal = {.prompter = prompter, .connected = true};
    RoomConfig config = rehearsal_config();
    config.shards++;
    config.listener = (RoomListener){&rehearsal, on_message, on_closed};
    Room *room = rehearsal.room = room_create(&config);
    rehearsal_client(&rehearsal.client);
    for (unsigned tick = 0; tick < TICKS; tick++) {
        if (rehearsal.connected && room_gateway(room, 0))
            take_turn(&rehearsal, tick);
        if (tick == KILL_AT && room_node(room, 1))
            room_kill_shard(room, 1);
        if (tick == DRAIN_AT && room_node(room, 2))
            node_drain(room_node(room, 2));
        room_tick(room);
        if (prompter.ticked)
            prompter.ticked();
    }
    room_destroy(room);
    client_free(&rehearsal.client);
    return rehearsal.welcomes == 2 && rehearsal.snapshots >= 4 && rehearsal.nonsense == 0;
}
