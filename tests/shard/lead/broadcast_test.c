/* What gateways are told of the whole valley, when there are several and when it is large. */
#include "shard/lead/broadcast.h"

#include "common/client/bot_player.h"
#include "common/math/vec.h"
#include "shard/lead/lead_state.h"
#include "tests/support/seeded.h"
#include "tests/support/test_clients.h"

static void the_overviews_are_no_larger_in_a_larger_valley(void **state) {
    (void)state;
    for (uint32_t dogs = 15; dogs <= SEATS_MAX; dogs = dogs * 5 / 2) {
        Ledger ledger = {0};
        WorldUpdate update = {.tick = UINT32_MAX, .avatars = dogs};
        for (uint32_t seat = 1; seat <= dogs; seat++)
            LIST_AT(&ledger.seats, seat)->taken = true;
        for (uint32_t i = 0; i < 2 * dogs; i++)
            *LIST_PUSH(&update.summaries) = (Summary){.id = UINT32_MAX / 2 + i, .count = 9};
        Overviews overviews = {0};
        overviews_draw(&overviews, VALLEY_MAX_M / CHUNK_M, &ledger, &update);
        assert_in_range(overviews.overview.count, MIN(30 * dogs, 0.95 * OVERVIEW_BYTES_MAX),
                        OVERVIEW_BYTES_MAX);
        assert_in_range(overviews.small_map.count, MIN(7 * dogs, 0.95 * SMALL_MAP_BYTES_MAX),
                        SMALL_MAP_BYTES_MAX);
        overviews_free(&overviews);
        world_update_free(&update);
        LIST_FREE(&ledger.seats);
    }
}

static Lead *lead_of(const TestClients *group) {
    return local_cluster_lead(group->cluster);
}

static const Summary *some_owned_summary(const TestClients *group, Seat owner) {
    LIST_EACH (summary, &lead_of(group)->broadcast.update.summaries)
        if (summary->owner == owner)
            return summary;
    return NULL;
}

static void look_at(TestClient *user, Vec place, uint8_t wants) {
    client_look(&user->client, (View){VIEW_WIDTH_M, VIEW_HEIGHT_M, wants, true, place});
}

static void a_small_map_comes_each_second_and_shows_what_the_reader_owns_far_off(void **state) {
    (void)state;
    LocalClusterConfig config = test_clients_config("arena", 12000, 51);
    config.gateways = 2;
    TestClients *group = test_clients_create(config);
    TestClient *meg = test_clients_join(group, 1, (Hello){0});
    Seat seat = meg->client.welcome.seat;
    int side = meg->client.world.side;
    BotPlayer bot = {0};
    Observation observation;
    for (unsigned tick = 0; !some_owned_summary(group, seat); tick++) {
        assert_true(tick < 60 * TICKS_PER_S && client_observe(&meg->client, &observation));
        meg->input = bot_player_think(&bot, &observation);
        test_clients_run(group, 1);
    }
    bot_player_free(&bot);
    meg->input = (Input){0};
    look_at(meg, (Vec){0, 0}, WANT_SMALL_MAP);
    TEST_CLIENTS_UNTIL(group, meg->received[SERVER_SMALL_MAP] == 2);
    test_clients_run(group, 2 * TICKS_PER_S);
    assert_int_equal(meg->received[SERVER_SMALL_MAP], 4);
    assert_int_equal(meg->received[SERVER_OVERVIEW], 0);
    assert_true(meg->map_dots.count > 200);

    const Summary *owned = some_owned_summary(group, seat);
    REQUIRE(owned != NULL);
    bool shown = false;
    LIST_EACH (dot, &meg->owned_dots)
        shown |= vec_distance(map_dot_place(side, *dot), owned->place) < 4;
    assert_true(shown);
    test_clients_destroy(group);
}

static void assert_sees_every_summary_in_view(const TestClients *group, const TestClient *user) {
    size_t in_view = 0, seen = 0;
    LIST_EACH (summary, &lead_of(group)->broadcast.update.summaries)
        in_view += !!test_client_chunk(user, chunk_at(user->client.world.side, summary->place));
    LIST_EACH (chunk, &user->client.mirror.chunks)
        seen += chunk->summaries ? chunk->summaries->summaries.count : 0;
    assert_true(in_view > 0);
    assert_int_equal(seen, in_view);
}

