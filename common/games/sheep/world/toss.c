#include "common/games/sheep/world/toss.h"

#include "common/math/vec.h"

Swing swing_from(Vec velocity) {
    Vec units = vec_cap(vec_scale(velocity, SWING_UNITS_PER_M_S), INT16_MAX - 1);
    return (Swing){(int16_t)floorf(units.x + 0.5f), (int16_t)floorf(units.y + 0.5f)};
}

Vec swing_velocity(Swing swing) {
    return (Vec){(float)swing.x / SWING_UNITS_PER_M_S, (float)swing.y / SWING_UNITS_PER_M_S};
}

static float launch_per_swing(const HandRules *rules) {
    return (rules->full_launch - rules->least_launch) / (rules->full_swing - rules->least_swing);
}

/* The flight that starts with any `velocity`, up to the rules' full launch. */
static Flight toss_at(const HandRules *rules, Vec from, Vec velocity) {
    velocity = vec_cap(velocity, rules->full_launch);
    float ticks = vec_length(velocity) * rules->hang_s * TICKS_PER_S;
    return (Flight){.place = from, .velocity = velocity, .ticks_left = (uint32_t)(ticks + 0.5f)};
}

Flight toss_launch(const HandRules *rules, Vec from, Swing swing) {
    Vec velocity = swing_velocity(swing);
    float spare = vec_length(velocity) - rules->least_swing;
    if (spare < 0)
        return (Flight){.place = from};
    float speed = rules->least_launch + spare * launch_per_swing(rules);
    return toss_at(rules, from, vec_scale(vec_unit(velocity), speed));
}

float toss_scatter_m(const HandRules *rules, float range_m) {
    return rules->scatter * MAX(range_m - rules->sure_m, 0);
}

/* How far a gust of 1 has moved a sheep after that many steps. */
static float blown_m(float ticks) {
    return MAX(ticks * (ticks - 1), 0) * (TICK_S * TICK_S / 2);
}

void toss_scatter(Flight *flight, const HandRules *rules, Rng rng) {
    float ticks = (float)flight->ticks_left;
    if (ticks < 2)
        return;
    float most_m = toss_scatter_m(rules, vec_length(flight->velocity) * ticks * TICK_S);
    float miss_m = most_m * sqrtf(rng_between(&rng, 0, 1)); /* evenly over a disc */
    flight->gust = vec_scale(vec_bearing(rng_between(&rng, 0, TURN)), miss_m / blown_m(ticks));
}

Swing toss_swing_for(const HandRules *rules, Vec offset) {
    float speed = MIN(sqrtf(vec_length(offset) / rules->hang_s), rules->full_launch);
    float spare = (speed - rules->least_launch) / launch_per_swing(rules);
    float rounding = 1.0f / SWING_UNITS_PER_M_S;
    return swing_from(vec_scale(vec_unit(offset), rules->least_swing + MAX(spare, rounding)));
}

static Vec place_in_still_air(const Flight *flight, float ticks) {
    return vec_along(flight->place, flight->velocity, ticks * TICK_S);
}

Vec flight_place(const Flight *flight, float ticks) {
    return vec_along(place_in_still_air(flight, ticks), flight->gust, blown_m(ticks));
}

Vec flight_gust_to(const Flight *flight, float ticks, Vec place) {
    REQUIRE(ticks > 1);
    return vec_scale(vec_sub(place, place_in_still_air(flight, ticks)), 1 / blown_m(ticks));
}
