/* What a player is sent of a crowd: a sample that does not grow, and the few who matter to them. */
#include "common/client/bot_player.h"
#include "common/games/sheep/world/hand_rules.h"
#include "common/games/sheep/world/traits.h"
#include "common/math/vec.h"
#include "gateway/cache/crowd.h"
#include "proto/cluster/feed.h"
#include "tests/support/seeded.h"
#include "tests/support/test_clients.h"

typedef struct {
    size_t shown, more, extra_avatars, extra_entities;
    uint64_t digest; /* of the seats that are shown */
} Count;

static Count count_seen(const TestClient *user) {
    Count count = {0};
    LIST_EACH (seen, &user->client.mirror.chunks) {
        if (seen->extra) {
            count.extra_avatars += seen->detail->avatars.count;
            count.extra_entities += seen->detail->entities.count;
        } else if (seen->detail) {
            count.shown += seen->detail->avatars.count;
            count.more += seen->more;
            LIST_EACH (avatar, &seen->detail->avatars)
                count.digest += hash_add(0, avatar->id);
        }
    }
    return count;
}

/* How many times it is shown that seat's avatar, within a step or two of where that really is. */
static unsigned times_seen(const TestClient *user, const TestClient *whom) {
    Observation observation;
    assert_true(client_observe(&user->client, &observation));
    unsigned times = 0;
    for (DetailWalk seen = {.observation = &observation}; detail_walk_next(&seen);)
        LIST_EACH (avatar, &seen.detail->avatars)
            times += avatar->id == whom->client.welcome.seat &&
                     vec_distance(detail_place(seen.corner, avatar),
                                  whom->client.latest.avatar.place) < 1;
    return times;
}

static TestClients *crowd_of(uint32_t house_dogs, const char *valley, uint32_t sheep) {
    LocalClusterConfig config = test_clients_config(valley, sheep, 41);
    config.lead.house_dogs = config.lead.max_players = house_dogs;
    config.lead.house_within_m = 40;
    return test_clients_create(config);
}

static double kbps_at_the_fold(uint32_t house_dogs, const char *valley, uint32_t sheep) {
    enum { SECONDS = 2 };
    TestClients *group = crowd_of(house_dogs, valley, sheep);
    TestClient *watcher = test_clients_join(group, 0, (Hello){.kind = KIND_WATCHER});
    test_clients_run(group, 3 * TICKS_PER_S);
    watcher->bytes = 0;
    test_clients_run(group, SECONDS * TICKS_PER_S);
    Count count = count_seen(watcher);
    uint32_t shown = crowd_shown(&watcher->client.world);
    assert_in_range(count.shown, shown / 2, 2 * shown);
    assert_in_range(count.shown + count.more, house_dogs / 4, house_dogs);
    assert_true(watcher->client.mirror.verified > 0);
    double kbps = (double)watcher->bytes * 8 / 1000 / SECONDS;
    print_message("%u in the %s: %.0f kbps\n", house_dogs, valley, kbps);
    test_clients_destroy(group);
    return kbps;
}

static void four_times_the_dogs_cost_a_player_no_more(void **state) {
    (void)state;
    assert_true(kbps_at_the_fold(2400, "arena", 300) < 1.2 * kbps_at_the_fold(600, "arena", 300));
}

/* More hands stir more of the sheep in view, so here there is a ceiling and no ratio. */
static void two_thousand_hands_cost_under_150_kbps(void **state) {
    (void)state;
    assert_true(kbps_at_the_fold(2000, "pasture", 6000) < 150);
}

static void a_hand_that_is_left_out_sees_itself_and_its_sheep_and_scores(void **state) {
    (void)state;
    TestClients *group = crowd_of(500, "pasture", 6000);
    test_clients_run(group, 2 * TICKS_PER_S);
    TestClient *player;
    do
        player = test_clients_join(group, 0, (Hello){.has_near = true, .near = {200, 200}});
    while (crowd_turn(player->client.welcome.seat) < 0.8f);
    test_clients_run(group, TICKS_PER_CENSUS);
    BotPlayer bot = {0};
    size_t extra_entities = 0;
    for (unsigned tick = 0; player->client.latest.score == 0 || extra_entities == 0; tick++) {
        assert_true(tick < 60 * TICKS_PER_S);
        assert_int_equal(times_seen(player, player), 1);
        extra_entities += count_seen(player).extra_entities;
        Observation observation;
        assert_true(client_observe(&player->client, &observation));
        player->input = bot_player_think(&bot, &observation);
        test_clients_run(group, TICKS_PER_SNAPSHOT);
    }
    bot_player_free(&bot);
    test_clients_destroy(group);
}

