/* A day that starts at a set time, against a wall clock that the ticks may fall behind. */
#include "shard/lead/schedule.h"

#include "shard/lead/admin_commands.h"
#include "tests/support/seeded.h"
#include "tests/support/test_clients.h"

enum { START_S = 2000000000, LENGTH = 5 * TICKS_PER_S, COUNTDOWN = 2 * TICKS_PER_S };

static uint64_t wall_us;

static uint64_t read_wall_ms(void) {
    return wall_us / 1000;
}

static double seconds_past_start(void) {
    return (double)wall_us / 1e6 - START_S;
}

static void run(TestClients *group, unsigned ticks, Micros each) {
    for (; ticks > 0; ticks--) {
        wall_us += each;
        test_clients_run(group, 1);
    }
}

static Lead *lead_of(TestClients *group) {
    return local_cluster_lead(group->cluster);
}

static Day day_of(TestClients *group) {
    return lead_ledger(lead_of(group))->day;
}

static TestClients *open_with_schedule(bool held, uint32_t ahead_s) {
    LocalClusterConfig config = test_clients_config("dale", 1, 5);
    config.lead.starts_held = held;
    config.lead.unix_ms = read_wall_ms;
    TestClients *group = test_clients_create(config);
    TEST_CLIENTS_UNTIL(group, admin_ready(lead_of(group)));
    wall_us = SECONDS(START_S - ahead_s);
    admin_schedule(lead_of(group), (Schedule){START_S, COUNTDOWN, LENGTH, .then_hold = true});
    run(group, 1, TICK_TIME);
    return group;
}

static void run_until(TestClients *group, DayPhase phase, Micros each) {
    for (int tick = 0; day_of(group).phase != phase; tick++) {
        assert_true(tick < 60 * TICKS_PER_S);
        run(group, 1, each);
    }
}

/* Then the valley stays held, so the schedule has been used up. */
static void expect_the_day_and_a_hold(TestClients *group, uint32_t number) {
    assert_int_equal(day_of(group).number, number);
    assert_int_equal(day_of(group).ends_at, lead_ledger(lead_of(group))->tick + LENGTH);
    run(group, LENGTH + 3, TICK_TIME);
    assert_true(day_equal(day_of(group), (Day){number, 0, DAY_HELD}));
    test_clients_destroy(group);
}

static void a_held_valley_counts_down_and_starts_on_time_however_slowly_it_ticks(void **state) {
    (void)state;
    for (Micros each = TICK_TIME; each <= 3 * TICK_TIME; each += TICK_TIME) {
        TestClients *group = open_with_schedule(true, 10);
        assert_int_equal(day_of(group).phase, DAY_COUNTDOWN);
        Tick dawn_at = lead_ledger(lead_of(group))->dawn_at;
        run(group, 2 * TICKS_PER_S, each);
        assert_int_equal(lead_ledger(lead_of(group))->dawn_at, dawn_at);
        run_until(group, DAY_PLAYING, each);
        assert_true(seconds_past_start() > -0.05 && seconds_past_start() < 0.5);
        expect_the_day_and_a_hold(group, 1);
    }
}

static void a_day_in_play_goes_on_until_the_countdown_whatever_was_to_follow_it(void **state) {
    (void)state;
    TestClients *group = open_with_schedule(false, 6);
    admin_hold(lead_of(group), true);
    run_until(group, DAY_COUNTDOWN, TICK_TIME);
    assert_float_equal(seconds_past_start(), -2, 0.1);
    run_until(group, DAY_PLAYING, TICK_TIME);
    assert_float_equal(seconds_past_start(), 0, 0.1);
    expect_the_day_and_a_hold(group, 2);
}

static void a_hold_keeps_the_schedule_and_a_second_calls_it_off(void **state) {
    (void)state;
    TestClients *group = open_with_schedule(false, 5);
    admin_hold(lead_of(group), false);
    run(group, 2, TICK_TIME);
    assert_int_equal(day_of(group).phase, DAY_COUNTDOWN);
    admin_hold(lead_of(group), false);
    run(group, 6 * TICKS_PER_S, TICK_TIME);
    assert_true(day_equal(day_of(group), (Day){1, 0, DAY_HELD}));
    assert_non_null(admin_cancel_start(lead_of(group)));
    test_clients_destroy(group);
}

static void a_start_that_is_called_off_or_made_early_does_not_cut_a_day_short(void **state) {
    (void)state;
    for (int early = 0; early <= 1; early++) {
        TestClients *group = open_with_schedule(early, 4);
        assert_null(early ? admin_start(lead_of(group), 1, (DayPlan){0})
                          : admin_cancel_start(lead_of(group)));
        run(group, 5 * TICKS_PER_S, TICK_TIME);
        assert_true(day_of(group).number == 1 && day_of(group).phase == DAY_PLAYING);
        test_clients_destroy(group);
    }
}

static void a_start_that_an_outage_covered_comes_at_once_unless_it_is_long_past(void **state) {
    (void)state;
    for (int held = 0; held <= 1; held++) {
        TestClients *group = open_with_schedule(held, 30);
        wall_us += SECONDS(SCHEDULE_LATE_MAX_S);
        run(group, 2, TICK_TIME);
        expect_the_day_and_a_hold(group, 2 - held);

        group = open_with_schedule(held, 30);
        wall_us += SECONDS(SCHEDULE_LATE_MAX_S + 60);
        run(group, TICKS_PER_S, TICK_TIME);
        assert_int_equal(day_of(group).number, 1 - held);
        assert_int_equal(day_of(group).phase, held ? DAY_HELD : DAY_PLAYING);
        test_clients_destroy(group);
    }
}

static void a_replay_from_the_checkpoint_keeps_the_corrected_countdown(void **state) {
    (void)state;
    TestClients *group = open_with_schedule(true, 30);
    run(group, 3 * TICKS_PER_S, TICK_TIME);
    wall_us += SECONDS(20);
    run(group, 5, TICK_TIME);
    Day before = day_of(group);
    local_cluster_kill_shard(group->cluster, 1);
    run(group, 2, TICK_TIME);
    assert_int_equal(test_clients_status(group).recoveries, 1);
    assert_true(day_equal(day_of(group), before));
    run_until(group, DAY_PLAYING, TICK_TIME);
    assert_float_equal(seconds_past_start(), 0, 0.2);
    expect_the_day_and_a_hold(group, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_held_valley_counts_down_and_starts_on_time_however_slowly_it_ticks),
        cmocka_unit_test(a_day_in_play_goes_on_until_the_countdown_whatever_was_to_follow_it),
        cmocka_unit_test(a_hold_keeps_the_schedule_and_a_second_calls_it_off),
        cmocka_unit_test(a_start_that_is_called_off_or_made_early_does_not_cut_a_day_short),
        cmocka_unit_test(a_start_that_an_outage_covered_comes_at_once_unless_it_is_long_past),
        cmocka_unit_test(a_replay_from_the_checkpoint_keeps_the_corrected_countdown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
