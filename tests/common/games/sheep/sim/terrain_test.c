/* From a valley to its layout and terrain. */
#include "common/games/sheep/world/terrain.h"

#include "common/math/vec.h"
#include "tests/support/damage.h"
#include "tests/support/seeded.h"
#include "tests/support/sheep/test_field.h"

static uint64_t layout_hash(const Valley *valley, uint32_t seed) {
    Layout layout = {0};
    Bytes bytes = {0};
    valley_lay_out(valley, seed, &layout);
    Wire writer = wire_writer(&bytes);
    layout_wire(&writer, &layout);
    assert_false(writer.failed);
    uint64_t hash = hash_span(span_of(&bytes));
    LIST_FREE(&bytes);
    layout_free(&layout);
    return hash;
}

static void the_seed_decides_the_layout(void **state) {
    (void)state;
    uint32_t seed = seed_announced(1);
    Valley valley = built_in_valley("arena");
    assert_true(layout_hash(&valley, seed) == layout_hash(&valley, seed));
    assert_true(layout_hash(&valley, seed) != layout_hash(&valley, seed + 1));
}

static void openings_have_their_width_and_obstacles_a_lane_all_round(void **state) {
    (void)state;
    Valley valley = built_in_valley("dale");
    TestField *test_field = test_field_create(&valley, seed_announced(2), SIMD_AUTO);
    const Layout *layout = &test_field->layout;
    const Vec *opening = layout->openings.items;
    LIST_EACH (ring, &layout->rings) {
        for (int index = 0; index < ring->opening_count; index++, opening++) {
            Vec middle = vec_add(layout_centre(layout), *opening);
            assert_true(terrain_is_clear(test_field->terrain, middle, ring->opening_m / 2 - 0.1f));
            assert_false(terrain_is_clear(test_field->terrain, middle, ring->opening_m / 2 + 0.1f));
        }
    }
    assert_int_equal(layout->obstacles.count, valley.ponds + valley.trees);
    LIST_EACH (obstacle, &layout->obstacles) {
        assert_false(terrain_is_clear(test_field->terrain, obstacle->centre, 0));
        for (int way = 0; way < 12; way++) {
            Vec lane = vec_along(obstacle->centre, vec_bearing(TURN * (float)way / 12),
                                 obstacle->radius_m + 4);
            assert_true(terrain_is_clear(test_field->terrain, lane, 3.8f));
        }
    }
    assert_false(terrain_is_clear(test_field->terrain, (Vec){20, 20}, 1));
    test_field_destroy(test_field);
}

static int ring_crossed(const Layout *layout, Vec a, Vec b) {
    Vec centre = layout_centre(layout);
    for (size_t ring = 0; ring < layout->rings.count; ring++) {
        float radius_m = layout->rings.items[ring].radius_m;
        if ((vec_distance(a, centre) < radius_m) != (vec_distance(b, centre) < radius_m))
            return (int)ring;
    }
    return -1;
}

static float nearest_opening_m(const Layout *layout, Vec place) {
    float nearest_m = VALLEY_MAX_M;
    LIST_EACH (opening, &layout->openings)
        nearest_m = MIN(nearest_m, vec_distance(place, vec_add(layout_centre(layout), *opening)));
    return nearest_m;
}

