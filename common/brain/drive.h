/* drive.h: where a dog runs to make a flock walk a given way without frightening it. */
#pragma once

#include "common/brain/scene.h"

/* What a dog means to do until it next looks. */
typedef struct {
    Vec velocity;
    Vec target; /* where that is taking it */
    const char *reason;
} Move;

/* What is remembered of the flock being driven. Starts zeroed, and afresh for each flock. */
typedef struct {
    Tick seen_at;
    uint32_t count;
    Vec centre, velocity;
    float lean_m;     /* closer than the standoff, because the flock has stalled */
    float flank_side; /* 1 or -1 while circling, else 0 */
} Drive;

typedef struct {
    Vec way;          /* a unit direction */
    Vec aside;        /* from the flock's centre to the point to keep behind */
    float standoff_m; /* behind the rearmost sheep */
    bool waits;       /* the flock is meant to stand, so the dog does not lean on it */
    const char *reason;
} Push;

Move drive_flock(Drive *drive, const Scene *scene, const Huddle *huddle, Push push);

/* Changes a push to tuck in the farthest sheep, if the flock has spread and she is not leading. */
void drive_collect(const Huddle *huddle, Push *push);

/* Runs to a place at up to `speed`, round any flock in between. */
Move drive_travel(const Scene *scene, Vec to, float speed, const char *reason);
