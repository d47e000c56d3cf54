#include "shard/storage/backup/backup_folder.h"

#include "shard/storage/backup/restore.h"

#include <errno.h>
#include <time.h>

#define NAME_START "hirsel-%Y%m%dT%H%M%SZ"

typedef LIST(uint64_t) Times;

static FileEntry file_for(const BackupFolder *folder, uint64_t unix_s) {
    FileEntry file = {0};
    struct tm parts = {0};
    gmtime_r(&(time_t){(time_t)unix_s}, &parts);
    size_t length = strftime(file.name, sizeof file.name, NAME_START, &parts);
    (void)snprintf(file.name + length, sizeof file.name - length, "-%08x.backup",
                   (uint32_t)folder->run_id);
    return file;
}

static int newest_first(const void *a, const void *b) {
    return ORDER(*(const uint64_t *)b, *(const uint64_t *)a);
}

/* A file is the folder's own if its time gives exactly its name. */
static Times list_own(const BackupFolder *folder, DataDir *directory) {
    Times times = {0};
    FileEntries files = {0};
    data_dir_storage_reader(directory).list(directory, &files);
    LIST_EACH (file, &files) {
        struct tm parts = {0};
        uint64_t unix_s = strptime(file->name, NAME_START, &parts) ? (uint64_t)timegm(&parts) : 0;
        if (strcmp(file_for(folder, unix_s).name, file->name) == 0)
            *LIST_PUSH(&times) = unix_s;
    }
    LIST_FREE(&files);
    LIST_SORT(&times, newest_first);
    return times;
}

uint64_t backup_folder_newest(const BackupFolder *folder) {
    DataDir directory;
    Times times = {0};
    if (data_dir_open(&directory, folder->path, false, &(Error){""}))
        times = list_own(folder, &directory);
    data_dir_close(&directory);
    uint64_t newest = times.count > 0 ? times.items[0] : 0;
    LIST_FREE(&times);
    return newest;
}

static bool write_draft(int draft, Backup *backup, const char *name, Error *error) {
    Bytes block = {0};
    bool written;
    do {
        written = backup_read(backup, &block, error) &&
                  data_dir_succeeded(file_write_all(draft, span_of(&block)), name, error);
    } while (written && block.count > 0);
    LIST_FREE(&block);
    return written && backup_check(draft, &(BackupLabel){0}, error);
}

static bool save(const DataDir *directory, Backup *backup, const char *name, Error *error) {
    int draft = data_dir_draft(directory);
    if (draft < 0)
        return data_dir_succeeded(errno, name, error);
    bool written = write_draft(draft, backup, name, error);
    int code = data_dir_finish_draft(directory, draft, name, written ? 0 : ECANCELED);
    return written && data_dir_succeeded(code, name, error);
}

/* The latest stays even if the clock has been put back. */
static bool remove_oldest(const BackupFolder *folder, DataDir *directory, uint64_t latest,
                          Error *error) {
    Times times = list_own(folder, directory);
    uint32_t kept = 1;
    bool removed = true;
    LIST_EACH (unix_s, &times) {
        FileEntry file = file_for(folder, *unix_s);
        if (*unix_s != latest && kept++ >= folder->keep)
            removed &= data_dir_succeeded(data_dir_remove(directory, file.name), file.name, error);
    }
    LIST_FREE(&times);
    return removed || FAIL(error, "the new one is whole, but cannot remove %s", error->text);
}

bool backup_folder_add(const BackupFolder *folder, Backup *backup, uint64_t unix_s, Error *error) {
    DataDir directory;
    if (!make_directories(folder->path) || !data_dir_open(&directory, folder->path, false, error))
        return data_dir_succeeded(errno, "the directory", error);
    /* One name for each run, so that crashes leave at most one behind. */
    (void)snprintf(directory.draft_name, sizeof directory.draft_name, "hirsel-run-%08x.draft",
                   (uint32_t)folder->run_id);
    bool added = save(&directory, backup, file_for(folder, unix_s).name, error) &&
                 remove_oldest(folder, &directory, unix_s, error);
    data_dir_close(&directory);
    return added;
}
