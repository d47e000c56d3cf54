/* measures.h: figures of a flock at one moment. Each needs at least one sheep. */
#pragma once

#include "common/games/sheep/sim/sheep.h"
#include "common/math/vec.h"
#include "loadtest/trials/trial.h"

#define EAST ((Vec){1, 0})

static inline Vec sheep_velocity(const Sheep *sheep) {
    return (Vec){sheep->velocity_x, sheep->velocity_y};
}

typedef struct {
    Vec centre, velocity;
    double speed;        /* the mean of each sheep's */
    double cohesion_m;   /* the mean distance to the centre */
    double polarisation; /* the length of the mean heading */
    double elongation;   /* its length along the way it goes, over its width */
} Figures;

Figures flock_figures(const SheepList *flock);

/* The sheep that is farthest along a direction. */
const Sheep *flock_foremost(const SheepList *flock, Vec way);

/* How many are outside the largest piece, where sheep within `link_m` are of one piece. */
size_t flock_cut_off(const SheepList *flock, float link_m);

/* From -180 to 180, positive from east toward south. */
double degrees_between(Vec from, Vec to);
Vec bearing_degrees(double degrees);

/* Pearson's r. */
double correlation(const double *first, const double *second, size_t count);
