#include "gateway/summaries.h"

#include "common/sim/vec.h"

enum {
    DRIFT_M = 1,        /* how far a flock's centre may be from its summary's */
    RADIUS_SLACK_M = 1, /* how much wider than it need be a summary may stay */
};

void summaries_update(Summaries *summaries, int side, const News *news) {
    summaries->side = side;
    summaries->edition++;
    LIST_ZERO(&summaries->first, (size_t)side * (size_t)side);
    LIST_RESIZE(&summaries->entries, news->flocks.count);
    /* Backward, so that each chunk's chain runs in order of id. */
    for (uint32_t number = (uint32_t)news->flocks.count; number > 0; number--) {
        const FlockNews *flock = &news->flocks.items[number - 1];
        uint32_t *first = &summaries->first.items[chunk_at(side, flock->place)];
        summaries->entries.items[number - 1] = (SummaryEntry){*flock, *first};
        *first = number;
    }
}

static Track summary_of(const FlockNews *flock) {
    Track track = {.id = flock->id,
                   .x = track_units(flock->place.x, FLOCK_UNITS_PER_M),
                   .y = track_units(flock->place.y, FLOCK_UNITS_PER_M)};
    track.traits[FLOCK_COUNT] = flock->count;
    track.traits[FLOCK_RADIUS] = (uint16_t)MIN(flock->radius_m + DRIFT_M, UINT16_MAX);
    track.traits[FLOCK_OWNER] = flock->owner;
    track.traits[FLOCK_TAKER] = flock->taker;
    track.traits[FLOCK_RING] = flock->ring;
    return track;
}

static void hold_still(Track *track, const Track *old, Vec corner, Vec true_place) {
    if (vec_distance(flock_place(corner, old), true_place) <= DRIFT_M) {
        track->x = old->x;
        track->y = old->y;
    }
    int spare_m = old->traits[FLOCK_RADIUS] - track->traits[FLOCK_RADIUS];
    if (spare_m >= 0 && spare_m <= RADIUS_SLACK_M)
        track->traits[FLOCK_RADIUS] = old->traits[FLOCK_RADIUS];
}

void summaries_draw(const Summaries *summaries, ChunkId chunk, const Tracks *before,
                    Tracks *after) {
    after->count = 0;
    Vec corner = chunk_corner(summaries->side, chunk);
    size_t old = 0;
    for (uint32_t number = summaries->first.items[chunk]; number != 0;) {
        const SummaryEntry *entry = &summaries->entries.items[number - 1];
        Track track = summary_of(&entry->flock);
        while (old < before->count && before->items[old].id < track.id)
            old++;
        if (old < before->count && before->items[old].id == track.id)
            hold_still(&track, &before->items[old], corner, entry->flock.place);
        *LIST_PUSH(after) = track;
        number = entry->next;
    }
}

void summaries_free(Summaries *summaries) {
    LIST_FREE(&summaries->first);
    LIST_FREE(&summaries->entries);
}
