#include "shard/lead/pending_commands.h"

static DayChange change_due(const PendingCommands *pending, const Ledger *ledger, Tick tick) {
    if (ledger->tick == 0 && pending->starts_held)
        return CHANGE_HOLD;
    bool run_out = ledger->day.phase != DAY_HELD && !pending->paused && tick >= ledger->day.ends_at;
    return pending->change == CHANGE_NONE && run_out ? CHANGE_END_DAY : pending->change;
}

/* Takes out of the plan whatever this fulfils. */
static Day next_day(const PendingCommands *pending, DayChange change, Day day, Tick tick,
                    DayPlan *plan) {
    if (day.phase == DAY_COUNTDOWN && change != CHANGE_COUNT_DOWN)
        plan->schedule = (Schedule){0};
    if (change == CHANGE_HOLD ||
        (change == CHANGE_END_DAY && day.phase == DAY_PLAYING && plan->then_hold)) {
        *plan = (DayPlan){.schedule = plan->schedule};
        return (Day){day.number, 0, DAY_HELD};
    }
    if (change == CHANGE_COUNT_DOWN && pending->countdown_ticks > 0)
        return (Day){day.number, tick + pending->countdown_ticks, DAY_COUNTDOWN};
    uint32_t ticks = plan->next_ticks ? plan->next_ticks : pending->usual_ticks;
    plan->next_ticks = 0;
    return (Day){day.number + 1, tick + ticks, DAY_PLAYING};
}

void pending_commands_fill(PendingCommands *pending, const Ledger *ledger, Frame *frame) {
    while (pending->player_edits.count > 0 && frame->player_edits.count < PLAYER_EDITS_MAX) {
        *LIST_PUSH(&frame->player_edits) = pending->player_edits.items[0];
        LIST_REMOVE(&pending->player_edits, 0);
    }
    DayChange change = change_due(pending, ledger, frame->tick);
    frame->dawn = change != CHANGE_NONE;
    frame->paused = pending->paused && !frame->dawn;
    frame->has_plan = frame->dawn || pending->has_plan;
    frame->plan = pending->has_plan ? pending->plan : ledger->plan;
    if (frame->dawn)
        frame->day = next_day(pending, change, ledger->day, frame->tick, &frame->plan);
    pending->change = CHANGE_NONE;
    pending->has_plan = false;
}

bool pending_commands_is_empty(const PendingCommands *pending) {
    return pending->change == CHANGE_NONE && !pending->has_plan && pending->player_edits.count == 0;
}
