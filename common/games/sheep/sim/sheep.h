/* sheep.h: everything that lasts about a sheep, and the ghost of it that neighbours read. */
#pragma once

#include "common/games/sheep/world/layout.h"
#include "common/games/sheep/world/traits.h"
#include "proto/cluster/frame.h"

/* How far one sheep reads another, along each axis. */
#define SHEEP_REACH_M 12.0f /* the far side of the next 6 m cell */
#define SHEEP_LONGEST_MOVE_M 0.3f

#define HOME_DEPTH_M 1.0f /* inside the fold's fence, or a pen's gate */

/* One line a field: its type and its name. Storage, hashing
 * and messages are all made from this table. Every field is four bytes, to fill a vector lane. */
#define SHEEP_FIELDS(FIELD)                                                                        \
    FIELD(uint32_t, id)                                                                            \
    FIELD(float, x)                                                                                \
    FIELD(float, y)                                                                                \
    FIELD(float, velocity_x)                                                                       \
    FIELD(float, velocity_y)                                                                       \
    FIELD(float, reactivity)                                                                       \
    FIELD(float, fear)                                                                             \
    FIELD(float, alert)                                                                            \
    FIELD(float, felt_x) /* the dogs' push, last tick */                                           \
    FIELD(float, felt_y)                                                                           \
    FIELD(float, pressure)                                                                         \
    FIELD(uint32_t, presser)       /* the seat that pressed hardest */                             \
    FIELD(int32_t, squeezed_ticks) /* pressed from all sides, with nowhere to go */                \
    FIELD(int32_t, bolt_ticks)     /* these three are lift.c's while it is lifted */               \
    FIELD(float, bolt_x)                                                                           \
    FIELD(float, bolt_y)                                                                           \
    FIELD(uint32_t, born) /* the tick when it came into the valley */                              \
    FIELD(uint32_t, look) /* as chunk_state.h and hand.h have it */                                \
    FIELD(uint32_t, mark)                                                                          \
    /* The last census's answer. The two places move on with the flock's velocity. */              \
    FIELD(uint32_t, flock)                                                                         \
    FIELD(float, flock_root) /* the square root of its count */                                    \
    FIELD(float, flock_x)                                                                          \
    FIELD(float, flock_y)                                                                          \
    FIELD(float, flock_velocity_x)                                                                 \
    FIELD(float, flock_velocity_y)                                                                 \
    FIELD(float, flock_push_x) /* summed, over flock_root */                                       \
    FIELD(float, flock_push_y)                                                                     \
    FIELD(float, bell_x)                                                                           \
    FIELD(float, bell_y)

typedef struct {
#define FIELD(type, name) type name;
    SHEEP_FIELDS(FIELD)
#undef FIELD
} Sheep;
void sheep_wire(Wire *wire, Sheep *sheep);
/* False, with the wire failed, unless it stands in a valley that is `side` chunks across. */
bool sheep_read(Wire *wire, int side, Sheep *sheep);
uint64_t sheep_hash(const Sheep *sheep);

static inline Vec sheep_place(const Sheep *sheep) {
    return (Vec){sheep->x, sheep->y};
}

typedef struct {
    Vec place, velocity, felt;
    float fear;
} SheepGhost;
void sheep_ghost_wire(Wire *wire, SheepGhost *ghost);

static inline SheepGhost sheep_ghost(const Sheep *sheep) {
    return (SheepGhost){{sheep->x, sheep->y},
                        {sheep->velocity_x, sheep->velocity_y},
                        {sheep->felt_x, sheep->felt_y},
                        sheep->fear};
}

typedef LIST(Sheep) SheepList;
typedef LIST(SheepGhost) SheepGhosts;
