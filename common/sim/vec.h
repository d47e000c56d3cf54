/* vec.h: arithmetic in the plane that gives the same bits on every machine.
 * libm's trigonometry does not, so directions are made here from a polynomial. */
#pragma once

#include "proto/layout.h"

#include <math.h>

#define TURN 6.28318531f

static inline Vec vec_add(Vec a, Vec b) {
    return (Vec){a.x + b.x, a.y + b.y};
}

static inline Vec vec_sub(Vec a, Vec b) {
    return (Vec){a.x - b.x, a.y - b.y};
}

static inline Vec vec_scale(Vec a, float by) {
    return (Vec){a.x * by, a.y * by};
}

/* `from`, moved `times` along `step`. */
static inline Vec vec_along(Vec from, Vec step, float times) {
    return vec_add(from, vec_scale(step, times));
}

static inline float vec_dot(Vec a, Vec b) {
    return a.x * b.x + a.y * b.y;
}

static inline float vec_cross(Vec a, Vec b) {
    return a.x * b.y - a.y * b.x;
}

static inline float vec_length(Vec a) {
    return sqrtf(vec_dot(a, a));
}

static inline float vec_distance(Vec a, Vec b) {
    return vec_length(vec_sub(a, b));
}

/* Zero stays zero. */
static inline Vec vec_unit(Vec a) {
    float length = vec_length(a);
    return length > 1e-9f ? vec_scale(a, 1 / length) : (Vec){0, 0};
}

static inline Vec vec_cap(Vec a, float longest) {
    float length = vec_length(a);
    return length > longest ? vec_scale(a, longest / length) : a;
}

/* Turns `a` by the bearing of the unit vector `by`. */
static inline Vec vec_turn(Vec a, Vec by) {
    return (Vec){a.x * by.x - a.y * by.y, a.x * by.y + a.y * by.x};
}

/* The unit vector at a bearing, from east toward south. */
static inline Vec vec_bearing(float radians) {
    float quarter = (radians - TURN * floorf(radians / TURN + 0.5f)) / 4, q2 = quarter * quarter;
    Vec unit = {1 - q2 / 2 * (1 - q2 / 12 * (1 - q2 / 30 * (1 - q2 / 56))),
                quarter * (1 - q2 / 6 * (1 - q2 / 20 * (1 - q2 / 42)))};
    unit = vec_turn(unit, unit);
    return vec_turn(unit, unit);
}

static inline Box box_around(Vec place, float reach_m) {
    return (Box){{place.x - reach_m, place.y - reach_m}, {place.x + reach_m, place.y + reach_m}};
}

/* 0 inside the box. */
static inline float box_distance(Box box, Vec place) {
    return vec_distance(
        place, (Vec){CLAMP(place.x, box.low.x, box.high.x), CLAMP(place.y, box.low.y, box.high.y)});
}
