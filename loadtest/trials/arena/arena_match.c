#include "loadtest/trials/arena/arena_match.h"

#include "common/games/sheep/valley/valley_file.h"

LeadConfig match_config(const char *valley, uint32_t seed) {
    LeadConfig config = {.seed = seed,
                         .day_ticks = MATCH_DAY_S * TICKS_PER_S,
                         .max_players = SEATS_MAX,
                         .grace_ticks = TICKS_PER_S};
    Error error;
    bool loaded = valley_load(valley, valley_of(&config.game), &error);
    REQUIRE(loaded);
    return config;
}

void match_stock_at_dawn(LeadConfig *config, uint32_t dogs, uint32_t sheep_per_dog) {
    SupplyRules *supply = &valley_of(&config->game)->supply;
    supply->least_dogs = dogs;
    supply->sheep_per_dog = sheep_per_dog;
    supply->dawn_share = 1;
}

static void on_message(void *context, unsigned gateway, ConnectionId id, Span message) {
    (void)gateway;
    LIST_EACH (player, &((Match *)context)->players) {
        Wire wire = wire_writer(&(*player)->unread);
        if ((*player)->connection == id)
            wire_span(&wire, &message);
    }
}

Match *match_start(const LeadConfig *config) {
    Match *match = NEW(Match, 1);
    match->cluster = local_cluster_create(
        &(LocalClusterConfig){.lead = *config,
                              .shards = 1,
                              .gateways = 1,
                              .listener = {.context = match, .message = on_message}});
    match->ledger = lead_ledger(local_cluster_lead(match->cluster));
    for (int ticks = 0; flocks_of(match->ledger)->all.count == 0; ticks++) {
        REQUIRE(ticks < TICKS_PER_S);
        local_cluster_tick(match->cluster);
    }
    return match;
}

void match_end(Match *match) {
    while (match->players.count > 0)
        match_leave(match, match->players.items[0]);
    local_cluster_destroy(match->cluster);
    LIST_FREE(&match->players);
    free(match);
}

const Region *match_region(const Match *match) {
    return shard_region(local_cluster_node(match->cluster, 0)->shard);
}

MatchPlayer *match_join(Match *match, const Hello *hello, Driver *driver, void *context) {
    MatchPlayer *player = *LIST_PUSH(&match->players) = NEW(MatchPlayer, 1);
    player->driver = driver;
    player->context = context;
    client_init(&player->client, hello, (View){.width_m = VIEW_WIDTH_M, .height_m = VIEW_HEIGHT_M});
    player->connection = local_cluster_connect(match->cluster, 0, "");
    client_opened(&player->client, NULL);
    return player;
}

static void send_messages(Match *match, MatchPlayer *player) {
    for (Span message; client_next_message(&player->client, &message);)
        local_cluster_send(match->cluster, 0, player->connection, message);
}

void match_leave(Match *match, MatchPlayer *player) {
    client_leave(&player->client);
    send_messages(match, player);
    for (size_t i = 0; i < match->players.count; i++)
        if (match->players.items[i] == player)
            match->players.items[i] = match->players.items[--match->players.count];
    client_free(&player->client);
    LIST_FREE(&player->unread);
    free(player);
}

void match_seat_player(Match *match, Vec place, Driver *driver, void *context) {
    match_join(match, &(Hello){.kind = KIND_BOT, .has_near = true, .near = place}, driver, context);
}

uint32_t match_player_score(const Match *match) {
    REQUIRE(match->players.count == 1);
    const SeatEntry *player =
        ledger_seat(match->ledger, match->players.items[0]->client.welcome.seat);
    REQUIRE(player != NULL);
    return player->score;
}

static void serve_player(Match *match, MatchPlayer *player) {
    Client *client = &player->client;
    Span message;
    Observation observation;
    for (Wire wire = wire_reader(span_of(&player->unread)); wire_has_more(&wire);) {
        wire_span(&wire, &message);
        Received heard = client_receive(client, message);
        REQUIRE(heard != RECEIVED_MALFORMED && heard != RECEIVED_FAREWELL);
        if (heard == RECEIVED_SNAPSHOT && client_observe(client, &observation))
            player->input = player->driver(player->context, &observation);
    }
    player->unread.count = 0;
    for (; client_inputs_due(client) > 0; player->input.buttons = 0)
        client_step(client, player->input);
    send_messages(match, player);
}

bool match_play(Match *match) {
    if (match->ledger->tick + TICKS_PER_CENSUS >= match->ledger->day.ends_at)
        return false;
    for (int tick = 0; tick < TICKS_PER_CENSUS; tick++) {
        local_cluster_tick(match->cluster);
        LIST_EACH (player, &match->players)
            serve_player(match, *player);
    }
    return true;
}
