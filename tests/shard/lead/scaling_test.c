/* What keeps the lead's work for one player the same however many others there are. */
#include "shard/lead/lead_state.h"
#include "tests/support/seeded.h"
#include "tests/support/test_clients.h"

enum { SEATS = 300, KEYS = 40 };

static size_t count_members(const SeatSet *set) {
    size_t count = 0;
    SEATS_EACH (seat, set)
        count += seat_set_has(set, seat);
    return count;
}

static void a_seat_set_reaches_both_ends_of_every_word(void **state) {
    (void)state;
    const Seat seats[] = {1, 63, 64, 127, 128, 40000, SEATS_MAX};
    SeatSet set = {0};
    assert_int_equal(seat_set_highest(&set), SEAT_NONE);
    for (size_t i = 0; i < COUNT_OF(seats); i++) {
        seat_set_add(&set, seats[i]);
        assert_int_equal(seat_set_highest(&set), seats[i]);
        assert_int_equal(seat_set_after(&set, i ? seats[i - 1] : SEAT_NONE), seats[i]);
        assert_int_equal(count_members(&set), i + 1);
    }
    seat_set_remove(&set, 64);
    assert_int_equal(seat_set_after(&set, 63), 127);
}

static void a_seat_index_finds_what_a_scan_finds(void **state) {
    (void)state;
    Rng rng = rng_announced(19);
    SeatIndex index = {0};
    Key keys[SEATS + 1] = {0};
    for (int round = 0; round < 5000; round++) {
        Seat changed = (Seat)(1 + rng_below(&rng, SEATS));
        keys[changed] = (Key){{(uint8_t)(rng_below(&rng, 4) ? rng_below(&rng, KEYS) : 0)}};
        if (key_is_blank(keys[changed]) && round % 2)
            seat_index_remove(&index, changed);
        else
            seat_index_put(&index, changed, keys[changed].bytes);

        Key wanted = {{(uint8_t)rng_below(&rng, KEYS)}};
        unsigned scanned = 0, found = 0, met = 0;
        for (Seat seat = 1; seat <= SEATS && !key_is_blank(wanted); seat++)
            scanned += key_equal(keys[seat], wanted);
        SEAT_INDEX_EACH (seat, &index, wanted.bytes) {
            found += key_equal(keys[seat], wanted);
            met++;
        }
        assert_int_equal(found, scanned);
        assert_int_equal(met, seat_index_find(&index, wanted.bytes).count);
    }
    seat_index_free(&index);
}

static void expect_only_own_inputs(LocalCluster *cluster, unsigned shards) {
    const Lead *lead = local_cluster_lead(cluster);
    size_t routed = 0;
    for (unsigned slot = 0; slot < shards; slot++)
        routed += lead->router.steps[slot].count;
    assert_int_equal(lead->router.restored, 0);
    assert_true(lead->frame.steps.count >= SEATS);
    assert_in_range(routed, lead->frame.steps.count + 1, lead->frame.steps.count * 3 / 2);
}

static void shards_are_sent_their_own_inputs_and_the_margins_also_after_a_loss(void **state) {
    (void)state;
    LocalClusterConfig config = test_clients_config("arena", 300, 19);
    config.shards = 4;
    config.lead.house_dogs = SEATS;
    TestClients *group = test_clients_create(config);
    test_clients_run(group, 20);
    expect_only_own_inputs(group->cluster, 4);
    local_cluster_kill_shard(group->cluster, 3);
    test_clients_run(group, 20);
    expect_only_own_inputs(group->cluster, 3);
    test_clients_destroy(group);
}

static void a_large_house_is_seated_as_soon_as_a_small_one(void **state) {
    (void)state;
    LocalClusterConfig config = test_clients_config("arena", 300, 19);
    config.lead.house_dogs = 41 * JOINS_PER_FRAME;
    TestClients *group = test_clients_create(config);
    test_clients_run(group, 1);
    assert_true(test_clients_status(group).house_dogs * 40 >= config.lead.house_dogs);
    test_clients_destroy(group);
}

static void a_shared_checkpoint_stays_whole_while_the_next_ones_form(void **state) {
    (void)state;
    TestClients *group = test_clients_create(test_clients_config("arena", 300, 19));
    Lead *lead = local_cluster_lead(group->cluster);
    TEST_CLIENTS_UNTIL(group, lead->replay.kept.blobs.count > 0);
    Bytes early = {0}, late = {0};
    checkpoint_write(&early, &lead->setup, &lead->replay.kept);
    Checkpoint shared = checkpoint_share(&lead->replay.kept);
    assert_int_equal(checkpoint_write_head(&late, &lead->setup, &shared), early.count);
    TEST_CLIENTS_UNTIL(group, lead->replay.kept.tick > shared.tick + 5 * TICKS_PER_S);
    test_clients_destroy(group);
    checkpoint_finish_file(&late, &shared);
    assert_int_equal(late.count, early.count);
    assert_memory_equal(late.items, early.items, early.count);
    checkpoint_free(&shared);
    LIST_FREE(&early);
    LIST_FREE(&late);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seat_set_reaches_both_ends_of_every_word),
        cmocka_unit_test(a_seat_index_finds_what_a_scan_finds),
        cmocka_unit_test(shards_are_sent_their_own_inputs_and_the_margins_also_after_a_loss),
        cmocka_unit_test(a_large_house_is_seated_as_soon_as_a_small_one),
        cmocka_unit_test(a_shared_checkpoint_stays_whole_while_the_next_ones_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
