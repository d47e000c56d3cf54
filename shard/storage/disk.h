/* disk.h: all that the lead's core asks of a data directory.
 * It reads through a StorageReader, once, before it starts. After that it only posts EFFECT_DISK,
 * with the operation in `to`, and hears how each went through node_disk_result. */
#pragma once

#include "proto/base/outbox.h"
#include "proto/base/units.h"

enum {
    FILE_NAME_CAPACITY = 64,
    APPEND_WAIT_MS = 100,          /* that play may be held up for the journal */
    APPEND_QUEUE_BYTES = 16 << 20, /* behind a stalled disk; an append past that fails */
    DISK_STALL_S = 3,              /* with no answer, after which the disk counts as failing */
};

#define SCORES_FILE "scores.db"
#define SCORES_LOG_FILE SCORES_FILE "-wal"
#define BACKUP_VALLEY_FILE "restored-valley.ini"
#define DAMAGED_SUFFIX ".damaged"
/* While a directory holds this file, the rest of it is not to be used. */
#define RESTORE_MARKER "restore.unfinished"

/* An effect's bytes are a file's name (wire_text), then its data.
 * An append is done before the effects that follow, or else it is queued and DISK_LAG is reported.
 * Otherwise only its failure is reported.
 * The rest are done off the tick path, and each is reported, even if it went well. Those on files
 * are done in order, after the appends that came before them. Scores have a queue of their own. */
typedef enum {
    DISK_APPEND,      /* making the file if need be */
    DISK_SYNC,        /* what has been appended, and the file's name, will survive a power cut */
    DISK_SAVE,        /* the head of node_storage's `saving`: a whole new file, synced, or none */
    DISK_REMOVE,      /* it is no failure if the file is not there */
    DISK_SET_ASIDE,   /* adds DAMAGED_SUFFIX to the name */
    DISK_SCORES,      /* no name; a ScoreChange, synced */
    DISK_COPY_SCORES, /* no name; reads the whole score store, for a standby */
    DISK_MEMBERSHIP,  /* a whole file, likewise, in place of any of that name */
    DISK_LAG,         /* never posted: play has gone on ahead of the journal */
    DISK_OPERATION_COUNT,
} DiskOperation;

/* Starts an effect for the disk, and returns where to append its data. */
static inline Bytes *disk_effect(Outbox *outbox, DiskOperation operation, const char *name) {
    Wire wire = outbox_add(outbox, EFFECT_DISK, operation);
    wire_span(&wire, &(Span){(const uint8_t *)name, strlen(name)});
    return wire.out;
}

typedef struct {
    char name[FILE_NAME_CAPACITY];
    uint64_t size;
} FileEntry;
typedef LIST(FileEntry) FileEntries;

typedef struct {
    void *context;
    /* Each returns null, or why it failed. Both replace what the list held. */
    const char *(*list)(void *context, FileEntries *files);
    const char *(*read)(void *context, const char *name, Bytes *bytes);
} StorageReader;
