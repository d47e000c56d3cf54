/* usage: join_bench SEATS METRES
 * Prints what a join costs the lead, in microseconds of CPU, in a LocalCluster with that many
 * people seated. It is the difference between stretches of ticks with joins and without. */
#include "common/config/valley_files.h"
#include "common/os/clock.h"
#include "gateway/local/local_cluster.h"

enum { JOINS_PER_TICK = 100, TICKS = TICKS_PER_CENSUS, ROUNDS = 9, SETTLING_TICKS = 40 };

typedef struct {
    LocalCluster *cluster;
    Rng rng;
    Bytes message;
    LIST(ConnectionId) connections;
} Crowd;

static Wire start_message(Crowd *crowd, ClientType type) {
    crowd->message.count = 0;
    return message_start(wire_writer(&crowd->message), type);
}

/* Each has an identity, and an address with a limit, so that every search is made. */
static void join(Crowd *crowd) {
    Hello hello = {.kind = KIND_PLAYER};
    uint32_t number = rng_next(&crowd->rng);
    memcpy(hello.identity.bytes, &number, sizeof number);
    char address[PLAYER_ADDRESS_CAPACITY];
    (void)snprintf(address, sizeof address, "10.%u.%u.%u", number & 255, number >> 8 & 255,
                   number >> 16 & 255);
    Gateway *gateway = local_cluster_gateway(crowd->cluster, 0);
    ConnectionId id = gateway_opened(gateway, address, 16, mesh_now(gateway_mesh(gateway)));
    *LIST_PUSH(&crowd->connections) = id;
    Wire wire = start_message(crowd, CLIENT_HELLO);
    hello_wire(&wire, &hello);
    local_cluster_send(crowd->cluster, 0, id, span_of(&crowd->message));
}

static void leave_until(Crowd *crowd, size_t seats) {
    start_message(crowd, CLIENT_GOODBYE);
    while (crowd->connections.count > seats)
        local_cluster_send(crowd->cluster, 0, crowd->connections.items[--crowd->connections.count],
                           span_of(&crowd->message));
}

/* Returns the lead's time, in microseconds. */
static double play(Crowd *crowd, unsigned ticks, size_t joins_per_tick) {
    const uint64_t *spent_ns =
        &local_cluster_node(crowd->cluster, 0)->stopwatch.spent_ns[PHASE_LEAD];
    uint64_t before_ns = *spent_ns;
    for (; ticks > 0; ticks--) {
        for (size_t i = 0; i < joins_per_tick; i++)
            join(crowd);
        local_cluster_tick(crowd->cluster);
    }
    uint64_t after_ns = *spent_ns;
    REQUIRE(ledger_seats_taken(lead_ledger(local_cluster_lead(crowd->cluster))) ==
            crowd->connections.count);
    return (double)(after_ns - before_ns) / 1000;
}

static int ascending(const void *a, const void *b) {
    return ORDER(*(const double *)a, *(const double *)b);
}

/* Some stretches have a hash or a checkpoint in them. Those and noise only add. */
static double lower_third(double times_us[ROUNDS]) {
    qsort(times_us, ROUNDS, sizeof *times_us, ascending);
    return times_us[ROUNDS / 3 - 1];
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3);
    size_t seats = strtoul(argv[1], NULL, 10);
    LocalClusterConfig config = {
        .lead = {.seed = 1, .day_ticks = 600 * TICKS_PER_S, .max_players = SEATS_MAX},
        .shards = 1,
        .gateways = 1,
        .clock_ns = clock_thread_cpu_ns};
    GameConfig *game = &config.lead.game;
    REQUIRE(valley_file_load("arena", game, &(Error){""}));
    REQUIRE(!game_tools[game->id]->adjust(game, (uint32_t)strtoul(argv[2], NULL, 10), 0));
    Crowd crowd = {local_cluster_create(&config), .rng = rng_for(1, 0, 0)};
    while (crowd.connections.count < seats)
        play(&crowd, 1, MIN(seats - crowd.connections.count, 250));
    play(&crowd, SETTLING_TICKS, 0);

    double quiet_us[ROUNDS], joining_us[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        quiet_us[round] = play(&crowd, TICKS, 0);
        joining_us[round] = play(&crowd, TICKS, JOINS_PER_TICK);
        leave_until(&crowd, seats);
        play(&crowd, 2 * TICKS, 0);
    }
    printf("%.2f\n", (lower_third(joining_us) - lower_third(quiet_us)) / (TICKS * JOINS_PER_TICK));
    local_cluster_destroy(crowd.cluster);
    LIST_FREE(&crowd.message);
    LIST_FREE(&crowd.connections);
    return EXIT_SUCCESS;
}
