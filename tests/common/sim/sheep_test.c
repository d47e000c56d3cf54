/* How sheep behave. */
#include "common/sim/vec.h"
#include "tests/support/meadow.h"
#include "tests/support/seeded.h"

static const Vec OPEN = {224, 288}; /* far from the fold and the edge, at a corner of chunks */
static const Vec EAST = {1, 0};

static Meadow *flock_in(Valley valley, Vec place, uint16_t count) {
    Meadow *meadow = meadow_create(&valley, seed_announced(1), SIMD_AUTO);
    meadow_release(meadow, place, count);
    return meadow;
}

/* One sheep exactly there, of middling reactivity, and with no pull to any flock. */
static Meadow *lone_sheep(Vec place) {
    Meadow *meadow = flock_in(bare_valley(), place, 0);
    Sheep sheep = {.x = place.x, .y = place.y, .reactivity = 0.8f, .flock_root = 1000};
    herd_insert(&meadow->herds[chunk_at(meadow->layout.side, place)], &sheep);
    meadow->sheep_count = 1;
    return meadow;
}

typedef struct {
    Vec centre;
    float radius_m, most_fear;
    size_t bolting, moving;
} Survey;

static Survey survey(Meadow *meadow) {
    Survey found = {0};
    meadow_sheep(meadow);
    LIST_EACH (sheep, &meadow->sheep) {
        found.centre =
            vec_along(found.centre, (Vec){sheep->x, sheep->y}, 1.0f / meadow->sheep_count);
        found.most_fear = MAX(found.most_fear, sheep->fear);
        found.bolting += sheep->bolt_ticks > 0;
        found.moving += sheep->velocity_x != 0 || sheep->velocity_y != 0;
    }
    LIST_EACH (sheep, &meadow->sheep)
        found.radius_m = MAX(found.radius_m, vec_distance(found.centre, (Vec){sheep->x, sheep->y}));
    return found;
}

/* A careful dog keeps 4 m behind the rearmost sheep. Returns the worst fear on the way. */
static float drive(Meadow *meadow, Vec way, int seconds) {
    float most_fear = 0;
    for (int tick = 0; tick < seconds * TICKS_PER_S; tick++) {
        Survey flock = survey(meadow);
        float rear_m = 0;
        LIST_EACH (sheep, &meadow->sheep)
            rear_m = MIN(rear_m, vec_dot(vec_sub((Vec){sheep->x, sheep->y}, flock.centre), way));
        if (meadow->dogs.count == 0)
            meadow_add_dog(meadow, vec_along(flock.centre, way, rear_m - 8));
        meadow_run_dog(meadow, 0, vec_along(flock.centre, way, rear_m - 4), 3);
        meadow_step(meadow);
        most_fear = MAX(most_fear, flock.most_fear);
    }
    return most_fear;
}

/* Of a sheep on a corner of cells, where the grid is exact. */
static float pressure_from(Vec offset, Vec velocity) {
    Meadow *meadow = lone_sheep(OPEN);
    *LIST_PUSH(&meadow->dogs) = (DogGhost){1, {vec_add(OPEN, offset), velocity}};
    meadow_step(meadow);
    float pressure = meadow_sheep(meadow)->pressure;
    meadow_destroy(meadow);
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
    Meadow *meadow = lone_sheep(OPEN);
    Motion near = {.place = vec_along(OPEN, EAST, -5)}, far = {.place = vec_along(OPEN, EAST, -6)};
    *LIST_PUSH(&meadow->dogs) = (DogGhost){SEATS_MAX, near};
    *LIST_PUSH(&meadow->dogs) = (DogGhost){2, far};
    meadow_step(meadow);
    assert_int_equal(meadow_sheep(meadow)->presser, SEATS_MAX);
    *LIST_PUSH(&meadow->dogs) = (DogGhost){9, near};
    meadow_step(meadow);
    assert_int_equal(meadow_sheep(meadow)->presser, 9);
    meadow->dogs.count = 0;
    meadow_step(meadow);
    assert_int_equal(meadow_sheep(meadow)->presser, SEAT_NONE);
    meadow_destroy(meadow);
}

static void sheep_left_alone_mostly_stand_exactly_still(void **state) {
    (void)state;
    Meadow *meadow = flock_in(bare_valley(), OPEN, 40);
    size_t moving = 0, ticks = 60 * TICKS_PER_S;
    for (size_t tick = 0; tick < ticks; tick++) {
        meadow_step(meadow);
        moving += survey(meadow).moving;
    }
    assert_in_range(100 * moving / (ticks * meadow->sheep_count), 5, 30);
    assert_true(vec_distance(survey(meadow).centre, OPEN) < 3 && survey(meadow).radius_m < 8);
    meadow_destroy(meadow);
}

