/* The pasture in a whole cluster, with real clients. */
#include "common/games/sheep/ai/hand_ai.h"

#include "common/games/sheep/region/sheep_region.h"
#include "common/games/sheep/valley/valley.h"
#include "common/math/vec.h"
#include "loadtest/bench/bench.h"
#include "tests/support/seeded.h"
#include "tests/support/test_clients.h"

static const char *const HABITS[HABIT_COUNT] = {"both", "carrying", "tossing"};

static void think(TestClient *user, HandAi *hand_ai, const AiConfig *config) {
    Observation observation;
    const char *reason;
    if (client_observe(&user->client, &observation) && observation.tick != hand_ai->tick)
        user->input = hand_ai_think(hand_ai, config, &observation, &reason);
}

/* A player who thinks once a snapshot, and steps as that says at its next turn. */
static void play(TestClients *group, TestClient *user, HandAi *hand_ai, const AiConfig *config) {
    test_clients_run(group, TICKS_PER_SNAPSHOT);
    think(user, hand_ai, config);
}

static uint32_t score_of(Habit habit, Skill skill, uint32_t seed, Tick ticks) {
    LocalClusterConfig config = test_clients_config("pasture", 0, seed);
    config.shards = 1;
    TestClients *group = test_clients_create(config);
    TestClient *user = test_clients_join(group, 0, (Hello){0});
    HandAi hand_ai = {.habit = habit};
    while (user->client.latest.tick < ticks)
        play(group, user, &hand_ai, &(AiConfig){.seed = seed, .skill = skill});
    uint32_t score = user->client.latest.score;
    assert_int_equal(user->client.prediction.corrections, 0);
    test_clients_destroy(group);
    return score;
}

/* PASTURE_DAYS=20 plays more of them, at every skill. */
static void carrying_and_tossing_together_beat_either_alone(void **state) {
    enum { DAY_S = 300 };
    (void)state;
    SKIP_STATISTICS_UNDER_SANITIZERS();
    const char *chosen = getenv("PASTURE_DAYS");
    uint32_t days = chosen ? (uint32_t)strtoul(chosen, NULL, 10) : 4;
    for (Skill skill = chosen ? SKILL_SHARP : SKILL_FAIR;
         skill <= (chosen ? SKILL_EASY : SKILL_FAIR); skill++) {
        uint32_t scores[HABIT_COUNT] = {0};
        for (Habit habit = 0; habit < HABIT_COUNT; habit++) {
            for (uint32_t day = 1; day <= days; day++)
                scores[habit] += score_of(habit, skill, day, DAY_S * TICKS_PER_S);
            print_message("skill %d, %s: %.1f sheep a minute\n", skill, HABITS[habit],
                          scores[habit] * 60.0 / (days * DAY_S));
        }
        assert_true(scores[HABIT_MIXED] > scores[HABIT_CARRY]);
        assert_true(scores[HABIT_MIXED] > scores[HABIT_TOSS]);
    }
}

typedef struct {
    Sheep sheep;
    unsigned shard;
} Found;

static const Vec FOLD = {192, 192};

typedef bool Wanted(const Sheep *sheep, unsigned shard, uint32_t key);

static bool find(TestClients *group, unsigned shards, Wanted *wanted, uint32_t key, Found *found) {
    unsigned matches = 0;
    for (unsigned shard = 0; shard < shards; shard++) {
        Node *node = local_cluster_node(group->cluster, shard);
        const Region *region = node ? shard_region(node->shard) : NULL;
        for (ChunkId chunk = 0; region && chunk < region->map.owners.count; chunk++) {
            for (size_t i = 0; i < sheep_of(region)->herds[chunk].count; i++) {
                Sheep sheep = herd_get(&sheep_of(region)->herds[chunk], i);
                if (wanted(&sheep, shard, key) && matches++ == 0)
                    *found = (Found){sheep, shard};
            }
        }
    }
    return matches == 1;
}

static bool has_id(const Sheep *sheep, unsigned shard, uint32_t id) {
    (void)shard;
    return sheep->id == id;
}

static bool is_held_by(const Sheep *sheep, unsigned shard, uint32_t seat) {
    (void)shard;
    return look_lift(sheep->look) == LIFT_HELD && sheep->mark == seat;
}

static bool is_high_over_a_follower(const Sheep *sheep, unsigned shard, uint32_t ticks_left) {
    return shard > 0 && look_lift(sheep->look) == lift_flying(ticks_left) &&
           vec_distance(sheep_place(sheep), FOLD) > 25;
}

