/* Both halves of the census, on sheep that the test places and never steps. */
#include "common/games/sheep/census/census.h"

#include "common/math/vec.h"
#include "proto/codec/chunk_state.h"
#include "tests/support/seeded.h"
#include "tests/support/sheep/wired_regions.h"

enum { FOLD_M = 40, DOGS = 6, SLY = 2, MOSS = 5, ABSENT = DOGS + 1 };

/* The same sheep, counted whole and in pieces. */
typedef struct {
    Layout layout;
    WiredRegions *whole, *cut;
    Map map;
    SheepList sheep; /* in order of id */
} Count;

static int set_up(void **state) {
    Count *count = *state = NEW(Count, 1);
    MarkRules rules;
    wired_regions_paddock(&count->layout, &rules, FOLD_M);
    count->whole = wired_regions_create(&count->layout, &rules, 0, 1);
    count->cut = wired_regions_create(&count->layout, &rules, 0, WIRED_REGIONS_MAX);
    map_chequer(&count->map, count->layout.side);
    Frame frame = {0};
    for (unsigned seat = 1; seat <= DOGS; seat++)
        *LIST_PUSH(&frame.joins) = (Join){.seat = seat};
    ledger_apply(&count->whole->ledger, &frame);
    ledger_apply(&count->cut->ledger, &frame);
    frame_free(&frame);
    return 0;
}

static int tear_down(void **state) {
    Count *count = *state;
    wired_regions_destroy(count->whole);
    wired_regions_destroy(count->cut);
    layout_free(&count->layout);
    map_free(&count->map);
    LIST_FREE(&count->sheep);
    free(count);
    return 0;
}

static void take_census(Count *count) {
    count->cut->ledger.tick = count->whole->ledger.tick += TICKS_PER_CENSUS;
    wired_regions_place(count->whole, &count->sheep, NULL);
    wired_regions_place(count->cut, &count->sheep, &count->map);
    wired_regions_census(count->whole);
    wired_regions_census(count->cut);
    const SheepList *sheep = wired_regions_sheep(count->whole);
    assert_memory_equal(wired_regions_sheep(count->cut)->items, sheep->items,
                        sheep->count * sizeof(Sheep));
    assert_int_equal(ledger_hash(&count->cut->ledger), ledger_hash(&count->whole->ledger));
    LIST_COPY(&count->sheep, sheep);
}

/* Stands sheep `first` to `last` in a line to the east, a metre apart, making any that are new. */
static void line_up(Count *count, uint32_t first, uint32_t last, Vec start) {
    while (count->sheep.count <= last) {
        Sheep lamb = {.id = (uint32_t)count->sheep.count, .reactivity = 0.7f};
        *LIST_PUSH(&count->sheep) = lamb;
    }
    for (uint32_t id = first; id <= last; id++) {
        count->sheep.items[id].x = start.x + (float)(id - first);
        count->sheep.items[id].y = start.y;
    }
}

static void press(Count *count, uint32_t first, uint32_t last, Seat seat) {
    for (uint32_t id = first; id <= last; id++) {
        count->sheep.items[id].presser = seat;
        count->sheep.items[id].pressure = 0.5f;
    }
}

static const Flock *flock_of(const Count *count, uint32_t sheep) {
    const Flock *found = NULL;
    LIST_EACH (flock, &flocks_of(&count->cut->ledger)->all)
        found = flock->id == count->sheep.items[sheep].flock ? flock : found;
    REQUIRE(found != NULL);
    return found;
}

static bool stand_as_one(Count *count, Vec a, Vec b) {
    line_up(count, 0, 0, a);
    line_up(count, 1, 1, b);
    take_census(count);
    return flock_of(count, 0) == flock_of(count, 1);
}

static void cells_join_in_eight_directions_and_no_farther(void **state) {
    const Vec middles[] = {{49, 49}, {63, 63}, {65, 63}, {63, 65}, {65, 65}};
    for (size_t i = 0; i < COUNT_OF(middles); i++) {
        for (int down = -2; down <= 2; down++) {
            for (int across = -2; across <= 2; across++) {
                Vec other = vec_along(middles[i], (Vec){(float)across, (float)down}, CELL_M);
                assert_int_equal(stand_as_one(*state, middles[i], other),
                                 abs(across) < 2 && abs(down) < 2);
            }
        }
    }
}

