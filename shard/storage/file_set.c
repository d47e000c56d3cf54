#include "shard/storage/file_set.h"

Bytes *file_set_post(FileSet *files, DiskOperation operation, const StoredFile *file) {
    files->under_way[operation] += operation != DISK_APPEND;
    return disk_effect(files->outbox, operation, file ? stored_file_entry(file).name : "");
}

void file_set_add(FileSet *files, StoredFile checkpoint) {
    StoredFile *gap = LIST_PUSH(&files->list);
    for (; gap > files->list.items && gap[-1].serial > checkpoint.serial; gap--)
        *gap = gap[-1];
    *gap = checkpoint;
}

static void remove_file(FileSet *files, size_t index) {
    file_set_post(files, DISK_REMOVE, &files->list.items[index]);
    LIST_REMOVE(&files->list, index);
}

/* Keeps the last two checkpoints and each dawn's, and returns how many of those this run has. */
static size_t remove_old_checkpoints(FileSet *files) {
    size_t kept = 0;
    for (size_t i = files->list.count; i-- > 0;) {
        const StoredFile *file = &files->list.items[i];
        if (file->kind == FILE_CHECKPOINT && (file->run != files->run || kept >= 2))
            remove_file(files, i);
        else
            kept += file->kind != FILE_JOURNAL && file->run == files->run;
    }
    return kept;
}

static size_t oldest_checkpoint(const FileSet *files) {
    size_t index = 0;
    while (files->list.items[index].kind == FILE_JOURNAL ||
           files->list.items[index].run != files->run)
        index++;
    return index;
}

/* A journal is no use once a later one starts at or before the oldest checkpoint. */
static void remove_old_journals(FileSet *files) {
    Tick needed_from = files->list.items[oldest_checkpoint(files)].tick;
    bool covered = false;
    for (size_t i = files->list.count; i-- > 0;) {
        const StoredFile *file = &files->list.items[i];
        if (file->kind != FILE_JOURNAL || file->run != files->run)
            continue;
        if (covered)
            remove_file(files, i);
        else
            covered = file->tick <= needed_from;
    }
}

/* With room for the next checkpoint, and the frames until then. */
static bool fits_cap(const FileSet *files, uint64_t checkpoint_bytes) {
    uint64_t bytes = files->other_bytes + checkpoint_bytes + files->cap_bytes / 16;
    LIST_EACH (file, &files->list)
        bytes += file->size;
    return bytes <= files->cap_bytes;
}

void file_set_prune(FileSet *files, uint64_t checkpoint_bytes) {
    size_t checkpoints = remove_old_checkpoints(files);
    if (!files->near_cap && !fits_cap(files, checkpoint_bytes + files->cap_bytes / 5)) {
        files->near_cap = true;
        outbox_log(files->outbox, LOG_WARNING, "the_oldest_journals_will_go",
                   "the data directory is near --data-cap, so its oldest journals will be removed; "
                   "a day cannot be recorded after that, so `hirsel keep` any that you want");
    }
    /* An earlier run's days can be recorded until their room is needed. */
    while (!fits_cap(files, checkpoint_bytes) && files->list.items[0].run != files->run)
        remove_file(files, 0);
    for (remove_old_journals(files); !fits_cap(files, checkpoint_bytes) && checkpoints > 2;
         checkpoints--) {
        remove_file(files, oldest_checkpoint(files));
        remove_old_journals(files);
    }
    if (!fits_cap(files, checkpoint_bytes) && !files->over_cap)
        outbox_log(
            files->outbox, LOG_WARNING, "the_data_directory_needs_more_than",
            "the data directory needs more than its cap to hold two checkpoints; raise --data-cap");
    files->over_cap = !fits_cap(files, checkpoint_bytes);
}
