/* The swarm's bots and a LocalCluster, a millisecond at a time, with a network between them. */
#include "loadtest/swarm/bot.h"
#include "loadtest/swarm/delay_line.h"
#include "tests/support/seeded.h"
#include "tests/support/test_clients.h"

enum { BOTS = 8, SETTLING_S = 7, MEASURED_S = 10 };

typedef struct {
    Bot bot;
    DelayLine up, down;
} Player;

typedef struct {
    LocalCluster *cluster;
    SlowNetwork network;
    bool in_pairs; /* the bots answer each snapshot, as the first release's did */
    Rng rng;
    Micros now;
    Player players[BOTS]; /* by connection */
    Counters counters;

    /* Since measuring began. */
    Waits waits;
    unsigned messages, uneven; /* from bots; snapshots that showed other than a step a tick */
} Run;

static void on_message(void *context, unsigned gateway, ConnectionId id, Span message) {
    (void)gateway;
    Run *run = context;
    delay_line_put(&run->players[id].down, message,
                   run->now + slow_network_one_way(run->network, &run->rng));
}

static void make_all_inputs_due(Bot *bot, Micros now) {
    while (client_inputs_due(&bot->client) > 0) {
        client_step(&bot->client, bot->input);
        timing_sent(&bot->timing, bot->client.prediction.inputs.newest, now);
    }
}

static void serve(Run *run, ConnectionId id) {
    Player *player = &run->players[id];
    Client *client = &player->bot.client;
    for (Span message; delay_line_take(&player->down, run->now, &message);) {
        uint32_t applied = client->latest.applied;
        if (bot_receive(&player->bot, message, message.size, run->now) == RECEIVED_SNAPSHOT)
            run->uneven += client->latest.applied - applied != TICKS_PER_SNAPSHOT;
    }
    if (run->in_pairs)
        make_all_inputs_due(&player->bot, run->now);
    else
        bot_act(&player->bot, run->now);
    for (Span message; client_next_message(client, &message); run->messages++)
        delay_line_put(&player->up, message,
                       run->now + slow_network_one_way(run->network, &run->rng));
    for (Span message; delay_line_take(&player->up, run->now, &message);)
        local_cluster_send(run->cluster, 0, id, message);
}

static void pass(Run *run, Micros time, bool valley_runs) {
    for (Micros end = run->now + time; run->now < end; run->now += MILLISECONDS(1)) {
        if (valley_runs)
            local_cluster_advance(run->cluster, MILLISECONDS(1));
        for (ConnectionId id = 0; id < BOTS; id++)
            serve(run, id);
    }
}

static void measure(Run *run) {
    pass(run, SECONDS(SETTLING_S), true);
    run->waits = (Waits){0};
    run->messages = run->uneven = 0;
    pass(run, SECONDS(MEASURED_S), true);
    assert_int_equal(run->counters.corrections + run->counters.protocol_errors, 0);
    assert_in_range(run->waits.latency_us.count, BOTS * (MEASURED_S * TICKS_PER_S - 2),
                    BOTS * (MEASURED_S * TICKS_PER_S + 2));
}

static Micros latency(const Run *run, unsigned percentile) {
    return histogram_percentile(&run->waits.latency_us, percentile);
}

static void print_latencies(const Run *run) {
    print_message("p25 %.1f, p50 %.1f, p75 %.1f, p99 %.1f ms; %u uneven\n",
                  (double)latency(run, 25) / 1000, (double)latency(run, 50) / 1000,
                  (double)latency(run, 75) / 1000, (double)latency(run, 99) / 1000, run->uneven);
}

static int set_up(void **state) {
    Run *run = *state = NEW(Run, 1);
    LocalClusterConfig config = test_clients_config("dale", 100, 5);
    config.shards = 1;
    config.timed = true;
    config.listener = (LocalClusterListener){run, .message = on_message};
    run->cluster = local_cluster_create(&config);
    run->rng = rng_for(config.lead.seed, 0, 0);
    for (ConnectionId id = 0; id < BOTS; id++) {
        Bot *bot = &run->players[id].bot;
        bot_init(bot, id, &(SwarmPlan){0}, NULL, &run->counters, &run->waits);
        assert_int_equal(local_cluster_connect(run->cluster, 0, ""), id);
        bot_opened(bot, NULL);
    }
    return 0;
}

