#include "tests/support/faults/seeds.h"

#include "tests/support/seeded.h"

#include <inttypes.h>

static uint32_t setting(const char *name, uint32_t usual) {
    const char *chosen = getenv(name);
    return chosen ? (uint32_t)strtoul(chosen, NULL, 10) : usual;
}

uint32_t seeds_expect_passing(SeedRun *run, uint32_t usual_count, void *totals) {
    uint32_t first = setting("TEST_SEED", 1), failures = 0;
    uint32_t count = setting("FAULT_SEEDS", getenv("TEST_SEED") ? 1 : usual_count);
    for (uint32_t seed = first; seed - first < count; seed++) {
        print_message("seed %u\n", seed); /* first, in case it crashes */
        const char *failure = run(seed, 0, totals);
        if (failure[0])
            print_error("TEST_SEED=%u fails: %s\n", seed, failure);
        failures += failure[0] != '\0';
    }
    assert_int_equal(failures, 0);
    return count;
}

void seeds_expect_failure(SeedRun *run, uint32_t count, int planted_bug, const char *words,
                          void *totals) {
    for (uint32_t seed = 1; seed <= count; seed++) {
        const char *failure = run(seed, planted_bug, totals);
        if (strstr(failure, words)) {
            print_message("as planted, seed %u: %s\n", seed, failure);
            return;
        }
    }
    fail_msg("no seed failed with \"%s\"", words);
}

void seeds_report(const char *what, uint64_t count, bool must_be_met) {
    print_message("%12" PRIu64 " %s\n", count, what);
    if (must_be_met)
        assert_true(count > 0);
}
