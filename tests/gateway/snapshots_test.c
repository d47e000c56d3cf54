/* What players and house dogs are sent, through a LocalCluster. */
#include "common/math/vec.h"

#include "common/games/sheep/valley/valley.h"
#include "tests/support/seeded.h"
#include "tests/support/test_clients.h"

/* Among the sheep that the crowd valley keeps round its fold. */
static const Hello in_the_crowd = {.has_near = true, .near = {448, 448 + 115}};

static LocalClusterConfig crowd(uint32_t sheep, uint32_t house_dogs) {
    LocalClusterConfig config = test_clients_config("crowd", sheep, 21);
    valley_of(&config.lead.game)->supply.crowd_share = 1;
    config.lead.house_dogs = house_dogs;
    config.lead.house_within_m = 150;
    return config;
}

static GatewayCounts counts(const TestClients *group) {
    return gateway_counts(local_cluster_gateway(group->cluster, 0));
}

static void assert_same_tracks(const Tracks *a, const Tracks *b) {
    assert_int_equal(a->count, b->count);
    for (size_t i = 0; i < a->count; i++) {
        const Track *one = &a->items[i], *other = &b->items[i];
        assert_true(one->id == other->id && one->x == other->x && one->y == other->y);
        assert_memory_equal(one->traits, other->traits, sizeof one->traits);
    }
}

/* No two dogs start on one spot, so those who are to see the same ask for the same view. */
static TestClient *join_with_fixed_view(TestClients *group, unsigned gateway, uint8_t wants) {
    TestClient *user = test_clients_connect(group, gateway, in_the_crowd);
    client_look(&user->client, (View){VIEW_WIDTH_M, VIEW_HEIGHT_M, .wants = wants,
                                      .has_centre = true, .centre = in_the_crowd.near});
    TEST_CLIENTS_UNTIL(group, user->client.seeing);
    return user;
}

static void assert_same_entities(const TestClient *a, const TestClient *b) {
    assert_int_equal(a->client.latest.tick, b->client.latest.tick);
    assert_true(test_client_sheep(a) > 0);
    assert_int_equal(test_client_sheep(a), test_client_sheep(b));
    LIST_EACH (seen, &a->client.mirror.chunks) {
        const SeenChunk *other = test_client_chunk(b, seen->chunk);
        REQUIRE(other && other->detail && seen->detail);
        assert_same_tracks(&seen->detail->entities, &other->detail->entities);
        assert_same_tracks(&seen->detail->avatars, &other->detail->avatars);
    }
}

static void a_crowd_is_sent_up_to_the_limit_and_summarised_beyond(void **state) {
    (void)state;
    enum { SNAPSHOTS = 60 };
    TestClients *group = test_clients_create(crowd(9000, 40));
    TestClient *meg = test_clients_join(group, 0, in_the_crowd);
    TEST_CLIENTS_UNTIL(group, test_clients_status(group).loose > 8500);
    test_clients_run(group, 20);
    meg->input = (Input){.aim_x = 3 * AIM_UNITS_PER_M};

    size_t sent = 0, summarised = 0, chunks_beyond = 0;
    uint64_t bytes_before = meg->bytes;
    for (int snapshot = 0; snapshot < SNAPSHOTS; snapshot++) {
        test_clients_run(group, TICKS_PER_SNAPSHOT);
        assert_in_range(test_client_sheep(meg), 1, VIEW_ENTITIES_MAX);
        sent += test_client_sheep(meg);
        LIST_EACH (seen, &meg->client.mirror.chunks) {
            REQUIRE(seen->summaries);
            chunks_beyond += !seen->detail;
            LIST_EACH (flock, &seen->summaries->summaries)
                summarised += seen->detail ? 0 : flock->traits[SUMMARY_COUNT];
        }
        ChunkId own =
            chunk_at(layout_of(&meg->client.world)->side, meg->client.latest.avatar.place);
        assert_non_null(test_client_chunk(meg, own)->detail);
    }
    uint64_t kbps = (meg->bytes - bytes_before) * 8 * 15 / SNAPSHOTS / 1000;
    print_message("%zu sheep, %zu summarised, %u kbps\n", sent / SNAPSHOTS, summarised / SNAPSHOTS,
                  (unsigned)kbps);
    /* A flock counts where its centre is, which for the largest may be out of view. */
    assert_true(sent / SNAPSHOTS > 1000 && chunks_beyond / SNAPSHOTS >= 3 && summarised > 0);
    assert_true(kbps <= 165);
    assert_true(meg->client.mirror.verified > 0);
    assert_int_equal(counts(group).repairs, 0);
    test_clients_destroy(group);
}

