#include "gateway/web/wasm/playhead.h"

#include <math.h>

enum {
    DELAY_LEAST_MS = 100,
    DELAY_MOST_MS = 150,
    SPARE_MS = 10,
    BREAK_MS = 400, /* a lag this far from the usual is a pause, and not jitter */
    SETTLE_MS = 800,
    JUMP_TICKS = 20,
};
#define SLEW_MOST 0.1

static int compare_lags(const void *a, const void *b) {
    return ORDER(*(const double *)a, *(const double *)b);
}

void playhead_hear(Playhead *playhead, Tick tick, double now_ms) {
    double lag_ms = now_ms - tick * TICK_MS;
    if (fabs(lag_ms - playhead->usual_lag_ms) > BREAK_MS)
        playhead->heard = 0;
    playhead->lags_ms[playhead->heard++ % PLAYHEAD_SAMPLES] = lag_ms;
    playhead->newest = tick;

    double sorted[PLAYHEAD_SAMPLES];
    size_t count = MIN(playhead->heard, PLAYHEAD_SAMPLES);
    memcpy(sorted, playhead->lags_ms, sizeof sorted);
    qsort(sorted, count, sizeof *sorted, compare_lags);
    playhead->usual_lag_ms = sorted[count / 2];
    double jitter_ms = sorted[count - 1 - count / 25] - playhead->usual_lag_ms;
    double needed_ms = TICKS_PER_SNAPSHOT * TICK_MS + jitter_ms + SPARE_MS;
    playhead->delay_ms = CLAMP(needed_ms, DELAY_LEAST_MS, DELAY_MOST_MS);
}

bool playhead_advance(Playhead *playhead, double now_ms, double elapsed_ms) {
    /* When snapshots stop, things coast for the time of one and then stand. */
    double last = (double)playhead->newest + TICKS_PER_SNAPSHOT;
    double wanted = MIN((now_ms - playhead->usual_lag_ms - playhead->delay_ms) / TICK_MS, last);
    double ticks = elapsed_ms / TICK_MS, steady = MIN(playhead->tick + ticks, last);
    if (fabs(wanted - steady) > JUMP_TICKS) {
        playhead->tick = wanted;
        return false;
    }
    double slew = (wanted - steady) * TICK_MS / SETTLE_MS;
    playhead->tick = MIN(playhead->tick + ticks * (1 + CLAMP(slew, -SLEW_MOST, SLEW_MOST)), last);
    return true;
}
