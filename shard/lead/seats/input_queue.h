/* input_queue.h: each seat's inputs wait here, from when its gateway sends them until a frame takes
 * them. An avatar earns one step a tick and can save a few, so a backlog is worked off and nobody
 * gains speed. */
#pragma once

#include "shard/lead/seats/seat_table.h"

/* Takes the inputs of the table's `requests`. The next frame is due to close in `closes_in_us`,
 * which is negative if it is overdue. */
void input_queue_add(SeatTable *table, NodeId gateway, int64_t closes_in_us);
/* Moves each seat's next inputs into the frame. */
void input_queue_take(SeatTable *table);

/* The seat's tardiest arrival, against an even pace, since it was last asked for. Call it in a
 * snapshot's tick. */
Arrival input_queue_take_arrival(SeatTable *table, Seat seat);
