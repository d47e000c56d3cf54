/* drive.h: where a dog runs to make a flock walk a given way without frightening it. */
#pragma once

#include "common/brain/scene.h"

/* What a dog means to do until it next looks. */
typedef struct {
    Vec velocity;
    const char *reason;
} Move;

/* What is remembered of the flock being driven. Starts zeroed, and afresh for each flock. */
typedef struct {
    Tick seen_at;
    uint32_t count;
    Vec centre, velocity;
    float lean_m;     /* closer than the standoff, because the flock has stalled */
    float flank_side; /* 1 or -1 while circling, else 0 */
    unsigned queued_looks;
} Drive;

typedef struct {
    Vec way;          /* a unit direction */
    float standoff_m; /* behind the rearmost sheep */
    bool waits;       /* the flock is meant to stand, so the dog does not lean on it */
    const char *reason;
} Push;

Move drive_flock(Drive *drive, const Scene *scene, const Huddle *huddle, Push push);

/* Flocks that touch become one, so this changes a push to go round a stranger's flock, or to wait
 * behind it. */
void drive_mind_traffic(Drive *drive, const Scene *scene, const SeenFlock *flock, Vec opening,
                        Push *push);

/* Runs to a place at up to `speed`, round any flock in between. */
Move drive_travel(const Scene *scene, Vec to, float speed, const char *reason);
