/* checkpoint_file.h: the bytes of a checkpoint, which is the whole valley after one tick. */
#pragma once

#include "common/state/ledger.h"
#include "proto/cluster/tick.h"
#include "shard/storage/stored_file.h"

/* What stays the same for a whole run. The world is kept, and not drawn again from the seed, so
 * that a later release finds the ground as it was. */
typedef struct {
    uint64_t run_id; /* random, for the scores */
    uint32_t seed;
    GameConfig game;
    World world;
    uint32_t seats; /* that were chosen to suit its size; or 0 */
} Setup;

/* Whether a run can go on with these settings. */
bool setup_fits(const Setup *setup, const GameConfig *game, uint32_t seed);

typedef struct {
    Tick tick;
    bool dawn;
    Bytes ledger;
    Bytes blobs;
    unsigned *holders; /* of those bytes; null if they were never shared */
} Checkpoint;

/* Another holder of the same bytes, which then stay as they are until it is freed. Any thread may
 * read them, but one thread must do all the sharing, clearing and freeing. */
Checkpoint checkpoint_share(Checkpoint *checkpoint);
/* Empties it for writing. It keeps its room, unless that has another holder. */
void checkpoint_clear(Checkpoint *checkpoint);
void checkpoint_free(Checkpoint *checkpoint);

/* Whether shards would accept those blobs. The lead passes them on unopened, and could not go on if
 * one were refused. `hash` is set to the sum for all that they hold. */
bool checkpoint_check_blobs(Span blobs, const World *world, uint64_t *hash);

/* A file is written in two steps, so that another thread can take the second, which is the long
 * one. The first appends the head, and returns the size of the whole file. */
size_t checkpoint_write_head(Bytes *out, Setup *setup, const Checkpoint *checkpoint);
/* The file is then `head`, which must hold nothing else and is added to; and these. */
typedef struct {
    Span blobs;
    uint64_t checksum;
} CheckpointTail;
CheckpointTail checkpoint_write_tail(Bytes *head, const Checkpoint *checkpoint);
/* The second step, with a copy: it makes `head` the whole file. */
void checkpoint_finish_file(Bytes *head, const Checkpoint *checkpoint);
/* Both steps. It replaces what `file` held. */
void checkpoint_write(Bytes *file, Setup *setup, const Checkpoint *checkpoint);

ReadOutcome checkpoint_read(Span file, Setup *setup, Checkpoint *checkpoint);
