#include "shard/disk_io/io_job.h"

#include "common/os/log.h"
#include "shard/storage/scores/saved_moderation.h"

/* Names and addresses stay out of the process's log. */
void audit_record(Moderation *moderation, const AuditEntry *entry) {
    moderation_audit(moderation, entry);
    log_line(LOG_INFO, "admin_change", "%s by %s", entry->action, entry->by);
}

bool io_job_scores(IoJob *job, Error *error) {
    json_t *report = score_store_json(job->store, job->days, error);
    if (report)
        answer_with_json(&job->answer, report);
    return report != NULL;
}

static json_t *read_export(IoJob *job, Error *error) {
    DayFilter days = {job->day ? 1 : job->days, job->day};
    if (!export_fits(job->store, days, error)) {
        job->refusal = 400;
        return NULL;
    }
    json_t *export = export_json(job->store, days, error);
    if (!export || !job->day || json_array_size(json_object_get(export, "days")) > 0)
        return export;
    json_decref(export);
    job->refusal = 404;
    error_set(error, "Day %u is not among the finished days that are stored.", job->day);
    return NULL;
}

bool io_job_export(IoJob *job, Error *error) {
    json_t *export = read_export(job, error);
    if (export && job->csv) {
        export_csv(export, job->table, &job->answer);
        json_decref(export);
    } else if (export) {
        answer_with_json(&job->answer, export);
    }
    return export != NULL;
}

bool io_job_backup(IoJob *job, Error *error) {
    job->backup = backup_open(job->data_dir, job->store, job->valley_file, error);
    return job->backup != NULL;
}

bool io_job_rename(IoJob *job, Error *error) {
    ScoreChange change = {SCORES_RENAME, .player = job->player};
    text_copy(change.name, sizeof change.name, job->name);
    job->change = score_change_encode(change);
    return score_store_rename(job->store, job->player, job->name, error);
}

bool io_job_vet_names(IoJob *job, Error *error) {
    return shown_names_load(job->store, error);
}

bool io_job_strike(IoJob *job, Error *error) {
    bool found = false;
    if (!score_store_strike(job->store, job->day, job->player, &found, error))
        return false;
    job->change = score_change_encode(
        (ScoreChange){SCORES_STRIKE, .day.day = job->day, .player = job->player});
    job->refusal = 404;
    return found || FAIL(error, "That player has no score in day %u.", job->day);
}
