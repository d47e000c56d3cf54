/* admin_commands.h: does to a running valley what its host asks.
 * Whatever changes the valley waits for the next frame, and so is journalled and replays exactly.
 * Those that return a text give null, or else why it cannot be done. */
#pragma once

#include "shard/lead/lead.h"
#include "shard/lead/lead_state.h"

/* Whether the ledger is up to date and nothing else waits for a frame. Ask nothing until it is. */
bool admin_ready(const Lead *lead);
/* Whether what was just asked goes into a frame, and so lasts only if the journal takes that. */
bool admin_awaits_frame(const Lead *lead);
/* All that was asked has been played, and any day that ended has been stored. */
bool admin_settled(const Lead *lead);

void admin_hold(Lead *lead, bool after_day);
/* Calls off a hold that was to follow the day. */
const char *admin_cancel_hold(Lead *lead);
const char *admin_start(Lead *lead, uint32_t countdown_ticks, DayPlan plan);
/* In place of any other. A valley that is not in play counts down to it from now. */
void admin_schedule(Lead *lead, Schedule schedule);
/* Calls off a countdown or a scheduled day. */
const char *admin_cancel_start(Lead *lead);
const char *admin_end(Lead *lead, bool hold);

const char *admin_pause(Lead *lead, bool paused);

/* An empty text takes the last one down. */
void admin_announce(Lead *lead, const char *text, uint32_t lasting_s);
/* Call it often, with the wall clock's time. It ends timed bans, and in a new lead it takes up the
 * announcement of the one before. */
void admin_keep_time(Lead *lead, uint64_t unix_s);

/* Adds the ban, and counts the seats that it takes away. */
const char *admin_ban(Lead *lead, const Ban *ban, unsigned *expelled);
/* Call it when the blocked words have changed. Returns how many of today's names it changes. */
unsigned admin_vet_names(Lead *lead);

/* Null if that player has neither a seat nor a score today. */
const char *admin_name_of(const Lead *lead, Key player);

const char *admin_rename(Lead *lead, Key player, const char *name);
/* Each is false if there is nothing to take away. */
bool admin_kick(Lead *lead, Key player, const char *reason);
bool admin_strike_score(Lead *lead, Key player);
