/* clock.h: the clocks that shells lend to cores. */
#pragma once

#include "proto/base/units.h"

#include <time.h>

static inline uint64_t clock_read_ns(clockid_t clock) {
    struct timespec time;
    REQUIRE(clock_gettime(clock, &time) == 0);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static inline Micros clock_now(void) {
    return clock_read_ns(CLOCK_MONOTONIC) / 1000;
}

/* A system call, unlike clock_now. */
static inline uint64_t clock_thread_cpu_ns(void) {
    return clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
}

static inline uint64_t clock_unix_ms(void) {
    return clock_read_ns(CLOCK_REALTIME) / 1000000;
}
