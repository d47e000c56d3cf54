/* day_recorder.h: makes the recordings that are due, and keeps their folder under its cap.
 * A thread of its own runs `hirsel record` for one day at a time, so that neither the time nor the
 * memory that it takes is the lead's. A standby does the same with its own journal. */
#pragma once

#include "common/os/worker.h"
#include "shard/recordings/catalogue.h"

#include <stdatomic.h>

/* The caller sets its settings and its worker, and leaves the rest zeroed. */
typedef struct {
    Task task;
    const char *data;
    bool every_day;
    uint64_t cap_bytes;
    Worker *worker;

    atomic_bool stopping; /* it gives up what is under way, until its next start */
    bool wanted;          /* another round, after the one that is under way */

    /* What that round has to say. */
    uint32_t attempted, attempted_before; /* days, or 0 */
    unsigned removed;
    bool over_cap;
    Error failure;
} DayRecorder;

/* At the start, and whenever the score store has changed. */
void day_recorder_wake(DayRecorder *recorder);

/* How many of the latest days count as asked for. A slow recorder may fall that far behind. */
static inline unsigned day_recorder_latest(const DayRecorder *recorder) {
    return recorder->every_day ? 3 : 0;
}
