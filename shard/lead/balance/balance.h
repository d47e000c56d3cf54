/* balance.h: draws the borders so that every shard's tick costs the same.
 * The ground is cut into strips by counted work, and each strip into regions. A cut may turn
 * partway along a row of chunks. Borders move only for a clear gain, and a little at a time. */
#pragma once

#include "proto/cluster/map.h"
#include "proto/cluster/tick.h"

typedef struct {
    LIST(float) work; /* by chunk, smoothed; roughly nanoseconds a tick */
    float lead_work;  /* what the lead does alone, which counts against slot 0 */
    Map goal;
    bool moving;
} Balance;

void balance_init(Balance *balance, uint16_t side);
void balance_free(Balance *balance);

/* Once a census: first fade what is known, then note each shard's report. */
void balance_fade(Balance *balance);
void balance_note(Balance *balance, const Report *report);

/* Each slot's counted work under `map`. */
void balance_loads(const Balance *balance, const Map *map, float loads[SHARDS_MAX]);

/* Gives the ground to the members in proportion to `speeds`; one whose speed is 0 gets none. */
void balance_cut(const Balance *balance, const float speeds[SHARDS_MAX], Map *map);

/* Moves some of `map` toward a better cut, if there is one. Returns the chunks moved. */
size_t balance_move(Balance *balance, const float speeds[SHARDS_MAX], Map *map);
