#include "shard/lead/overviews.h"

enum {
    SUMMARIES_MAX = 1375, /* of up to 13 bytes */
    AVATARS_MAX = 1000,   /* of 6 */
    MAP_SUMMARIES_MAX = 350,
    MAP_AVATARS_MAX = 240,
};

typedef struct {
    size_t all, most, taken;
} Sample;

static bool sample_takes(Sample *sample, uint32_t id) {
    bool takes =
        sample->taken < sample->most && crowd_turn(id) * (float)sample->all <= (float)sample->most;
    sample->taken += takes;
    return takes;
}

static uint16_t whole_metres(float metres) {
    return (uint16_t)CLAMP(metres, 0, VALLEY_MAX_M);
}

static void add_summaries(Overviews *overviews, int side, const WorldUpdate *update) {
    Sample fine = {.all = update->summaries.count, .most = SUMMARIES_MAX},
           coarse = {.all = update->summaries.count, .most = MAP_SUMMARIES_MAX};
    LIST_EACH (summary, &update->summaries) {
        if (!sample_takes(&fine, summary->id))
            continue;
        *LIST_PUSH(&overviews->dots.summaries) =
            (SummaryDot){summary->id, whole_metres(summary->place.x),
                         whole_metres(summary->place.y), summary->count, summary->owner};
        if (sample_takes(&coarse, summary->id))
            *LIST_PUSH(&overviews->map_dots) = map_dot(side, summary->place, summary->count);
    }
}

static void add_avatars(Overviews *overviews, int side, const Ledger *ledger, size_t all) {
    Sample fine = {.all = all, .most = AVATARS_MAX}, coarse = {.all = all, .most = MAP_AVATARS_MAX};
    for (size_t seat = 1; seat < ledger->seats.count; seat++) {
        const SeatEntry *entry = &ledger->seats.items[seat];
        if (!entry->taken || !sample_takes(&fine, (uint32_t)seat))
            continue;
        *LIST_PUSH(&overviews->dots.avatars) =
            (AvatarDot){(Seat)seat, whole_metres(entry->place.x), whole_metres(entry->place.y)};
        if (sample_takes(&coarse, (uint32_t)seat))
            *LIST_PUSH(&overviews->map_dots) = map_dot(side, entry->place, 0);
    }
}

void overviews_draw(Overviews *overviews, int side, const Ledger *ledger,
                    const WorldUpdate *update) {
    Overview *dots = &overviews->dots;
    dots->tick = update->tick;
    dots->summaries.count = dots->avatars.count = overviews->map_dots.count = 0;
    add_summaries(overviews, side, update);
    add_avatars(overviews, side, ledger, update->avatars);

    overviews->overview.count = overviews->small_map.count = 0;
    Wire wire = message_start(wire_writer(&overviews->overview), SERVER_OVERVIEW);
    overview_wire(&wire, dots);
    if (overviews->overview.count <= SMALL_MAP_BYTES_MAX) {
        LIST_COPY(&overviews->small_map, &overviews->overview);
        return;
    }
    wire = message_start(wire_writer(&overviews->small_map), SERVER_SMALL_MAP);
    map_dots_wire(&wire, &overviews->map_dots);
}

void overviews_free(Overviews *overviews) {
    LIST_FREE(&overviews->overview);
    LIST_FREE(&overviews->small_map);
    overview_free(&overviews->dots);
    LIST_FREE(&overviews->map_dots);
}
