/* io_job.h: what an operator can ask of the data directory. The I/O worker runs each off the thread
 * that ticks, and sends its answer. */
#pragma once

#include "shard/disk_io/json_answer.h"
#include "shard/moderation/moderation.h"
#include "shard/recordings/day_recorder.h"
#include "shard/storage/backup/backup.h"
#include "shard/storage/score_change.h"
#include "shard/storage/scores/export.h"

typedef struct IoJob IoJob;
typedef bool IoJobWork(IoJob *job, Error *error);

struct IoJob {
    IoJobWork *work;    /* may be null */
    uint32_t days, day; /* how many of the latest; and one by its number, or 0 */
    bool csv;           /* the answer is `table` of an export, and not JSON */
    ExportTable table;
    Key player;
    char name[NAME_CAPACITY];
    Series series;
    bool changed_moderation; /* besides its audit log, so the answer waits until that is saved */
    AuditEntry audit;        /* to record if the work succeeds; or zeroed */

    DataDir *data_dir; /* the worker fills these five in */
    sqlite3 *store;
    Span valley_file;
    const DayRecorder *recorder; /* for its settings */
    bool journals_near_cap;

    Bytes change; /* a ScoreChange that it has made, for the standbys */
    Bytes answer;
    Backup *backup; /* which is sent in its place */
    int refusal;    /* the status of a failure that is the asker's; or 0 */
};

IoJobWork io_job_scores, io_job_export, io_job_backup;
IoJobWork io_job_rename, io_job_strike;
/* Follows a change of the blocked words. Like any that confirms a change, it has the all-time table
 * read again. */
IoJobWork io_job_vet_names;

/* Puts a change in the audit log, and in the process's log. */
void audit_record(Moderation *moderation, const AuditEntry *entry);
