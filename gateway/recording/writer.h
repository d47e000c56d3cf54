/* writer.h: turns a day into a recording, tick by tick, holding one segment at a time.
 * It looks at a valley that is all on one shard. It shows each name as the rules now have it, and
 * leaves out of the standings and the moments any score that is no longer stored. */
#pragma once

#include "common/state/region.h"
#include "gateway/cache/summary_index.h"
#include "gateway/recording/moments.h"
#include "shard/moderation/moderation.h"

/* The caller sets the first two, and leaves the rest zeroed. */
typedef struct {
    const Moderation *moderation;
    const Ranking *result; /* the day's, as it is stored */

    Bytes out; /* the file after its header; the caller takes it as it grows */
    RecordingIndex index;
    LIST(Bytes) parts;
    LIST(ChunkState) held, next;
    SummaryIndex summaries;
    SeatNames named; /* by seat, as the ledger last had them */
    FrameHead head;
    Bytes table;
    bool table_due;
    Key leader;
    Moments moments;
    Bytes game_memory;

    /* Scratch. */
    WorldUpdate update;
    Scores scores;
    Ranking ranking;
    Leaderboard board;
    GameMoments found;
    Bytes tracks;
} RecordingWriter;

/* After each tick that follows dawn, up to the last. There must be at least two. */
void recording_writer_add(RecordingWriter *writer, const Ledger *ledger, const Region *region,
                          Span bulletin, uint32_t ticks_left);
/* Adds the index to `out`, and writes the header. False if the day is too large for the format. */
bool recording_writer_finish(RecordingWriter *writer, Bytes *header);
void recording_writer_free(RecordingWriter *writer);
