/* day_scores.h: who scored what in a day, as it goes to the score store. */
#pragma once

#include "proto/cluster/frame.h"

enum { DEPARTED_MAX = 100000 }; /* scorers who leave in one day and are remembered */

typedef struct {
    Key player; /* the digest of an identity, or failing that, something that only this seat had */
    Kind kind;
    uint32_t score;
    char name[NAME_CAPACITY];
    bool assisted; /* the autopilot played some of that day */
} Score;
typedef LIST(Score) Scores;
void score_wire(Wire *wire, Score *score);
/* Who has that seat, as scores and bans know them. */
Key join_player(const Join *join);
Score score_for(const Join *join, uint32_t score);

/* One player may have several scores, from seats held at once. They add up. */
typedef struct {
    uint64_t run_id;
    uint32_t day;
    Scores scores; /* none is 0 */
    uint32_t ticks, peak_players;
    bool ranks_assisted; /* or else an assisted score has no rank, and adds to no total */
} DayScores;
void day_scores_wire(Wire *wire, DayScores *day);
