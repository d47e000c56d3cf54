/* recovery.h: reads what a data directory holds, for a lead to go on from or for a replay.
 * It changes nothing. What should be said or set aside is left in `notes`, for the lead to post. */
#pragma once

#include "shard/storage/journal_file.h"
#include "shard/storage/membership.h"
#include "shard/storage/replay_buffer.h"
#include "shard/storage/score_change.h"

typedef struct {
    StorageReader reader;
    StoredFiles files;    /* oldest first */
    uint32_t run, serial; /* the latest */
    uint64_t other_bytes; /* in the directory's other files */
    bool has_membership;
    Membership membership; /* after recovery_load_latest */
    Outbox notes;
    bool damaged;    /* a file that was read is, or frames are missing between two journals */
    bool walk_ended; /* a visitor sets it once it has seen enough */
    char error[200]; /* after a call has returned false */

    bool found; /* a checkpoint, which the two below are from */
    Setup setup;
    ReplayBuffer replay;

    ScoreQueue scores; /* of a run that could not go on and was played out; or a standby's */
} Recovery;

/* Lists the directory. Free the Recovery whatever it returns. */
bool recovery_open(Recovery *recovery, StorageReader reader);
void recovery_free(Recovery *recovery);

/* Loads the newest checkpoint that is whole, and the frames since. An empty directory is no
 * failure; one that cannot be read, or that a newer release wrote, is. */
bool recovery_load_latest(Recovery *recovery);

/* Loads the oldest whole checkpoint at or after `tick`, alone. */
bool recovery_load_from(Recovery *recovery, Tick tick);

/* Calls `visit` with each entry after `tick`, for as long as the frames follow one another. */
bool recovery_walk(Recovery *recovery, Tick tick,
                   void (*visit)(void *context, const JournalEntry *entry), void *context);
