/* Valleys with several folds. */
#include "common/games/sheep/world/folds.h"

#include "common/games/sheep/sim/goal.h"
#include "common/math/vec.h"
#include "tests/support/seeded.h"
#include "tests/support/sheep/test_field.h"

static void any_number_of_folds_have_their_room_and_fill_half_of_the_ground(void **state) {
    (void)state;
    for (uint32_t count = 1; count <= FOLDS_MAX; count++) {
        Layout layout = {.side = 64, .radius_m = 1000};
        folds_place(&layout, count);
        assert_int_equal(layout.folds.count, count);
        float room_m = folds_room_m(count, layout.radius_m);
        assert_true((float)count * room_m * room_m > 0.49f * layout.radius_m * layout.radius_m);
        LIST_EACH (fold, &layout.folds) {
            assert_true(vec_distance(*fold, layout_centre(&layout)) + room_m < 1000.1f);
            for (const Vec *other = layout.folds.items; other < fold; other++)
                assert_true(vec_distance(*fold, *other) > 2 * room_m - 0.1f);
        }
        layout_free(&layout);
    }
}

static void a_valley_of_any_larger_size_can_be_played_and_is_no_farther_from_home(void **state) {
    (void)state;
    const char *const names[] = {"arena", "dale", "crowd", "pasture"};
    for (size_t name = 0; name < COUNT_OF(names); name++) {
        const Valley original = built_in_valley(names[name]);
        for (int size_m = 896; size_m <= VALLEY_MAX_M; size_m += 32) {
            Valley valley = original;
            valley_resize(&valley, (float)size_m);
            const char *fault = valley.supply.keep_loose < LOOSE_MAX ? valley_fault(&valley) : NULL;
            assert_string_equal(fault ? fault : "", "");
            float stretch = valley.rings[0].radius_m / original.rings[0].radius_m;
            assert_true(stretch > 0.7f && stretch < 1.23f);
        }
    }
}

static void every_fold_has_its_gates_and_takes_sheep(void **state) {
    (void)state;
    Valley valley = built_in_valley("dale");
    valley_resize(&valley, 2816);
    TestField *test_field = test_field_create(&valley, seed_announced(1), SIMD_AUTO);
    const Layout *layout = &test_field->layout;
    const Ring *fence = &layout->rings.items[0];
    assert_int_equal(layout->folds.count, 10);
    LIST_EACH (fold, &layout->folds) {
        LIST_EACH (opening, &layout->openings)
            assert_true(terrain_is_clear(test_field->terrain, vec_add(*fold, *opening), 3.9f));
        for (int way = 0; way < 36; way++) {
            Vec bearing = vec_bearing(TURN * (float)way / 36);
            Vec in = vec_along(*fold, bearing, fence->radius_m - 1.5f);
            Vec out = vec_along(*fold, bearing, fence->radius_m + layout->band_m - 0.1f);
            assert_true(
                terrain_ground(test_field->terrain, chunk_at(layout->side, in))->touches_goal);
            assert_true(goal_holds(layout, in));
            assert_false(goal_holds(layout, out));
            const Ground *ground = terrain_ground(test_field->terrain, chunk_at(layout->side, out));
            assert_true(ground->gates.count > 0 && vec_distance(ground->fold, *fold) == 0);
        }
    }
    test_field_destroy(test_field);
}

static void folds_whose_hedges_would_meet_are_refused(void **state) {
    (void)state;
    Valley valley = built_in_valley("arena");
    valley.folds = 2;
    valley.size_m = 1440;
    assert_null(valley_fault(&valley));
    valley.size_m = 1420;
    assert_string_equal(valley_fault(&valley),
                        "there is no room for so many folds with their hedges: give a larger "
                        "size_m, or let --size add the folds");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_folds_have_their_room_and_fill_half_of_the_ground),
        cmocka_unit_test(a_valley_of_any_larger_size_can_be_played_and_is_no_farther_from_home),
        cmocka_unit_test(every_fold_has_its_gates_and_takes_sheep),
        cmocka_unit_test(folds_whose_hedges_would_meet_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
