/* meadow.h: one field stepped by itself, with dogs that the test moves.
 * Each release stays one flock however it scatters, so no real census is needed. */
#pragma once

#include "common/sim/field.h"
#include "common/sim/valley.h"

typedef struct {
    uint32_t seed;
    Layout layout;
    Terrain *terrain;
    Field *field;
    Herd *herds;
    ChunkIds chunks; /* all of them */
    DogGhosts dogs;
    Tick tick;
    uint32_t sheep_count, flock_count; /* ids of both count from 0 */
    SheepList sheep;
} Meadow;

Valley built_in_valley(const char *name);

/* The arena with nothing on it but the fold. */
Valley bare_valley(void);

Meadow *meadow_create(const Valley *valley, uint32_t seed, Simd simd);
void meadow_destroy(Meadow *meadow);

/* Leaves out any sheep that would stand in a wall. */
void meadow_release(Meadow *meadow, Vec place, uint16_t count);

/* Its seat is one more than its index in `dogs`. */
void meadow_add_dog(Meadow *meadow, Vec place);

/* One step of a dog toward a place, at no more than that speed. */
void meadow_run_dog(Meadow *meadow, size_t dog, Vec toward, float speed);

/* Steps every chunk, then settles. */
void meadow_step(Meadow *meadow);

/* Ends a tick: moves strays to their chunks and, if a census is due, tells sheep of their flock. */
void meadow_settle(Meadow *meadow);

/* Every sheep, indexed by id, until the next call. */
const Sheep *meadow_sheep(Meadow *meadow);
