/* arena_day.h: what a day among house dogs came to. */
#pragma once

#include "loadtest/trials/arena/arena_newcomers.h"

typedef struct {
    double sheep, home_percent, home_per_dog;
    double scorers_percent, mean_score; /* of house dogs */
    double busy_percent;                /* of the day, for which a dog owned a flock */
    double largest_flock;
    /* A marking is a flock that passes to the dog whose ring was filling. It is a theft if most of
     * the sheep were other dogs' and none was its own, so settling a merged flock is not one.
     * Strays that are swept up in passing count as neither. */
    double markings, thefts_percent;
} DayFigures;

/* Plays the rest of the day. */
DayFigures day_play(Match *match);
/* The same while newcomers come and go, if that is not null. */
DayFigures day_play_with(Match *match, Newcomers *newcomers);
