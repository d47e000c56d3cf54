/* roll.h: every sheep of a field that a dog knows of, and which of them stand together.
 * It is kept in order of id, so nothing that reads it depends on the order of the sight. */
#pragma once

#include "common/brain/scene.h"

typedef struct {
    uint32_t id;
    Temperament temperament;
    Vec place, velocity;
    Vec stood_at; /* it has been within a pace of here since `stood_from` */
    Tick stood_from;
} KnownSheep;

typedef LIST(KnownSheep) KnownFlock;

/* Starts zeroed. */
typedef struct {
    KnownFlock sheep, before;
    Tick tick;
} Roll;

/* Once a snapshot. A sheep on ground that has gone out of view is taken to be there still. */
void roll_call(Roll *roll, const Scene *scene);
void roll_free(Roll *roll);

/* Null once it is home, or lost. */
const KnownSheep *roll_find(const Roll *roll, uint32_t id);

/* The sheep with the most company within `reach_m`; of two such crowds, the one at `favoured`. */
const KnownSheep *roll_heart(const Roll *roll, float reach_m, Vec favoured);

/* Those within `reach_m` of a sheep, with no fence between. */
Huddle roll_huddle(const Roll *roll, Scene *scene, const KnownSheep *heart, float reach_m);
