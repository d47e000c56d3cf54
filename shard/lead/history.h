/* history.h: the latest whole checkpoint and every frame since, from which any tick can be had
 * again; and the next checkpoint, while its pieces come in. */
#pragma once

#include "shard/lead/ledger.h"
#include "shard/map.h"

typedef struct {
    Tick tick;
    bool dawn;
    Bytes ledger;
    Bytes lots;
} Checkpoint;

typedef struct {
    Checkpoint kept;
    Bytes frames;
    LIST(size_t) frame_starts; /* the first is of the tick after the checkpoint's */

    Checkpoint forming;
    SlotSet awaited; /* the shards that have not sent all of it yet */
} History;

/* Starts from an empty valley before its first tick. */
void history_init(History *history, uint32_t days_before);
void history_free(History *history);

/* The last tick that has a frame. */
Tick history_head(const History *history);
void history_add_frame(History *history, Span frame);
Span history_frame(const History *history, Tick tick);

/* A checkpoint is kept once it has been sealed and every shard has sent its last piece.
 * A piece is some whole Lots. */
void history_begin(History *history, Tick tick, bool dawn, SlotSet shards);
void history_add_piece(History *history, unsigned slot, Span piece, bool last);
/* When its tick is over. Returns the hash of the ledger. */
uint64_t history_seal(History *history, Ledger *ledger);
void history_abandon(History *history);
