/* summary_index.h: draws a chunk's summaries from the lead's world update.
 * A summary holds still until what it stands for has clearly moved or spread, so small moves cost
 * no bytes. */
#pragma once

#include "proto/cluster/seating.h"
#include "proto/codec/chunk_state.h"

typedef struct {
    Summary summary;
    uint32_t next; /* the same chunk's next entry, counted from 1; 0 at the end */
} SummaryEntry;

typedef struct {
    int side;
    uint32_t edition;     /* rises with each census */
    LIST(uint32_t) first; /* each chunk's first entry, counted from 1 */
    LIST(SummaryEntry) entries;
} SummaryIndex;

/* Sorts the summaries into the chunks that hold their centres. */
void summary_index_update(SummaryIndex *index, int side, const WorldUpdate *update);

/* Replaces `after` with the chunk's summaries, as like `before` as is still true. Returns
 * whether they look any different. */
bool summary_index_draw(const SummaryIndex *index, ChunkId chunk, const Tracks *before,
                        Tracks *after);

void summary_index_free(SummaryIndex *index);
