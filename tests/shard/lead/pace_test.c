#include "shard/lead/pace.h"
#include "tests/support/seeded.h"

/* Runs ticks that each take `cost`, as soon as they are due, and returns the time. */
static Micros run(Pace *pace, Micros now, Micros cost, unsigned ticks) {
    for (; ticks > 0; ticks--) {
        now = MAX(now, pace->due_at);
        pace_tick(pace, now);
        now += cost;
    }
    return now;
}

static void a_short_delay_is_made_up_and_a_long_one_is_not(void **state) {
    (void)state;
    Pace pace = {0};
    Micros now = run(&pace, SECONDS(1), 0, 30);
    now = run(&pace, now + 3 * TICK_TIME, 0, 31);
    assert_int_equal(now, SECONDS(1) + 60 * TICK_TIME);

    assert_false(pace_paused(&pace, now));
    Micros woken = now + SECONDS(5);
    assert_true(pace_paused(&pace, woken));
    assert_true(pace_ticks_per_s(&pace, woken) < 10);
    assert_true(run(&pace, woken, 0, 30) >= woken + 26 * TICK_TIME);
    assert_false(pace_overloaded(&pace));
}

static void a_valley_that_cannot_keep_up_runs_slow_and_says_so(void **state) {
    (void)state;
    Pace pace = {0};
    Micros now = run(&pace, 0, MILLISECONDS(50), 200);
    assert_true(pace_overloaded(&pace));
    assert_float_equal(pace_ticks_per_s(&pace, now), 20, 0.1f);
    now = run(&pace, now, MILLISECONDS(5), 100);
    assert_false(pace_overloaded(&pace));
    assert_float_equal(pace_ticks_per_s(&pace, now), TICKS_PER_S, 0.1f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_delay_is_made_up_and_a_long_one_is_not),
        cmocka_unit_test(a_valley_that_cannot_keep_up_runs_slow_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
