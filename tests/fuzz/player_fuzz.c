/* What players send, through a real gateway to the lead and the shards, and what their host asks.
 * Whatever it is, no dog outruns its speed, names stay plain and the answers make sense. */
#include "common/games/sheep/world/dog.h"
#include "common/http/http_message.h"
#include "common/math/vec.h"
#include "gateway/system_hooks.h"
#include "shard/moderation/unicode.h"
#include "tests/fuzz/admin_requests.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/short_game.h"

#include <utf8proc.h>

/* An action is one of these, plus ACTION_COUNT times the number of a caller. */
enum { SAY, WAIT, DROP, TOGGLE_BACKED_UP, ASK_AS_HOST, ACTION_COUNT };
enum { CALLERS = 4, TICKS_MOST = 40, SEATS_TRACKED = 64 };

typedef struct {
    Client client; /* only listens */
    ConnectionId id;
    bool connected, backed_up;
} Connection;

typedef struct {
    Avatar dog;
    unsigned tick;
    float credit_m;
} Trail;

typedef struct {
    LocalCluster *cluster;
    Moderation moderation;
    unsigned ticks, granted;
    Connection connections[CALLERS];
    Trail trails[SEATS_TRACKED];
} Game;

Gateway *create_gateway(const GatewayConfig *config) REALLY(gateway_create);
Gateway *create_with_real_cleaner(const GatewayConfig *config) INSTEAD_OF(gateway_create);
Gateway *create_with_real_cleaner(const GatewayConfig *config) {
    GatewayConfig real = *config;
    real.hooks.clean_name = gateway_system_hooks().clean_name;
    return create_gateway(&real);
}

static Connection *connection_on(Game *game, ConnectionId id) {
    for (Connection *connection = game->connections; connection < game->connections + CALLERS;
         connection++) {
        if (connection->connected && connection->id == id)
            return connection;
    }
    return NULL;
}

static void check_name(const char *name) {
    for (int32_t character; *name;) {
        ptrdiff_t size = utf8proc_iterate((const uint8_t *)name, -1, &character);
        REQUIRE(size > 0 && utf8proc_category(character) != UTF8PROC_CATEGORY_CC);
        name += size;
    }
}

static void on_message(void *game, unsigned gateway, ConnectionId id, Span message) {
    (void)gateway;
    Connection *connection = connection_on(game, id);
    if (!connection)
        return;
    REQUIRE(client_receive(&connection->client, message) != RECEIVED_MALFORMED);
    REQUIRE(connection->client.mirror.mismatches == 0);
    check_name(connection->client.welcome.name);
}

static void on_closed(void *game, unsigned gateway, ConnectionId id) {
    (void)gateway;
    Connection *connection = connection_on(game, id);
    if (connection)
        connection->connected = false;
}

static void check_speed(Game *game, const Avatar *dog, const Layout *layout) {
    REQUIRE(dog->seat < SEATS_TRACKED);
    Trail *trail = &game->trails[dog->seat];
    float top_speed = layout_is_pasture(layout) ? layout->hand.top_speed : layout->dog.top_speed;
    float step_m = top_speed * TICK_S * 1.001f, most_m = (INPUT_CREDIT_MAX + 1) * step_m;
    float credit_m = most_m;
    REQUIRE(vec_length(dog->motion.velocity) * TICK_S <= step_m);
    if (trail->dog.seat && trail->tick + 1 == game->ticks && trail->dog.tenancy == dog->tenancy) {
        float moved_m = vec_distance(trail->dog.motion.place, dog->motion.place);
        credit_m = MIN(trail->credit_m + step_m, most_m) - moved_m;
        REQUIRE(moved_m <= AVATAR_STEPS_MAX * step_m && credit_m >= 0);
    }
    *trail = (Trail){*dog, game->ticks, credit_m};
}

static void tick(Game *game) {
    local_cluster_tick(game->cluster);
    game->ticks++;
    for (unsigned shard = 0; local_cluster_node(game->cluster, shard); shard++) {
        const Region *region = shard_region(local_cluster_node(game->cluster, shard)->shard);
        if (!region)
            continue;
        LIST_EACH (dog, &region->avatars)
            check_speed(game, dog, layout_of(&region->world));
    }
}

