/* disk.h: all that the lead's core asks of a data directory.
 * It reads through a Shelf, once, before it starts. After that it only posts POST_DISK, with the
 * operation in `to`, and hears how each went through lead_disk_result. */
#pragma once

#include "proto/units.h"

enum { FILE_NAME_CAPACITY = 64 };

/* A post's bytes are a file's name (wire_text), then its data. Appends are done at once, before
 * the posts that follow; only their failures are reported. The rest are done off the tick path,
 * one at a time and in order, and each is reported, even if it went well. */
typedef enum {
    DISK_APPEND,    /* making the file if need be */
    DISK_SYNC,      /* what has been appended, and the file's name, will survive a power cut */
    DISK_SAVE,      /* a whole new file, synced, or no file at all */
    DISK_REMOVE,    /* it is no failure if the file is not there */
    DISK_SET_ASIDE, /* adds ".damaged" to the name */
    DISK_SCORES,    /* no name; DayScores that replace any of the same run and day, synced */
    DISK_OPERATION_COUNT,
} DiskOperation;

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
} Shelf;
