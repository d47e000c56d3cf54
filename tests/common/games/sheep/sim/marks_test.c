#include "common/games/sheep/census/marks.h"

#include "tests/support/seeded.h"

enum { OWNER = 3, RAIDER = 7, THIRD = 9, NOW = 600, FIRM = 10 * CENSUS_UNITS };

static const MarkRules rules = {.claim_ticks = 18,
                                .claim_ticks_per_100 = 60,
                                .raid_ticks = 30,
                                .raid_ticks_per_100 = 180,
                                .longest_ticks = 120,
                                .bark_window_ticks = 18,
                                .bark_reach_m = 20,
                                .lead = 1.5f,
                                .least_pressure = 0.1f,
                                .defence = 0.5f};

static Claim raid_on_thirty(void) {
    return (Claim){.seat = RAIDER,
                   .in_control = true,
                   .pressure = FIRM,
                   .taken = 30,
                   .box = {{100, 100}, {106, 106}},
                   .defender = {.seat = OWNER, .place = {110, 103}}};
}

static Flock half_taken(void) {
    return (Flock){
        .owner = OWNER, .taker = RAIDER, .robbed = OWNER, .ring_ticks = 42, .ring_full_ticks = 84};
}

static uint32_t ring_after(Claim claim) {
    Flock flock = half_taken();
    assert_false(marks_judge(&rules, &claim, NOW, &flock));
    assert_int_equal(flock.taker, flock.ring_ticks ? claim.seat : SEAT_NONE);
    return flock.ring_ticks;
}

static void the_leader_is_the_same_in_any_order(void **state) {
    (void)state;
    const Leader offers[] = {{5, 40, 0}, {2, 40, 0}, {1, 10, 0}, {8, 39, 0}};
    for (size_t first = 0; first < COUNT_OF(offers); first++) {
        Leader leader = {0};
        for (size_t i = 0; i < COUNT_OF(offers); i++) {
            Leader offer = offers[(first + i) % COUNT_OF(offers)];
            leader_offer(&leader, offer.seat, offer.amount);
        }
        assert_int_equal(leader.seat, 2);
        assert_int_equal(leader.amount, 40);
        assert_int_equal(leader.runner_up, 40);
    }
}

static void control_needs_a_clear_lead(void **state) {
    (void)state;
    assert_int_equal(marks_controller(&rules, (Leader){RAIDER, 3000, 2000}, 30), RAIDER);
    assert_int_equal(marks_controller(&rules, (Leader){RAIDER, 2999, 2000}, 30), SEAT_NONE);
    assert_int_equal(marks_controller(&rules, (Leader){0}, 30), SEAT_NONE);
}

static void control_of_a_big_flock_needs_real_driving(void **state) {
    (void)state;
    assert_int_equal(marks_controller(&rules, (Leader){RAIDER, FIRM, 0}, 199), RAIDER);
    assert_int_equal(marks_controller(&rules, (Leader){RAIDER, FIRM, 0}, 201), SEAT_NONE);
}

static void capture_time_grows_with_the_sheep_that_would_change_mark(void **state) {
    (void)state;
    assert_int_equal(marks_capture_ticks(&rules, 30, 0), 36);
    assert_int_equal(marks_capture_ticks(&rules, 0, 30), 84);
    assert_int_equal(marks_capture_ticks(&rules, 1, 0), 19);
    assert_int_equal(marks_capture_ticks(&rules, 20, 10), 30 + 12 + 18);
    assert_int_equal(marks_capture_ticks(&rules, 0, UINT32_MAX), 120);
}

static void a_ring_closes_on_time_and_leaves_nothing_behind(void **state) {
    (void)state;
    Claim claim = raid_on_thirty();
    Flock flock = {.owner = OWNER};
    for (uint32_t ticks = TICKS_PER_CENSUS; ticks < 84; ticks += TICKS_PER_CENSUS) {
        assert_false(marks_judge(&rules, &claim, NOW + ticks, &flock));
        assert_int_equal(flock.ring_ticks, ticks);
        assert_int_equal(flock.ring_full_ticks, 84);
        assert_int_equal(flock.robbed, OWNER);
        assert_int_equal(flock.owner, OWNER);
    }
    assert_true(marks_judge(&rules, &claim, NOW + 84, &flock));
    assert_int_equal(flock.owner, RAIDER);
    assert_int_equal(flock.taker | flock.robbed | flock.ring_ticks, 0);
}

static void a_ring_drains_in_real_time_without_control(void **state) {
    (void)state;
    Claim claim = raid_on_thirty();
    claim.in_control = false;
    Flock flock = half_taken();
    for (int ticks = 42 - TICKS_PER_CENSUS; ticks >= 0; ticks -= TICKS_PER_CENSUS) {
        assert_false(marks_judge(&rules, &claim, NOW, &flock));
        assert_int_equal(flock.ring_ticks, ticks);
    }
    assert_int_equal(flock.taker, SEAT_NONE);
}

