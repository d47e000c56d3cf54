/* backup_folder.h: the directory that a lead keeps its own backups in. Each is named for its time
 * and for the valley's run, and no other file is ever touched, so several valleys may share one.
 * Every call blocks. */
#pragma once

#include "shard/storage/backup/backup.h"

typedef struct {
    const char *path;
    uint32_t keep;
    uint64_t run_id;
} BackupFolder;

/* When the newest was made, by its name; 0 if none can be found. */
uint64_t backup_folder_newest(const BackupFolder *folder);

/* Makes the directory if need be. The oldest are removed only once the new one has been synced,
 * read back and checked. */
bool backup_folder_add(const BackupFolder *folder, Backup *backup, uint64_t unix_s, Error *error);
