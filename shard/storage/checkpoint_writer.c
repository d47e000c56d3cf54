#include "shard/storage/checkpoint_writer.h"

#include <stdio.h>

enum { TICKS_PER_SAVE = 4 * TICKS_PER_S };
#define SYNC_GAP MILLISECONDS(500)
#define RETRY_GAP SECONDS(2)
#define REMINDER_GAP SECONDS(30)
/* A longer gap between polls is the lead's own sleep, and is not held against the disk. */
#define POLL_GAP_LONGEST MILLISECONDS(250)

static bool has_saved_latest(const CheckpointWriter *writer) {
    return writer->any_saved && writer->saved_tick == writer->replay->kept.tick;
}

static bool wants_saving(const CheckpointWriter *writer, bool closing) {
    const Checkpoint *kept = &writer->replay->kept;
    if (!writer->journal.serial || !writer->any_saved)
        return true;
    if (closing && writer->delayed)
        return true;
    return !has_saved_latest(writer) && (closing || kept->dawn || writer->failing ||
                                         kept->tick - writer->saved_tick >= TICKS_PER_SAVE);
}

static void save_checkpoint(CheckpointWriter *writer) {
    Checkpoint *kept = &writer->replay->kept;
    writer->saving = checkpoint_share(kept);
    journal_writer_sync(&writer->journal);
    writer->delayed = false;
    StoredFile *file = &writer->saving_file;
    *file = (StoredFile){writer->files.run, ++writer->files.serial, kept->tick,
                         kept->dawn ? FILE_DAWN : FILE_CHECKPOINT, 0};
    file->size =
        checkpoint_write_head(file_set_post(&writer->files, DISK_SAVE, file), writer->setup, kept);
}

static void start_failing(CheckpointWriter *writer, const char *why, Micros now) {
    if (!writer->failing || now >= writer->remind_at) {
        outbox_log(writer->files.outbox, LOG_ERROR, "the_valley_is_not_being_saved",
                   "THE VALLEY IS NOT BEING SAVED: %s; play goes on", why);
        writer->remind_at = now + REMINDER_GAP;
    }
    writer->failing = true;
}

static void note_delay(CheckpointWriter *writer, const char *why, Micros now) {
    writer->delayed = true;
    start_failing(writer, why, now);
}

static unsigned files_under_way(const CheckpointWriter *writer) {
    const unsigned *counts = writer->files.under_way;
    return counts[DISK_SYNC] + counts[DISK_SAVE] + counts[DISK_REMOVE] + counts[DISK_SET_ASIDE];
}

static bool is_stalled(const CheckpointWriter *writer) {
    return MAX(writer->files_waited, writer->scores_waited) >= SECONDS(DISK_STALL_S);
}

static void watch_for_stall(CheckpointWriter *writer, Micros now) {
    Micros passed = MIN(now - writer->polled_at, POLL_GAP_LONGEST);
    writer->polled_at = now;
    writer->files_waited += files_under_way(writer) ? passed : 0;
    writer->scores_waited += writer->files.under_way[DISK_SCORES] ? passed : 0;
    if (!is_stalled(writer))
        return;
    char why[64];
    (void)snprintf(why, sizeof why, "%s has not answered for %u s",
                   writer->files_waited >= writer->scores_waited ? "the disk" : "the score store",
                   (unsigned)(MAX(writer->files_waited, writer->scores_waited) / SECONDS(1)));
    note_delay(writer, why, now);
}

void checkpoint_writer_poll(CheckpointWriter *writer, bool closing, Micros now) {
    watch_for_stall(writer, now);
    if (now >= writer->sync_at && !writer->files.under_way[DISK_SYNC]) {
        writer->sync_at = now + SYNC_GAP;
        journal_writer_sync(&writer->journal);
    }
    if (writer->files.under_way[DISK_SAVE] || writer->files.under_way[DISK_SCORES] ||
        now < writer->retry_at)
        return;
    if (writer->scores->count > 0)
        bytes_append(file_set_post(&writer->files, DISK_SCORES, NULL),
                     writer->scores->items[0].items, writer->scores->items[0].count);
    else if (wants_saving(writer, closing))
        save_checkpoint(writer);
}

static void note_saved(CheckpointWriter *writer) {
    file_set_add(&writer->files, writer->saving_file);
    writer->any_saved = true;
    writer->saved_tick = writer->saving_file.tick;
    if (!writer->journal.serial) {
        journal_writer_start(&writer->journal, writer->replay->kept.tick);
        journal_writer_sync(&writer->journal);
    }
    file_set_prune(&writer->files, writer->saving_file.size);
    /* A slow save is overtaken by the next checkpoint. The journal then waits for that one. */
    if (journal_writer_file(&writer->journal)->tick > writer->saved_tick)
        return;
    writer->has_gap = false;
    if (writer->failing && !writer->delayed) {
        outbox_log(writer->files.outbox, LOG_WARNING, "the_valley_is_being_saved_again",
                   "the valley is being saved again");
        writer->failing = false;
    }
}

