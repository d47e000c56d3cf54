#include "shard/storage/recovery.h"

#include <stdio.h>

static bool fail(Recovery *recovery, const char *name, const char *why) {
    (void)snprintf(recovery->error, sizeof recovery->error, "cannot read %s: %s", name, why);
    return false;
}

static bool too_new(Recovery *recovery, const char *name) {
    return fail(
        recovery, name,
        "a newer version of hirsel wrote it; run that version, or use another data directory");
}

static int by_serial(const void *a, const void *b) {
    return ORDER(((const StoredFile *)a)->serial, ((const StoredFile *)b)->serial);
}

bool recovery_open(Recovery *recovery, StorageReader reader) {
    *recovery = (Recovery){.reader = reader};
    FileEntries entries = {0};
    const char *why = reader.list(reader.context, &entries);
    LIST_EACH (entry, &entries) {
        if (strcmp(entry->name, RESTORE_MARKER) == 0)
            why = "a restore into it did not finish; run `hirsel restore` again";
        recovery->has_membership |= strcmp(entry->name, MEMBERSHIP_FILE) == 0;
        StoredFile file;
        if (stored_file_parse(entry, &file)) {
            *LIST_PUSH(&recovery->files) = file;
            recovery->run = MAX(recovery->run, file.run);
        } else {
            recovery->other_bytes += entry->size;
        }
        recovery->serial =
            MAX(recovery->serial, file.serial); /* of a file that was set aside, too */
    }
    LIST_FREE(&entries);
    LIST_SORT(&recovery->files, by_serial);
    return why ? fail(recovery, "the data directory", why) : true;
}

void recovery_free(Recovery *recovery) {
    LIST_FREE(&recovery->files);
    score_queue_free(&recovery->scores);
    outbox_free(&recovery->notes);
    world_free(&recovery->setup.world);
    replay_buffer_free(&recovery->replay);
}

static bool read_file(Recovery *recovery, const StoredFile *file, Bytes *bytes) {
    FileEntry entry = stored_file_entry(file);
    const char *why = recovery->reader.read(recovery->reader.context, entry.name, bytes);
    return why ? fail(recovery, entry.name, why) : true;
}

static bool is_checkpoint(const Recovery *recovery, const StoredFile *file) {
    return file->run == recovery->run && file->kind != FILE_JOURNAL;
}

/* Sets `found`. A damaged checkpoint is no failure. */
static bool load(Recovery *recovery, const StoredFile *file) {
    Bytes bytes = {0};
    if (!read_file(recovery, file, &bytes)) {
        LIST_FREE(&bytes);
        return false;
    }
    replay_buffer_free(&recovery->replay);
    ReadOutcome outcome =
        checkpoint_read(span_of(&bytes), &recovery->setup, &recovery->replay.kept);
    LIST_FREE(&bytes);
    recovery->found = outcome == READ_WHOLE;
    if (outcome == READ_DAMAGED) {
        FileEntry entry = stored_file_entry(file);
        recovery->damaged = true;
        outbox_log(&recovery->notes, LOG_WARNING, "the_checkpoint_is_damaged_trying_another",
                   "the checkpoint %s is damaged; trying another. A lead keeps it as %s.damaged",
                   entry.name, entry.name);
        disk_effect(&recovery->notes, DISK_SET_ASIDE, entry.name);
    }
    return outcome == READ_TOO_NEW ? too_new(recovery, stored_file_entry(file).name) : true;
}

bool recovery_load_from(Recovery *recovery, Tick tick) {
    recovery->found = false;
    LIST_EACH (file, &recovery->files) {
        if (!recovery->found && is_checkpoint(recovery, file) && file->tick >= tick &&
            !load(recovery, file))
            return false;
    }
    return true;
}

/* A journal that starts at some tick replaces whatever older ones hold after it. */
static Tick last_tick_that_counts(const Recovery *recovery, const StoredFile *journal) {
    Tick last = UINT32_MAX;
    LIST_EACH (later, &recovery->files) {
        if (later > journal && later->run == recovery->run && later->kind == FILE_JOURNAL)
            last = MIN(last, later->tick);
    }
    return last;
}