static void cells_are_parted_just_where_a_hedge_is_between_their_sheep(void **state) {
    (void)state;
    Valley valley = built_in_valley("dale");
    TestField *test_field = test_field_create(&valley, seed_announced(3), SIMD_AUTO);
    const Layout *layout = &test_field->layout;
    Rng rng = rng_for(test_field->seed, 0, 1);
    int parted = 0, through_openings = 0;
    for (int trial = 0; trial < 200000; trial++) {
        float out_m = valley.rings[trial % valley.ring_count].radius_m + rng_between(&rng, -4, 4);
        Vec a = vec_along(layout_centre(layout), vec_bearing(rng_between(&rng, 0, TURN)), out_m);
        Vec b = rng_place(&rng, a, 2 * CELL_M);
        int column = (int)a.x / CELL_M, row = (int)a.y / CELL_M;
        int next_column = (int)b.x / CELL_M, next_row = (int)b.y / CELL_M;
        if (abs(next_column - column) > 1 || abs(next_row - row) > 1 ||
            !terrain_is_clear(test_field->terrain, a, 0.5f) ||
            !terrain_is_clear(test_field->terrain, b, 0.5f))
            continue;
        bool parts = terrain_parts(test_field->terrain, column, row, next_column, next_row);
        terrain_forget(test_field->terrain, chunk_at(layout->side, a));
        assert_int_equal(terrain_parts(test_field->terrain, column, row, next_column, next_row),
                         parts);
        int ring = ring_crossed(layout, a, b);
        /* At the very end of a hedge, either answer is fair. */
        float along_hedge_m =
            nearest_opening_m(layout, a) - valley.rings[trial % valley.ring_count].opening_m / 2;
        if (fabsf(along_hedge_m - 1) < 4)
            continue;
        assert_int_equal(parts, ring >= 0 && along_hedge_m > 0);
        parted += parts;
        through_openings += ring >= 0 && !parts;
    }
    assert_true(parted > 50 && through_openings > 50);
    test_field_destroy(test_field);
}

static void a_resized_valley_keeps_the_spacing_of_its_openings(void **state) {
    (void)state;
    Valley valley = built_in_valley("crowd");
    valley_resize(&valley, valley.size_m / 2);
    assert_null(valley_fault(&valley));
    assert_true(valley.rings[1].radius_m == 75 && valley.rings[1].opening_m == 20);
    assert_int_equal(valley.rings[1].opening_count, 12);
    assert_int_equal(valley.supply.keep_loose, 7500);
    valley_resize(&valley, VALLEY_MAX_M);
    assert_null(valley_fault(&valley));
    valley_resize(&valley, 64);
    assert_non_null(valley_fault(&valley));
}

static void no_playable_dog_reaches_past_the_next_chunk(void **state) {
    (void)state;
    Valley valley = built_in_valley("arena");
    valley.dog.top_speed = 44;
    assert_null(valley_fault(&valley));
    valley.dog.top_speed = 45;
    assert_non_null(valley_fault(&valley));
}

static void a_valley_off_the_wire_is_refused_or_can_be_laid_out(void **state) {
    (void)state;
    Rng rng = rng_announced(4);
    Valley valley = built_in_valley("dale");
    valley.trees = valley.ponds = 2;
    Bytes bytes = {0}, copy = {0};
    Wire writer = wire_writer(&bytes);
    valley_wire(&writer, &valley);
    int refused = 0;
    for (int trial = 0; trial < 100; trial++) {
        Valley read = {0};
        Wire reader =
            wire_reader(trial ? damage_mutate(&copy, span_of(&bytes), &rng) : span_of(&bytes));
        valley_wire(&reader, &read);
        if (trial == 0)
            assert_memory_equal(&read, &valley, sizeof valley);
        if (!wire_done(&reader)) {
            refused++;
            continue;
        }
        read.trees %= 16;
        read.ponds %= 16;
        test_field_destroy(test_field_create(&read, 1, SIMD_AUTO));
    }
    assert_in_range(refused, 10, 90);
    LIST_FREE(&bytes);
    LIST_FREE(&copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_seed_decides_the_layout),
        cmocka_unit_test(openings_have_their_width_and_obstacles_a_lane_all_round),
        cmocka_unit_test(cells_are_parted_just_where_a_hedge_is_between_their_sheep),
        cmocka_unit_test(a_resized_valley_keeps_the_spacing_of_its_openings),
        cmocka_unit_test(no_playable_dog_reaches_past_the_next_chunk),
        cmocka_unit_test(a_valley_off_the_wire_is_refused_or_can_be_laid_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
