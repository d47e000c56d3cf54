#include "tests/support/meadow.h"

#include "common/sim/dog.h"
#include "common/sim/vec.h"
#include "common/valleys/valleys.h"

Valley built_in_valley(const char *name) {
    Valley valley;
    char error[256];
    REQUIRE(valley_load(name, &valley, error, sizeof error));
    return valley;
}

Valley bare_valley(void) {
    Valley valley = built_in_valley("arena");
    valley.ring_count = 1;
    valley.ponds = valley.trees = 0;
    return valley;
}

Meadow *meadow_create(const Valley *valley, uint32_t seed, Simd simd) {
    REQUIRE(!valley_fault(valley));
    Meadow *meadow = NEW(Meadow, 1);
    meadow->seed = seed;
    valley_lay_out(valley, seed, &meadow->layout);
    meadow->terrain = terrain_create(&meadow->layout);
    meadow->field = field_create(&meadow->layout, meadow->terrain, seed, simd);
    meadow->herds = field_herds(meadow->field);
    for (ChunkId chunk = 0; chunk < layout_chunk_count(&meadow->layout); chunk++)
        *LIST_PUSH(&meadow->chunks) = chunk;
    return meadow;
}

void meadow_destroy(Meadow *meadow) {
    field_destroy(meadow->field);
    terrain_destroy(meadow->terrain);
    layout_free(&meadow->layout);
    LIST_FREE(&meadow->chunks);
    LIST_FREE(&meadow->dogs);
    LIST_FREE(&meadow->sheep);
    free(meadow);
}

void meadow_release(Meadow *meadow, Vec place, uint16_t count) {
    Release release = {meadow->sheep_count, count, place};
    for (unsigned index = 0; index < count; index++) {
        Sheep sheep = sheep_born(&meadow->layout, meadow->seed, &release, index, meadow->tick);
        Vec stands = {sheep.x, sheep.y};
        if (!terrain_is_clear(meadow->terrain, stands, 0.5f))
            continue;
        sheep.id = meadow->sheep_count++;
        sheep.flock = meadow->flock_count;
        herd_insert(&meadow->herds[chunk_at(meadow->layout.side, stands)], &sheep);
    }
    meadow->flock_count++;
}

void meadow_add_dog(Meadow *meadow, Vec place) {
    Seat seat = (Seat)(meadow->dogs.count + 1);
    *LIST_PUSH(&meadow->dogs) = (DogGhost){seat, {.place = dog_confine(&meadow->layout, place)}};
}

void meadow_run_dog(Meadow *meadow, size_t dog, Vec toward, float speed) {
    Motion *motion = &meadow->dogs.items[dog].motion;
    Vec aim = vec_cap(vec_sub(toward, motion->place), speed / meadow->layout.dog.arrive_per_s);
    dog_move(motion, &meadow->layout, dog_aim(aim, 0));
}

const Sheep *meadow_sheep(Meadow *meadow) {
    LIST_ZERO(&meadow->sheep, meadow->sheep_count);
    LIST_EACH (chunk, &meadow->chunks) {
        const Herd *herd = &meadow->herds[*chunk];
        for (size_t index = 0; index < herd->count; index++)
            meadow->sheep.items[herd->id[index]] = herd_get(herd, index);
    }
    return meadow->sheep.items;
}

typedef struct {
    float count, bell_reactivity;
    Vec places, velocities, pushes, bell;
} FlockSums;

static void tell_of_flocks(Meadow *meadow) {
    FlockSums *flocks = NEW(FlockSums, meadow->flock_count);
    meadow_sheep(meadow);
    LIST_EACH (sheep, &meadow->sheep) {
        FlockSums *sums = &flocks[sheep->flock];
        sums->count++;
        sums->places = vec_add(sums->places, (Vec){sheep->x, sheep->y});
        sums->velocities = vec_add(sums->velocities, (Vec){sheep->velocity_x, sheep->velocity_y});
        sums->pushes = vec_add(sums->pushes, (Vec){sheep->felt_x, sheep->felt_y});
        if (sheep->reactivity > sums->bell_reactivity) {
            sums->bell_reactivity = sheep->reactivity;
            sums->bell = (Vec){sheep->x, sheep->y};
        }
    }
    LIST_EACH (chunk, &meadow->chunks) {
        Herd *herd = &meadow->herds[*chunk];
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

void meadow_settle(Meadow *meadow) {
    LIST_EACH (chunk, &meadow->chunks) {
        Herd *herd = &meadow->herds[*chunk];
        for (size_t index = herd->count; index-- > 0;) {
            ChunkId now = chunk_at(meadow->layout.side, herd_place(herd, index));
            if (now == *chunk)
                continue;
            Sheep stray = herd_get(herd, index);
            herd_remove(herd, index);
            herd_insert(&meadow->herds[now], &stray);
        }
    }
    if (++meadow->tick % TICKS_PER_CENSUS == 0)
        tell_of_flocks(meadow);
}

void meadow_step(Meadow *meadow) {
    field_step(meadow->field, &meadow->chunks, &(SheepGhosts){0}, &meadow->dogs, meadow->tick,
               NULL);
    meadow_settle(meadow);
}
