#include "tests/support/test_clients.h"

#include "common/games/sheep/valley/valley.h"
#include "common/games/sheep/valley/valley_file.h"
#include "shard/lead/admin_commands.h"
#include "tests/support/seeded.h"

LocalClusterConfig test_clients_config(const char *valley, uint32_t sheep, uint32_t seed) {
    LocalClusterConfig config = {.lead = {.seed = seed_announced(seed),
                                          .day_ticks = 600 * TICKS_PER_S,
                                          .max_players = 100,
                                          .house = {SKILL_SHARP, 50},
                                          .grace_ticks = 60 * TICKS_PER_S},
                                 .shards = 2,
                                 .gateways = 1};
    Error error;
    if (!valley_load(valley, valley_of(&config.lead.game), &error))
        fail_msg("%s", error.text);
    valley_of(&config.lead.game)->supply.keep_loose = sheep;
    return config;
}

static TestClient *test_client_on(const TestClients *group, unsigned gateway, ConnectionId id) {
    LIST_EACH (each, &group->users) {
        if ((*each)->connected && (*each)->gateway == gateway && (*each)->id == id)
            return *each;
    }
    require_failed("the gateway spoke to an open connection", __FILE__, __LINE__);
}

static void on_message(void *group, unsigned gateway, ConnectionId id, Span message) {
    TestClient *user = test_client_on(group, gateway, id);
    user->received[message.data[0]]++;
    user->bytes += message.size + (message.size < 126 ? 2 : 4);
    Wire wire = wire_writer(&user->unread);
    wire_span(&wire, &message);
}

static void on_closed(void *group, unsigned gateway, ConnectionId id) {
    test_client_on(group, gateway, id)->connected = false;
}

TestClients *test_clients_create(LocalClusterConfig config) {
    TestClients *group = NEW(TestClients, 1);
    config.listener = (LocalClusterListener){group, on_message, on_closed, config.listener.disk};
    group->cluster = local_cluster_create(&config);
    return group;
}

void test_clients_destroy(TestClients *group) {
    local_cluster_destroy(group->cluster);
    LIST_EACH (each, &group->users) {
        client_free(&(*each)->client);
        overview_free(&(*each)->overview);
        LIST_FREE(&(*each)->map_dots);
        LIST_FREE(&(*each)->owned_dots);
        LIST_FREE(&(*each)->names);
        LIST_FREE(&(*each)->unread);
        free(*each);
    }
    LIST_FREE(&group->users);
    LIST_FREE(&group->message);
    free(group);
}

void test_clients_reconnect(TestClients *group, TestClient *user, unsigned gateway) {
    user->id = local_cluster_connect(group->cluster, gateway, user->address ? user->address : "");
    user->gateway = gateway;
    user->connected = true;
    user->unread.count = 0;
    client_opened(&user->client, NULL);
}

TestClient *test_clients_connect(TestClients *group, unsigned gateway, Hello hello) {
    TestClient *user = NEW(TestClient, 1);
    *LIST_PUSH(&group->users) = user;
    client_init(&user->client, &hello, (View){.width_m = VIEW_WIDTH_M, .height_m = VIEW_HEIGHT_M});
    test_clients_reconnect(group, user, gateway);
    return user;
}

TestClient *test_clients_join(TestClients *group, unsigned gateway, Hello hello) {
    TestClient *user = test_clients_connect(group, gateway, hello);
    TEST_CLIENTS_UNTIL(group, user->client.seeing);
    return user;
}

void test_clients_drop(TestClients *group, TestClient *user) {
    if (local_cluster_gateway(group->cluster, user->gateway))
        local_cluster_disconnect(group->cluster, user->gateway, user->id);
    user->connected = false;
    client_closed(&user->client);
}

Wire test_clients_compose(TestClients *group, ClientType type) {
    group->message.count = 0;
    return message_start(wire_writer(&group->message), type);
}

void test_clients_send(TestClients *group, const TestClient *user) {
    local_cluster_send(group->cluster, user->gateway, user->id, span_of(&group->message));
}

static void read_table(TestClient *user, Wire *wire) {
    RankedTable table = {0};
    ranked_table_wire(wire, &table);
    user->tables[table.period] = table;
}

static void read_small_map(TestClient *user, Wire *wire) {
    map_dots_wire(wire, &user->map_dots);
    map_dots_wire(wire, &user->owned_dots);
}

static void read_message(TestClient *user, Span message) {
    Received received = client_receive(&user->client, message);
    assert_int_not_equal(received, RECEIVED_MALFORMED);
    assert_int_equal(user->client.mirror.mismatches, 0);
    if (received != RECEIVED_OTHER)
        return;
    Wire wire = wire_reader(message);
    unsigned type = message_type(&wire);
    if (type == SERVER_OVERVIEW)
        overview_wire(&wire, &user->overview);
    else if (type == SERVER_SMALL_MAP)
        read_small_map(user, &wire);
    else if (type == SERVER_NAMES)
        names_wire(&wire, &user->names);
    else if (type == SERVER_ANNOUNCEMENT)
        announcement_wire(&wire, &user->announcement);
    else if (type == SERVER_RANKED_TABLE)
        read_table(user, &wire);
    else
        return;
    assert_true(wire_done(&wire));
}

static void take_turn(TestClients *group, TestClient *user) {
    Span message;
    for (Wire wire = wire_reader(span_of(&user->unread)); wire_has_more(&wire);) {
        wire_span(&wire, &message);
        read_message(user, message);
    }
    user->unread.count = 0;
    if (!user->connected || user->mute)
        return;
    while (client_inputs_due(&user->client) > 0)
        client_step(&user->client, user->input);
    while (client_next_message(&user->client, &message))
        local_cluster_send(group->cluster, user->gateway, user->id, message);
}

void test_clients_run(TestClients *group, unsigned ticks) {
    for (; ticks > 0; ticks--) {
        local_cluster_tick(group->cluster);
        LIST_EACH (each, &group->users) {
            if (!(*each)->stalled)
                take_turn(group, *each);
        }
    }
}

Status test_clients_status(const TestClients *group) {
    Status status;
    lead_status(local_cluster_lead(group->cluster), &status);
    return status;
}

Lead *test_clients_lead(TestClients *group) {
    TEST_CLIENTS_UNTIL(group, admin_ready(local_cluster_lead(group->cluster)));
    return local_cluster_lead(group->cluster);
}

void test_clients_expect_farewell(TestClients *group, const TestClient *user,
                                  FarewellReason reason) {
    TEST_CLIENTS_UNTIL(group, !user->connected);
    assert_int_equal(user->client.farewell.reason, reason);
}

size_t test_client_sheep(const TestClient *user) {
    size_t sheep = 0;
    LIST_EACH (seen, &user->client.mirror.chunks)
        sheep += seen->detail ? seen->detail->entities.count : 0;
    return sheep;
}

const SeenChunk *test_client_chunk(const TestClient *user, ChunkId chunk) {
    LIST_EACH (seen, &user->client.mirror.chunks) {
        if (seen->chunk == chunk)
            return seen;
    }
    return NULL;
}
