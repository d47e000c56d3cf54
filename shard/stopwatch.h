/* stopwatch.h: where a shard's time goes, for whoever lends it a clock.
 * Nothing in a core depends on what it reads. Without a clock it does nothing. */
#pragma once

#include <stdint.h>

typedef enum {
    PHASE_STEP,
    PHASE_BORDERS,
    PHASE_CENSUS,
    PHASE_ENCODE,
    PHASE_CHECKPOINT,
    PHASE_LEAD, /* what the lead does alone */
    PHASE_COUNT,
} Phase;

typedef struct {
    uint64_t (*clock_ns)(void);
    uint64_t lap_ns;
    uint64_t spent_ns[PHASE_COUNT];
} Stopwatch;

static inline void stopwatch_start(Stopwatch *watch) {
    if (watch->clock_ns)
        watch->lap_ns = watch->clock_ns();
}

/* Charges the time since the start, or the last lap, to `phase`. */
static inline void stopwatch_lap(Stopwatch *watch, Phase phase) {
    uint64_t since_ns = watch->lap_ns;
    stopwatch_start(watch);
    watch->spent_ns[phase] += watch->lap_ns - since_ns;
}
