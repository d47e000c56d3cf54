/* arena_drivers.h: the ways of playing that the arena's trials compare. Each is a Driver. */
#pragma once

#include "common/games/sheep/ai/ai.h"
#include "common/games/sheep/ai/herding/drive.h"
#include "common/games/sheep/ai/herding/route.h"
#include "loadtest/trials/arena/arena_match.h"
#include "proto/base/hash.h"

enum { LATE_SNAPSHOTS = 6 }; /* 400 ms */

typedef enum { STEER_BELLWETHER, STEER_ANOTHER, STEER_CENTRE } Steer;

/* What any of them remembers. Start it with driving_start. */
typedef struct {
    Ai *ai;
    Rng rng;
    unsigned thoughts;

    Vec cursors[LATE_SNAPSHOTS], slip;

    Scene scene;
    Route route;
    Drive drive;
    bool charging;
    Steer steer;
    uint32_t sheep; /* the one being steered, plus 1 */
    double drift;   /* the sines of the angles by which a steered flock was off its way, summed */
    unsigned walking_thoughts; /* how many */
    float speed;               /* of an approach */
} Driving;

Driving driving_start(uint32_t seed, Skill skill);
void driving_free(Driving *driving);

/* The AI. */
Driver driver_careful;
/* The AI's cursor, 400 ms late and 2 m off, a new way each second. */
Driver driver_late;

/* Gets well behind the flock, sprints at it, and does so again. */
Driver driver_charging;
/* Runs straight at the flock at `speed`, and stops 4 m short of the nearest sheep. */
Driver driver_approaching;

/* Drives the flock home, keeping behind the point of it that `steer` names. */
Driver driver_steering;

/* Stands where it is. */
Driver driver_waiting;
