/* schedule.h: starts a day at the time that the host has set.
 * Ticks fall behind the clock whenever the valley is slow or down, so the lead compares the two at
 * each frame. Only what it decides goes into the frame, and a replay needs no clock. */
#pragma once

#include "shard/lead/pending_commands.h"

/* After this nobody is waiting, as when an old backup is restored. */
enum { SCHEDULE_LATE_MAX_S = 3600 };

/* Adds to what is pending, just before that fills a frame. False if it gives the schedule up. */
bool schedule_follow(PendingCommands *pending, const Ledger *ledger, uint64_t unix_ms);
