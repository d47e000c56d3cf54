/* file_set.h: the checkpoints and journals that a data directory holds, and which of them to remove
 * to stay under its cap. */
#pragma once

#include "shard/storage/stored_file.h"

typedef struct {
    Outbox *outbox;
    StoredFiles list;     /* oldest first */
    uint32_t run, serial; /* the latest */
    uint64_t cap_bytes, other_bytes;
    bool near_cap, over_cap; /* journals are about to go, or going; and even that is not enough */
    unsigned under_way[DISK_OPERATION_COUNT];
} FileSet;

/* As disk_effect, and counts it as under way. */
Bytes *file_set_post(FileSet *files, DiskOperation operation, const StoredFile *file);
/* Adds a checkpoint that has been saved. */
void file_set_add(FileSet *files, StoredFile checkpoint);
/* Leaves room for another checkpoint of that size. */
void file_set_prune(FileSet *files, uint64_t checkpoint_bytes);