static void
a_standing_crowd_is_counted_exactly_and_a_friend_is_seen_in_it_or_far_off(void **state) {
    (void)state;
    enum { DOGS = 800 };
    const Hello on_the_spot = {.has_near = true, .near = {400, 300}};
    LocalClusterConfig config = test_clients_config("arena", 100, 42);
    config.lead.max_players = DOGS + 1;
    TestClients *group = test_clients_create(config);
    TestClient *far = test_clients_join(group, 0, (Hello){.has_near = true, .near = {500, 700}});
    for (unsigned i = 0; i < DOGS; i++)
        test_clients_connect(group, 0, on_the_spot);
    TEST_CLIENTS_UNTIL(group, test_clients_status(group).players == DOGS + 1);
    test_clients_run(group, TICKS_PER_CENSUS);
    TestClient *left_out[2];
    size_t found = 0;
    LIST_EACH (each, &group->users) {
        /* The first to come are moved apart, into chunks with too few to be thinned. */
        bool in_the_thick = vec_distance((*each)->client.latest.avatar.place, on_the_spot.near) < 1;
        if (in_the_thick && found < 2 && crowd_turn((*each)->client.welcome.seat) > 0.9f)
            left_out[found++] = *each;
        else
            (*each)->stalled = *each != far;
    }
    REQUIRE(found == 2);
    TestClient *player = left_out[0], *friend = left_out[1];
    test_clients_run(group, 2 * TICKS_PER_CENSUS);

    Count first = count_seen(player);
    assert_in_range(first.shown, CROWD_SHOWN * 3 / 4, CROWD_SHOWN * 3 / 2);
    assert_int_equal(first.shown + first.more, DOGS);
    assert_true(times_seen(player, player) == 1 && times_seen(player, friend) == 0);
    client_keep_in_sight(&player->client, friend->client.welcome.seat);
    TEST_CLIENTS_UNTIL(group, times_seen(player, friend) == 1);
    for (unsigned tick = 0; tick < TICKS_PER_S; tick++, test_clients_run(group, 1)) {
        Count now = count_seen(player);
        assert_true(now.digest == first.digest && now.more == first.more && now.extra_avatars == 2);
        assert_int_equal(count_seen(friend).digest, first.digest);
    }
    test_clients_drop(group, player);
    test_clients_reconnect(group, player, 0);
    TEST_CLIENTS_UNTIL(group, player->client.seeing && times_seen(player, friend) == 1);
    client_keep_in_sight(&player->client, far->client.welcome.seat);
    TEST_CLIENTS_UNTIL(group, times_seen(player, far) == 1);

    LIST_EACH (each, &group->users) {
        if ((*each)->stalled) {
            test_clients_compose(group, CLIENT_GOODBYE);
            test_clients_send(group, *each);
        }
    }
    TEST_CLIENTS_UNTIL(group, count_seen(player).shown == 2 && count_seen(player).more == 0);
    assert_true(times_seen(player, player) == 1 && times_seen(player, friend) == 1);
    test_clients_destroy(group);
}

static bool has_track(const Tracks *tracks, uint32_t id) {
    LIST_EACH (track, tracks)
        if (track->id == id)
            return true;
    return false;
}

static void everybody_is_shown_a_raider_and_what_an_older_client_has_lifted(void **state) {
    (void)state;
    enum { HANDS = 2000, RAIDER = 8, OLDER = 21, ANYBODY = 42 };
    ChunkCache cache = {0};
    chunk_cache_reset(&cache, 1);
    chunk_cache_want(&cache, 0);
    CachedChunk *chunk = cache.chunks.items;
    chunk->source = LEAD_NODE;
    for (uint32_t seat = 1; seat <= HANDS; seat++) {
        ChunkState *whole = &chunk->layers[CHUNK_DETAIL].state;
        *LIST_PUSH(&whole->avatars) = (Track){.id = seat};
        detail_track_set(LIST_PUSH(&whole->entities), seat, (Vec){0, 0}, seat,
                         look_with_lift(0, LIFT_HELD));
    }
    const ChunkState *sent = &chunk->thinned.state;
    const World world = {.grabbing = true};
    Crowd crowd = {0};
    crowd_thin(&crowd, &cache, &world, &(WorldUpdate){0});
    assert_false(has_track(&sent->avatars, RAIDER) || has_track(&sent->entities, OLDER));

    SeatAlert raid = {ANYBODY, {.rival = RAIDER}};
    bit_set(&crowd.lifts_shown, OLDER);
    crowd_thin(&crowd, &cache, &world, &(WorldUpdate){.alerts = {&raid, 1, 1}});
    assert_true(has_track(&sent->avatars, RAIDER) && has_track(&sent->entities, OLDER));
    assert_false(has_track(&sent->avatars, ANYBODY) || has_track(&sent->entities, ANYBODY));
    assert_int_equal(sent->entities.count, sent->avatars.count + 1);
    crowd_free(&crowd);
    chunk_cache_free(&cache);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_times_the_dogs_cost_a_player_no_more),
        cmocka_unit_test(two_thousand_hands_cost_under_150_kbps),
        cmocka_unit_test(a_hand_that_is_left_out_sees_itself_and_its_sheep_and_scores),
        cmocka_unit_test(a_standing_crowd_is_counted_exactly_and_a_friend_is_seen_in_it_or_far_off),
        cmocka_unit_test(everybody_is_shown_a_raider_and_what_an_older_client_has_lifted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
