/* The first promise: one valley, bit for bit, however it is shared out. */
#include "tests/support/seeded.h"

#include "common/games/sheep/valley/valley.h"
#include "shard/lead/lead_state.h"
#include "tests/support/game_list.h"
#include "tests/support/test_clients.h"

enum { TICKS = 240, DAY_TICKS = 150 };

/* A crowd at the middle, where borders meet, with house dogs that steer by what they are sent. */
static LocalClusterConfig busy(unsigned shards, uint32_t seed) {
    LocalClusterConfig config = test_clients_config("crowd", 1500, seed);
    config.shards = shards;
    valley_of(&config.lead.game)->supply.crowd_share = 0.8f;
    config.lead.house_dogs = 60;
    config.lead.house_within_m = 150;
    config.lead.day_ticks = DAY_TICKS;
    return config;
}

static Status status_of(LocalCluster *cluster) {
    Status status;
    lead_status(local_cluster_lead(cluster), &status);
    return status;
}

static void run(LocalCluster *cluster, unsigned ticks) {
    for (; ticks > 0; ticks--) {
        local_cluster_tick(cluster);
        Status status = status_of(cluster);
        assert_int_equal(status.spawned, status.loose + status.home);
    }
}

static uint64_t hash_of(LocalClusterConfig config) {
    LocalCluster *cluster = local_cluster_create(&config);
    run(cluster, TICKS);
    Status status = status_of(cluster);
    assert_int_equal(status.tick, TICKS);
    assert_int_equal(status.day, 2);
    assert_int_equal(status.recoveries, 0);
    assert_true(config.shards == 1 || status.chunks_moved > 0);
    for (unsigned shard = 0; shard < config.shards; shard++)
        assert_true(config.shards == 1 ||
                    shard_region(local_cluster_node(cluster, shard)->shard)->crossings.all > 0);
    uint64_t hash = local_cluster_hash(cluster);
    local_cluster_destroy(cluster);
    return hash;
}

static void one_to_eight_shards_give_one_hash_while_borders_move(void **state) {
    (void)state;
    uint32_t seed = seed_announced(3);
    uint64_t alone = hash_of(busy(1, seed));
    for (unsigned shards = 2; shards <= 8; shards++) {
        LocalClusterConfig config = busy(shards, seed);
        config.simd = (Simd)(shards % 3);
        assert_int_equal(hash_of(config), alone);
    }
    assert_int_not_equal(hash_of(busy(1, seed + 1)), alone);
}

static void a_valley_with_three_folds_gives_one_hash_too(void **state) {
    (void)state;
    LocalClusterConfig config = busy(1, seed_announced(5));
    valley_resize(valley_of(&config.lead.game), 1536);
    assert_int_equal(valley_of(&config.lead.game)->folds, 3);
    uint64_t alone = hash_of(config);
    config.shards = 5;
    config.simd = SIMD_OFF;
    assert_int_equal(hash_of(config), alone);
}

static void the_hash_stops_agreeing_when_the_ghost_margin_is_too_small(void **state) {
    (void)state;
    uint32_t seed = seed_announced(3);
    uint64_t right = hash_of(busy(1, seed));
    sheep_margin_cut_m = 4;
    uint64_t alone = hash_of(busy(1, seed)), shared = hash_of(busy(8, seed));
    sheep_margin_cut_m = 0;
    assert_int_equal(alone, right);
    assert_int_not_equal(shared, right);
}

static void shards_that_join_drain_and_die_leave_no_trace(void **state) {
    (void)state;
    uint32_t seed = seed_announced(4);
    LocalClusterConfig config = busy(2, seed);
    LocalCluster *cluster = local_cluster_create(&config);
    run(cluster, 20);
    unsigned third = local_cluster_add_shard(cluster);
    run(cluster, 50);
    assert_true(status_of(cluster).shards[third].entities > 0);
    node_drain(local_cluster_node(cluster, 1));
    run(cluster, 90);
    assert_null(local_cluster_node(cluster, 1));
    assert_int_equal(status_of(cluster).recoveries, 0);
    local_cluster_kill_shard(cluster, third);
    run(cluster, TICKS - 160);
    assert_int_equal(status_of(cluster).recoveries, 1);
    assert_int_equal(local_cluster_hash(cluster), hash_of(busy(1, seed)));
    local_cluster_destroy(cluster);
}

static void shards_that_keep_dying_do_not_make_replays_longer(void **state) {
    (void)state;
    enum { KILLS = 6, TICKS_BETWEEN = 2 * TICKS_PER_CENSUS };
    /* So many sheep that a checkpoint's pieces would take longer than that. */
    LocalClusterConfig config = test_clients_config("arena", 15000, seed_announced(4));
    config.shards = 1;
    LocalCluster *cluster = local_cluster_create(&config);
    const Lead *lead = local_cluster_lead(cluster);
    run(cluster, 2 * TICKS_PER_S); /* past the dawn, whose checkpoint puts off the next */
    for (unsigned kills = 0; kills < KILLS; kills++) {
        unsigned shard = local_cluster_add_shard(cluster);
        run(cluster, TICKS_BETWEEN);
        if (kills > 0)
            assert_in_range(lead->ledger.tick - lead->replay.kept.tick, 0, TICKS_BETWEEN);
        local_cluster_kill_shard(cluster, shard);
    }
    run(cluster, 1);
    assert_int_equal(status_of(cluster).recoveries, KILLS);
    local_cluster_destroy(cluster);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_to_eight_shards_give_one_hash_while_borders_move),
        cmocka_unit_test(a_valley_with_three_folds_gives_one_hash_too),
        cmocka_unit_test(the_hash_stops_agreeing_when_the_ghost_margin_is_too_small),
        cmocka_unit_test(shards_that_join_drain_and_die_leave_no_trace),
        cmocka_unit_test(shards_that_keep_dying_do_not_make_replays_longer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
