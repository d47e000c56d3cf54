#include "shard/recordings/recording_jobs.h"

#include "common/os/clock.h"
#include "common/text/json.h"
#include "shard/recordings/day_recorder.h"

#include <unistd.h>

bool io_job_recordings(IoJob *job, Error *error) {
    const DayRecorder *recorder = job->recorder;
    Catalogue catalogue = {0};
    bool read = catalogue_read(job->store, recorder->data, day_recorder_latest(recorder),
                               &catalogue, error);
    json_t *report = json_object(), *days = json_put(report, "recordings", json_array());
    json_put_flag(report, "journals_near_cap", job->journals_near_cap);
    LIST_EACH (entry, &catalogue) {
        json_t *day = json_object();
        json_put_count(day, "day", entry->day);
        json_put_count(day, "bytes", entry->bytes);
        json_put_flag(day, "kept", entry->kept);
        json_put_flag(day, "due", entry->due);
        json_put_text(day, "failure", entry->failure);
        json_array_append_new(days, day);
    }
    answer_with_json(&job->answer, report);
    LIST_FREE(&catalogue);
    return read;
}

static bool wish(IoJob *job, bool kept, bool asks, const char *done, Error *error) {
    int64_t stored = 0;
    if (!sql_run(
            sql_prepare(job->store, "SELECT count(*) FROM days WHERE number = ?1", job->day, 0),
            &stored))
        return sql_failed(job->store, error);
    if (!stored) {
        job->refusal = 404;
        return FAIL(error, "Day %u is not among the finished days that are stored.", job->day);
    }
    ScoreChange change = {SCORES_WISH_RECORDING,
                          .wish = {job->day, kept, asks ? (int64_t)clock_unix_ms() : -1}};
    job->change = score_change_encode(change);
    Error sentence;
    error_set(&sentence, "Day %u%s", job->day, done);
    answer_with_sentence(&job->answer, "done", sentence.text);
    return catalogue_wish(job->store, &change.wish, error);
}

bool io_job_record(IoJob *job, Error *error) {
    int64_t kept = 0;
    if (!sql_run(sql_prepare(job->store, "SELECT kept FROM recordings WHERE day = ?1", job->day, 0),
                 &kept))
        return sql_failed(job->store, error);
    return wish(job, kept, true, " will be recorded, if its journal is still there.", error);
}

bool io_job_keep(IoJob *job, Error *error) {
    if (access(recording_path(job->recorder->data, job->day, RECORDING_SUFFIX).text, F_OK) == 0)
        return wish(job, true, false, "'s recording is kept.", error);
    return wish(
        job, true, true,
        " will be recorded and kept, if its journal is still there. `hirsel keep` shows how "
        "that goes.",
        error);
}

bool io_job_release(IoJob *job, Error *error) {
    return wish(job, false, false, "'s recording may be removed when room is needed.", error);
}
