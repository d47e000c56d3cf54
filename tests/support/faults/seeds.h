/* seeds.h: runs a fault simulation on many seeds. FAULT_SEEDS=5000 runs that many. TEST_SEED=N
 * starts from seed N, and runs only that one unless a count is given too. FAULT_TRACE=1 prints what
 * happens. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Returns why the seed failed, or "". The text lasts until the next call. */
typedef const char *SeedRun(uint32_t seed, int planted_bug, void *totals);

/* Fails the test unless every seed passes with no bug planted. Returns how many were run. */
uint32_t seeds_expect_passing(SeedRun *run, uint32_t usual_count, void *totals);

/* Fails the test unless one of the first `count` seeds fails with those words. */
void seeds_expect_failure(SeedRun *run, uint32_t count, int planted_bug, const char *words,
                          void *totals);

/* Prints how often something was met. */
void seeds_report(const char *what, uint64_t count, bool must_be_met);