static void note_failure(CheckpointWriter *writer, DiskOperation operation, const char *error,
                         Micros now) {
    if (operation == DISK_REMOVE || operation == DISK_SET_ASIDE) {
        outbox_log(writer->files.outbox, LOG_WARNING, "cannot_tidy_the_data_directory",
                   "cannot tidy the data directory: %s", error);
        return;
    }
    if (operation == DISK_APPEND || operation == DISK_SYNC) {
        writer->journal.serial = 0;
        writer->has_gap = true;
    }
    start_failing(writer, error, now);
    writer->retry_at = now + RETRY_GAP;
}

void checkpoint_writer_result(CheckpointWriter *writer, DiskOperation operation, const char *error,
                              Micros now) {
    if (operation == DISK_LAG) {
        note_delay(writer, "the disk is not keeping up with the journal", now);
        return;
    }
    if (operation != DISK_APPEND) {
        writer->files.under_way[operation]--;
        *(operation == DISK_SCORES ? &writer->scores_waited : &writer->files_waited) = 0;
    }
    if (operation == DISK_SAVE)
        checkpoint_free(&writer->saving);
    if (error) {
        note_failure(writer, operation, error, now);
    } else if (operation == DISK_SAVE) {
        note_saved(writer);
    } else if (operation == DISK_SCORES) {
        LIST_FREE(&writer->scores->items[0]);
        LIST_REMOVE(writer->scores, 0);
    }
}

bool checkpoint_writer_ready(const CheckpointWriter *writer) {
    return writer->journal.serial || writer->failing;
}

bool checkpoint_writer_idle(const CheckpointWriter *writer) {
    return !files_under_way(writer) && !writer->files.under_way[DISK_SCORES];
}

bool checkpoint_writer_settled(const CheckpointWriter *writer) {
    if (!checkpoint_writer_idle(writer))
        return is_stalled(writer);
    return writer->failing || (writer->scores->count == 0 && has_saved_latest(writer));
}

/* A lead that was killed left its last frames unsynced, and every later one depends on them. */
static void sync_inherited_journals(CheckpointWriter *writer) {
    for (size_t i = writer->files.list.count; i-- > 0;) {
        const StoredFile *file = &writer->files.list.items[i];
        if (file->kind != FILE_JOURNAL)
            continue;
        file_set_post(&writer->files, DISK_SYNC, file);
        if (file->tick < writer->saved_tick)
            return;
    }
}

CheckpointWriter *checkpoint_writer_create(Recovery *recovery, uint64_t cap_bytes, Outbox *outbox,
                                           Setup *setup, ReplayBuffer *replay, ScoreQueue *scores) {
    CheckpointWriter *writer = NEW(CheckpointWriter, 1);
    *writer = (CheckpointWriter){.files = {.outbox = outbox,
                                           .run = recovery->run + !recovery->found,
                                           .serial = recovery->serial,
                                           .cap_bytes = cap_bytes,
                                           .other_bytes = recovery->other_bytes},
                                 .journal = {&writer->files, .replay = replay},
                                 .setup = setup,
                                 .replay = replay,
                                 .scores = scores,
                                 .any_saved = recovery->found,
                                 .has_gap = !recovery->found,
                                 .saved_tick = replay->kept.tick};
    LIST_COPY(&writer->files.list, &recovery->files);
    for (size_t i = 0; i < recovery->notes.effects.count; i++) {
        Effect note = recovery->notes.effects.items[i];
        Span bytes = outbox_bytes(&recovery->notes, i);
        bytes_append(outbox_add(outbox, note.kind, note.to).out, bytes.data, bytes.size);
        if (note.kind == EFFECT_DISK)
            writer->files.under_way[note.to]++;
    }

    if (recovery->found) {
        sync_inherited_journals(writer);
        journal_writer_start(&writer->journal, replay_buffer_head(replay));
    }
    return writer;
}

void checkpoint_writer_move(CheckpointWriter *writer, Setup *setup, ReplayBuffer *replay,
                            ScoreQueue *scores) {
    writer->setup = setup;
    writer->journal.replay = writer->replay = replay;
    writer->scores = scores;
}

void checkpoint_writer_retire(CheckpointWriter *writer, Recovery *recovery) {
    SWAP(recovery->files, writer->files.list);
    recovery->run = writer->files.run;
    recovery->serial = writer->files.serial;
    outbox_clear(&recovery->notes);
    checkpoint_writer_destroy(writer);
}

void checkpoint_writer_destroy(CheckpointWriter *writer) {
    checkpoint_free(&writer->saving);
    LIST_FREE(&writer->files.list);
    free(writer);
}
