#include "common/games/sheep/ai/herding/flock_choice.h"

#include "common/games/sheep/ai/herding/raid.h"
#include "common/games/sheep/world/dog.h"

static const float LOYALTY = 2.5f;
static const float MINDING_M = 22; /* an owner this near its flock's edge is working it */
static const float STRAGGLER_REACH_M = 35;
/* Of layout_share_m. Farther in, an idle dog and the flock that it is sent are in the way. */
static const float POST_NEAREST_SHARE = 0.82f;

/* Sheep for each second of running to them and walking them home. */
static float worth(const Scene *scene, const SeenFlock *flock) {
    float home_m = vec_distance(flock->place, scene->fold);
    return (float)MIN(flock->count, 60) /
           (vec_distance(flock->place, scene->dog) / 3 + home_m / 6 + 10);
}

/* The dogs with a better right to a flock: any that minds a marked one, or is nearer a free one. */
static unsigned count_rivals(const Scene *scene, const SeenFlock *flock) {
    float reach_m = flock->radius_m + MINDING_M;
    if (flock->owner == SEAT_NONE)
        reach_m = MIN(vec_distance(flock->place, scene->dog), reach_m + MINDING_M);
    unsigned rivals = scene_rivals(scene, flock->place, reach_m);
    if (rivals > 0 || flock->owner == SEAT_NONE)
        return rivals;
    /* At the edge of the view, its owner is most likely just out of sight. */
    return scene_shows(scene, box_around(flock->place, flock->radius_m + 8)) ? 0 : 1;
}

/* What a flock is worth to this dog, as a multiple of its plain worth. */
static float appeal(const Scene *scene, const SeenFlock *flock, Preferences preferences) {
    bool is_current = flock == preferences.current;
    if (flock->owner == scene->observation->seat || (is_current && preferences.has_stake))
        return is_current ? LOYALTY : 1.5f;
    float share = 0;
    unsigned rivals = count_rivals(scene, flock);
    if (rivals == 0 || (preferences.is_eager && flock->owner == SEAT_NONE))
        share = 1;
    else if (rivals == 1 && preferences.raids && raid_is_possible(scene, flock))
        share = 0.3f; /* a second raider would only spoil the first one's lead */

    return is_current ? LOYALTY * share : share;
}

const SeenFlock *choose_flock(const Scene *scene, Preferences preferences) {
    Pick best = {0};
    LIST_EACH (flock, &scene->flocks) {
        if (preferences.shuns && flock->id == preferences.shunned)
            continue;
        /* A dog that cannot get behind a flock would only push it out of reach. */
        if (preferences.leash_m > 0 &&
            vec_distance(flock->place, scene->fold) + flock->radius_m + 4 > preferences.leash_m)
            continue;
        /* Looking for rivals is the dear part, so it is skipped for a flock that cannot win. */
        float plain = worth(scene, flock);
        bool is_favoured = flock == preferences.current || flock->owner == scene->observation->seat;
        if (is_favoured || pick_would_take(&best, flock, plain))
            pick_offer(&best, flock, plain * appeal(scene, flock, preferences));
    }
    return best.flock;
}

const SeenFlock *choose_straggler(const Scene *scene, const SeenFlock *flock) {
    Pick nearest = {.score = -STRAGGLER_REACH_M};
    float home_m = vec_distance(flock->place, scene->fold);
    LIST_EACH (other, &scene->flocks) {
        /* One that is ahead will be swept up on the way. */
        float apart_m = vec_distance(other->place, flock->place);
        if (other != flock && other->owner == scene->observation->seat &&
            apart_m > flock->radius_m + other->radius_m + 5 &&
            vec_distance(other->place, scene->fold) > home_m - apart_m / 2)
            pick_offer(&nearest, other, -apart_m);
    }
    return nearest.flock;
}

Vec choose_post(const Scene *scene, Rng *rng, float leash_m) {
    const Layout *layout = layout_of(scene->observation->world);
    float share_m = layout_share_m(layout);
    float farthest_m = 0.95f * share_m, nearest_m = POST_NEAREST_SHARE * share_m, spread = 0.5f;
    if (leash_m > 0) {
        /* Anywhere farther in, idle dogs would push sheep out to where nobody can fetch them. */
        farthest_m = MIN(leash_m - 2, farthest_m);
        nearest_m = 0.95f * farthest_m;
        spread = 0.15f;
    }
    Vec outward = vec_unit(vec_sub(scene->dog, scene->fold));
    if (vec_dot(outward, outward) == 0)
        outward = (Vec){1, 0};

    Vec post;
    int tries = 3;
    do {
        Vec bearing = vec_turn(outward, vec_bearing(rng_between(rng, -spread, spread)));
        post = vec_along(scene->fold, bearing,
                         sqrtf(rng_between(rng, nearest_m * nearest_m, farthest_m * farthest_m)));
    } while (--tries > 0 && scene_rivals(scene, post, 15) > 0);
    return dog_confine(layout, post);
}
