/* What the step promises, whatever the sheep are up to. */
#include "common/games/sheep/region/stepper.h"

#include "common/games/sheep/sim/step/step.h"
#include "common/math/vec.h"
#include "tests/support/seeded.h"
#include "tests/support/sheep/test_field.h"

enum { DOG_COUNT = 48, CHASE_TICKS = 50 };

/* Small and full: flocks on hedges, ponds, the edge and one another, and dogs all among them. */
static TestField *full_test_field(uint32_t seed, Simd simd, int dog_count) {
    Valley valley = built_in_valley("dale");
    valley.size_m = 190;
    valley.ring_count = 2;
    valley.rings[1] = (Ring){.radius_m = 44, .thickness_m = 2, .opening_m = 6, .opening_count = 3};
    TestField *test_field = test_field_create(&valley, seed, simd);
    Rng rng = rng_for(seed, 0, 1);
    Vec centre = layout_centre(&test_field->layout);
    for (int flock = 0; flock < 40; flock++) {
        Vec place = rng_place(&rng, centre, 80);
        test_field_release(test_field, place, (uint16_t)(1 + rng_below(&rng, 70)));
    }
    for (int dog = 0; dog < dog_count; dog++)
        test_field_add_dog(test_field, rng_place(&rng, centre, 60));
    return test_field;
}

/* Each dog makes for some sheep, at a stroll or a sprint, and soon picks another. */
static void harry(TestField *test_field) {
    const Sheep *sheep = test_field_sheep(test_field);
    for (uint32_t dog = 0; dog < test_field->dogs.count; dog++) {
        Rng rng = rng_for(test_field->seed, (test_field->tick + dog) / CHASE_TICKS, dog);
        const Sheep *quarry = &sheep[rng_below(&rng, test_field->sheep_count)];
        test_field_run_dog(test_field, dog, sheep_place(quarry), rng_between(&rng, 0, 14));
    }
}

static bool same_sheep(TestField *a, TestField *b) {
    return memcmp(test_field_sheep(a), test_field_sheep(b), a->sheep_count * sizeof(Sheep)) == 0;
}

static void every_path_gives_the_same_bits_and_counts_the_same_work(void **state) {
    (void)state;
    uint32_t seed = seed_announced(1);
    const Simd paths[] = {SIMD_OFF, SIMD_PORTABLE, SIMD_AVX2, SIMD_AVX512};
    TestField *fields[COUNT_OF(paths)];
    uint32_t work[COUNT_OF(paths)][36] = {{0}};
    for (size_t path = 0; path < COUNT_OF(paths); path++) {
        print_message("%s\n", simd_name(paths[path]));
        fields[path] = full_test_field(seed, paths[path], DOG_COUNT);
        assert_int_equal(fields[path]->chunks.count, COUNT_OF(work[path]));
    }
    for (Tick tick = 0; tick < 400; tick++) {
        for (size_t path = 0; path < COUNT_OF(paths); path++) {
            TestField *test_field = fields[path];
            harry(test_field);
            stepper_step(test_field->stepper, &test_field->chunks, &(SheepGhosts){0},
                         &test_field->dogs, tick, work[path]);
            test_field_settle(test_field);
            assert_true(same_sheep(fields[0], test_field));
        }
    }
    size_t bolting = 0, still = 0;
    LIST_EACH (sheep, &fields[0]->sheep) {
        bolting += sheep->bolt_ticks > 0;
        still += sheep->velocity_x == 0;
    }
    assert_true(bolting > 0 && still > 0 && work[0][14] > 0);
    for (size_t path = 0; path < COUNT_OF(paths); path++) {
        assert_memory_equal(work[0], work[path], sizeof work[0]);
        test_field_destroy(fields[path]);
    }
}

/* Moves one sheep by several metres, as a hand might. */
static void displace_a_sheep(TestField *test_field) {
    Rng rng = rng_for(test_field->seed, test_field->tick, 3);
    Herd *herd = &test_field->herds[rng_below(&rng, (uint32_t)test_field->chunks.count)];
    if (herd->count < 2)
        return;
    size_t moved = rng_below(&rng, (uint32_t)herd->count);
    herd->x[moved] = herd->x[0] + (herd->x[1] - herd->x[0]) / 8;
    herd->y[moved] = herd->y[0] + (herd->y[1] - herd->y[0]) / 8;
}

static bool never_calm(const Herd *herd) {
    (void)herd;
    return false;
}