static void two_gateways_show_the_same_valley_as_shards_come_and_go(void **state) {
    (void)state;
    LocalClusterConfig config = crowd(1000, 30);
    config.gateways = 2;
    TestClients *group = test_clients_create(config);
    TestClient *one = join_with_fixed_view(group, 0, 0), *other = join_with_fixed_view(group, 1, 0);
    test_clients_run(group, 20);
    for (int round = 0; round < 8; round++) {
        if (round == 1)
            local_cluster_add_shard(group->cluster);
        if (round == 5)
            local_cluster_kill_shard(group->cluster, 1);
        unsigned snapshots = one->received[SERVER_SNAPSHOT];
        TEST_CLIENTS_UNTIL(group, one->received[SERVER_SNAPSHOT] >= snapshots + 15);
        assert_same_entities(one, other);
    }
    assert_true(one->client.mirror.verified > 0 && other->client.mirror.verified > 0);
    assert_int_equal(one->received[SERVER_WELCOME], 1);
    assert_int_equal(one->client.prediction.corrections + counts(group).repairs, 0);
    test_clients_destroy(group);
}

static void a_slow_reader_is_skipped_and_then_right_again(void **state) {
    (void)state;
    TestClients *group = test_clients_create(crowd(1000, 30));
    TestClient *quick = join_with_fixed_view(group, 0, 0);
    TestClient *slow = join_with_fixed_view(group, 0, WANTS_ALL);
    test_clients_run(group, 20);

    unsigned snapshots = slow->received[SERVER_SNAPSHOT];
    slow->stalled = true;
    TEST_CLIENTS_UNTIL(group, counts(group).skipped > 0);
    assert_int_equal(slow->received[SERVER_SNAPSHOT], snapshots + SNAPSHOTS_UNACKED_MAX);
    uint64_t bytes = slow->bytes;
    test_clients_run(group, 90);
    assert_int_equal(slow->bytes, bytes);
    slow->stalled = false;
    TEST_CLIENTS_UNTIL(group, slow->bytes > bytes);
    assert_same_entities(quick, slow);

    bytes = slow->bytes;
    gateway_backed_up(local_cluster_gateway(group->cluster, 0), slow->id, true);
    Wire wire = test_clients_compose(group, CLIENT_WHO);
    who_wire(&wire, &(Seats){0});
    test_clients_send(group, slow);
    test_clients_run(group, TICKS_PER_SNAPSHOT);
    assert_int_equal(slow->bytes, bytes);
    gateway_backed_up(local_cluster_gateway(group->cluster, 0), slow->id, false);
    test_clients_run(group, TICKS_PER_SNAPSHOT);
    assert_same_entities(quick, slow);
    assert_int_equal(slow->client.prediction.corrections, 0);
    test_clients_destroy(group);
}

/* Mirrors that share their decoding go by the tick, and would apply a late delta twice. */
static void clients_that_share_a_decode_cache_stay_right_when_one_is_skipped(void **state) {
    (void)state;
    TestClients *group = test_clients_create(crowd(1000, 30));
    DecodeCache decode_cache = {0};
    TestClient *quick = test_clients_connect(group, 0, in_the_crowd),
               *slow = test_clients_connect(group, 0, in_the_crowd);
    client_opened(&quick->client, &decode_cache);
    client_opened(&slow->client, &decode_cache);
    test_clients_run(group, 20);
    for (unsigned round = 0; round < 40; round++) {
        gateway_backed_up(local_cluster_gateway(group->cluster, 0), slow->id, true);
        test_clients_run(group, TICKS_PER_SNAPSHOT * (1 + round % 3));
        gateway_backed_up(local_cluster_gateway(group->cluster, 0), slow->id, false);
        test_clients_run(group, TICKS_PER_SNAPSHOT * 2);
    }
    assert_true(counts(group).skipped >= 40);
    assert_true(quick->client.mirror.verified > 20);
    test_clients_destroy(group);
    decode_cache_free(&decode_cache);
}

