/* test_clients.h: real client cores connected to a LocalCluster.
 * Whatever a test is about, it fails if a client receives a malformed message or a checksum
 * differs. */
#pragma once

#include "common/client/client.h"
#include "gateway/local/local_cluster.h"

typedef struct {
    Client client;
    unsigned gateway;
    ConnectionId id;
    bool connected;
    const char *address; /* of its next connection; may be null */

    Input input;  /* what it does with each step that is due */
    bool mute;    /* it sends nothing by itself */
    bool stalled; /* it neither reads nor sends */
    Bytes unread; /* spans */

    unsigned received[UINT8_MAX + 1]; /* messages that have reached it, by type */
    uint64_t bytes;                   /* likewise, with their WebSocket headers */
    Overview overview;
    MapDots map_dots, owned_dots; /* of its last small map */
    SeatNames names;
    Announcement announcement;
    RankedTable tables[PERIOD_COUNT];
} TestClient;

typedef struct {
    LocalCluster *cluster;
    LIST(TestClient *) users;
    Bytes message;
} TestClients;

/* A built-in valley with `sheep` kept loose, on two shards, with one gateway. */
LocalClusterConfig test_clients_config(const char *valley, uint32_t sheep, uint32_t seed);
TestClients *test_clients_create(LocalClusterConfig config);
void test_clients_destroy(TestClients *group);

/* Opens a connection. The hello goes with the next tick, unless it is made mute first. */
TestClient *test_clients_connect(TestClients *group, unsigned gateway, Hello hello);
/* Likewise, and then waits for its first snapshot. */
TestClient *test_clients_join(TestClients *group, unsigned gateway, Hello hello);

void test_clients_drop(TestClients *group, TestClient *user);
void test_clients_reconnect(TestClients *group, TestClient *user, unsigned gateway);

/* Write a message to the wire, and then send it as somebody. */
Wire test_clients_compose(TestClients *group, ClientType type);
void test_clients_send(TestClients *group, const TestClient *user);

void test_clients_run(TestClients *group, unsigned ticks);
Status test_clients_status(const TestClients *group);
/* Runs until the lead takes an operator's commands. */
Lead *test_clients_lead(TestClients *group);
/* Runs until it has been sent away, which must be for that reason. */
void test_clients_expect_farewell(TestClients *group, const TestClient *user,
                                  FarewellReason reason);

/* Runs until the condition holds, and fails if that takes over 30 s of the LocalCluster's time. */
#define TEST_CLIENTS_UNTIL(group, condition)                                                       \
    for (unsigned waited = 0; !(condition); waited++, test_clients_run(group, 1))                  \
    assert_true(waited < 30 * TICKS_PER_S && #condition)

/* How many sheep it holds one by one. */
size_t test_client_sheep(const TestClient *user);
/* Null unless it holds something of that chunk. */
const SeenChunk *test_client_chunk(const TestClient *user, ChunkId chunk);