/* Two dogs come and go, so that chunks fall calm and are roused again, by dogs and by sheep. */
static void calm_chunks_step_as_they_would_in_full_for_less_work(void **state) {
    (void)state;
    uint32_t seed = seed_announced(6);
    const Simd paths[] = {SIMD_AUTO, SIMD_OFF, SIMD_PORTABLE, SIMD_AVX2, SIMD_AVX512};
    TestField *fields[COUNT_OF(paths)];
    uint32_t work[COUNT_OF(paths)][36] = {{0}};
    for (size_t path = 0; path < COUNT_OF(paths); path++)
        fields[path] = full_test_field(seed, paths[path], 2);
    StepPath in_full_always = *fields[0]->stepper->path;
    in_full_always.is_calm = never_calm;
    fields[0]->stepper->path = &in_full_always;
    for (Tick tick = 0; tick < 900; tick++) {
        for (size_t path = 0; path < COUNT_OF(paths); path++) {
            TestField *test_field = fields[path];
            test_field->dogs.count = tick % 450 < 200 ? 2 : 0;
            harry(test_field);
            displace_a_sheep(test_field);
            stepper_step(test_field->stepper, &test_field->chunks, &(SheepGhosts){0},
                         &test_field->dogs, tick, work[path]);
            test_field_settle(test_field);
            assert_true(same_sheep(fields[0], test_field));
        }
    }
    uint64_t in_full = 0, when_calm = 0;
    for (size_t chunk = 0; chunk < COUNT_OF(work[0]); chunk++) {
        in_full += work[0][chunk];
        when_calm += work[1][chunk];
    }
    assert_true(when_calm < in_full * 3 / 4);
    for (size_t path = 0; path < COUNT_OF(paths); path++) {
        if (path > 1)
            assert_memory_equal(work[1], work[path], sizeof work[1]);
        test_field_destroy(fields[path]);
    }
}

static bool reaches(const TestField *test_field, const bool *chosen, Vec place, float reach_m) {
    ChunkRange near = chunks_under(test_field->layout.side, box_around(place, reach_m));
    CHUNKS_EACH (chunk, test_field->layout.side, near)
        if (chosen[chunk])
            return true;
    return false;
}

/* Steps a random half of the chunks in a field of their own, given only what is within the two
 * reaches, in reverse order. True if they come out as they do in the whole. */
static bool part_steps_like_the_whole(TestField *test_field, Rng *rng, float sheep_m, float dog_m) {
    Stepper *field =
        stepper_create(&test_field->layout, test_field->terrain, test_field->seed, SIMD_AUTO);
    Herd *herds = stepper_herds(field);
    bool *chosen = NEW(bool, test_field->chunks.count);
    ChunkIds chunks = {0};
    SheepGhosts ghosts = {0};
    AvatarGhosts dogs = {0};
    for (size_t chunk = 0; chunk < test_field->chunks.count; chunk++) {
        chosen[chunk] = rng_below(rng, 2);
        if (chosen[chunk])
            *LIST_PUSH(&chunks) = (ChunkId)chunk;
    }
    for (size_t chunk = test_field->chunks.count; chunk-- > 0;) {
        const Herd *herd = &test_field->herds[chunk];
        for (size_t index = 0; index < herd->count; index++) {
            Sheep sheep = herd_get(herd, index);
            if (chosen[chunk])
                herd_insert(&herds[chunk], &sheep);
            else if (reaches(test_field, chosen, herd_place(herd, index), sheep_m))
                *LIST_PUSH(&ghosts) = herd_ghost(herd, index);
        }
    }
    for (size_t dog = test_field->dogs.count; dog-- > 0;)
        if (reaches(test_field, chosen, test_field->dogs.items[dog].motion.place, dog_m))
            *LIST_PUSH(&dogs) = test_field->dogs.items[dog];

    stepper_step(field, &chunks, &ghosts, &dogs, test_field->tick, NULL);
    stepper_step(test_field->stepper, &test_field->chunks, &(SheepGhosts){0}, &test_field->dogs,
                 test_field->tick, NULL);
    bool same = true;
    LIST_EACH (chunk, &chunks) {
        for (size_t index = 0; index < herds[*chunk].count; index++) {
            Sheep part = herd_get(&herds[*chunk], index);
            Sheep whole = herd_get(&test_field->herds[*chunk], index);
            same &= sheep_hash(&part) == sheep_hash(&whole);
        }
    }
    test_field_settle(test_field);
    LIST_FREE(&chunks);
    LIST_FREE(&ghosts);
    LIST_FREE(&dogs);
    free(chosen);
    stepper_destroy(field);
    return same;
}

static int ticks_that_differ(int dog_count, int ticks, float sheep_m, float dog_m) {
    uint32_t seed = seed_announced(2);
    TestField *test_field = full_test_field(seed, SIMD_AUTO, dog_count);
    Rng rng = rng_for(seed, 0, 2);
    int differing = 0;
    for (int tick = 0; tick < ticks; tick++) {
        harry(test_field);
        differing += !part_steps_like_the_whole(test_field, &rng, sheep_m, dog_m);
    }
    test_field_destroy(test_field);
    return differing;
}