static void a_reader_that_never_catches_up_is_sent_away(void **state) {
    (void)state;
    TestClients *group = test_clients_create(test_clients_config("dale", 30, 22));
    TestClient *mute = test_clients_join(group, 0, (Hello){0});
    gateway_backed_up(local_cluster_gateway(group->cluster, 0), mute->id, true);
    test_clients_run(group, (SKIPPED_MAX_S - 1) * TICKS_PER_S);
    assert_true(mute->connected);
    TEST_CLIENTS_UNTIL(group, !mute->connected);
    assert_int_equal(mute->client.farewell.reason, FAREWELL_TOO_SLOW);
    test_clients_destroy(group);
}

static void the_overview_and_standings_go_to_those_who_want_them(void **state) {
    (void)state;
    LocalClusterConfig config = test_clients_config("dale", 300, 23);
    config.lead.day_ticks = 12 * TICKS_PER_S;
    TestClients *group = test_clients_create(config);
    TestClient *plain = test_clients_join(group, 0, (Hello){0}),
               *wanting = test_clients_join(group, 0, in_the_crowd);
    client_look(&wanting->client,
                (View){VIEW_WIDTH_M, VIEW_HEIGHT_M, .wants = WANTS_ALL & ~WANT_RANKS});
    TEST_CLIENTS_UNTIL(group, wanting->client.standings.avatars == 2);

    unsigned overviews = wanting->received[SERVER_OVERVIEW],
             standings = wanting->received[SERVER_STANDINGS];
    test_clients_run(group, 6 * TICKS_PER_S);
    assert_int_equal(wanting->received[SERVER_OVERVIEW], overviews + 6);
    assert_int_equal(wanting->received[SERVER_STANDINGS], standings); /* nobody has scored */
    assert_int_equal(plain->received[SERVER_OVERVIEW] + plain->received[SERVER_STANDINGS], 0);

    uint32_t sheep = 0;
    LIST_EACH (flock, &wanting->overview.summaries)
        sheep += flock->count;
    assert_int_equal(sheep, test_clients_status(group).loose);
    assert_int_equal(wanting->overview.avatars.count, 2);
    assert_int_equal(wanting->overview.avatars.items[1].x, (int)in_the_crowd.near.x);

    uint32_t day = plain->client.latest.day.number;
    TEST_CLIENTS_UNTIL(group, plain->client.latest.day.number == day + 1);
    assert_int_equal(plain->received[SERVER_STANDINGS], 1);
    assert_true(plain->client.standings.final && plain->client.standings.day == day);
    TestClient *late = test_clients_join(group, 0, (Hello){0});
    assert_int_equal(late->received[SERVER_STANDINGS], 0);
    test_clients_destroy(group);
}

static void house_dogs_play_alike_on_any_shards_counted_or_not(void **state) {
    (void)state;
    uint64_t hashes[3];
    for (unsigned trial = 0; trial < COUNT_OF(hashes); trial++) {
        LocalClusterConfig config = crowd(1000, 40);
        config.shards = 1 + 2 * trial;
        config.house_snapshots = trial == 1;
        TestClients *group = test_clients_create(config);
        test_clients_run(group, 200);
        hashes[trial] = local_cluster_hash(group->cluster);
        assert_int_equal(counts(group).snapshots > 40 * 90, config.house_snapshots);

        TestClient *watcher = test_clients_join(group, 0, (Hello){.kind = KIND_WATCHER});
        client_look(&watcher->client, (View){.width_m = VIEW_MAX_M, .height_m = VIEW_MAX_M});
        test_clients_run(group, 10);
        size_t marked = 0;
        LIST_EACH (seen, &watcher->client.mirror.chunks) {
            LIST_EACH (flock, &seen->summaries->summaries)
                marked += flock->traits[SUMMARY_OWNER] != SEAT_NONE;
        }
        assert_true(marked > 0);
        test_clients_destroy(group);
    }
    assert_true(hashes[0] == hashes[1] && hashes[0] == hashes[2]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_is_sent_up_to_the_limit_and_summarised_beyond),
        cmocka_unit_test(two_gateways_show_the_same_valley_as_shards_come_and_go),
        cmocka_unit_test(a_slow_reader_is_skipped_and_then_right_again),
        cmocka_unit_test(clients_that_share_a_decode_cache_stay_right_when_one_is_skipped),
        cmocka_unit_test(a_reader_that_never_catches_up_is_sent_away),
        cmocka_unit_test(the_overview_and_standings_go_to_those_who_want_them),
        cmocka_unit_test(house_dogs_play_alike_on_any_shards_counted_or_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
