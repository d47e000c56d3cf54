/* goal.h: when a sheep is home: in the fold, in a pen, or with its flock in a circle. */
#pragma once

#include "common/games/sheep/sim/herd.h"

bool goal_holds(const Layout *layout, Vec place);

/* Whether the sheep of `chunks`, which must be all that there are, are home together. */
bool goal_takes_flock(const Layout *layout, const Herd *herds, const ChunkIds *chunks);

/* A flock is gathered when none is farther than this from its centre: spacing x count^(2/3). */
float gathered_radius_m(const SheepRules *rules, size_t count);
