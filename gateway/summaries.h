/* summaries.h: draws a chunk's flock summaries from the lead's news.
 * A summary holds still until its flock has clearly moved or spread, so grazing costs no bytes. */
#pragma once

#include "proto/picture.h"
#include "proto/seating.h"

typedef struct {
    FlockNews flock;
    uint32_t next; /* the same chunk's next entry, counted from 1; 0 at the end */
} SummaryEntry;

typedef struct {
    int side;
    uint32_t edition;     /* rises with each census */
    LIST(uint32_t) first; /* each chunk's first entry, counted from 1 */
    LIST(SummaryEntry) entries;
} Summaries;

/* Sorts the flocks into the chunks that hold their centres. */
void summaries_update(Summaries *summaries, int side, const News *news);

/* Replaces `after` with the chunk's flocks, as like `before` as is still true. */
void summaries_draw(const Summaries *summaries, ChunkId chunk, const Tracks *before, Tracks *after);

void summaries_free(Summaries *summaries);
