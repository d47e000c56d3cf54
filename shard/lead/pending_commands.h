/* pending_commands.h: what the host has asked of the valley, until a frame carries it; and the
 * change of day, which is decided here and then only followed. */
#pragma once

#include "common/state/ledger.h"

typedef enum { CHANGE_NONE, CHANGE_END_DAY, CHANGE_HOLD, CHANGE_COUNT_DOWN } DayChange;

typedef struct {
    uint32_t usual_ticks; /* of a day */
    bool starts_held;

    bool paused; /* until it is told otherwise, or a change of day comes */
    DayChange change;
    uint32_t countdown_ticks;
    bool has_plan;
    DayPlan plan;
    PlayerEdits player_edits;
} PendingCommands;

/* Puts the players' edits, any dawn and any plan into the frame that follows the ledger's tick. */
void pending_commands_fill(PendingCommands *pending, const Ledger *ledger, Frame *frame);

bool pending_commands_is_empty(const PendingCommands *pending);
