/* expect.h: waiting on a World, in a cmocka test. */
#pragma once

#include "tests/support/faults/world.h"
#include "tests/support/seeded.h"

#define EXPECT_SOON(world, condition)                                                              \
    do {                                                                                           \
        WORLD_UNTIL(world, condition);                                                             \
        assert_string_equal((world)->failure, "");                                                 \
    } while (0)

static inline void run_to(World *world, Tick tick) {
    EXPECT_SOON(world, world_status(world)->tick >= tick);
}
