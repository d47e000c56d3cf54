/* fake_disk.h: a data directory and its score store, in memory, that can be slow, stall, fill
 * or lose power. It promises what shard/storage/disk.h asks for, and no more. */
#pragma once

#include "proto/base/hash.h"
#include "shard/node.h"
#include "shard/storage/recovery.h"

typedef struct {
    char name[FILE_NAME_CAPACITY];
    Bytes bytes;
    size_t synced; /* while it is 0, even the name may be lost */
} FakeFile;

typedef struct {
    DiskOperation operation;
    FakeFile file;
    Micros done_at;
} DiskJob;
typedef LIST(DiskJob) DiskJobs;

typedef struct {
    Rng rng;
    LIST(FakeFile) files;
    LIST(DayScores) days;
    DiskJobs jobs;    /* soonest first */
    DiskJobs appends; /* that wait for a stall to end */
    size_t append_bytes;
    size_t append_bytes_max; /* 0 for the real limit */

    Micros slow_until, full_until;
    Micros backlog_until; /* when the jobs that were queued while it was slow will all be done */
    Micros stalled_until, syncs_stalled_until; /* the second lets appends through */
    uint32_t refusals, lags;
    bool append_failed, lagged; /* and the lead has yet to be told */

    Bytes copy; /* what DISK_COPY_SCORES has read */

    /* Planted bugs. */
    bool drops_appends, doubles_scores;
} FakeDisk;

#define DISK_FULL "No space left on device"

void fake_disk_free(FakeDisk *disk);
/* Replaces its files and days. */
void fake_disk_copy(FakeDisk *disk, const FakeDisk *from);
StorageReader fake_disk_storage_reader(FakeDisk *disk);

/* Returns how long the lead is kept waiting. */
Micros fake_disk_post(FakeDisk *disk, const Node *from, DiskOperation operation, Span effect,
                      Micros now);
/* When there will be something to tell the lead. */
Micros fake_disk_due(const FakeDisk *disk);
/* Does it. Returns null, or why `operation` failed. */
const char *fake_disk_work(FakeDisk *disk, DiskOperation *operation, Micros now);

/* The lead has died: the job under way may yet be done, and the rest never will. */
void fake_disk_abandon(FakeDisk *disk, Micros now);
/* What was not synced is lost, cut short or left as zeros. */
void fake_disk_lose_power(FakeDisk *disk);

/* Each is null if there is none. `age` is 0 for the newest, and a dawn counts as a checkpoint. */
FakeFile *fake_disk_file(const FakeDisk *disk, const char *name);
FakeFile *fake_disk_newest(const FakeDisk *disk, FileKind kind, unsigned age);
DayScores *fake_disk_day(const FakeDisk *disk, uint64_t run_id, uint32_t day);

uint32_t fake_disk_last_day(const FakeDisk *disk);
uint64_t fake_disk_bytes(const FakeDisk *disk);