static void pressure_walks_a_flock_of_any_size_without_a_fright(void **state) {
    (void)state;
    const uint16_t sizes[] = {1, 30, 100, 200};
    for (size_t index = 0; index < COUNT_OF(sizes); index++) {
        Meadow *meadow = flock_in(bare_valley(), OPEN, sizes[index]);
        float most_fear = drive(meadow, EAST, 30);
        Survey flock = survey(meadow);
        print_message("%u sheep went %.1f m\n", sizes[index], flock.centre.x - OPEN.x);
        assert_true(flock.centre.x > OPEN.x + 20 && most_fear < 0.2f);
        assert_true(flock.radius_m < 2 + sqrtf(sizes[index]));
        meadow_destroy(meadow);
    }
}

static void a_sprint_starts_a_panic_that_spreads_and_then_ends(void **state) {
    (void)state;
    Meadow *meadow = flock_in(bare_valley(), OPEN, 100);
    meadow_add_dog(meadow, vec_along(OPEN, EAST, -45));
    while (survey(meadow).bolting < 5) {
        assert_true(meadow->tick < 6 * TICKS_PER_S);
        meadow_run_dog(meadow, 0, vec_along(OPEN, EAST, 50), 10);
        meadow_step(meadow);
    }
    meadow->dogs.count = 0;
    for (int tick = 0; tick < TICKS_PER_S; tick++)
        meadow_step(meadow);
    meadow_sheep(meadow);
    LIST_EACH (sheep, &meadow->sheep)
        assert_true(sheep->fear > 0.3f);
    for (int tick = 0; tick < 5 * TICKS_PER_S; tick++)
        meadow_step(meadow);
    assert_true(survey(meadow).most_fear == 0);
    meadow_destroy(meadow);
}

/* The dogs are held where they are, at a run. */
static Tick ticks_until_it_bolts(size_t dog_count, Vec *way) {
    static const Vec SIDES[] = {{-4, 0}, {0, 4}, {0, -4}, {7, 0}};
    Meadow *meadow = lone_sheep(OPEN);
    for (size_t dog = 0; dog < dog_count; dog++)
        *LIST_PUSH(&meadow->dogs) = (DogGhost){
            (Seat)(dog + 1), {vec_add(OPEN, SIDES[dog]), vec_scale(vec_unit(SIDES[dog]), -8)}};
    while (!survey(meadow).bolting && meadow->tick < 100)
        meadow_step(meadow);
    Tick ticks = meadow->tick;
    const Sheep *sheep = meadow_sheep(meadow);
    assert_in_range(sheep->bolt_ticks, 34, 56);
    *way = (Vec){sheep->bolt_x, sheep->bolt_y};
    meadow_destroy(meadow);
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
    Meadow *meadow = lone_sheep(vec_along(centre, EAST, sheep_out_m));
    meadow_add_dog(meadow, vec_along(centre, EAST, dog_out_m));
    meadow_step(meadow);
    float push = meadow_sheep(meadow)->felt_x;
    meadow_destroy(meadow);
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
    Meadow *meadow = flock_in(valley, OPEN, 0);
    Vec centre = meadow->layout.folds.items[valley.folds - 1];
    Vec opening = vec_add(centre, *layout_openings(&meadow->layout, ring));
    Vec inward = vec_unit(vec_sub(centre, opening));
    Vec start = vec_along(vec_along(opening, inward, -15), (Vec){-inward.y, inward.x}, aside_m);
    meadow_release(meadow, start, 20);
    drive(meadow, inward, 25);
    meadow_sheep(meadow);
    LIST_EACH (sheep, &meadow->sheep)
        assert_true(vec_distance((Vec){sheep->x, sheep->y}, centre) <
                    valley.rings[ring].radius_m - HOME_DEPTH_M);
    meadow_destroy(meadow);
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
    Meadow *meadow = flock_in(valley, OPEN, 0);
    Obstacle pond = meadow->layout.obstacles.items[0];
    Vec spoke = vec_unit(vec_sub(pond.centre, layout_centre(&meadow->layout)));
    Vec way = {-spoke.y, spoke.x};
    meadow_release(meadow, vec_along(pond.centre, way, -pond.radius_m - 6), 10);
    drive(meadow, way, 30);
    assert_true(vec_dot(vec_sub(survey(meadow).centre, pond.centre), way) > pond.radius_m);
    meadow_destroy(meadow);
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
