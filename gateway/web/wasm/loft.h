/* loft.h: how high a sheep is drawn. The valley knows only that it is held, or when it will land.
 */
#pragma once

#include <stdbool.h>

/* Starts zeroed, on the ground. Times are in ticks, which need not be whole. */
typedef struct {
    bool held;
    bool dazed;   /* by a landing; the caller clears it */
    float lift_m; /* what a hand gave it */
    float arc_m;  /* what a toss adds */
    float flown, left;
} Loft;

void loft_hold(Loft *loft);

/* It will land in that many ticks. With none it is only lowered, and that is no landing. */
void loft_let_go(Loft *loft, float ticks);

/* True as it lands. */
bool loft_advance(Loft *loft, float ticks);

static inline bool loft_is_up(const Loft *loft) {
    return loft->held || loft->left > 0 || loft->lift_m + loft->arc_m > 0;
}
