#include "common/games/sheep/sim/herd.h"

#include "common/math/simd.h"

#define LANES 4
#include "common/math/lanes.h"

enum { COLUMN_COUNT = sizeof(Sheep) / sizeof(uint32_t) };

/* An eighth or so to spare, since the gaps between columns are fetched with them. An odd number of
 * vectors to a column keeps them from competing for the same lines of the cache. */
static size_t room_for(size_t count) {
    return (((count + count / 8) / LANES_MAX + 1) | 1) * LANES_MAX;
}

/* All columns lie in one block, which starts with the ids. */
static void refit(Herd *herd) {
    Herd fitted = {.count = herd->count, .capacity = room_for(herd->count)};
    uint32_t *column = NEW(uint32_t, fitted.capacity * COLUMN_COUNT);
#define FIELD(type, name)                                                                          \
    fitted.name = (type *)column;                                                                  \
    column += fitted.capacity;
    SHEEP_FIELDS(FIELD)
#undef FIELD
    for (size_t field = 0; herd->count && field < COLUMN_COUNT; field++)
        memcpy(fitted.id + field * fitted.capacity, herd->id + field * herd->capacity,
               herd->count * sizeof *herd->id);
    SWAP(*herd, fitted);
    herd_free(&fitted);
}

/* Moves the sheep from index `from` onward, so that they start at `to`. */
static void shift(Herd *herd, size_t to, size_t from) {
    for (size_t field = 0; from < herd->count && field < COLUMN_COUNT; field++) {
        uint32_t *column = herd->id + field * herd->capacity;
        memmove(column + to, column + from, (herd->count - from) * sizeof *column);
    }
}

void herd_insert(Herd *herd, const Sheep *sheep) {
    if (herd->count == herd->capacity)
        refit(herd);
    size_t index = herd->count;
    while (index > 0 && herd->id[index - 1] > sheep->id)
        index--;
    shift(herd, index + 1, index);
    herd->count++;
    herd->settled = false;
#define FIELD(type, name) herd->name[index] = sheep->name;
    SHEEP_FIELDS(FIELD)
#undef FIELD
}

Sheep herd_get(const Herd *herd, size_t index) {
#define FIELD(type, name) .name = herd->name[index],
    return (Sheep){SHEEP_FIELDS(FIELD)};
#undef FIELD
}

void herd_remove(Herd *herd, size_t index) {
    REQUIRE(index < herd->count);
    shift(herd, index, index + 1);
    herd->count--;
    if (herd->capacity > room_for(herd->count + herd->count / 4) + 2 * LANES_MAX)
        refit(herd);
}

bool herd_is_within(const Herd *herd, Box box) {
    Mask outside = ints(0);
    for (size_t at = 0; at < herd->count; at += LANES) {
        Vecs place = vecs_at(herd->x, herd->y, at);
        outside |=
            first_lanes(herd->count - at) & ((place.x < box.low.x) | (place.x >= box.high.x) |
                                             (place.y < box.low.y) | (place.y >= box.high.y));
    }
    return !any(outside);
}

void herd_free(Herd *herd) {
    free(herd->id);
    *herd = (Herd){0};
}
