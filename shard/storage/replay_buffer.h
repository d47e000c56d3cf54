/* replay_buffer.h: the latest whole checkpoint and every frame since, from which any tick can be
 * had again; and the next checkpoint, while its pieces come in. */
#pragma once

#include "shard/storage/checkpoint_file.h"

typedef struct {
    Tick tick;
    uint64_t hash; /* of the valley after it */
} TickHash;

typedef struct {
    Checkpoint kept;
    /* From the tick after the checkpoint's. Each is apart, since moving them all would delay a
     * tick. */
    LIST(Bytes) frames;
    size_t frames_held;    /* the rest are spare */
    LIST(TickHash) hashes; /* that some of those ticks had live */
    Bytes ledger;          /* that was hashed last */

    Checkpoint forming;
    SlotSet awaited;                /* the shards that have not sent all of it yet */
    uint64_t unmatched[SHARDS_MAX]; /* each one's reported hash, less that of what it has sent */
} ReplayBuffer;

/* Starts from an empty valley before its first tick. */
void replay_buffer_init(ReplayBuffer *buffer, GameId game, uint32_t days_before);
void replay_buffer_free(ReplayBuffer *buffer);

/* The last tick that has a frame. */
Tick replay_buffer_head(const ReplayBuffer *buffer);
void replay_buffer_add_frame(ReplayBuffer *buffer, Span frame);
Span replay_buffer_frame(const ReplayBuffer *buffer, Tick tick);

void replay_buffer_add_hash(ReplayBuffer *buffer, TickHash hash);
/* Null unless that tick's is known. */
const TickHash *replay_buffer_hash(const ReplayBuffer *buffer, Tick tick);

/* A checkpoint is kept once it has been sealed and every shard has sent its last piece. */
void replay_buffer_begin(ReplayBuffer *buffer, Tick tick, bool dawn, SlotSet shards);
/* What a shard's region hashes to, by its report. */
void replay_buffer_expect(ReplayBuffer *buffer, unsigned slot, uint64_t hash);
/* A piece is some whole ChunkBlobs. False if they could not be restored, or if a shard's pieces end
 * without adding up to its hash. */
bool replay_buffer_add_piece(ReplayBuffer *buffer, unsigned slot, Span piece, bool last,
                             const World *world);
/* As ledger_hash, and it remembers the bytes. */
uint64_t replay_buffer_hash_ledger(ReplayBuffer *buffer, Ledger *ledger);
/* When its tick is over, and the ledger has been hashed. */
void replay_buffer_seal(ReplayBuffer *buffer);
/* Keeps `forming`, which was made elsewhere, of a tick from the kept one's to the head. */
void replay_buffer_keep(ReplayBuffer *buffer);
void replay_buffer_abandon(ReplayBuffer *buffer);
