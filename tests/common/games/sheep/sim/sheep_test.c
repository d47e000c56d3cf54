/* How sheep behave. */
#include "common/math/vec.h"
#include "tests/support/seeded.h"
#include "tests/support/sheep/test_field.h"

static const Vec OPEN = {224, 288}; /* far from the fold and the edge, at a corner of chunks */
static const Vec EAST = {1, 0};

static TestField *flock_in(Valley valley, Vec place, uint16_t count) {
    TestField *test_field = test_field_create(&valley, seed_announced(1), SIMD_AUTO);
    test_field_release(test_field, place, count);
    return test_field;
}

/* One sheep exactly there, of middling reactivity, and with no pull to any flock. */
static TestField *lone_sheep(Vec place) {
    TestField *test_field = flock_in(bare_valley(), place, 0);
    Sheep sheep = {.x = place.x, .y = place.y, .reactivity = 0.8f, .flock_root = 1000};
    herd_insert(&test_field->herds[chunk_at(test_field->layout.side, place)], &sheep);
    test_field->sheep_count = 1;
    return test_field;
}

typedef struct {
    Vec centre;
    float radius_m, most_fear;
    size_t bolting, moving;
} Survey;

static Survey survey(TestField *test_field) {
    Survey found = {0};
    test_field_sheep(test_field);
    LIST_EACH (sheep, &test_field->sheep) {
        found.centre = vec_along(found.centre, sheep_place(sheep), 1.0f / test_field->sheep_count);
        found.most_fear = MAX(found.most_fear, sheep->fear);
        found.bolting += sheep->bolt_ticks > 0;
        found.moving += sheep->velocity_x != 0 || sheep->velocity_y != 0;
    }
    LIST_EACH (sheep, &test_field->sheep)
        found.radius_m = MAX(found.radius_m, vec_distance(found.centre, sheep_place(sheep)));
    return found;
}

/* A careful dog keeps 4 m behind the rearmost sheep. Returns the worst fear on the way. */
static float drive(TestField *test_field, Vec way, int seconds) {
    float most_fear = 0;
    for (int tick = 0; tick < seconds * TICKS_PER_S; tick++) {
        Survey flock = survey(test_field);
        float rear_m = 0;
        LIST_EACH (sheep, &test_field->sheep)
            rear_m = MIN(rear_m, vec_dot(vec_sub(sheep_place(sheep), flock.centre), way));
        if (test_field->dogs.count == 0)
            test_field_add_dog(test_field, vec_along(flock.centre, way, rear_m - 8));
        test_field_run_dog(test_field, 0, vec_along(flock.centre, way, rear_m - 4), 3);
        test_field_step(test_field);
        most_fear = MAX(most_fear, flock.most_fear);
    }
    return most_fear;
}

/* Of a sheep on a corner of cells, where the grid is exact. */
static float pressure_from(Vec offset, Vec velocity) {
    TestField *test_field = lone_sheep(OPEN);
    *LIST_PUSH(&test_field->dogs) = (AvatarGhost){1, {vec_add(OPEN, offset), velocity}};
    test_field_step(test_field);
    float pressure = test_field_sheep(test_field)->pressure;
    test_field_destroy(test_field);
    return pressure;
}

static void a_flight_zone_grows_with_speed_and_stretches_ahead(void **state) {
    (void)state;
    const struct {
        Vec offset, velocity;
        float zone_m;
    } cases[] = {{{-3, 0}, {0, 0}, 7},  {{0, 6}, {4, 0}, 11},       {{-6, 0}, {4, 0}, 13.2f},
                 {{6, 0}, {10, 0}, 17}, {{-20, 0}, {10, 0}, 25.5f}, {{0, -26}, {0, 30}, 27},
                 {{0, 17}, {0, 30}, 18}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Vec offset = cases[index].offset, velocity = cases[index].velocity;
        float zone_m = cases[index].zone_m;
        assert_float_equal(pressure_from(offset, velocity), (1 - vec_length(offset) / zone_m),
                           1e-3f);
        assert_true(pressure_from(vec_scale(vec_unit(offset), zone_m + 0.01f), velocity) == 0);
    }
}

