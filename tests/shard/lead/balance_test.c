#include "shard/lead/balance/balance.h"
#include "tests/support/seeded.h"

#include <math.h>

enum { SIDE = 28, MOVES_MAX = 30 };

typedef struct {
    Balance balance;
    Map map;
    float speeds[SHARDS_MAX];
} Ground;

/* Thin everywhere, and ten times as thick in a patch somewhere. */
static Ground crowded_ground(Rng *rng, unsigned shards) {
    Ground ground = {0};
    balance_init(&ground.balance, SIDE);
    map_reset(&ground.map, SIDE);
    int left = (int)rng_below(rng, SIDE - 9), top = (int)rng_below(rng, SIDE - 9);
    for (int chunk = 0; chunk < SIDE * SIDE; chunk++) {
        int column = chunk % SIDE - left, row = chunk / SIDE - top;
        bool thick = column >= 0 && column < 9 && row >= 0 && row < 9;
        ground.balance.work.items[chunk] = rng_between(rng, 500, 1500) * (thick ? 10.0f : 1.0f);
    }
    for (unsigned slot = 0; slot < shards; slot++) {
        ground.map.members[slot] = slot + 1;
        ground.speeds[slot] = 1;
    }
    return ground;
}

static void ground_free(Ground *ground) {
    balance_free(&ground->balance);
    map_free(&ground->map);
}

static unsigned settle(Ground *ground) {
    unsigned moves = 0;
    while (balance_move(&ground->balance, ground->speeds, &ground->map) > 0)
        assert_true(++moves < MOVES_MAX);
    return moves;
}

static void assert_even(const Ground *ground) {
    float loads[SHARDS_MAX], all_work = 0, all_speeds = 0;
    balance_loads(&ground->balance, &ground->map, loads);
    for (unsigned slot = 0; slot < SHARDS_MAX; slot++) {
        all_work += loads[slot];
        all_speeds += ground->speeds[slot];
    }
    for (unsigned slot = 0; slot < SHARDS_MAX; slot++)
        assert_true(loads[slot] <= 1.12f * all_work * ground->speeds[slot] / all_speeds);
}

static void a_crowd_is_shared_out_a_little_at_a_time(void **state) {
    (void)state;
    Rng rng = rng_announced(1);
    for (unsigned shards = 2; shards <= 8; shards++) {
        Ground ground = crowded_ground(&rng, shards);
        assert_true(settle(&ground) >= 5);
        assert_even(&ground);
        ground_free(&ground);
    }
}

static void borders_stay_put_for_a_small_gain_and_move_for_a_large_one(void **state) {
    (void)state;
    Rng rng = rng_announced(2);
    Ground ground = crowded_ground(&rng, 4);
    settle(&ground);
    ground.speeds[2] = 0.98f;
    assert_int_equal(settle(&ground), 0);
    ground.speeds[2] = 0.5f;
    assert_true(settle(&ground) > 0);
    assert_even(&ground);
    ground_free(&ground);
}

static void the_lead_gets_less_ground_for_its_other_work(void **state) {
    (void)state;
    Rng rng = rng_announced(3);
    Ground ground = crowded_ground(&rng, 4);
    ground.balance.lead_work = 200000;
    settle(&ground);
    assert_even(&ground);
    ground_free(&ground);
}

static void a_draining_shard_gives_up_every_chunk_even_midway_through_a_move(void **state) {
    (void)state;
    Rng rng = rng_announced(4);
    Ground ground = crowded_ground(&rng, 4);
    for (int move = 0; move < 6; move++)
        balance_move(&ground.balance, ground.speeds, &ground.map);
    unsigned leaver = map_chunk_count(&ground.map, 1) > 0 ? 1 : 2;
    assert_true(map_chunk_count(&ground.map, leaver) > 0);
    ground.speeds[leaver] = 0;
    settle(&ground);
    assert_int_equal(map_chunk_count(&ground.map, leaver), 0);
    assert_even(&ground);
    ground_free(&ground);
}

/* A disc of even work, which was shared out by area while it was still empty. */
static Ground wide_ground(unsigned shards) {
    enum { WIDE = 198 };
    Ground ground = {0};
    balance_init(&ground.balance, WIDE);
    map_reset(&ground.map, WIDE);
    for (unsigned slot = 0; slot < shards; slot++) {
        ground.map.members[slot] = slot + 1;
        ground.speeds[slot] = 1;
    }
    balance_cut(&ground.balance, ground.speeds, &ground.map);
    for (int chunk = 0; chunk < WIDE * WIDE; chunk++) {
        int x = chunk % WIDE - WIDE / 2, y = chunk / WIDE - WIDE / 2;
        ground.balance.work.items[chunk] += 4 * (x * x + y * y) < WIDE * WIDE ? 3000 : 0;
    }
    return ground;
}

static void the_others_share_evenly_however_busy_the_lead_is(void **state) {
    (void)state;
    Ground ground = wide_ground(48);
    ground.balance.lead_work = 1e7f;
    settle(&ground);
    float loads[SHARDS_MAX];
    balance_loads(&ground.balance, &ground.map, loads);
    for (unsigned slot = 2; slot < 48; slot++)
        assert_in_range(100 * loads[slot] / loads[1], 98, 102);
    ground_free(&ground);
}

static void borders_are_about_as_short_as_those_of_squares(void **state) {
    (void)state;
    for (unsigned shards = 2; shards <= SHARDS_MAX; shards++) {
        Ground ground = wide_ground(shards);
        const Slot *owners = ground.map.owners.items;
        size_t side = ground.map.side, edges = 0;
        REQUIRE(side > 0);
        for (size_t chunk = 0; chunk < side * side; chunk++)
            edges += (size_t)(chunk % side > 0 && owners[chunk] != owners[chunk - 1]) +
                     (chunk >= side && owners[chunk] != owners[chunk - side]);
        assert_true((double)edges < (2.06 * (sqrt(shards) - 1) + 0.3) * (double)side);
        ground_free(&ground);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_is_shared_out_a_little_at_a_time),
        cmocka_unit_test(borders_stay_put_for_a_small_gain_and_move_for_a_large_one),
        cmocka_unit_test(the_lead_gets_less_ground_for_its_other_work),
        cmocka_unit_test(a_draining_shard_gives_up_every_chunk_even_midway_through_a_move),
        cmocka_unit_test(the_others_share_evenly_however_busy_the_lead_is),
        cmocka_unit_test(borders_are_about_as_short_as_those_of_squares),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
