/* toss.h: what becomes of a sheep when a hand lets go.
 * The launch depends on the swing alone, so the tosser's client shows it at once. The scatter is a
 * gust that bends the flight afterwards, drawn from chances that no client is told, so none can aim
 * to cancel it. */
#pragma once

#include "common/games/sheep/world/hand_rules.h"
#include "proto/base/hash.h"

/* The nearest swing to a pointer's velocity, or the fastest that way. */
Swing swing_from(Vec velocity);
Vec swing_velocity(Swing swing);

/* A sheep in the air, seen from above. */
typedef struct {
    Vec place, velocity;
    Vec gust; /* an acceleration */
    uint32_t ticks_left;
} Flight;

/* The game's rule, with no gust yet. A swing under the minimum gives no ticks: a set-down. */
Flight toss_launch(const HandRules *rules, Vec from, Swing swing);

/* How far from its aim a toss of `range_m` may land. */
float toss_scatter_m(const HandRules *rules, float range_m);

/* Gives a flight that has just been launched its gust. */
void toss_scatter(Flight *flight, const HandRules *rules, Rng rng);

/* The swing that aims a sheep `offset` away, or as near to that as a toss can. */
Swing toss_swing_for(const HandRules *rules, Vec offset);

/* Where it is after that many ticks, which need not be whole. The first is exactly at the launch's
 * velocity, and after the last it has landed. */
Vec flight_place(const Flight *flight, float ticks);

/* The gust that would put a flight at `place` after that many ticks, which must be over 1. */
Vec flight_gust_to(const Flight *flight, float ticks, Vec place);
