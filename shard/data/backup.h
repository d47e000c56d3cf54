/* backup.h: a valley in one file: its score store, with one more table that holds the newest
 * checkpoint and the journal since. Both calls block. */
#pragma once

#include "shard/data/folder.h"
#include "shard/data/score_store.h"

/* No file may be saved or removed meanwhile. The journal may grow. */
bool backup_make(Folder *folder, sqlite3 *store, Bytes *backup, Problem *problem);

/* Into a folder that holds no valley. */
bool backup_restore(const char *backup_path, Folder *folder, Problem *problem);