static void cells_at_the_rim_of_the_map_do_not_wrap_round(void **state) {
    assert_false(stand_as_one(*state, (Vec){255, 1}, (Vec){1, 3}));
    assert_false(stand_as_one(*state, (Vec){255, 255}, (Vec){0, 255}));
    assert_true(stand_as_one(*state, (Vec){255, 255}, (Vec){253, 253}));
}

static void a_fence_parts_flocks_but_its_gate_does_not(void **state) {
    Count *count = *state;
    Vec centre = layout_centre(&count->layout);
    for (int degrees = 15; degrees <= 345; degrees++) {
        Vec out = vec_bearing(TURN * (float)degrees / 360);
        assert_false(stand_as_one(count, vec_along(centre, out, FOLD_M - 1.55f),
                                  vec_along(centre, out, FOLD_M + 1.55f)));
    }
    /* Cells that touch, first within one shard and then across a border. */
    assert_false(stand_as_one(count, (Vec){87, 127}, (Vec){89, 127}));
    assert_false(stand_as_one(count, (Vec){87, 127}, (Vec){89, 129}));
    assert_true(stand_as_one(count, (Vec){167, 127}, (Vec){169, 127}));
    assert_true(stand_as_one(count, (Vec){167, 127}, (Vec){169, 129}));
}

static void sheep_carry_their_flocks_sums_and_one_wears_the_bell(void **state) {
    Count *count = *state;
    line_up(count, 0, 3, (Vec){62.5f, 50});
    Sheep *sheep = count->sheep.items;
    sheep[0] = (Sheep){.x = 62.5f, .y = 50, .velocity_x = 2, .felt_y = -1, .look = LOOK_BELL | 3};
    sheep[1].reactivity = sheep[3].reactivity = 0.9f;
    take_census(count);
    LIST_EACH (one, &count->sheep) {
        assert_true(one->flock_root == 2 && one->flock_x == 64 && one->flock_y == 50);
        assert_true(one->flock_velocity_x == 0.5f && one->flock_velocity_y == 0);
        assert_true(one->flock_push_x == 0 && one->flock_push_y == -0.5f);
        assert_true(one->bell_x == 63.5f && one->bell_y == 50);
        assert_int_equal(one->look, one->id == 0 ? 3 : one->id == 1 ? LOOK_BELL : 0);
    }
    assert_int_equal(flock_of(count, 0)->count, 4);
    assert_float_equal(flock_of(count, 0)->radius_m, 1.5f, 0.02f);
}

static void new_flocks_are_numbered_by_their_lowest_sheep(void **state) {
    Count *count = *state;
    line_up(count, 0, 2, (Vec){180, 200});
    line_up(count, 3, 9, (Vec){60, 50});
    line_up(count, 10, 10, (Vec){120, 200});
    take_census(count);
    assert_int_equal(flock_of(count, 0)->id, 1);
    assert_int_equal(flock_of(count, 3)->id, 2);
    assert_int_equal(flock_of(count, 10)->id, 3);
}

static void the_largest_piece_is_the_heir_and_keeps_the_ring(void **state) {
    Count *count = *state;
    line_up(count, 0, 19, (Vec){55, 50});
    press(count, 0, 19, SLY);
    take_census(count);
    line_up(count, 0, 8, (Vec){55, 60});
    take_census(count);
    assert_int_equal(flock_of(count, 9)->id, 1);
    assert_int_equal(flock_of(count, 9)->ring_ticks, 2 * TICKS_PER_CENSUS);
    assert_int_equal(flock_of(count, 0)->id, 2);
    assert_int_equal(flock_of(count, 0)->ring_ticks, TICKS_PER_CENSUS);
}

static void of_equal_pieces_the_one_with_the_lowest_sheep_is_the_heir(void **state) {
    Count *count = *state;
    line_up(count, 0, 9, (Vec){60, 50});
    take_census(count);
    line_up(count, 0, 4, (Vec){60, 70});
    take_census(count);
    assert_int_equal(flock_of(count, 0)->id, 1);
    assert_int_equal(flock_of(count, 5)->id, 2);
}

