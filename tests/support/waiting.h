/* waiting.h: waits for a condition, and fails the test if it does not come. */
#pragma once

#include "common/os/clock.h"
#include "tests/support/seeded.h"

#include <poll.h>
#include <uv.h>

/* Long enough for a busy machine under sanitizers. Only a failing test waits it out. */
#define PATIENCE SECONDS(30)

/* Does `step` again and again until `condition` holds. */
#define STEP_UNTIL(step, condition)                                                                \
    for (Micros given_up_at = clock_now() + PATIENCE; !(condition); step)                          \
        if (clock_now() > given_up_at)                                                             \
    fail_msg("it never came true that %s", #condition)

/* For what another process brings about. */
#define WAIT_UNTIL(condition) STEP_UNTIL(poll(NULL, 0, 10), condition)

static inline void loop_step(uv_loop_t *loop) {
    uv_run(loop, UV_RUN_NOWAIT);
    poll(&(struct pollfd){.fd = uv_backend_fd(loop), .events = POLLIN}, 1, 1);
}

/* For what an event loop in this process brings about. */
#define RUN_UNTIL(loop, condition) STEP_UNTIL(loop_step(loop), condition)