static void each_gateway_is_told_of_what_its_players_watch_wherever_they_look(void **state) {
    (void)state;
    Rng rng = rng_announced(52);
    LocalClusterConfig config = test_clients_config("arena", 12000, 52);
    config.gateways = 3;
    TestClients *group = test_clients_create(config);
    for (unsigned gateway = 0; gateway < config.gateways; gateway++)
        test_clients_join(group, gateway, (Hello){0});
    for (int round = 0; round < 4; round++) {
        if (round == 1)
            local_cluster_add_shard(group->cluster);
        if (round == 2) {
            local_cluster_kill_gateway(group->cluster, 0);
            test_clients_drop(group, group->users.items[0]);
            test_clients_reconnect(group, group->users.items[0],
                                   local_cluster_add_gateway(group->cluster));
        }
        LIST_EACH (user, &group->users) {
            Vec way = vec_bearing(rng_between(&rng, 0, TURN));
            look_at(*user, vec_along((Vec){448, 448}, way, 300), 0);
        }
        test_clients_run(group, 7 * TICKS_PER_CENSUS);
        TEST_CLIENTS_UNTIL(group, test_clients_status(group).tick % TICKS_PER_CENSUS == 0);
        size_t watched = 0, in_views = 0;
        LIST_EACH (user, &group->users) {
            assert_sees_every_summary_in_view(group, *user);
            in_views += (*user)->client.mirror.chunks.count;
        }
        LIST_EACH (set, &lead_of(group)->broadcast.watchers->by_chunk)
            watched += (size_t)__builtin_popcountll(*set);
        assert_int_equal(watched, in_views);
    }
    test_clients_destroy(group);
}

static void a_friend_at_another_gateway_is_seen_far_off(void **state) {
    (void)state;
    LocalClusterConfig config = test_clients_config("arena", 100, 53);
    config.gateways = 2;
    TestClients *group = test_clients_create(config);
    TestClient *meg = test_clients_join(group, 0, (Hello){.has_near = true, .near = {448, 100}}),
               *ann = test_clients_join(group, 1, (Hello){.has_near = true, .near = {448, 800}});
    client_look(&meg->client, (View){.wants = WANT_SMALL_MAP});
    client_keep_in_sight(&meg->client, ann->client.welcome.seat);
    ChunkId there = chunk_at(meg->client.world.side, ann->client.latest.avatar.place);
    TEST_CLIENTS_UNTIL(group, test_client_chunk(meg, there));
    assert_int_equal(test_client_chunk(meg, there)->detail->avatars.items[0].id,
                     ann->client.welcome.seat);
    test_clients_destroy(group);
}

/* How many of one gateway's newcomers start in the southern half, out of `each`. */
static unsigned start_south(unsigned gateways_used, unsigned gateway, unsigned each) {
    LocalClusterConfig config = test_clients_config("arena", 100, 54);
    config.gateways = 2;
    config.lead.max_players = 2 * each;
    TestClients *group = test_clients_create(config);
    for (unsigned i = 0; i < gateways_used * each; i++)
        test_clients_connect(group, i % gateways_used, (Hello){.kind = KIND_BOT});
    unsigned south = 0;
    LIST_EACH (user, &group->users) {
        TEST_CLIENTS_UNTIL(group, (*user)->client.seeing);
        south += (*user)->gateway == gateway && (*user)->client.latest.avatar.place.y > 448;
    }
    test_clients_destroy(group);
    return south;
}

static void a_gateways_players_start_together_unless_it_has_nearly_all_of_them(void **state) {
    (void)state;
    assert_int_equal(start_south(2, 0, 100), 100);
    assert_int_equal(start_south(2, 1, 100), 0);
    assert_in_range(start_south(1, 0, 600), 270, 360);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_overviews_are_no_larger_in_a_larger_valley),
        cmocka_unit_test(a_small_map_comes_each_second_and_shows_what_the_reader_owns_far_off),
        cmocka_unit_test(each_gateway_is_told_of_what_its_players_watch_wherever_they_look),
        cmocka_unit_test(a_friend_at_another_gateway_is_seen_far_off),
        cmocka_unit_test(a_gateways_players_start_together_unless_it_has_nearly_all_of_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