static void the_hardest_presser_is_named_and_the_lower_seat_wins_a_tie(void **state) {
    (void)state;
    TestField *test_field = lone_sheep(OPEN);
    Motion near = {.place = vec_along(OPEN, EAST, -5)}, far = {.place = vec_along(OPEN, EAST, -6)};
    *LIST_PUSH(&test_field->dogs) = (AvatarGhost){SEATS_MAX, near};
    *LIST_PUSH(&test_field->dogs) = (AvatarGhost){2, far};
    test_field_step(test_field);
    assert_int_equal(test_field_sheep(test_field)->presser, SEATS_MAX);
    *LIST_PUSH(&test_field->dogs) = (AvatarGhost){9, near};
    test_field_step(test_field);
    assert_int_equal(test_field_sheep(test_field)->presser, 9);
    test_field->dogs.count = 0;
    test_field_step(test_field);
    assert_int_equal(test_field_sheep(test_field)->presser, SEAT_NONE);
    test_field_destroy(test_field);
}

static void sheep_left_alone_mostly_stand_exactly_still(void **state) {
    (void)state;
    TestField *test_field = flock_in(bare_valley(), OPEN, 40);
    size_t moving = 0, ticks = 60 * TICKS_PER_S;
    for (size_t tick = 0; tick < ticks; tick++) {
        test_field_step(test_field);
        moving += survey(test_field).moving;
    }
    assert_in_range(100 * moving / (ticks * test_field->sheep_count), 5, 30);
    assert_true(vec_distance(survey(test_field).centre, OPEN) < 3 &&
                survey(test_field).radius_m < 8);
    test_field_destroy(test_field);
}

static void pressure_walks_a_flock_of_any_size_without_a_fright(void **state) {
    (void)state;
    const uint16_t sizes[] = {1, 30, 100, 200};
    for (size_t index = 0; index < COUNT_OF(sizes); index++) {
        TestField *test_field = flock_in(bare_valley(), OPEN, sizes[index]);
        float most_fear = drive(test_field, EAST, 30);
        Survey flock = survey(test_field);
        print_message("%u sheep went %.1f m\n", sizes[index], flock.centre.x - OPEN.x);
        assert_true(flock.centre.x > OPEN.x + 20 && most_fear < 0.2f);
        assert_true(flock.radius_m < 2 + sqrtf(sizes[index]));
        test_field_destroy(test_field);
    }
}

static void a_sprint_starts_a_panic_that_spreads_and_then_ends(void **state) {
    (void)state;
    TestField *test_field = flock_in(bare_valley(), OPEN, 100);
    test_field_add_dog(test_field, vec_along(OPEN, EAST, -45));
    while (survey(test_field).bolting < 5) {
        assert_true(test_field->tick < 6 * TICKS_PER_S);
        test_field_run_dog(test_field, 0, vec_along(OPEN, EAST, 50), 10);
        test_field_step(test_field);
    }
    test_field->dogs.count = 0;
    for (int tick = 0; tick < TICKS_PER_S; tick++)
        test_field_step(test_field);
    test_field_sheep(test_field);
    LIST_EACH (sheep, &test_field->sheep)
        assert_true(sheep->fear > 0.3f);
    for (int tick = 0; tick < 5 * TICKS_PER_S; tick++)
        test_field_step(test_field);
    assert_true(survey(test_field).most_fear == 0);
    test_field_destroy(test_field);
}

/* The dogs are held where they are, at a run. */
static Tick ticks_until_it_bolts(size_t dog_count, Vec *way) {
    static const Vec SIDES[] = {{-4, 0}, {0, 4}, {0, -4}, {7, 0}};
    TestField *test_field = lone_sheep(OPEN);
    for (size_t dog = 0; dog < dog_count; dog++)
        *LIST_PUSH(&test_field->dogs) = (AvatarGhost){
            (Seat)(dog + 1), {vec_add(OPEN, SIDES[dog]), vec_scale(vec_unit(SIDES[dog]), -8)}};
    while (!survey(test_field).bolting && test_field->tick < 100)
        test_field_step(test_field);
    Tick ticks = test_field->tick;
    const Sheep *sheep = test_field_sheep(test_field);
    assert_in_range(sheep->bolt_ticks, 34, 56);
    *way = (Vec){sheep->bolt_x, sheep->bolt_y};
    test_field_destroy(test_field);
    return ticks;
}