static void a_shard_killed_in_mid_flight_changes_nothing_of_the_flight(void **state) {
    enum { SHARDS = 4, TICKS_LEFT = 12 };
    (void)state;
    Found landed[2] = {0};
    for (unsigned kills = 0; kills < 2; kills++) {
        LocalClusterConfig config = test_clients_config("pasture", 0, 3);
        config.shards = SHARDS;
        config.lead.house_dogs = 40;
        TestClients *group = test_clients_create(config);
        Found flying;
        test_clients_run(group, 5 * TICKS_PER_S);
        TEST_CLIENTS_UNTIL(group,
                           find(group, SHARDS, is_high_over_a_follower, TICKS_LEFT, &flying));
        const Ledger *ledger = lead_ledger(local_cluster_lead(group->cluster));
        Tick lands_at = ledger->tick + TICKS_LEFT;
        if (kills)
            local_cluster_kill_shard(group->cluster, flying.shard);
        TEST_CLIENTS_UNTIL(group, ledger->tick >= lands_at);
        assert_true(find(group, SHARDS, has_id, flying.sheep.id, &landed[kills]));
        assert_int_equal(look_lift(landed[kills].sheep.look), LIFT_DAZED);
        Status status = test_clients_status(group);
        assert_int_equal(status.loose + status.home, status.spawned);
        test_clients_destroy(group);
    }
    assert_true(landed[0].sheep.x == landed[1].sheep.x && landed[0].sheep.y == landed[1].sheep.y);
    assert_int_equal(landed[0].sheep.mark, landed[1].sheep.mark);
}

static void a_holder_who_disconnects_sets_the_sheep_down_and_keeps_the_seat(void **state) {
    (void)state;
    TestClients *group = test_clients_create(test_clients_config("pasture", 0, 4));
    TestClient *user = test_clients_join(group, 0, (Hello){0});
    Seat seat = user->client.welcome.seat;
    HandAi hand_ai = {.habit = HABIT_CARRY};
    Found held, found;
    while (!find(group, 2, is_held_by, seat, &held)) {
        assert_true(user->client.latest.tick < 30 * TICKS_PER_S);
        play(group, user, &hand_ai, &(AiConfig){0});
    }
    test_clients_drop(group, user);
    TEST_CLIENTS_UNTIL(group, find(group, 2, has_id, held.sheep.id, &found) &&
                                  look_lift(found.sheep.look) == LIFT_NONE);
    test_clients_reconnect(group, user, 0);
    TEST_CLIENTS_UNTIL(group, user->client.seeing);
    assert_true(user->client.welcome.resumed);
    test_clients_destroy(group);
}

static void house_hands_work_different_sides_of_the_fold(void **state) {
    enum { HANDS = 3 };
    (void)state;
    LocalClusterConfig config = test_clients_config("pasture", 0, 7);
    config.lead.house_dogs = HANDS;
    TestClients *group = test_clients_create(config);
    Vec sides[HANDS + 1] = {0};
    for (unsigned looks = 0; looks < 200; looks++) {
        test_clients_run(group, 10);
        Found held;
        for (Seat seat = 1; seat <= (Seat)HANDS; seat++)
            if (find(group, 2, is_held_by, seat, &held))
                sides[seat] = vec_add(sides[seat], vec_sub(sheep_place(&held.sheep), FOLD));
    }
    for (Seat seat = 1; seat <= (Seat)HANDS; seat++)
        assert_true(vec_dot(vec_unit(sides[seat]), vec_unit(sides[seat % HANDS + 1])) < 0.5f);
    test_clients_destroy(group);
}

static void the_supply_follows_the_hands(void **state) {
    (void)state;
    const uint32_t crowds[] = {1, 150};
    for (size_t i = 0; i < COUNT_OF(crowds); i++) {
        LocalClusterConfig config = test_clients_config("pasture", 0, 5);
        const SupplyRules *rules = &valley_of(&config.lead.game)->supply;
        config.lead.house_dogs = crowds[i];
        TestClients *group = test_clients_create(config);
        test_clients_run(group, 30 * TICKS_PER_S);
        Status status = test_clients_status(group);
        uint32_t wanted = MAX(crowds[i], rules->least_dogs) * rules->sheep_per_dog;
        assert_in_range(status.loose, wanted * 9 / 10, wanted * 11 / 10);
        assert_true(status.home >= crowds[i]);
        test_clients_destroy(group);
    }
}

static void the_bench_has_one_hash_with_sheep_carried_and_thrown_across_borders(void **state) {
    (void)state;
    BenchConfig config = {.game = test_clients_config("pasture", 0, 6).lead.game,
                          .house_dogs = 80,
                          .ticks = 300,
                          .gateways = 1,
                          .seed = 6};
    uint64_t hash = 0, carried = 0;
    for (config.shards = 1; config.shards <= 8; config.shards++) {
        for (int scalar = 0; scalar < 2; scalar++) {
            config.simd = scalar ? SIMD_OFF : SIMD_AUTO;
            BenchResult result;
            bench_run(&config, &result);
            hash = hash ? hash : result.hash;
            assert_int_equal(result.hash, hash);
            assert_true(result.status.home > 0);
            carried += result.carried_across;
            assert_int_equal(result.thrown_across > 0, config.shards > 1);
        }
    }
    /* Sheep are carried straight at the fold, and so along a border that runs through it. */
    assert_true(carried > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(carrying_and_tossing_together_beat_either_alone),
        cmocka_unit_test(a_shard_killed_in_mid_flight_changes_nothing_of_the_flight),
        cmocka_unit_test(a_holder_who_disconnects_sets_the_sheep_down_and_keeps_the_seat),
        cmocka_unit_test(house_hands_work_different_sides_of_the_fold),
        cmocka_unit_test(the_supply_follows_the_hands),
        cmocka_unit_test(the_bench_has_one_hash_with_sheep_carried_and_thrown_across_borders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
