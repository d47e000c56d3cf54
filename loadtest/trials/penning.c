#include "loadtest/trials/penning.h"

#include "loadtest/trials/measures.h"

#define LINK_SPACINGS 3.0f /* sheep so near each other are of one piece */
#define IN_FRONT_DEGREES 45
enum { SPLIT_PARTS = 4 }; /* a flock has split when one part in so many is cut off */

typedef struct {
    bool was_whole, split;
    uint32_t looks, in_front;
    double closest_m;
} Watch;

static void watch_run(Watch *watch, const Outing *outing) {
    LIST_EACH (sheep, &outing->sheep)
        watch->closest_m =
            MIN(watch->closest_m, vec_distance(sheep_place(sheep), outing->dog.place));
    if (outing->ticks % TICKS_PER_CENSUS != 0)
        return;
    Vec centre = flock_figures(&outing->sheep).centre;
    Vec to_dog = vec_sub(outing->dog.place, centre),
        to_goal = vec_sub(outing->layout->goal.place, centre);
    watch->looks++;
    watch->in_front += vec_length(to_dog) < vec_length(to_goal) &&
                       fabs(degrees_between(to_goal, to_dog)) < IN_FRONT_DEGREES;
    if (watch->split)
        return;
    size_t cut_off = flock_cut_off(&outing->sheep, LINK_SPACINGS * outing->layout->sheep.spacing_m);
    watch->was_whole |= cut_off == 0;
    watch->split = watch->was_whole && cut_off * SPLIT_PARTS >= outing->layout->paddock.flock_count;
}

static Input steer_by_brain(void *brain, const Sight *sight) {
    return brain_think(brain, sight);
}

static void *create_brain(uint32_t seed) {
    return brain_create((BrainConfig){.seed = seed});
}

static void destroy_brain(void *brain) {
    brain_destroy(brain);
}

Entrant brain_entrant(void) {
    return (Entrant){.steering = steer_by_brain, .create = create_brain, .destroy = destroy_brain};
}

Penning penning_measure(const Valley *valley, Entrant entrant, Seeds seeds, double limit_s) {
    Sample all_s = {0}, successes_s = {0}, home = {0};
    Watch watch = {.closest_m = INFINITY};
    uint32_t splits = 0;
    for (uint32_t seed = seeds.first; seed < seeds.first + seeds.count; seed++) {
        Outing *outing = outing_start(valley, seed);
        outing->steering = entrant.steering;
        outing->context = entrant.create ? entrant.create(seed) : entrant.context;
        watch.was_whole = watch.split = false;
        while (outing_goes_on(outing, limit_s))
            watch_run(&watch, outing);
        splits += watch.split;
        *LIST_PUSH(&all_s) = outing_seconds(outing);
        *LIST_PUSH(&home) = (double)(valley->plan.sheep - outing->sheep.count);
        if (outing->sheep.count == 0)
            *LIST_PUSH(&successes_s) = outing_seconds(outing);
        if (entrant.destroy)
            entrant.destroy(outing->context);
        outing_end(outing);
    }
    Penning penning = {.finished = (double)successes_s.count / seeds.count,
                       .split = (double)splits / seeds.count,
                       .in_front = (double)watch.in_front / watch.looks,
                       .closest_m = watch.closest_m};
    penning.success_s = sample_quantile(&successes_s, 0.5);
    penning.median_s = sample_quantile(&all_s, 0.5);
    penning.mean_s = sample_mean(&all_s);
    penning.worst_s = sample_quantile(&all_s, 1);
    penning.home = sample_quantile(&home, 0.5);
    LIST_FREE(&all_s);
    LIST_FREE(&successes_s);
    LIST_FREE(&home);
    return penning;
}
