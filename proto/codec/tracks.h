/* tracks.h: the delta code for one kind of moving thing in one chunk.
 * Entities, avatars and summaries are all tracks: an id, a place, the last step taken and a few
 * traits that seldom change. A delta says who left, how each step changed, which traits changed
 * and who arrived. A full copy is the delta from nothing. */
#pragma once

#include "proto/codec/bits.h"

enum {
    TRAITS_MAX = 5,
    TRACKS_MAX = 1 << 21,
};

typedef struct {
    uint32_t id;
    int16_t x, y; /* from the chunk's corner, in its layer's units */
    int16_t step_x, step_y;
    uint16_t traits[TRAITS_MAX];
    uint16_t swing; /* the step code's memory of it */
} Track;

/* In order of id. */
typedef LIST(Track) Tracks;
/* Null if none has that id. */
const Track *tracks_find(const Tracks *tracks, uint32_t id);

typedef struct {
    unsigned place_bits; /* a chunk is 1 << place_bits units across; at most 9 */
    unsigned trait_count;
} TrackFormat;

typedef struct {
    bool changed;      /* if not, the delta need not be sent */
    size_t plain_bits; /* its size with 1 bit for each still track and 17 for each that moved */
} TrackDelta;

/* Writes how `before` became `after`, and sets the step and swing of every track that is in both.
 */
TrackDelta tracks_encode(BitWriter *writer, TrackFormat format, const Tracks *before,
                         Tracks *after);

/* Applies a delta in place. After a failure the tracks are valid memory, but meaningless. */
void tracks_decode(BitReader *reader, TrackFormat format, Tracks *tracks);

/* Mixes ids, places and traits into a running checksum. */
uint32_t tracks_checksum(uint32_t checksum, TrackFormat format, const Tracks *tracks);
