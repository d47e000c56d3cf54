#include "shard/lead/schedule.h"

enum { DRIFT_MAX_TICKS = TICKS_PER_S / 3 };

/* At least 1, so that even a start that is overdue has a countdown, whose end fulfils it. */
static uint32_t ticks_in_ms(int64_t ms) {
    return (uint32_t)CLAMP(ms * TICKS_PER_S / 1000 + 1, 1, INT32_MAX);
}

bool schedule_follow(PendingCommands *pending, const Ledger *ledger, uint64_t unix_ms) {
    DayPlan plan = pending->has_plan ? pending->plan : ledger->plan;
    Schedule *schedule = &plan.schedule;
    if (!schedule->unix_s || pending->change != CHANGE_NONE)
        return true;
    int64_t left_ms = (int64_t)schedule->unix_s * 1000 - (int64_t)unix_ms;
    uint32_t left = ticks_in_ms(left_ms);
    Tick due = ledger->tick + 1 + left;
    bool missed = left_ms / 1000 < -SCHEDULE_LATE_MAX_S;

    if (missed) {
        pending->change = ledger->day.phase == DAY_COUNTDOWN ? CHANGE_HOLD : CHANGE_NONE;
        *schedule = (Schedule){0};
    } else if (schedule->due) {
        if (llabs((int64_t)schedule->due - due) <= MIN(left, DRIFT_MAX_TICKS))
            return true;
        schedule->due = due;
    } else if (ledger->day.phase != DAY_PLAYING || left <= schedule->countdown_ticks + 1) {
        pending->change = CHANGE_COUNT_DOWN;
        pending->countdown_ticks = left;
        plan.next_ticks = schedule->ticks;
        plan.then_hold = schedule->then_hold;
        schedule->due = due;
    } else {
        return true;
    }
    pending->has_plan = true;
    pending->plan = plan;
    return !missed;
}
