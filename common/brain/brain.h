/* brain.h: a dog that herds by itself.
 * It sees only what a player is sent, in whatever order, and returns only what a player sends. */
#pragma once

#include "common/view/sight.h"
#include "proto/house.h"

/* How a field is worked. The last two hand it over to the dogs of handler.h. */
typedef enum { METHOD_OWN, METHOD_PAPER, METHOD_STANDOFF, METHOD_COUNT } Method;

typedef struct {
    uint32_t seed;
    Skill skill; /* not SKILL_MIXED */
    bool raider;
    float leash_m; /* if not 0, it stays within this of the fold's centre */
    Method method;
    float standoff; /* on a field, as a share of the flight zone; 0 leaves it to the dog */
} BrainConfig;

typedef struct Brain Brain;

Brain *brain_create(BrainConfig config);
void brain_destroy(Brain *brain);

/* Called once a snapshot. The input is meant for every step until the next. */
Input brain_think(Brain *brain, const Sight *sight);

/* What it is doing, in a word or two. */
const char *brain_reason(const Brain *brain);

/* As of its last look, for a page to draw. */
typedef struct {
    const char *reason;
    Vec target; /* where it means to stand */
    Vec flock_centre;
    float flock_radius_m; /* 0 with no sheep in hand; on a field, a sheep beyond it has strayed */
} Intent;

Intent brain_intent(const Brain *brain);
