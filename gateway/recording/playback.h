/* playback.h: reads a recording, and says what a gateway would say to a watcher at any frame of it.
 * It does no I/O, and knows no game. It asks for ranges of the file as it needs them. */
#pragma once

#include "gateway/recording/format.h"

typedef struct {
    void *context;
    /* False if those bytes have yet to come. They need last only until the next call, and are fewer
     * than were asked for at the end of the file. If `bytes` is null, they are wanted later. */
    bool (*read)(void *context, ByteRange range, Span *bytes);
    void (*send)(void *context, Span message);
} PlaybackHooks;

/* One part of whichever segment was last needed. */
typedef struct {
    Bytes bytes; /* empty while there is none */
    uint32_t segment;
    uint32_t frames_read;
    Span rest;
} PlaybackPart;

/* It starts zeroed, but for its hooks. A call that returns false has set `error`, for good, or else
 * waits for bytes and can be made again. */
typedef struct {
    PlaybackHooks hooks;
    const char *error;
    RecordingIndex index;
    LIST(PlaybackPart) parts;
    LIST(ChunkState) chunks;
    FrameHead head;
    RankedTable table;
    SeatNames names; /* by seat */

    /* What the watcher has been sent. */
    bool seeing, table_due;
    Tick tick;
    ChunkRange range;

    Overview overview; /* scratch */
    Bytes message, body;
} Playback;

bool playback_open(Playback *playback);
void playback_free(Playback *playback);

/* Checks every part against its checksum. */
bool playback_check(Playback *playback);

/* Once, before the first frame. */
void playback_welcome(Playback *playback);
/* Sends that frame, with all that stands within `view`, up to VIEW_MAX_M of it each way. It goes
 * as the snapshot of `tick`, since a watcher's ticks may not fall when it seeks backward. */
bool playback_show(Playback *playback, uint32_t frame, Tick tick, Box view);
/* Asks for what that would need. */
void playback_prefetch(const Playback *playback, uint32_t frame, Box view);
/* Answers a watcher's message, if it asks for names. */
void playback_receive(Playback *playback, Span message);