static void a_flock_that_shrinks_is_not_taken_without_control(void **state) {
    (void)state;
    Claim claim = raid_on_thirty();
    claim.in_control = false;
    claim.taken = 1;
    assert_int_equal(ring_after(claim), 32 - TICKS_PER_CENSUS);
}

static void a_new_controller_starts_its_own_ring(void **state) {
    (void)state;
    Claim claim = raid_on_thirty();
    claim.seat = THIRD;
    assert_int_equal(ring_after(claim), TICKS_PER_CENSUS);
}

static void an_owner_in_control_ends_the_raid(void **state) {
    (void)state;
    assert_int_equal(ring_after((Claim){.seat = OWNER, .in_control = true, .pressure = FIRM}), 0);
}

static void half_the_raiders_pressure_is_a_defence(void **state) {
    (void)state;
    Claim claim = raid_on_thirty();
    claim.defender.pressure = FIRM / 2;
    assert_int_equal(ring_after(claim), 0);
    claim.defender.pressure--;
    assert_int_equal(ring_after(claim), 48);
}

static void a_bark_defends_only_while_fresh_and_near(void **state) {
    (void)state;
    Claim claim = raid_on_thirty();
    claim.defender.barked_at = NOW - 19;
    assert_int_equal(ring_after(claim), 48);
    claim.defender.barked_at = NOW - 18;
    assert_int_equal(ring_after(claim), 0);
    claim.defender.place.x = 126;
    assert_int_equal(ring_after(claim), 0);
    claim.defender.place.x = 126.1f;
    assert_int_equal(ring_after(claim), 48);
}

static void a_dog_that_never_barked_does_not_defend_in_the_first_ticks(void **state) {
    (void)state;
    Claim claim = raid_on_thirty();
    Flock flock = {0};
    marks_judge(&rules, &claim, TICKS_PER_CENSUS, &flock);
    assert_int_equal(flock.ring_ticks, TICKS_PER_CENSUS);
}

static void one_sheep_in_the_band_holds_up_a_raid(void **state) {
    (void)state;
    Claim claim = raid_on_thirty();
    claim.taken_safe = 1;
    assert_int_equal(ring_after(claim), 36);
}

static void an_owner_takes_strays_but_not_a_flock_that_has_run_into_its_own(void **state) {
    (void)state;
    for (uint32_t taken = STRAYS_MOST; taken <= STRAYS_MOST + 1; taken++) {
        Claim claim = raid_on_thirty();
        claim.taken = taken;
        Flock flock = {.owner = claim.seat};
        marks_judge(&rules, &claim, NOW, &flock);
        assert_int_equal(flock.ring_ticks, taken == STRAYS_MOST ? TICKS_PER_CENSUS : 0);
    }
}

static void a_dog_that_leaves_is_forgotten(void **state) {
    (void)state;
    Flock flock = half_taken();
    Flocks flocks = {.all = {&flock, 1, 1}};
    flocks_forget(&flocks, &(Seats){&(Seat){OWNER}, 1, 1});
    assert_int_equal(flock.owner | flock.robbed, SEAT_NONE);
    assert_int_equal(flock.ring_ticks, 42);
    flocks_forget(&flocks, &(Seats){&(Seat){RAIDER}, 1, 1});
    assert_int_equal(flock.taker | flock.ring_ticks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_leader_is_the_same_in_any_order),
        cmocka_unit_test(control_needs_a_clear_lead),
        cmocka_unit_test(control_of_a_big_flock_needs_real_driving),
        cmocka_unit_test(capture_time_grows_with_the_sheep_that_would_change_mark),
        cmocka_unit_test(a_ring_closes_on_time_and_leaves_nothing_behind),
        cmocka_unit_test(a_ring_drains_in_real_time_without_control),
        cmocka_unit_test(a_flock_that_shrinks_is_not_taken_without_control),
        cmocka_unit_test(a_new_controller_starts_its_own_ring),
        cmocka_unit_test(an_owner_in_control_ends_the_raid),
        cmocka_unit_test(half_the_raiders_pressure_is_a_defence),
        cmocka_unit_test(a_bark_defends_only_while_fresh_and_near),
        cmocka_unit_test(a_dog_that_never_barked_does_not_defend_in_the_first_ticks),
        cmocka_unit_test(one_sheep_in_the_band_holds_up_a_raid),
        cmocka_unit_test(an_owner_takes_strays_but_not_a_flock_that_has_run_into_its_own),
        cmocka_unit_test(a_dog_that_leaves_is_forgotten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
