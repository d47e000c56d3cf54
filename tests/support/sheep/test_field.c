#include "tests/support/sheep/test_field.h"

#include "common/games/sheep/valley/valley_file.h"
#include "common/games/sheep/world/dog.h"
#include "common/math/vec.h"

Valley built_in_valley(const char *name) {
    Valley valley;
    Error error;
    REQUIRE(valley_load(name, &valley, &error));
    return valley;
}

Valley bare_valley(void) {
    Valley valley = built_in_valley("arena");
    valley.ring_count = 1;
    valley.ponds = valley.trees = 0;
    return valley;
}

TestField *test_field_create(const Valley *valley, uint32_t seed, Simd simd) {
    REQUIRE(!valley_fault(valley));
    TestField *test_field = NEW(TestField, 1);
    test_field->seed = seed;
    valley_lay_out(valley, seed, &test_field->layout);
    test_field->terrain = terrain_create(&test_field->layout);
    test_field->stepper = stepper_create(&test_field->layout, test_field->terrain, seed, simd);
    test_field->herds = stepper_herds(test_field->stepper);
    for (ChunkId chunk = 0; chunk < layout_chunk_count(&test_field->layout); chunk++)
        *LIST_PUSH(&test_field->chunks) = chunk;
    return test_field;
}

void test_field_destroy(TestField *test_field) {
    stepper_destroy(test_field->stepper);
    terrain_destroy(test_field->terrain);
    layout_free(&test_field->layout);
    LIST_FREE(&test_field->chunks);
    LIST_FREE(&test_field->dogs);
    LIST_FREE(&test_field->sheep);
    free(test_field);
}

void test_field_release(TestField *test_field, Vec place, uint16_t count) {
    Spawn release = {test_field->sheep_count, count, place, SEAT_NONE};
    for (unsigned index = 0; index < count; index++) {
        Sheep sheep =
            sheep_born(&test_field->layout, test_field->seed, &release, index, test_field->tick);
        Vec stands = {sheep.x, sheep.y};
        if (!terrain_is_clear(test_field->terrain, stands, 0.5f))
            continue;
        sheep.id = test_field->sheep_count++;
        sheep.flock = test_field->flock_count;
        herd_insert(&test_field->herds[chunk_at(test_field->layout.side, stands)], &sheep);
    }
    test_field->flock_count++;
}

void test_field_add_dog(TestField *test_field, Vec place) {
    Seat seat = (Seat)(test_field->dogs.count + 1);
    *LIST_PUSH(&test_field->dogs) =
        (AvatarGhost){seat, {.place = dog_confine(&test_field->layout, place)}};
}

void test_field_run_dog(TestField *test_field, size_t dog, Vec toward, float speed) {
    Motion *motion = &test_field->dogs.items[dog].motion;
    Vec aim = vec_cap(vec_sub(toward, motion->place), speed / test_field->layout.dog.arrive_per_s);
    dog_move(motion, &test_field->layout, dog_aim(aim, 0));
}

const Sheep *test_field_sheep(TestField *test_field) {
    LIST_ZERO(&test_field->sheep, test_field->sheep_count);
    LIST_EACH (chunk, &test_field->chunks) {
        const Herd *herd = &test_field->herds[*chunk];
        for (size_t index = 0; index < herd->count; index++)
            test_field->sheep.items[herd->id[index]] = herd_get(herd, index);
    }
    return test_field->sheep.items;
}

typedef struct {
    float count, bell_reactivity;
    Vec places, velocities, pushes, bell;
} FlockSums;

static void tell_of_flocks(TestField *test_field) {
    FlockSums *flocks = NEW(FlockSums, test_field->flock_count);
    test_field_sheep(test_field);
    LIST_EACH (sheep, &test_field->sheep) {
        FlockSums *sums = &flocks[sheep->flock];
        sums->count++;
        sums->places = vec_add(sums->places, sheep_place(sheep));
        sums->velocities = vec_add(sums->velocities, (Vec){sheep->velocity_x, sheep->velocity_y});
        sums->pushes = vec_add(sums->pushes, (Vec){sheep->felt_x, sheep->felt_y});
        if (sheep->reactivity > sums->bell_reactivity) {
            sums->bell_reactivity = sheep->reactivity;
            sums->bell = sheep_place(sheep);
        }
    }
    LIST_EACH (chunk, &test_field->chunks) {
        Herd *herd = &test_field->herds[*chunk];
        for (size_t index = 0; index < herd->count; index++) {
            const FlockSums *sums = &flocks[herd->flock[index]];
            herd->flock_root[index] = sqrtf(sums->count);
            herd->flock_x[index] = sums->places.x / sums->count;
            herd->flock_y[index] = sums->places.y / sums->count;
            herd->flock_velocity_x[index] = sums->velocities.x / sums->count;
            herd->flock_velocity_y[index] = sums->velocities.y / sums->count;
            herd->flock_push_x[index] = sums->pushes.x / sqrtf(sums->count);
            herd->flock_push_y[index] = sums->pushes.y / sqrtf(sums->count);
            herd->bell_x[index] = sums->bell.x;
            herd->bell_y[index] = sums->bell.y;
        }
    }
    free(flocks);
}

void test_field_settle(TestField *test_field) {
    LIST_EACH (chunk, &test_field->chunks) {
        Herd *herd = &test_field->herds[*chunk];
        for (size_t index = herd->count; index-- > 0;) {
            ChunkId now = chunk_at(test_field->layout.side, herd_place(herd, index));
            if (now == *chunk)
                continue;
            Sheep stray = herd_get(herd, index);
            herd_remove(herd, index);
            herd_insert(&test_field->herds[now], &stray);
        }
    }
    if (++test_field->tick % TICKS_PER_CENSUS == 0)
        tell_of_flocks(test_field);
}

void test_field_step(TestField *test_field) {
    stepper_step(test_field->stepper, &test_field->chunks, &(SheepGhosts){0}, &test_field->dogs,
                 test_field->tick, NULL);
    test_field_settle(test_field);
}

void flight_step(Flight *flight) {
    REQUIRE(flight->ticks_left > 0);
    flight->place = vec_along(flight->place, flight->velocity, TICK_S);
    flight->velocity = vec_along(flight->velocity, flight->gust, TICK_S);
    flight->ticks_left--;
}