static void flocks_that_meet_take_the_id_and_ring_of_the_largest(void **state) {
    Count *count = *state;
    line_up(count, 0, 4, (Vec){50, 40});
    line_up(count, 5, 14, (Vec){50, 50});
    line_up(count, 15, 24, (Vec){50, 60});
    press(count, 5, 14, SLY);
    take_census(count);
    line_up(count, 0, 24, (Vec){50, 50});
    take_census(count);
    assert_int_equal(flocks_of(&count->cut->ledger)->all.count, 1);
    assert_int_equal(flock_of(count, 0)->id, 2);
    assert_int_equal(flock_of(count, 0)->ring_ticks, 2 * TICKS_PER_CENSUS);
}

static void cut_off_two_of_ten(Count *count) {
    line_up(count, 0, 9, (Vec){60.5f, 50});
    take_census(count);
    line_up(count, 8, 9, (Vec){63.5f, 70});
    take_census(count);
}

static void a_piece_that_is_cut_off_makes_for_its_flock_for_eight_seconds(void **state) {
    Count *count = *state;
    cut_off_two_of_ten(count);
    for (int ticks = 0; ticks < 8 * TICKS_PER_S; ticks += TICKS_PER_CENSUS) {
        const Sheep *stray = &count->sheep.items[8];
        assert_true(stray->flock == 2 && stray->flock_y == 50 && stray->bell_y == 50);
        assert_false(stray->look & LOOK_BELL);
        take_census(count);
    }
    const Sheep *stray = &count->sheep.items[8];
    assert_true(stray->flock == 2 && stray->flock_y == 70 && stray->bell_y == 70);
    assert_true(stray->look & LOOK_BELL);
}

static void a_piece_gives_up_for_good_beyond_25_metres(void **state) {
    Count *count = *state;
    cut_off_two_of_ten(count);
    const float distances_m[] = {25, 25.5f, 20};
    for (size_t i = 0; i < COUNT_OF(distances_m); i++) {
        line_up(count, 8, 9, (Vec){63.5f, 50 + distances_m[i]});
        take_census(count);
        assert_int_equal(flock_of(count, 8)->parent, i == 0 ? 1 : 0);
    }
}

static void a_piece_follows_its_flock_into_a_larger_one(void **state) {
    Count *count = *state;
    cut_off_two_of_ten(count);
    line_up(count, 10, 29, (Vec){55, 40});
    take_census(count);
    line_up(count, 10, 29, (Vec){55, 51});
    take_census(count);
    assert_int_equal(flock_of(count, 0)->id, 3);
    assert_int_equal(flock_of(count, 8)->parent, 3);
    assert_true(count->sheep.items[8].flock_x == count->sheep.items[0].flock_x);
}

static void the_owner_has_most_marks_and_is_busy(void **state) {
    Count *count = *state;
    const Seat marks[] = {MOSS, MOSS, SLY, SLY, 1, ABSENT, ABSENT, ABSENT};
    line_up(count, 0, 7, (Vec){60, 50});
    LIST_EACH (sheep, &count->sheep)
        sheep->mark = marks[sheep->id];
    take_census(count);
    assert_int_equal(flock_of(count, 0)->owner, SLY);
    assert_int_equal(ledger_seat(&count->cut->ledger, SLY)->game_state, TICKS_PER_CENSUS);
    assert_int_equal(ledger_seat(&count->cut->ledger, MOSS)->game_state, 0);

    press(count, 0, 7, SLY);
    take_census(count);
    assert_int_equal(flock_of(count, 0)->robbed, MOSS);
    assert_int_equal(flock_of(count, 0)->ring_full_ticks, 38); /* three taken and three unmarked */
}

static void a_dog_without_a_seat_counts_as_nobody(void **state) {
    Count *count = *state;
    line_up(count, 0, 9, (Vec){60, 50});
    press(count, 0, 6, ABSENT);
    take_census(count);
    assert_int_equal(flock_of(count, 0)->taker, SEAT_NONE);
    press(count, 7, 9, SLY);
    take_census(count);
    assert_int_equal(flock_of(count, 0)->taker, SLY);
}

static void scatter_flocks(Count *count, Rng *rng) {
    for (int flock = 0; flock < 70; flock++) {
        Vec middle = rng_place(rng, layout_centre(&count->layout), 75);
        uint32_t size = 1 + rng_below(rng, 50), mark = rng_below(rng, ABSENT + 1);
        for (uint32_t i = 0; i < size; i++) {
            Vec place = rng_place(rng, middle, sqrtf((float)size));
            Sheep sheep = {.id = (uint32_t)count->sheep.count, .x = place.x, .y = place.y};
            sheep.reactivity = 0.6f + 0.1f * (float)rng_below(rng, 4);
            sheep.mark = mark;
            *LIST_PUSH(&count->sheep) = sheep;
        }
    }
}

