#include "gateway/web/wasm/render_clock.h"

#include <math.h>

enum {
    DELAY_MOST_MS = 150,
    BREAK_MS = 400, /* a lag this far from the usual is a pause, and not jitter */
    SETTLE_MS = 800,
    JUMP_TICKS = 20,
};
#define SLEW_MOST 0.1

static int compare_lags(const void *a, const void *b) {
    return ORDER(*(const double *)a, *(const double *)b);
}

void render_clock_observe(RenderClock *clock, Tick tick, double now_ms) {
    double lag_ms = now_ms - tick * TICK_MS;
    if (fabs(lag_ms - clock->usual_lag_ms) > BREAK_MS)
        clock->samples = 0;
    clock->lags_ms[clock->samples++ % LAG_SAMPLES] = lag_ms;
    clock->newest = tick;

    double sorted[LAG_SAMPLES];
    size_t count = MIN(clock->samples, LAG_SAMPLES);
    memcpy(sorted, clock->lags_ms, sizeof sorted);
    qsort(sorted, count, sizeof *sorted, compare_lags);
    clock->usual_lag_ms = sorted[count / 2];
    /* The few that come later still are not waited for, since things coast meanwhile. */
    double jitter_ms = sorted[count - 1 - count / 10] - clock->usual_lag_ms;
    clock->delay_ms = MIN(TICKS_PER_SNAPSHOT * TICK_MS + jitter_ms, DELAY_MOST_MS);
}

bool render_clock_advance(RenderClock *clock, double now_ms, double elapsed_ms) {
    /* When snapshots stop, things coast for the time of one and then stand. */
    double last = (double)clock->newest + TICKS_PER_SNAPSHOT;
    double wanted = MIN((now_ms - clock->usual_lag_ms - clock->delay_ms) / TICK_MS, last);
    double ticks = elapsed_ms / TICK_MS, steady = MIN(clock->tick + ticks, last);
    if (fabs(wanted - steady) > JUMP_TICKS) {
        clock->tick = wanted;
        return false;
    }
    double slew = (wanted - steady) * TICK_MS / SETTLE_MS;
    clock->tick = MIN(clock->tick + ticks * (1 + CLAMP(slew, -SLEW_MOST, SLEW_MOST)), last);
    return true;
}
