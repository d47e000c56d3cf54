#include "shard/disk_io/series_jobs.h"

#include "shard/storage/scores/saved_moderation.h"
#include "shard/storage/scores/score_store.h"
#include "shard/storage/scores/series.h"

static bool refuse_for_want_of(IoJob *job, SeriesKind kind, uint32_t day, Error *error) {
    job->refusal = 404;
    return day ? FAIL(error, "Day %u is in no %s.", day, series_kind_name(kind))
               : FAIL(error, "There has been no %s.", series_kind_name(kind));
}

bool io_job_totals(IoJob *job, Error *error) {
    SeriesKind kind = job->table == TABLE_SEASON ? SERIES_SEASON : SERIES_EVENT;
    if (!shown_names_load(job->store, error))
        return false;
    json_t *totals = json_object();
    bool read = (series_add_list(job->store, totals, kind) &&
                 series_add_totals(job->store, totals, kind, job->day,
                                   job->csv ? EXPORT_ROWS_MAX : ALL_TIME_MAX, true)) ||
                sql_failed(job->store, error);
    if (read && (job->day || job->csv) && !json_object_get(totals, series_kind_name(kind)))
        read = refuse_for_want_of(job, kind, job->day, error);
    if (read && job->csv)
        export_csv(totals, job->table, &job->answer);
    else if (read)
        answer_with_json(&job->answer, json_incref(totals));
    json_decref(totals);
    return read;
}

static bool put(IoJob *job, Series series, const Error *done, Error *error) {
    answer_with_sentence(&job->answer, "done", done->text);
    text_copy(job->audit.text, sizeof job->audit.text, done->text);
    job->change = score_change_encode((ScoreChange){SCORES_PUT_SERIES, .series = series});
    return series_put(job->store, &series, error);
}

bool io_job_name_series(IoJob *job, Error *error) {
    Series series = job->series, before = {0};
    const char *kind = series_kind_name(series.kind);
    bool is_new = !series_read(job->store, series.kind, series.first_day, &before) ||
                  before.first_day != series.first_day;
    if (is_new && series_count(job->store, series.kind) >= SERIES_MAX) {
        job->refusal = 409;
        return FAIL(error, "There may be at most %d %ss.", SERIES_MAX, kind);
    }
    if (!series.last_day)
        series.last_day = is_new ? UINT32_MAX : before.last_day;
    Error done;
    error_set(&done, "The %s %s counts from day %u.", kind, series.name, series.first_day);
    return put(job, series, &done, error);
}

bool io_job_remove_series(IoJob *job, Error *error) {
    Series series;
    if (!series_read(job->store, job->series.kind, job->series.first_day, &series))
        return refuse_for_want_of(job, job->series.kind, job->series.first_day, error);
    Error done = {"The first season stays, with no name."};
    if (series.kind == SERIES_EVENT || series.first_day > 1)
        error_set(&done, "The %s %s is removed. Its days keep their scores.",
                  series_kind_name(series.kind), series.name);
    series.name[0] = '\0';
    return put(job, series, &done, error);
}

bool io_job_end_event(IoJob *job, Error *error) {
    Series event;
    if (!series_read(job->store, SERIES_EVENT, 0, &event))
        return refuse_for_want_of(job, SERIES_EVENT, 0, error);
    job->refusal = 409;
    if (event.last_day < job->series.last_day)
        return FAIL(error, "The event %s ended with day %u.", event.name, event.last_day);
    if (job->series.last_day < event.first_day)
        return FAIL(error, "The event %s starts only with day %u. Remove it instead.", event.name,
                    event.first_day);
    job->refusal = 0;
    event.last_day = job->series.last_day;
    Error done;
    error_set(&done, "The event %s ends with day %u.", event.name, event.last_day);
    return put(job, event, &done, error);
}
