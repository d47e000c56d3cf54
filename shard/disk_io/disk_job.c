#include "shard/disk_io/disk_job.h"

#include "shard/storage/scores/saved_incidents.h"
#include "shard/storage/scores/store_changes.h"

#include <errno.h>

static bool put_scores(sqlite3 *store, DiskJob *job, Error *error) {
    ScoreChange change = {0};
    Wire wire = wire_reader(span_of(&job->bytes));
    score_change_wire(&wire, &change);
    REQUIRE(wire_done(&wire));
    bool put = store_changes_apply(store, &change, error);
    job->replaced_scores = change.kind == SCORES_REPLACE_ALL;
    if (job->replaced_scores || change.kind == SCORES_ADD_INCIDENTS) {
        job->incidents = NEW(IncidentLog, 1);
        saved_incidents_read(store, job->incidents);
    }
    LIST_FREE(&change.day.scores);
    return put;
}

static int save_checkpoint(const DataDir *data_dir, DiskJob *job) {
    CheckpointTail tail = checkpoint_write_tail(&job->bytes, &job->checkpoint);
    Span parts[] = {
        span_of(&job->bytes), tail.blobs, {(const uint8_t *)&tail.checksum, sizeof tail.checksum}};
    int draft = data_dir_draft(data_dir), code = draft < 0 ? errno : 0;
    for (size_t i = 0; i < COUNT_OF(parts) && !code; i++)
        code = file_write_all(draft, parts[i]);
    return data_dir_finish_draft(data_dir, draft, job->name, code);
}

static int work_on_file(const DataDir *data_dir, DiskJob *job) {
    switch (job->operation) {
    case DISK_SYNC:
        return data_dir_sync(data_dir, job->name);
    case DISK_SAVE:
        return save_checkpoint(data_dir, job);
    case DISK_MEMBERSHIP:
        return data_dir_save(data_dir, job->name, span_of(&job->bytes));
    case DISK_REMOVE:
        return data_dir_remove(data_dir, job->name);
    default:
        return data_dir_set_aside(data_dir, job->name);
    }
}

bool disk_job_run(DiskJob *job, const StoredState *stored, Error *error) {
    if (job->operation == DISK_SCORES)
        return put_scores(stored->store, job, error);
    if (job->operation == DISK_COPY_SCORES)
        return store_changes_copy(stored->store, &job->bytes, error);
    return data_dir_succeeded(work_on_file(&stored->data_dir, job), job->name, error);
}

void disk_job_free(DiskJob *job) {
    LIST_FREE(&job->bytes);
    checkpoint_free(&job->checkpoint);
    free(job->incidents);
}
