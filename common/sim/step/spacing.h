/* spacing.h: the one exact search, for the neighbours that stand too close to a sheep.
 * Sheep are sorted into slots 1.25 m wide and 2.5 m high, row by row, so everything near one lies
 * in two unbroken runs. Here the lanes hold candidates, not the sheep that is asking. */
#pragma once

#include "common/sim/step/chunk.h"

#define OVERLAP_UNITS 65536.0f

enum { SLOT_COLUMNS_MAX = 30, SLOT_ROWS_MAX = 16 };

typedef struct {
    Vec origin; /* from the chunk's corner */
    int columns, rows;
    uint32_t starts[SLOT_COLUMNS_MAX * SLOT_ROWS_MAX + 1];
} Slots;

/* In steps of SEARCH_M from the origin. */
#define SLOT_STEPS(metres, origin) (((metres) - (origin)) * (1 / SEARCH_M))

/* -1 if it is too far from all of the chunk's own sheep to matter. */
static inline int fringe_slot(const Chunk *chunk, const Slots *slots, Vec place) {
    Vec inside = vec_sub(place, chunk->corner);
    float x = SLOT_STEPS(inside.x, slots->origin.x), y = SLOT_STEPS(inside.y, slots->origin.y);
    bool near = (x >= 0) & (y >= 0) & (x < (float)slots->columns) & (y < (float)(2 * slots->rows));
    return near ? (int)y / 2 * slots->columns + (int)x : -1;
}

/* A counting sort of the chunk's sheep and its fringe. */
static inline void sort_into_slots(Chunk *chunk, Slots *slots) {
    const Herd *herd = chunk->herd;
    Field *field = chunk->field;
    Vec origin = vec_along(chunk->box.low, (Vec){1, 1}, -1.5f * SEARCH_M);
    int columns = (int)SLOT_STEPS(chunk->box.high.x, origin.x) + 2;
    int rows = ((int)SLOT_STEPS(chunk->box.high.y, origin.y) + 1) / 2 + 1;
    slots->origin = origin;
    slots->columns = columns;
    slots->rows = rows;
    uint32_t *starts = slots->starts;
    memset(starts, 0, (size_t)(columns * rows + 1) * sizeof *starts);

    SHEEP_EACH (at, mind, chunk) {
        Ints column = to_ints(SLOT_STEPS(mind->inside.x, origin.x));
        Ints half_row = to_ints(SLOT_STEPS(mind->inside.y, origin.y));
        mind->slot = (half_row >> 1) * columns + column;
        mind->search = ((half_row - 1) >> 1) * columns + column - 1;
        mind->heading = unit(mind->wish);
    }
    for (size_t at = 0; at < herd->count; at++)
        starts[LANE(chunk->minds[at / LANES].slot, at % LANES)]++;
    LIST_EACH (place, &chunk->surroundings->fringe) {
        int slot = fringe_slot(chunk, slots, *place);
        if (slot >= 0)
            starts[slot]++;
    }
    uint32_t count = 0;
    for (int slot = 0; slot <= columns * rows; slot++)
        starts[slot] = count += starts[slot];

    LIST_RESIZE(&field->sorted_x, count + LANES);
    LIST_RESIZE(&field->sorted_y, count + LANES);
    float *x = field->sorted_x.items, *y = field->sorted_y.items;
    FLOATS(x, count) = FLOATS(y, count) = floats(0);
    for (size_t at = 0; at < herd->count; at++) {
        uint32_t to = --starts[LANE(chunk->minds[at / LANES].slot, at % LANES)];
        x[to] = herd->x[at];
        y[to] = herd->y[at];
    }
    LIST_EACH (place, &chunk->surroundings->fringe) {
        int slot = fringe_slot(chunk, slots, *place);
        if (slot >= 0) {
            uint32_t to = --starts[slot];
            x[to] = place->x;
            y[to] = place->y;
        }
    }
}

typedef struct {
    Words shove_x, shove_y, blocked;
} Jostle;

/* The sheep finds itself among the candidates too, at no distance, which adds nothing. */
INLINE void jostle_with(Jostle *jostle, Vecs away, Vecs heading, Mask wanted) {
    Mask touching = wanted & (dot(away, away) < PERSONAL_SPACE_M * PERSONAL_SPACE_M);
    if (!worth_trying(touching))
        return;
    Floats overlap_per_m = OVERLAP_UNITS / length(away) - OVERLAP_UNITS / PERSONAL_SPACE_M;
    Vecs shove = times(away, only(touching, overlap_per_m));
    jostle->shove_x += (Words)to_ints(shove.x);
    jostle->shove_y += (Words)to_ints(shove.y);
    jostle->blocked += (Words)to_ints(positive(-dot(shove, heading)));
}

static inline void feel_neighbours(Chunk *chunk) {
    Slots slots;
    sort_into_slots(chunk, &slots);
    const Herd *herd = chunk->herd;
    const float *x = chunk->field->sorted_x.items, *y = chunk->field->sorted_y.items;
    size_t candidates = 0;
    SHEEP_EACH (at, mind, chunk) {
        mind->shove_x = mind->shove_y = mind->blocked = ints(0);
        for (size_t lane = 0; lane < MIN(herd->count - at, LANES); lane++) {
            Vecs place = vecs(herd_place(herd, at + lane));
            Vecs heading = vecs((Vec){LANE(mind->heading.x, lane), LANE(mind->heading.y, lane)});
            Jostle jostle = {0};
#pragma GCC unroll 2
            for (int row = 0; row < 2; row++) {
                const uint32_t *run = &slots.starts[LANE(mind->search, lane) + row * slots.columns];
                for (uint32_t other = run[0]; other < run[3]; other += LANES)
                    jostle_with(&jostle, minus(place, vecs_at(x, y, other)), heading,
                                lane_numbers() < (int32_t)(run[3] - other));
                candidates += run[3] - run[0];
            }
            LANE(mind->shove_x, lane) = total(jostle.shove_x);
            LANE(mind->shove_y, lane) = total(jostle.shove_y);
            LANE(mind->blocked, lane) = total(jostle.blocked);
        }
    }
    chunk->work += (uint32_t)(candidates / CANDIDATES_PER_WORK);
}
