/* disk_job.h: one thing that the core has posted for the disk, other than an append. */
#pragma once

#include "shard/disk_io/stored_state.h"

typedef struct {
    DiskOperation operation;
    char name[FILE_NAME_CAPACITY];
    Bytes bytes;
    Checkpoint checkpoint; /* shared, for DISK_SAVE */

    /* What a DISK_SCORES turned out to do. */
    bool replaced_scores;
    IncidentLog *incidents; /* all that are stored, if it has added another lead's; or null */
} DiskJob;

/* Or else it is on the other files. */
static inline bool disk_job_is_on_scores(const DiskJob *job) {
    return job->operation == DISK_SCORES || job->operation == DISK_COPY_SCORES;
}

/* It blocks. */
bool disk_job_run(DiskJob *job, const StoredState *stored, Error *error);
void disk_job_free(DiskJob *job);