static void any_chunks_with_their_ghosts_step_as_the_whole_does(void **state) {
    (void)state;
    assert_int_equal(ticks_that_differ(DOG_COUNT, 300, SHEEP_REACH_M, DOG_REACH_M), 0);
    assert_int_equal(ticks_that_differ(3, 300, SHEEP_REACH_M, DOG_REACH_M), 0);
}

static void with_shorter_reaches_they_do_not(void **state) {
    (void)state;
    assert_true(ticks_that_differ(DOG_COUNT, 60, SHEEP_REACH_M - 4, DOG_REACH_M) > 0);
    assert_true(ticks_that_differ(DOG_COUNT, 60, SHEEP_REACH_M, DOG_REACH_M / 2) > 0);
}

/* A wall is at least 2 m thick, so short steps that all end clear of walls have crossed none. */
static void no_sheep_enters_a_wall_or_outruns_the_longest_move(void **state) {
    (void)state;
    TestField *test_field = full_test_field(seed_announced(3), SIMD_AUTO, DOG_COUNT);
    assert_true(test_field->layout.obstacles.count > 10);
    SheepList before = {0};
    size_t against_walls = 0;
    float longest_m = 0;
    for (int tick = 0; tick < 900; tick++) {
        harry(test_field);
        LIST_COPY(&before, &test_field->sheep);
        test_field_step(test_field);
        const Sheep *after = test_field_sheep(test_field);
        LIST_EACH (sheep, &before) {
            Vec place = {after[sheep->id].x, after[sheep->id].y};
            longest_m = MAX(longest_m, vec_distance(place, sheep_place(sheep)));
            if (terrain_is_clear(test_field->terrain, place, 0.55f))
                continue;
            against_walls++;
            assert_true(terrain_is_clear(test_field->terrain, place, 0.42f));
        }
    }
    assert_true(against_walls > 100);
    assert_true(longest_m > SHEEP_LONGEST_MOVE_M / 2 && longest_m <= SHEEP_LONGEST_MOVE_M);
    LIST_FREE(&before);
    test_field_destroy(test_field);
}

static void a_heap_of_sheep_on_one_spot_spreads_out(void **state) {
    (void)state;
    Valley valley = bare_valley();
    TestField *test_field = test_field_create(&valley, seed_announced(4), SIMD_AUTO);
    Vec corner = {7 * CHUNK_M, 7 * CHUNK_M};
    for (uint32_t id = 0; id < 40; id++) {
        Sheep sheep = {
            .id = id, .x = corner.x, .y = corner.y, .reactivity = 0.6f + 0.01f * (float)id};
        herd_insert(&test_field->herds[chunk_at(test_field->layout.side, corner)], &sheep);
    }
    test_field->sheep_count = 40;
    test_field->flock_count = 1;
    for (int tick = 0; tick < 10 * TICKS_PER_S; tick++)
        test_field_step(test_field);
    const Sheep *sheep = test_field_sheep(test_field);
    for (size_t a = 0; a < test_field->sheep_count; a++)
        for (size_t b = 0; b < a; b++)
            assert_true(vec_distance((Vec){sheep[a].x, sheep[a].y}, (Vec){sheep[b].x, sheep[b].y}) >
                        0.8f);
    test_field_destroy(test_field);
}

static void a_new_flock_is_varied_and_stands_apart_within_its_radius(void **state) {
    (void)state;
    uint32_t seed = seed_announced(5);
    Spawn release = {.first_id = 70, .count = 200, .place = {300, 200}};
    Vec places[200];
    float least = 1, most = 0;
    for (unsigned index = 0; index < release.count; index++) {
        Sheep sheep = sheep_born(&(Layout){0}, seed, &release, index, 9);
        places[index] = (Vec){sheep.x, sheep.y};
        assert_int_equal(sheep.id, release.first_id + index);
        assert_true(vec_distance(places[index], release.place) <= SPAWN_RADIUS_M(index + 1));
        for (unsigned other = 0; other < index; other++)
            assert_true(vec_distance(places[index], places[other]) > 1);
        least = MIN(least, sheep.reactivity);
        most = MAX(most, sheep.reactivity);
    }
    assert_true(least >= 0.549f && least < 0.62f && most > 0.95f && most <= 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_gives_the_same_bits_and_counts_the_same_work),
        cmocka_unit_test(calm_chunks_step_as_they_would_in_full_for_less_work),
        cmocka_unit_test(any_chunks_with_their_ghosts_step_as_the_whole_does),
        cmocka_unit_test(with_shorter_reaches_they_do_not),
        cmocka_unit_test(no_sheep_enters_a_wall_or_outruns_the_longest_move),
        cmocka_unit_test(a_heap_of_sheep_on_one_spot_spreads_out),
        cmocka_unit_test(a_new_flock_is_varied_and_stands_apart_within_its_radius),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
