#include "tests/fuzz/short_game.h"

#include "common/games/sheep/region/sheep_region.h"
#include "common/games/sheep/valley/valley_file.h"
#include "common/games/sheep/world/dog.h"
#include "common/math/vec.h"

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
    ShortGameHooks hooks;
    LocalCluster *cluster;
    Client client;
    ConnectionId id;
    bool connected;
    unsigned welcomes, snapshots, malformed;
    unsigned turn; /* of a hand */
    bool tossed;
} ShortGame;

enum { NAME_VARIANT = UINT8_MAX }; /* an action */

static ShortGameVariant variant;

void short_game_set_variant(ShortGameVariant next) {
    variant = next;
}

void short_game_seed_variant(void) {
    seed_add(NAME_VARIANT, (Span){&(uint8_t){(uint8_t)variant}, 1});
}

Script short_game_take_variant(const Script *script) {
    const Part *first = script->items;
    size_t named = first->action == NAME_VARIANT && first->bytes.size > 0;
    variant = named ? first->bytes.data[0] % VARIANT_COUNT : VARIANT_DOGS;
    return (Script){.items = script->items + named, .count = script->count - named};
}

static Valley make_valley(void) {
    Valley valley;
    Error error;
    REQUIRE(valley_load(variant == VARIANT_HANDS ? "pasture" : "tests/fixtures/pen.ini", &valley,
                        &error));
    valley.supply.keep_loose = 16;
    if (variant == VARIANT_HANDS) {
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

LocalClusterConfig short_game_config(void) {
    static Valley valleys[VARIANT_COUNT];
    if (!valleys[variant].name[0])
        valleys[variant] = make_valley();
    return (LocalClusterConfig){.lead = {.game = valley_config(valleys[variant]),
                                         .seed = 1,
                                         .day_ticks = DAY_TICKS,
                                         .max_players = 3,
                                         .house_dogs = 2,
                                         .grace_ticks = 8},
                                .shards = 2,
                                .gateways = 1};
}

void short_game_client(Client *client) {
    client_init(client, &(Hello){.name = " Zo\u00EB  \u7F8A", .identity = {{1}}},
                (View){.width_m = VIEW_MAX_M, .height_m = VIEW_MAX_M, .wants = WANTS_ALL});
    client_opened(client, NULL);
}

static void on_message(void *context, unsigned gateway, ConnectionId id, Span message) {
    (void)gateway;
    (void)id;
    ShortGame *game = context;
    if (game->hooks.player_received)
        game->hooks.player_received(message);
    Received received = client_receive(&game->client, message);
    game->welcomes += received == RECEIVED_WELCOME;
    game->snapshots += received == RECEIVED_SNAPSHOT;
    game->malformed += received == RECEIVED_MALFORMED;
}

static void on_closed(void *context, unsigned gateway, ConnectionId id) {
    (void)gateway;
    (void)id;
    ((ShortGame *)context)->connected = false;
}

static void send_message(ShortGame *game, Span message) {
    if (game->hooks.player_sent)
        game->hooks.player_sent(message);
    local_cluster_send(game->cluster, 0, game->id, message);
}

static void ask_who(ShortGame *game) {
    Bytes message = {0};
    Wire wire = message_start(wire_writer(&message), CLIENT_WHO);
    who_wire(&wire, &(Seats){.items = (Seat[]){1, 2}, .count = 2});
    send_message(game, span_of(&message));
    LIST_FREE(&message);
}

/* Flat out, and to each quarter in turn. */
static Input dog_input(unsigned tick) {
    static const Input inputs[] = {{.aim_x = INT16_MAX, .aim_y = -900, .buttons = BUTTON_ACTION},
                                   {.aim_x = 900, .aim_y = INT16_MAX},
                                   {.aim_x = INT16_MIN, .aim_y = 900, .buttons = BUTTON_ACTION},
                                   {.aim_x = -900, .aim_y = INT16_MIN}};
    return inputs[tick / TURN_TICKS % COUNT_OF(inputs)];
}

/* Looks in the shards for the sheep nearest to `hand`, and notes if any is in the air. */
static Vec find_sheep(ShortGame *game, Vec hand, uint32_t *id) {
    Vec nearest = {VALLEY_MAX_M, VALLEY_MAX_M};
    for (unsigned shard = 0; shard < SHARDS; shard++) {
        Node *node = local_cluster_node(game->cluster, shard);
        const Region *region = node ? shard_region(node->shard) : NULL;
        for (size_t i = 0; region && i < region->chunks.count; i++) {
            const Herd *herd = &sheep_of(region)->herds[region->chunks.items[i]];
            for (size_t sheep = 0; sheep < herd->count; sheep++) {
                game->tossed |= look_lift(herd->look[sheep]) >= LIFT_FLYING;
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
static Input hand_input(ShortGame *game) {
    static const uint8_t turns[] = {BUTTON_HOLD | BUTTON_GRAB, BUTTON_HOLD, BUTTON_SWING};
    Observation observation;
    if (!client_observe(&game->client, &observation))
        return (Input){0};
    uint32_t id = 0;
    Vec offset = vec_sub(find_sheep(game, observation.avatar.place, &id), observation.avatar.place);
    bool near = vec_length(offset) < layout_of(observation.world)->hand.reach_m ||
                game->turn % COUNT_OF(turns);
    Input input = dog_aim(offset, near ? turns[game->turn++ % COUNT_OF(turns)] : 0);
    if (input.buttons & BUTTON_GRAB)
        input.grip.entity = id;
    if (input.buttons & BUTTON_SWING)
        input.grip.swing = (Swing){INT16_MIN, 900};
    return input;
}

static void take_turn(ShortGame *game, unsigned tick) {
    Client *client = &game->client;
    if (tick == DROP_AT) {
        local_cluster_disconnect(game->cluster, 0, game->id);
        if (game->hooks.player_dropped)
            game->hooks.player_dropped();
    }
    if (tick == 0 || tick == DROP_AT) {
        game->id = local_cluster_connect(game->cluster, 0, "");
        client_opened(client, NULL);
    }
    if (tick == WHO_AT)
        ask_who(game);
    if (tick == LEAVE_AT)
        client_leave(client);
    while (client_inputs_due(client) > 0)
        client_step(client, variant == VARIANT_HANDS ? hand_input(game) : dog_input(tick));
    for (Span message; client_next_message(client, &message);)
        send_message(game, message);
}

bool short_game_run(ShortGameHooks hooks) {
    ShortGame game = {.hooks = hooks, .connected = true};
    LocalClusterConfig config = short_game_config();
    config.shards = SHARDS;
    config.listener = (LocalClusterListener){&game, on_message, .closed = on_closed};
    LocalCluster *cluster = game.cluster = local_cluster_create(&config);
    short_game_client(&game.client);
    for (unsigned tick = 0; tick < TICKS; tick++) {
        if (game.connected && local_cluster_gateway(cluster, 0))
            take_turn(&game, tick);
        if (tick == KILL_AT && local_cluster_node(cluster, 1))
            local_cluster_kill_shard(cluster, 1);
        if (tick == DRAIN_AT && local_cluster_node(cluster, 2))
            node_drain(local_cluster_node(cluster, 2));
        local_cluster_tick(cluster);
        if (hooks.ticked)
            hooks.ticked();
    }
    local_cluster_destroy(cluster);
    client_free(&game.client);
    return game.welcomes == 2 && game.snapshots >= 4 && game.malformed == 0 &&
           game.tossed == (variant == VARIANT_HANDS);
}
