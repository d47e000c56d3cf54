#include "common/games/sheep/sim/goal.h"

#include "common/math/vec.h"

bool goal_holds(const Layout *layout, Vec place) {
    const Goal *goal = &layout->goal;
    if (goal->kind == GOAL_FOLD)
        return vec_distance(place, layout_fold_near(layout, place)) <
               layout->rings.items[0].radius_m - (layout_is_pasture(layout) ? 0 : HOME_DEPTH_M);
    Vec offset = vec_sub(goal->place, place);
    float in_m = vec_dot(offset, goal->facing);
    return goal->kind == GOAL_PEN && in_m > HOME_DEPTH_M && in_m < goal->depth_m &&
           fabsf(vec_cross(offset, goal->facing)) < goal->width_m / 2;
}

/* By Newton's method, since libm's cube root differs between systems. */
float gathered_radius_m(const SheepRules *rules, size_t count) {
    float whole = (float)MAX(count, 1), root = sqrtf(sqrtf(whole));
    for (int round = 0; round < 6; round++)
        root = (2 * root + whole / (root * root)) / 3;
    return rules->spacing_m * root * root;
}

bool goal_takes_flock(const Layout *layout, const Herd *herds, const ChunkIds *chunks) {
    const Goal *goal = &layout->goal;
    if (goal->kind != GOAL_CIRCLE)
        return false;
    Vec sum = {0, 0};
    size_t count = 0;
    LIST_EACH (chunk, chunks)
        for (size_t i = 0; i < herds[*chunk].count; i++, count++)
            sum = vec_add(sum, herd_place(&herds[*chunk], i));
    Vec centre = vec_scale(sum, 1 / (float)MAX(count, 1));
    if (count == 0 || vec_distance(centre, goal->place) > goal->radius_m)
        return false;
    float radius_m = gathered_radius_m(&layout->sheep, count);
    LIST_EACH (chunk, chunks)
        for (size_t i = 0; i < herds[*chunk].count; i++)
            if (vec_distance(herd_place(&herds[*chunk], i), centre) > radius_m)
                return false;
    return true;
}
