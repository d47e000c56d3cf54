/* herd.h: the sheep of one chunk, a column for each field, in order of id.
 * Columns are padded to a whole number of vectors, so the step may read and write past the count.
 */
#pragma once

#include "common/games/sheep/sim/sheep.h"
#include "common/games/sheep/world/layout.h"
#include "proto/base/prefetch.h"

enum { LANES_MAX = 16 }; /* sheep at a time, on the widest path of the step */

typedef struct {
    size_t count, capacity;
    /* The step found every sheep calm, and none has come since. Whoever else writes any field from
     * `fear` to `bolt_ticks` in place must clear this. */
    bool settled;
#define FIELD(type, name) type *name;
    SHEEP_FIELDS(FIELD)
#undef FIELD
} Herd;

void herd_insert(Herd *herd, const Sheep *sheep);
Sheep herd_get(const Herd *herd, size_t index);
void herd_remove(Herd *herd, size_t index);
/* Whether every sheep is in the box, whose high edges are left out. */
bool herd_is_within(const Herd *herd, Box box);
/* Leaves it empty, and ready for use. */
void herd_free(Herd *herd);

/* The memory of the columns from `first` to `last`, in the order of SHEEP_FIELDS. */
#define HERD_COLUMNS(herd, first, last)                                                            \
    ((Span){(const uint8_t *)(herd)->first,                                                        \
            (offsetof(Sheep, last) - offsetof(Sheep, first)) * (herd)->capacity +                  \
                (herd)->count * sizeof(uint32_t)})
#define HERD_PREFETCH(herd, first, last)                                                           \
    prefetch((herd)->first, HERD_COLUMNS(herd, first, last).size)

static inline Vec herd_place(const Herd *herd, size_t index) {
    return (Vec){herd->x[index], herd->y[index]};
}

static inline SheepGhost herd_ghost(const Herd *herd, size_t index) {
    return (SheepGhost){herd_place(herd, index),
                        {herd->velocity_x[index], herd->velocity_y[index]},
                        {herd->felt_x[index], herd->felt_y[index]},
                        herd->fear[index]};
}
