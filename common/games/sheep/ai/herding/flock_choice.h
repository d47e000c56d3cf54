/* flock_choice.h: which flock is worth a dog's while, and where to wait when none is. */
#pragma once

#include "common/games/sheep/ai/herding/scene.h"
#include "proto/base/hash.h"

typedef struct {
    const SeenFlock *current; /* or null; it is kept unless another is much better */
    bool has_stake;           /* some of it wears, or wore, this dog's mark */
    bool raids, is_eager;
    bool shuns;
    uint32_t shunned; /* a flock that was given up */
    float leash_m;
} Preferences;

/* Null if nothing in the survey is worth having. */
const SeenFlock *choose_flock(const Scene *scene, Preferences preferences);

/* The nearest group of the dog's own sheep that `flock` is leaving behind, or null. */
const SeenFlock *choose_straggler(const Scene *scene, const SeenFlock *flock);

/* Somewhere out in the field, on the dog's own side of the valley and clear of other dogs.
 * On a leash, somewhere along its end. */
Vec choose_post(const Scene *scene, Rng *rng, float leash_m);
