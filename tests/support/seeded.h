/* seeded.h: cmocka, and chances that repeat. */
#pragma once

#include "proto/hash.h"
#include "proto/units.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#if defined __has_feature
#if __has_feature(address_sanitizer)
#define UNDER_SANITIZERS 1
#endif
#endif
#ifndef UNDER_SANITIZERS
#define UNDER_SANITIZERS 0
#endif

/* For a test that weighs many long games: other tests run the same code under the sanitizers. */
#define SKIP_STATISTICS_UNDER_SANITIZERS()                                                         \
    if (UNDER_SANITIZERS)                                                                          \
    skip()

/* Prints the seed and returns it. TEST_SEED in the environment replaces the usual one. */
static inline uint32_t seed_announced(uint32_t usual) {
    const char *chosen = getenv("TEST_SEED");
    uint32_t seed = chosen ? (uint32_t)strtoul(chosen, NULL, 10) : usual;
    print_message("seed %u\n", seed);
    return seed;
}

static inline Dice dice_announced(uint32_t usual) {
    return dice_for(seed_announced(usual), 0, 0);
}

/* Of any width, so that short and long encodings are both met. */
static inline uint32_t dice_number(Dice *dice) {
    uint32_t number = dice_roll(dice);
    return number >> dice_below(dice, 32);
}

static inline Vec dice_place(Dice *dice, Vec middle, float reach_m) {
    Vec place = middle;
    place.x += dice_between(dice, -reach_m, reach_m);
    place.y += dice_between(dice, -reach_m, reach_m);
    return place;
}