static int tear_down(void **state) {
    Run *run = *state;
    local_cluster_destroy(run->cluster);
    for (ConnectionId id = 0; id < BOTS; id++) {
        bot_free(&run->players[id].bot);
        delay_line_clear(&run->players[id].up);
        delay_line_clear(&run->players[id].down);
    }
    free(run);
    return 0;
}

static void assert_inputs_leave_just_in_time(const Run *run, Micros within) {
    for (ConnectionId id = 0; id < BOTS; id++)
        assert_in_range(MILLISECONDS(run->players[id].bot.client.arrival.early_ms), 0, within);
    assert_in_range(run->uneven, 0, run->waits.snapshots / 100);
}

static void with_no_network_an_input_waits_only_for_the_next_snapshot(void **state) {
    Run *run = *state;
    measure(run);
    print_latencies(run);
    assert_inputs_leave_just_in_time(run, MILLISECONDS(4));
    assert_in_range(latency(run, 99), 0, MILLISECONDS(70));
    assert_in_range(run->messages, 1, BOTS * (MEASURED_S * TICKS_PER_S + 1));
}

static void a_newcomer_is_in_step_within_a_second(void **state) {
    Run *run = *state;
    run->network.delay = MILLISECONDS(20);
    pass(run, SECONDS(1), true);
    run->waits = (Waits){0};
    run->uneven = 0;
    pass(run, SECONDS(2), true);
    assert_inputs_leave_just_in_time(run, MILLISECONDS(4));
    assert_in_range(latency(run, 99), 0, MILLISECONDS(70));
}

static void a_slow_network_adds_little_more_than_its_round_trip(void **state) {
    Run *run = *state;
    run->network = (SlowNetwork){MILLISECONDS(80), MILLISECONDS(20)};
    measure(run);
    print_latencies(run);
    assert_inputs_leave_just_in_time(run, MILLISECONDS(12));
    assert_in_range(latency(run, 50), MILLISECONDS(80), MILLISECONDS(150));
}

static void the_clock_follows_a_network_that_changes(void **state) {
    Run *run = *state;
    const unsigned delays_ms[] = {20, 190, 45};
    for (size_t i = 0; i < COUNT_OF(delays_ms); i++) {
        run->network.delay = MILLISECONDS(delays_ms[i]);
        measure(run);
        assert_inputs_leave_just_in_time(run, MILLISECONDS(4));
        assert_in_range(latency(run, 99), 0, MILLISECONDS(delays_ms[i] + 75));
    }
}

static void stalls_leave_no_queue_behind(void **state) {
    Run *run = *state;
    const unsigned stalls_ms[] = {50, 110, 270, 900, 140};
    for (size_t i = 0; i < COUNT_OF(stalls_ms); i++) {
        pass(run, SECONDS(2), true);
        pass(run, MILLISECONDS(stalls_ms[i]), false);
    }
    measure(run);
    assert_inputs_leave_just_in_time(run, MILLISECONDS(4));
    assert_in_range(latency(run, 99), 0, MILLISECONDS(75));
}

static void inputs_that_come_in_pairs_are_taken_one_a_tick(void **state) {
    Run *run = *state;
    run->in_pairs = true;
    measure(run);
    print_latencies(run);
    assert_int_equal(run->uneven, 0);
    assert_true(latency(run, 99) > MILLISECONDS(95));
}

#define ON_A_CLUSTER(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_A_CLUSTER(with_no_network_an_input_waits_only_for_the_next_snapshot),
        ON_A_CLUSTER(a_newcomer_is_in_step_within_a_second),
        ON_A_CLUSTER(a_slow_network_adds_little_more_than_its_round_trip),
        ON_A_CLUSTER(the_clock_follows_a_network_that_changes),
        ON_A_CLUSTER(stalls_leave_no_queue_behind),
        ON_A_CLUSTER(inputs_that_come_in_pairs_are_taken_one_a_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
