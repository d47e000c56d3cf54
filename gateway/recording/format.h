/* format.h: the bytes of a recording, as docs/recording-format.md describes them.
 * A recording holds a frame for each snapshot of a day. Ten seconds of frames make a segment, which
 * depends on no other. A segment is cut into parts, so that a viewer fetches only the ground that
 * it looks at: the first part has all but the entities, and each of the rest has the entities of a
 * band of chunks. */
#pragma once

#include "proto/codec/chunk_state.h"
#include "proto/player/player.h"

enum {
    RECORDING_FORMAT = 1,
    RECORDING_HEADER_SIZE = 24,
    RECORDING_BLOCK_MAX = 64 << 20, /* bytes of a part, or of the index */
    RECORDING_MOMENTS_MAX = 10000,
    FRAMES_PER_S = TICKS_PER_S / TICKS_PER_SNAPSHOT,
    SEGMENT_FRAMES = 10 * FRAMES_PER_S,
    BAND_ROWS = 2,
};

#define RECORDING_DAMAGED "it is damaged"
#define RECORDING_CUT_SHORT "it has been cut short"

typedef struct {
    uint64_t at;
    uint32_t size;
} ByteRange;

/* The header says where the index is. Reading returns null, or why it is no recording's. */
void recording_header_write(Bytes *out, ByteRange index);
const char *recording_header_read(Span bytes, ByteRange *index);
bool recording_has_magic(Span bytes);

/* A part and the index each end with a checksum. Unsealing checks it and leaves it out. */
void recording_seal(Bytes *block);
bool recording_unseal(Span *block);

/* A game's own kinds follow these. */
enum { MOMENT_ARRIVAL, MOMENT_LEADER, MOMENT_GAME_KINDS };

typedef struct {
    uint32_t frame;
    uint8_t kind;
    bool marked; /* it is among the day's best of its kind, and not only its player's */
    Seat seat;   /* these two are blank if it is nobody's */
    char name[NAME_CAPACITY];
    char text[2 * NAME_CAPACITY + 32]; /* follows the name, to make a sentence */
} Moment;

typedef struct {
    char game[16]; /* lower-case letters, which name its page */
    Bytes world;
    uint16_t side;
    uint32_t day;
    Tick first_tick;
    uint32_t frames;
    LIST(ByteRange) parts; /* of each segment in turn */
    LIST(Moment) moments;  /* in order of frame */
} RecordingIndex;
void recording_index_wire(Wire *wire, RecordingIndex *file);
void recording_index_free(RecordingIndex *index);

static inline Tick recording_tick(const RecordingIndex *index, uint32_t frame) {
    return index->first_tick + frame * TICKS_PER_SNAPSHOT;
}

static inline unsigned recording_part_of_row(int row) {
    return 1 + (unsigned)row / BAND_ROWS;
}

static inline unsigned recording_segment_parts(int side) {
    return recording_part_of_row(side - 1) + 1;
}

/* What a frame holds besides tracks. A segment's first has every name, and the table. */
typedef struct {
    Day day;
    Span bulletin;
    SeatNames names; /* that are new */
    Span table;      /* a RankedTable, if it is new; it may gain fields at its end */
} FrameHead;
void frame_head_wire(Wire *wire, FrameHead *head);

/* One part's tracks of one frame, as a delta for each chunk that has changed. `held` and `next`
 * have every chunk of the valley. Writing brings `held` up to `next`, and leaves summaries as they
 * are unless it is `with_summaries`. */
void recording_tracks_write(Bytes *out, int side, unsigned part, ChunkState *held, ChunkState *next,
                            bool with_summaries);
bool recording_tracks_read(Span bytes, int side, unsigned part, ChunkState *held);
/* As before a segment's first frame. */
void recording_tracks_clear(int side, unsigned part, ChunkState *held);
