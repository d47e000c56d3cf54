/* arena_newcomers.h: how long someone who has just joined waits for a first mark and a first point.
 * Each joins as a person does, wherever the lead puts it, and plays as driver_late. It leaves when
 * it has scored, or gives up, and then counts the time that it stayed. */
#pragma once

#include "loadtest/trials/arena/arena_drivers.h"
#include "loadtest/trials/trial.h"

typedef struct Newcomer Newcomer;

/* Starts zeroed. */
typedef struct {
    Sample mark_s, point_s;
    LIST(Newcomer *) playing;
} Newcomers;

/* After each census. One joins every 10 s, for as long as the day has time for it. */
void newcomers_attend(Newcomers *newcomers, Match *match);

/* One joins a new valley just after dawn, and nobody else does. */
void newcomers_visit_alone(Newcomers *newcomers, const LeadConfig *config);

void newcomers_free(Newcomers *newcomers);
