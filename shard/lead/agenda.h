/* agenda.h: what the host has asked of the valley, until a frame carries it; and the turning of
 * days, which is decided here and then only followed. */
#pragma once

#include "shard/lead/ledger.h"

typedef enum { TURN_NONE, TURN_END_DAY, TURN_HOLD, TURN_COUNT_DOWN } DayTurn;

typedef struct {
    uint32_t usual_ticks; /* of a day */
    bool starts_held;

    DayTurn turn;
    uint32_t countdown_ticks;
    bool has_plan;
    DayPlan plan;
    Amendments amendments;
} Agenda;

/* Puts the amendments, any dawn and any plan into the frame that follows the ledger's tick. */
void agenda_fill(Agenda *agenda, const Ledger *ledger, Frame *frame);

bool agenda_is_empty(const Agenda *agenda);
