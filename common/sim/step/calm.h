/* calm.h: the short way through the step, which gives the same bits as the long one.
 * A calm sheep with no dog and no alarmed sheep in reach stays calm, so its mind has only grazing
 * to decide. Most such sheep stand still among others that stand still, and are shoved just as they
 * were last tick. The chunk's tableau remembers how, and only the rest look for their neighbours.
 */
#pragma once

#include "common/sim/step/mind.h"
#include "common/sim/step/spacing.h"

/* The few that look try everything in the chunk. Past this many tries for each sheep there, it is
 * quicker to sort them all into slots. */
enum { TRIES_PER_SHEEP_MOST = 48 };

/* Not zero for a sheep that can make those round it afraid or alert. */
INLINE Ints alarm_bits(const Herd *herd, size_t at) {
    return bits_of(FLOATS(herd->fear, at)) | bits_of(FLOATS(herd->felt_x, at)) |
           bits_of(FLOATS(herd->felt_y, at));
}

INLINE Ints unrest_bits(const Herd *herd, size_t at) {
    return alarm_bits(herd, at) | bits_of(FLOATS(herd->alert, at)) |
           bits_of(FLOATS(herd->pressure, at)) | (Ints)WORDS(herd->presser, at) |
           INTS(herd->squeezed_ticks, at) | INTS(herd->bolt_ticks, at);
}

/* A census can bring a settled herd the push of a dog at the far end of its flock. */
static inline bool is_calm(const Herd *herd) {
    for (size_t at = 0; at < herd->count; at += LANES) {
        Ints unrest =
            bits_of(FLOATS(herd->flock_push_x, at)) | bits_of(FLOATS(herd->flock_push_y, at));
        if (!herd->settled)
            unrest |= unrest_bits(herd, at);
        if (any(first_lanes(herd->count - at) & (unrest != 0)))
            return false;
    }
    return true;
}

static inline bool is_alarmed_in(const Herd *herd, Box box) {
    for (size_t at = 0; at < herd->count; at += LANES) {
        Vecs place = vecs_at(herd->x, herd->y, at);
        if (any(first_lanes(herd->count - at) & (alarm_bits(herd, at) != 0) &
                (place.x >= box.low.x) & (place.x <= box.high.x) & (place.y >= box.low.y) &
                (place.y <= box.high.y)))
            return true;
    }
    return false;
}

static inline void graze(const Chunk *chunk) {
    SHEEP_EACH (at, mind, chunk) {
        mind->wish = grazing_wish(chunk, at);
        mind->top_speed = floats(WALK_SPEED);
    }
}

/* Leaves the tableau showing the chunk as it stands, but for the shoves. */
static inline void pose(const Chunk *chunk, Tableau *tableau) {
    const Herd *herd = chunk->herd;
    size_t count = herd->count + chunk->surroundings->fringe.count;
    LIST_RESERVE(&tableau->x, count + LANES);
    LIST_RESERVE(&tableau->y, count + LANES);
    float *x = tableau->x.items, *y = tableau->y.items;
    for (size_t at = 0; at < herd->count; at += LANES) {
        FLOATS(x, at) = FLOATS(herd->x, at);
        FLOATS(y, at) = FLOATS(herd->y, at);
    }
    tableau->x.count = tableau->sheep_count = herd->count;
    LIST_EACH (place, &chunk->surroundings->fringe) {
        x[tableau->x.count] = place->x;
        y[tableau->x.count++] = place->y;
    }
    FLOATS(x, count) = FLOATS(y, count) = floats(-VALLEY_MAX_M); /* spare lanes touch nothing */
}

INLINE Stir stir_of(Vec place, const Tableau *tableau, size_t at) {
    Vec moved = vec_sub(place, (Vec){tableau->x.items[at], tableau->y.items[at]});
    float radius_m = SEARCH_M + fabsf(moved.x) + fabsf(moved.y);
    return (Stir){place, radius_m * radius_m};
}

/* Lists a stir for each that has moved since the tableau was posed, or that wishes to. */
static inline void list_stirs(const Chunk *chunk, const Tableau *tableau) {
    const Herd *herd = chunk->herd;
    Field *field = chunk->field;
    LIST_RESERVE(&field->stirs, tableau->x.count + 1);
    Stir *next = field->stirs.items;
    for (size_t first = 0; first < herd->count; first += SET_SIZE) {
        size_t count = MIN(herd->count - first, SET_SIZE);
        Set stirring = 0;
        for (size_t at = first; at < first + count; at += LANES) {
            Vecs wish = chunk->minds[at / LANES].wish;
            stirring |= (Set)mask_bits((FLOATS(herd->x, at) != FLOATS(tableau->x.items, at)) |
                                       (FLOATS(herd->y, at) != FLOATS(tableau->y.items, at)) |
                                       (wish.x != 0.0f) | (wish.y != 0.0f))
                        << (at - first);
        }
        SET_EACH (member, stirring & set_of_first(count))
            *next++ = stir_of(herd_place(herd, first + member), tableau, first + member);
    }
    size_t at = herd->count;
    LIST_EACH (place, &chunk->surroundings->fringe) {
        *next = stir_of(*place, tableau, at);
        next += (place->x != tableau->x.items[at]) | (place->y != tableau->y.items[at]);
        at++;
    }
    field->stirs.count = (size_t)(next - field->stirs.items);
}

