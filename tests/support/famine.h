/* famine.h: leaves this process with no descriptor to open, for a while. */
#pragma once

#include "proto/memory.h"

#include <sys/resource.h>
#include <uv.h>

enum { FAMINE_MS = 250, FAMINE_TURNS_MAX = 100 /* a loop that spins makes thousands */ };

typedef struct rlimit Famine;

static inline Famine famine_begin(void) {
    Famine before;
    REQUIRE(getrlimit(RLIMIT_NOFILE, &before) == 0);
    REQUIRE(setrlimit(RLIMIT_NOFILE, &(Famine){3, before.rlim_max}) == 0);
    return before;
}

static inline void famine_end(Famine before) {
    REQUIRE(setrlimit(RLIMIT_NOFILE, &before) == 0);
}

/* How often the loop wakes in FAMINE_MS. */
static inline size_t famine_turns(uv_loop_t *loop) {
    size_t turns = 0;
    uv_update_time(loop);
    for (uint64_t until_ms = uv_now(loop) + FAMINE_MS; uv_now(loop) < until_ms; turns++)
        uv_run(loop, UV_RUN_ONCE);
    return turns;
}