/* Dogs press in broad stripes, so that some flocks are taken and some fought over. */
static void stir(Count *count, Rng *rng) {
    LIST_EACH (sheep, &count->sheep) {
        Vec step = rng_place(rng, (Vec){0, 0}, 0.4f), felt = rng_place(rng, step, 0.3f);
        sheep->x += sheep->velocity_x = step.x;
        sheep->y += sheep->velocity_y = step.y;
        sheep->felt_x = felt.x;
        sheep->felt_y = felt.y;
        sheep->presser = (uint32_t)(sheep->x / 13) % (ABSENT + 1);
        sheep->pressure = rng_between(rng, 0, 1);
    }
}

static float farthest_sheep_m(const Count *count, const Flock *flock) {
    float farthest_m = 0;
    LIST_EACH (sheep, &count->sheep) {
        if (sheep->flock == flock->id)
            farthest_m = MAX(farthest_m, vec_distance(sheep_place(sheep), flock->centre));
    }
    return farthest_m;
}

/* The slow and plain way: sheep whose cells touch, with no fence between, share a flock. */
static void assert_neighbours_share_a_flock(const Count *count) {
    const Terrain *terrain = sheep_of(count->whole->regions[0])->terrain;
    LIST_EACH (a, &count->sheep) {
        int column = (int)a->x / CELL_M, row = (int)a->y / CELL_M;
        for (const Sheep *b = count->sheep.items; b < a; b++) {
            int next_column = (int)b->x / CELL_M, next_row = (int)b->y / CELL_M;
            if (abs(next_column - column) <= 1 && abs(next_row - row) <= 1 &&
                !terrain_parts(terrain, column, row, next_column, next_row))
                assert_int_equal(a->flock, b->flock);
        }
        const Flock *flock = flock_of(count, a->id);
        assert_true(vec_distance(sheep_place(a), flock->centre) <= flock->radius_m);
        if (a->look & LOOK_BELL)
            assert_true(flock->radius_m < 1.09f * farthest_sheep_m(count, flock) + 0.02f);
    }
}

static void random_cuts_of_random_sheep_give_the_same_ledger_and_sheep(void **state) {
    Count *count = *state;
    Rng rng = rng_announced(9);
    scatter_flocks(count, &rng);
    size_t raids = 0, disconnects = 0;
    for (int round = 0; round < 100; round++) {
        stir(count, &rng);
        map_scramble(&count->map, count->layout.side, 2 + rng_below(&rng, WIRED_REGIONS_MAX - 1),
                     &rng);
        take_census(count);
        size_t counted = 0;
        LIST_EACH (flock, &flocks_of(&count->cut->ledger)->all) {
            counted += flock->count;
            raids += flock->robbed != SEAT_NONE;
            disconnects += flock->parent != 0;
        }
        assert_int_equal(counted, count->sheep.count);
        if (round % 40 == 0)
            assert_neighbours_share_a_flock(count);
    }
    assert_true(raids > 100 && disconnects > 100);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(cells_join_in_eight_directions_and_no_farther),
        TEST(cells_at_the_rim_of_the_map_do_not_wrap_round),
        TEST(a_fence_parts_flocks_but_its_gate_does_not),
        TEST(sheep_carry_their_flocks_sums_and_one_wears_the_bell),
        TEST(new_flocks_are_numbered_by_their_lowest_sheep),
        TEST(the_largest_piece_is_the_heir_and_keeps_the_ring),
        TEST(of_equal_pieces_the_one_with_the_lowest_sheep_is_the_heir),
        TEST(flocks_that_meet_take_the_id_and_ring_of_the_largest),
        TEST(a_piece_that_is_cut_off_makes_for_its_flock_for_eight_seconds),
        TEST(a_piece_gives_up_for_good_beyond_25_metres),
        TEST(a_piece_follows_its_flock_into_a_larger_one),
        TEST(the_owner_has_most_marks_and_is_busy),
        TEST(a_dog_without_a_seat_counts_as_nobody),
        TEST(random_cuts_of_random_sheep_give_the_same_ledger_and_sheep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