static void send_message(Game *game, Connection *connection, Span message) {
    if (!connection->connected) {
        connection->id = local_cluster_connect(game->cluster, 0, "");
        connection->connected = true;
        connection->backed_up = false;
        client_opened(&connection->client, NULL);
    }
    local_cluster_send(game->cluster, 0, connection->id, message);
}

static void act(Game *game, const Part *part) {
    Connection *connection = &game->connections[part->action / ACTION_COUNT % CALLERS];
    unsigned action = part->action % ACTION_COUNT;
    if (action == SAY && part->bytes.size <= CLIENT_MESSAGE_MAX) {
        send_message(game, connection, part->bytes);
    } else if (action == WAIT && game->ticks < TICKS_MOST) {
        tick(game);
    } else if (action == DROP && connection->connected) {
        local_cluster_disconnect(game->cluster, 0, connection->id);
        connection->connected = false;
    } else if (action == TOGGLE_BACKED_UP && connection->connected) {
        connection->backed_up = !connection->backed_up;
        gateway_backed_up(local_cluster_gateway(game->cluster, 0), connection->id,
                          connection->backed_up);
    } else if (action == ASK_AS_HOST) {
        game->granted += admin_request_send(local_cluster_lead(game->cluster), part->bytes) == 200;
    }
}

/* Returns how many of the host's requests were granted. */
static unsigned play(const Script *script) {
    Game game = {.moderation.skeleton_of = name_skeleton};
    LocalClusterConfig config = short_game_config();
    config.lead.moderation = &game.moderation;
    config.listener = (LocalClusterListener){&game, on_message, .closed = on_closed};
    game.cluster = local_cluster_create(&config);
    LIST_EACH (part, script)
        act(&game, part);
    for (int i = 0; i < TICKS_PER_SNAPSHOT; i++)
        tick(&game);

    Status status;
    lead_status(local_cluster_lead(game.cluster), &status);
    REQUIRE(status.tick == game.ticks && status.recoveries == 0 && status.gateway_count == 1);
    local_cluster_destroy(game.cluster);
    for (size_t i = 0; i < CALLERS; i++)
        client_free(&game.connections[i].client);
    moderation_free(&game.moderation);
    return game.granted;
}

void fuzz_play(const Script *script) {
    Script rest = short_game_take_variant(script);
    play(&rest);
}

static unsigned voices;

static void note_sent(Span message) {
    for (unsigned connection = 0; connection < voices; connection++)
        seed_add(SAY + ACTION_COUNT * connection, message);
    /* The short game has too few players for a client to name a friend. */
    static const uint8_t friend[] = {CLIENT_FRIEND, 2, 0};
    if (message.data[0] == CLIENT_VIEW && voices > 1)
        seed_add(SAY, (Span){friend, sizeof friend});
}

static void note_drop(void) {
    seed_add(DROP, (Span){0});
}

static void note_tick(void) {
    seed_add(WAIT, (Span){0});
}

/* A player joins, and then the host does everything once. */
static void seed_hosting(void) {
    Client client;
    Span hello;
    short_game_client(&client);
    REQUIRE(client_next_message(&client, &hello));
    Script script = {0};
    *LIST_PUSH(&script) = (Part){SAY, hello};
    for (size_t i = 0; i < admin_request_count; i++) {
        *LIST_PUSH(&script) = (Part){.action = WAIT};
        *LIST_PUSH(&script) = (Part){ASK_AS_HOST, span_of_text(admin_requests[i])};
    }
    LIST_EACH (part, &script)
        seed_add(part->action, part->bytes);
    seed_save();
    REQUIRE(play(&script) == admin_request_count);
    LIST_FREE(&script);
    client_free(&client);
}

void fuzz_set_up(void) {
    seed_hosting();
    for (ShortGameVariant variant = 0; variant < VARIANT_COUNT; variant++) {
        short_game_set_variant(variant);
        for (voices = 1; voices <= CALLERS; voices++) {
            short_game_seed_variant();
            REQUIRE(short_game_run((ShortGameHooks){note_sent, NULL, note_drop, note_tick}));
            seed_save();
        }
    }
}
