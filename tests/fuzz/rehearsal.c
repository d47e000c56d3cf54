#include "tests/fuzz/rehearsal.h"

#include "common/sim/dog.h"
#include "common/sim/vec.h"
#include "common/valleys/valleys.h"

enum {
    SHARDS = 3,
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
    unsigned turn; /* of a hand */
    bool tossed;
} Rehearsal;

enum { NAME_STAGE = UINT8_MAX }; /* an action */

static Stage stage;

void rehearsal_set_stage(Stage next) {
    stage = next;
}

void rehearsal_seed_stage(void) {
    seed_add(NAME_STAGE, (Span){&(uint8_t){(uint8_t)stage}, 1});
}

Script rehearsal_take_stage(const Script *script) {
    const Part *first = script->items;
    size_t named = first->action == NAME_STAGE && first->bytes.size > 0;
    stage = named ? first->bytes.data[0] % STAGE_COUNT : STAGE_DOGS;
    return (Script){.items = script->items + named, .count = script->count - named};
}

static Valley make_valley(void) {
    Valley valley;
    char error[256];
    REQUIRE(valley_load(stage == STAGE_HANDS ? "pasture" : "tests/fixtures/pen.ini", &valley, error,
                        sizeof error));
    valley.supply.keep_loose = 16;
    if (stage == STAGE_HANDS) {
        valley.size_m = 160;
        valley.ponds = valley.trees = 2;
        valley.supply.loose_most = 100;
        valley.hand.reach_m = 8;
    } else {
        valley.dog.acceleration = 200; /* so that a dog reaches its top speed between turns */
    }
    REQUIRE(!valley_fault(&valley));
    return valley;
}

RoomConfig rehearsal_config(void) {
    static Valley valleys[STAGE_COUNT];
    if (!valleys[stage].name[0])
        valleys[stage] = make_valley();
    return (RoomConfig){.lead = {.valley = valleys[stage],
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
static Input dog_input(unsigned tick) {
    static const Input inputs[] = {{.aim_x = INT16_MAX, .aim_y = -900, .buttons = BUTTON_BARK},
                                   {.aim_x = 900, .aim_y = INT16_MAX},
                                   {.aim_x = INT16_MIN, .aim_y = 900, .buttons = BUTTON_BARK},
                                   {.aim_x = -900, .aim_y = INT16_MIN}};
    return inputs[tick / TURN_TICKS % COUNT_OF(inputs)];
}

/* Looks in the shards for the sheep nearest to `hand`, and notes if any is in the air. */
static Vec find_sheep(Rehearsal *rehearsal, Vec hand, uint32_t *id) {
    Vec nearest = {VALLEY_MAX_M, VALLEY_MAX_M};
    for (unsigned shard = 0; shard < SHARDS; shard++) {
        Node *node = room_node(rehearsal->room, shard);
        const Region *region = node ? shard_region(node_shard(node)) : NULL;
        for (size_t i = 0; region && i < region->ground.count; i++) {
            const Herd *herd = &region->herds[region->ground.items[i]];
            for (size_t sheep = 0; sheep < herd->count; sheep++) {
                rehearsal->tossed |= look_lift(herd->look[sheep]) >= LIFT_FLYING;
                if (vec_distance(hand, herd_place(herd, sheep)) < vec_distance(hand, nearest)) {
                    nearest = herd_place(herd, sheep);
                    *id = herd->id[sheep];
                }
            }
        }
    }
    return nearest;
}

/* Goes for the nearest sheep, and by turns grabs, carries and tosses it. */
static Input hand_input(Rehearsal *rehearsal) {
    static const uint8_t turns[] = {BUTTON_HOLD | BUTTON_GRAB, BUTTON_HOLD, BUTTON_SWING};
    Sight sight;
    if (!client_sight(&rehearsal->client, &sight))
        return (Input){0};
    uint32_t id = 0;
    Vec offset = vec_sub(find_sheep(rehearsal, sight.dog.place, &id), sight.dog.place);
    bool near =
        vec_length(offset) < sight.layout->hand.reach_m || rehearsal->turn % COUNT_OF(turns);
    Input input = dog_aim(offset, near ? turns[rehearsal->turn++ % COUNT_OF(turns)] : 0);
    if (input.buttons & BUTTON_GRAB)
        input.grip.sheep = id;
    if (input.buttons & BUTTON_SWING)
        input.grip.swing = (Swing){INT16_MIN, 900};
    return input;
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
        client_step(client, stage == STAGE_HANDS ? hand_input(rehearsal) : dog_input(tick));
    for (Span message; client_next_message(client, &message);)
        say(rehearsal, message);
}

bool rehearsal_run(Prompter prompter) {
    Rehearsal rehearsal = {.prompter = prompter, .connected = true};
    RoomConfig config = rehearsal_config();
    config.shards = SHARDS;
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
    return rehearsal.welcomes == 2 && rehearsal.snapshots >= 4 && rehearsal.nonsense == 0 &&
           rehearsal.tossed == (stage == STAGE_HANDS);
}
