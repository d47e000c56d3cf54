/* backup.h: a valley in one file: its newest checkpoint, the journal since, and its scores, under
 * one checksum. Every call blocks. */
#pragma once

#include "shard/data/folder.h"
#include "shard/data/score_store.h"
#include "shard/lead/store/files.h"

enum { BACKUP_FORMAT = 1 };

/* No file may be saved or removed meanwhile. The journal may grow. */
bool backup_make(Folder *folder, sqlite3 *store, Bytes *backup, Problem *problem);

/* What a lead must be started with to go on from a backup, and where it will. */
typedef struct {
    Valley valley;
    uint32_t seed;
    Tick tick;
} BackupLabel;

/* Into a directory that holds no valley, and is made if need be. It writes nothing unless a lead
 * could go on from the backup, and leaves no part of it behind if the disk fails. */
bool backup_restore(Span backup, const char *directory, BackupLabel *label, Problem *problem);
