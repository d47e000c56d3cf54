/* checkpoint_writer.h: decides when a checkpoint is saved, and keeps a journal going between them.
 * When the disk fails, lags or stalls, play goes on unsaved, and saving starts again from the first
 * checkpoint that the disk takes. */
#pragma once

#include "shard/storage/journal_writer.h"
#include "shard/storage/recovery.h"

typedef struct {
    FileSet files;
    JournalWriter journal;
    Setup *setup;
    ReplayBuffer *replay;
    ScoreQueue *scores;

    StoredFile saving_file;
    Checkpoint saving; /* shared, while a DISK_SAVE is under way */
    bool any_saved;
    Tick saved_tick;
    Micros polled_at, files_waited, scores_waited; /* since each queue last answered */

    bool failing;
    bool has_gap; /* no journal leads from the saved checkpoint to the latest frame */
    bool delayed; /* the disk has lagged or stalled since the latest save began */
    Micros sync_at, retry_at, remind_at;
} CheckpointWriter;

/* Takes over the recovery's files and notes. A new run starts unless a checkpoint was `found`. The
 * last three are the lead's, and are watched. No checkpoint is saved while `scores` wait, so a
 * crash plays their dawns again. */
CheckpointWriter *checkpoint_writer_create(Recovery *recovery, uint64_t cap_bytes, Outbox *outbox,
                                           Setup *setup, ReplayBuffer *replay, ScoreQueue *scores);
void checkpoint_writer_destroy(CheckpointWriter *writer);
/* Those three have moved, as when a standby becomes the lead. */
void checkpoint_writer_move(CheckpointWriter *writer, Setup *setup, ReplayBuffer *replay,
                            ScoreQueue *scores);
/* Gives the files back, for another writer, and destroys this one. It must be idle. */
void checkpoint_writer_retire(CheckpointWriter *writer, Recovery *recovery);

/* When `closing`, the replay buffer's checkpoint is saved however recent the last one is. */
void checkpoint_writer_poll(CheckpointWriter *writer, bool closing, Micros now);
void checkpoint_writer_result(CheckpointWriter *writer, DiskOperation operation, const char *error,
                              Micros now);

/* False while a new run waits for its first checkpoint to be saved. */
bool checkpoint_writer_ready(const CheckpointWriter *writer);
/* It awaits no result. */
bool checkpoint_writer_idle(const CheckpointWriter *writer);
/* The replay buffer's checkpoint has been saved, or the disk has refused it or does not answer. */
bool checkpoint_writer_settled(const CheckpointWriter *writer);
