#include "shard/lead/agenda.h"

static DayTurn turn_due(const Agenda *agenda, const Ledger *ledger, Tick tick) {
    if (ledger->tick == 0 && agenda->starts_held)
        return TURN_HOLD;
    bool run_out = ledger->day.phase != DAY_HELD && tick >= ledger->day.ends_at;
    return agenda->turn == TURN_NONE && run_out ? TURN_END_DAY : agenda->turn;
}

/* Takes out of the plan whatever this fulfils. */
static Day next_day(const Agenda *agenda, DayTurn turn, Day day, Tick tick, DayPlan *plan) {
    if (turn == TURN_HOLD || (day.phase == DAY_PLAYING && plan->then_hold)) {
        *plan = (DayPlan){0};
        return (Day){day.number, 0, DAY_HELD};
    }
    if (turn == TURN_COUNT_DOWN && agenda->countdown_ticks > 0)
        return (Day){day.number, tick + agenda->countdown_ticks, DAY_COUNTDOWN};
    uint32_t ticks = plan->next_ticks ? plan->next_ticks : agenda->usual_ticks;
    plan->next_ticks = 0;
    return (Day){day.number + 1, tick + ticks, DAY_PLAYING};
}

void agenda_fill(Agenda *agenda, const Ledger *ledger, Frame *frame) {
    while (agenda->amendments.count > 0 && frame->amendments.count < AMENDMENTS_MAX) {
        *LIST_PUSH(&frame->amendments) = agenda->amendments.items[0];
        LIST_REMOVE(&agenda->amendments, 0);
    }
    DayTurn turn = turn_due(agenda, ledger, frame->tick);
    frame->dawn = turn != TURN_NONE;
    frame->has_plan = frame->dawn || agenda->has_plan;
    frame->plan = agenda->has_plan ? agenda->plan : ledger->plan;
    if (frame->dawn)
        frame->day = next_day(agenda, turn, ledger->day, frame->tick, &frame->plan);
    agenda->turn = TURN_NONE;
    agenda->has_plan = false;
}

bool agenda_is_empty(const Agenda *agenda) {
    return agenda->turn == TURN_NONE && !agenda->has_plan && agenda->amendments.count == 0;
}