static void a_squeezed_sheep_waits_and_then_bolts_through_the_weakest_side(void **state) {
    (void)state;
    Vec way;
    assert_int_equal(ticks_until_it_bolts(1, &way), 1);
    assert_float_equal(vec_length(way), 1, 1e-4f);
    assert_true(way.x > 0.36f);
    assert_in_range(ticks_until_it_bolts(4, &way), 10, 20);
    assert_true(way.x > 0);
}

static float push_felt(float sheep_out_m, float dog_out_m) {
    Vec centre = {448, 448};
    TestField *test_field = lone_sheep(vec_along(centre, EAST, sheep_out_m));
    test_field_add_dog(test_field, vec_along(centre, EAST, dog_out_m));
    test_field_step(test_field);
    float push = test_field_sheep(test_field)->felt_x;
    test_field_destroy(test_field);
    return push;
}

static void in_the_band_a_dog_can_hardly_push_outward(void **state) {
    (void)state;
    float full = push_felt(84, 80);
    assert_true(full > 0.4f);
    assert_float_equal(push_felt(80, 84), (-full), 1e-3f);
    assert_float_equal(push_felt(80, 76), (0.15f * full), 1e-3f);
}

/* Drives a flock straight at a ring, `aside_m` from the middle of its first opening. */
static void expect_way_through(Valley valley, size_t ring, float aside_m) {
    TestField *test_field = flock_in(valley, OPEN, 0);
    Vec centre = test_field->layout.folds.items[valley.folds - 1];
    Vec opening = vec_add(centre, *layout_openings(&test_field->layout, ring));
    Vec inward = vec_unit(vec_sub(centre, opening));
    Vec start = vec_along(vec_along(opening, inward, -15), (Vec){-inward.y, inward.x}, aside_m);
    test_field_release(test_field, start, 20);
    drive(test_field, inward, 25);
    test_field_sheep(test_field);
    LIST_EACH (sheep, &test_field->sheep)
        assert_true(vec_distance(sheep_place(sheep), centre) <
                    valley.rings[ring].radius_m - HOME_DEPTH_M);
    test_field_destroy(test_field);
}

static void sheep_that_miss_a_gap_or_a_gate_by_a_little_find_it(void **state) {
    (void)state;
    Valley valley = built_in_valley("dale");
    valley.ponds = valley.trees = 0;
    expect_way_through(valley, 2, 11);
    expect_way_through(valley, 2, -11);
    expect_way_through(valley, 0, 8);
    valley_resize(&valley, 1792);
    expect_way_through(valley, 2, 11);
    expect_way_through(valley, 0, 8);
}

static void sheep_walk_round_a_pond(void **state) {
    (void)state;
    Valley valley = bare_valley();
    valley.ponds = 1;
    TestField *test_field = flock_in(valley, OPEN, 0);
    Obstacle pond = test_field->layout.obstacles.items[0];
    Vec spoke = vec_unit(vec_sub(pond.centre, layout_centre(&test_field->layout)));
    Vec way = {-spoke.y, spoke.x};
    test_field_release(test_field, vec_along(pond.centre, way, -pond.radius_m - 6), 10);
    drive(test_field, way, 30);
    assert_true(vec_dot(vec_sub(survey(test_field).centre, pond.centre), way) > pond.radius_m);
    test_field_destroy(test_field);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flight_zone_grows_with_speed_and_stretches_ahead),
        cmocka_unit_test(the_hardest_presser_is_named_and_the_lower_seat_wins_a_tie),
        cmocka_unit_test(sheep_left_alone_mostly_stand_exactly_still),
        cmocka_unit_test(pressure_walks_a_flock_of_any_size_without_a_fright),
        cmocka_unit_test(a_sprint_starts_a_panic_that_spreads_and_then_ends),
        cmocka_unit_test(a_squeezed_sheep_waits_and_then_bolts_through_the_weakest_side),
        cmocka_unit_test(in_the_band_a_dog_can_hardly_push_outward),
        cmocka_unit_test(sheep_that_miss_a_gap_or_a_gate_by_a_little_find_it),
        cmocka_unit_test(sheep_walk_round_a_pond),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
