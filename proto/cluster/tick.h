/* tick.h: the messages that carry a tick between the lead and the shards.
 * Each starts with a Stamp. One from another epoch is ignored, not an error. After the stamp:
 *
 *   ASSIGN_REGION   the seed, a World and a Map: start empty, as of this tick
 *   RESTORE_CHUNKS  ChunkBlobs to the end: keep what is yours, and ghosts of what is near
 *   TICK_BEGIN      a TickBegin, a Map if it changes, a span from the game, and the Frame
 *                   with only the inputs that this shard needs
 *   BORDER          the avatars that cross, ghosts of those near, and then the game's bytes
 *   CENSUS          a list of AvatarSightings, and then the game's bytes
 *   VERDICT         the game's bytes, in a game that has a verdict
 *   REPORT          a Report, and then the game's bytes
 *   CHECKPOINT      whether it is the last piece, then some of the shard's ChunkBlobs, whole
 *   BROKEN          an EpochBreak: the epoch cannot go on
 *   DRAIN           nothing; answered in the end by DRAINED
 *
 * A PING from the lead is answered at once by a PONG. Both are empty, without even a stamp. */
#pragma once

#include "proto/cluster/avatar.h"

typedef struct {
    uint32_t epoch;
    Tick tick;
} Stamp;
void stamp_wire(Wire *wire, Stamp *stamp);

typedef struct {
    bool live;       /* not a replay, so gateways are fed */
    bool hashed;     /* report the hash of the state that this tick ends with */
    bool checkpoint; /* and save that state */
    bool at_once;    /* sending all of it in this tick, since another may not follow */
    bool has_map;
} TickBegin;
void tick_begin_wire(Wire *wire, TickBegin *begin);

typedef enum { BREAK_NO_LINK, BREAK_BAD_BORDER, BREAK_NO_BORDER, BREAK_CAUSE_COUNT } BreakCause;

typedef struct {
    BreakCause cause;
    NodeId neighbour;
} EpochBreak;
void epoch_break_wire(Wire *wire, EpochBreak *failure);

/* Part of a checkpoint, all from one chunk, so that the lead can pass it on unopened. It holds a
 * count of entities, those entities as their game saves them, and a list of avatars. */
typedef struct {
    ChunkId chunk;
    Span contents;
} ChunkBlob;
void chunk_blob_wire(Wire *wire, ChunkBlob *blob);
/* Takes whole blobs off the front of those, until it has `least` bytes or all of them. */
Span chunk_blobs_take(Span *blobs, size_t least);

typedef struct {
    ChunkId chunk;
    uint32_t work;
} ChunkWork;

typedef struct {
    uint32_t entities, avatars;
    uint32_t cpu_us, wall_us; /* since the last report; 0 where nobody measures */
    uint64_t hash;            /* of its region, if the lead asked */
    LIST(ChunkWork) work;     /* at a census */
    Seats toggled;            /* whose inputs it has come to need, or needs no longer */
} Report;
void report_wire(Wire *wire, Report *report);
void report_free(Report *report);