/* Which of `count` sheep, from the `first`, stand in a stir. */
INLINE Set find_disturbed(const Chunk *chunk, size_t first, size_t count) {
    Set disturbed = 0;
    for (size_t at = 0; at < count; at += LANES) {
        Vecs place = vecs_at(chunk->herd->x, chunk->herd->y, first + at);
        Mask inside = ints(0);
        LIST_EACH (stir, &chunk->field->stirs) {
            Vecs away = minus(place, vecs(stir->centre));
            inside |= dot(away, away) < stir->radius_squared;
        }
        disturbed |= (Set)mask_bits(inside) << at;
    }
    return disturbed & set_of_first(count);
}

/* Forgets a sheep's shove, and lists each group of the tableau in which it touches another. */
INLINE void look_afresh(Chunk *chunk, Tableau *tableau, uint32_t sheep) {
    Field *field = chunk->field;
    const float *x = tableau->x.items, *y = tableau->y.items;
    Vecs place = vecs((Vec){x[sheep], y[sheep]});
    LIST_RESERVE(&field->brushes, field->brushes.count + tableau->x.count);
    Brush *next = field->brushes.items + field->brushes.count;
    for (uint32_t others = 0, end = (uint32_t)tableau->x.count; others < end; others += LANES) {
        Vecs away = minus(place, vecs_at(x, y, others));
        *next = (Brush){sheep, others};
        next += any(touches(away) & (dot(away, away) > 0.0f));
    }
    field->brushes.count = (size_t)(next - field->brushes.items);
    tableau->shove_x.items[sheep] = tableau->shove_y.items[sheep] = 0;
    chunk->work += WORK_PER_DISTURBED_SHEEP;
}

INLINE void feel_brush(const Chunk *chunk, Tableau *tableau, Brush brush) {
    Minds *mind = &chunk->minds[brush.sheep / LANES];
    size_t lane = brush.sheep % LANES;
    Vecs away = minus(vecs(herd_place(chunk->herd, brush.sheep)),
                      vecs_at(tableau->x.items, tableau->y.items, brush.others));
    Jostle jostle = {0};
    jostle_with(&jostle, away, heading_of(mind, lane), touches(away));
    tableau->shove_x.items[brush.sheep] += sum_of_lanes(jostle.shove_x);
    tableau->shove_y.items[brush.sheep] += sum_of_lanes(jostle.shove_y);
    LANE(mind->blocked, lane) =
        (int32_t)((uint32_t)LANE(mind->blocked, lane) + sum_of_lanes(jostle.blocked));
}

/* False if too much has changed. A sheep with no wish has no heading, so nothing blocks it. */
static inline bool mend_tableau(Chunk *chunk, Tableau *tableau) {
    const Herd *herd = chunk->herd;
    size_t count = herd->count + chunk->surroundings->fringe.count;
    if (tableau->sheep_count != herd->count || tableau->x.count != count)
        return false;
    list_stirs(chunk, tableau);
    if (chunk->field->stirs.count * count > TRIES_PER_SHEEP_MOST * herd->count)
        return false;
    pose(chunk, tableau);
    SHEEP_EACH (at, mind, chunk) {
        mind->heading = unit(mind->wish);
        mind->blocked = ints(0);
    }
    chunk->field->brushes.count = 0;
    for (size_t first = 0; first < herd->count; first += SET_SIZE)
        SET_EACH (member, find_disturbed(chunk, first, MIN(herd->count - first, SET_SIZE)))
            look_afresh(chunk, tableau, (uint32_t)(first + member));
    LIST_EACH (brush, &chunk->field->brushes)
        feel_brush(chunk, tableau, *brush);
    return true;
}

static inline void recall_neighbours(Chunk *chunk, Tableau *tableau) {
    if (mend_tableau(chunk, tableau)) {
        SHEEP_EACH (at, mind, chunk) {
            mind->shove_x = (Ints)WORDS(tableau->shove_x.items, at);
            mind->shove_y = (Ints)WORDS(tableau->shove_y.items, at);
        }
        return;
    }
    feel_neighbours(chunk);
    pose(chunk, tableau);
    LIST_RESERVE(&tableau->shove_x, chunk->herd->count + LANES);
    LIST_RESERVE(&tableau->shove_y, chunk->herd->count + LANES);
    SHEEP_EACH (at, mind, chunk) {
        WORDS(tableau->shove_x.items, at) = (Words)mind->shove_x;
        WORDS(tableau->shove_y.items, at) = (Words)mind->shove_y;
    }
}