static void note_early_end(Recovery *recovery, const StoredFile *journal, ReadOutcome outcome,
                           Tick tick) {
    FileEntry entry = stored_file_entry(journal);
    recovery->damaged |= outcome == READ_DAMAGED;
    if (outcome == READ_DAMAGED)
        outbox_log(&recovery->notes, LOG_WARNING, "the_journal_is_damaged_and_ends",
                   "the journal %s is damaged, and ends at tick %u", entry.name, tick);
    else
        outbox_log(&recovery->notes, LOG_WARNING, "the_end_of_the_journal_is",
                   "the end of the journal %s is torn or damaged, as after a power cut; any play "
                   "that it held after tick %u is lost",
                   entry.name, tick);
}

bool recovery_walk(Recovery *recovery, Tick tick,
                   void (*visit)(void *context, const JournalEntry *entry), void *context) {
    Bytes bytes = {0};
    bool readable = true, reached = tick == 0; /* a new run's first journal may not be made yet */
    size_t notes_before = recovery->notes.effects.count;
    LIST_EACH (file, &recovery->files) {
        Tick last = last_tick_that_counts(recovery, file);
        if (recovery->walk_ended)
            break;
        if (!readable || file->run != recovery->run || file->kind != FILE_JOURNAL || last <= tick ||
            last <= file->tick)
            continue;
        if (file->tick > tick) {
            recovery->damaged = true;
            outbox_log(&recovery->notes, LOG_WARNING, "the_journal_lacks_ticks_to",
                       "the journal lacks ticks %u to %u", tick + 1, file->tick);
            break;
        }
        reached |= file->tick == tick;
        if (!(readable = read_file(recovery, file, &bytes)))
            break;
        JournalReader reader = journal_open(span_of(&bytes));
        for (JournalEntry entry;
             !recovery->walk_ended && journal_next(&reader, &entry) && entry.tick <= last;) {
            reached |= entry.tick >= tick;
            if (entry.tick > tick + entry.is_frame) {
                reader.outcome = READ_DAMAGED;
                break;
            }
            if (entry.tick == tick + entry.is_frame) {
                tick = entry.tick;
                visit(context, &entry);
            }
        }
        if (reader.outcome == READ_TOO_NEW)
            readable = too_new(recovery, stored_file_entry(file).name);
        else if (reader.outcome != READ_WHOLE && tick < last)
            note_early_end(recovery, file, reader.outcome, tick);
    }
    if (readable && !reached && recovery->notes.effects.count == notes_before)
        outbox_log(&recovery->notes, LOG_WARNING, "no_journal_reaches_the_checkpoint_at",
                   "no journal reaches the checkpoint at tick %u; any play after it is lost", tick);
    LIST_FREE(&bytes);
    return readable;
}

static void remember_entry(void *replay, const JournalEntry *entry) {
    if (entry->is_frame)
        replay_buffer_add_frame(replay, entry->frame);
    else if (entry->same_rules)
        replay_buffer_add_hash(replay, (TickHash){entry->tick, entry->hash});
}

static bool load_membership(Recovery *recovery) {
    Bytes bytes = {0};
    const char *why = recovery->reader.read(recovery->reader.context, MEMBERSHIP_FILE, &bytes);
    ReadOutcome outcome = membership_read(span_of(&bytes), &recovery->membership);
    LIST_FREE(&bytes);
    if (why)
        return fail(recovery, MEMBERSHIP_FILE, why);
    if (outcome == READ_DAMAGED)
        outbox_log(&recovery->notes, LOG_WARNING, "the_membership_is_damaged",
                   "the file " MEMBERSHIP_FILE " was damaged, so this directory counted as new");
    return outcome != READ_TOO_NEW || too_new(recovery, MEMBERSHIP_FILE);
}

bool recovery_load_latest(Recovery *recovery) {
    if (recovery->has_membership && !load_membership(recovery))
        return false;
    bool any = recovery->files.count > 0;
    for (size_t i = recovery->files.count; i-- > 0 && !recovery->found;) {
        StoredFile *file = &recovery->files.items[i];
        if (!is_checkpoint(recovery, file))
            continue;
        if (!load(recovery, file))
            return false;
        if (!recovery->found) {
            recovery->other_bytes += file->size;
            LIST_REMOVE(&recovery->files, i);
        }
    }
    if (any && !recovery->found)
        outbox_log(
            &recovery->notes, LOG_ERROR, "no_checkpoint_is_whole_so_the",
            "no checkpoint is whole, so the valley starts afresh; finished days keep their scores");
    return !recovery->found ||
           recovery_walk(recovery, recovery->replay.kept.tick, remember_entry, &recovery->replay);
}
