#include "gateway/cache/summary_index.h"

#include "common/math/vec.h"

enum {
    DRIFT_M = 1,        /* how far a summary may be shown from its true centre */
    RADIUS_SLACK_M = 1, /* how much wider than it need be a summary may stay */
};

void summary_index_update(SummaryIndex *index, int side, const WorldUpdate *update) {
    index->side = side;
    index->edition++;
    LIST_ZERO(&index->first, (size_t)side * (size_t)side);
    LIST_RESIZE(&index->entries, update->summaries.count);
    /* Backward, so that each chunk's chain runs in order of id. */
    for (uint32_t number = (uint32_t)update->summaries.count; number > 0; number--) {
        const Summary *summary = &update->summaries.items[number - 1];
        uint32_t *first = &index->first.items[chunk_at(side, summary->place)];
        index->entries.items[number - 1] = (SummaryEntry){*summary, *first};
        *first = number;
    }
}

static Track track_of(const Summary *summary) {
    Track track = {.id = summary->id,
                   .x = track_units(summary->place.x, SUMMARY_UNITS_PER_M),
                   .y = track_units(summary->place.y, SUMMARY_UNITS_PER_M)};
    track.traits[SUMMARY_COUNT] = summary->count;
    track.traits[SUMMARY_RADIUS] = (uint16_t)MIN(summary->radius_m + DRIFT_M, UINT16_MAX);
    track.traits[SUMMARY_OWNER] = summary->owner;
    memcpy(&track.traits[SUMMARY_GAME_TRAITS], summary->traits, sizeof summary->traits);
    return track;
}

static void keep_if_close(Track *track, const Track *old, Vec corner, Vec true_place) {
    if (vec_distance(summary_place(corner, old), true_place) <= DRIFT_M) {
        track->x = old->x;
        track->y = old->y;
    }
    int spare_m = old->traits[SUMMARY_RADIUS] - track->traits[SUMMARY_RADIUS];
    if (spare_m >= 0 && spare_m <= RADIUS_SLACK_M)
        track->traits[SUMMARY_RADIUS] = old->traits[SUMMARY_RADIUS];
}

static bool looks_the_same(const Track *a, const Track *b) {
    return a->x == b->x && a->y == b->y && memcmp(a->traits, b->traits, sizeof a->traits) == 0;
}

bool summary_index_draw(const SummaryIndex *index, ChunkId chunk, const Tracks *before,
                        Tracks *after) {
    after->count = 0;
    Vec corner = chunk_corner(index->side, chunk);
    size_t old = 0, unchanged = 0;
    for (uint32_t number = index->first.items[chunk]; number != 0;) {
        const SummaryEntry *entry = &index->entries.items[number - 1];
        Track track = track_of(&entry->summary);
        while (old < before->count && before->items[old].id < track.id)
            old++;
        if (old < before->count && before->items[old].id == track.id) {
            keep_if_close(&track, &before->items[old], corner, entry->summary.place);
            unchanged += looks_the_same(&track, &before->items[old]);
        }
        *LIST_PUSH(after) = track;
        number = entry->next;
    }
    return unchanged != before->count || unchanged != after->count;
}

void summary_index_free(SummaryIndex *index) {
    LIST_FREE(&index->first);
    LIST_FREE(&index->entries);
}
