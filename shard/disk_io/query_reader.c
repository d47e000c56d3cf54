#include "shard/disk_io/query_reader.h"

#include "common/http/http_range.h"
#include "common/os/clock.h"
#include "common/os/log.h"
#include "common/text/json.h"
#include "proto/cluster/query.h"
#include "shard/disk_io/json_answer.h"
#include "shard/recordings/catalogue.h"
#include "shard/storage/data_dir.h"
#include "shard/storage/scores/public_results.h"
#include "shard/storage/scores/score_store.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    Task task;
    QueryReader *reader;
    NodeId gateway;
    Query query;
    bool has_code; /* or needs none */
    Farewell why;  /* if not */
    Answer answer;
    Bytes body;
    Error failure; /* for the log, and not for the visitor; or empty */
} QueryJob;

static void answer_with_text(QueryJob *job, uint16_t status, const char *text) {
    job->answer = (Answer){.status = status, .type = HTTP_PLAIN_TEXT};
    bytes_set(&job->body, span_of_text(text));
}

static bool has_file(const QueryJob *job, uint32_t day, const char *suffix) {
    return access(recording_path(job->reader->data, day, suffix).text, F_OK) == 0;
}

/* The request is "DAY FIRST SIZE". */
static void read_recording(QueryJob *job, const char *request) {
    if (!job->has_code) {
        answer_with_text(job, 403, job->why.text);
        job->answer.refusal = job->why.reason;
        return;
    }
    char *rest = NULL;
    uint32_t day = (uint32_t)strtoul(request, &rest, 10);
    uint64_t at = strtoull(rest, &rest, 10), size = strtoull(rest, NULL, 10);
    size = MIN(size, HTTP_RANGE_MAX);
    at = MIN(at, INT64_MAX - size); /* or the read would fail, as if the disk had */
    /* Asked first, since it goes only once the recording is there. */
    if (has_file(job, day, MAKING_SUFFIX))
        answer_with_text(job, 202, "That day is still being recorded.\n");
    int file =
        open(recording_path(job->reader->data, day, RECORDING_SUFFIX).text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    if (!rate_limiter_allows(&job->reader->recording_bytes, clock_now(), size,
                             RECORDING_BYTES_PER_S, MILLISECONDS(250)))
        answer_with_text(job, 503, "The valley is busy with other viewers.\n");
    else if (data_dir_succeeded(file_read_range(file, at, size, &job->body), "a recording",
                                &job->failure))
        job->answer = (Answer){.status = 206, .at = at};
    else
        answer_with_text(job, 500, "The recording cannot be read.\n");
    close(file);
}

static void add_recording(const QueryJob *job, json_t *day) {
    uint32_t number = (uint32_t)json_integer_value(json_object_get(day, "number"));
    if (has_file(job, number, MAKING_SUFFIX) || has_file(job, number, RECORDING_SUFFIX))
        json_put_text(day, "recording", recording_path("", number, RECORDING_SUFFIX).text + 1);
}

static void read_results(QueryJob *job, const char *request) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/" SCORES_FILE, job->reader->data);
    sqlite3 *store = score_store_open(path, false, &job->failure);
    json_t *results = store ? public_results(store, request, &job->failure) : NULL;
    sqlite3_close(store);
    add_recording(job, json_object_get(results, "day"));
    JSON_EACH (day, json_object_get(results, "days"))
        add_recording(job, day);
    if (!results) {
        answer_with_text(job, 500, "The results cannot be read.\n");
    } else if (json_object_size(results) > 0) {
        job->answer = (Answer){.status = 200, .type = JSON_TYPE};
        answer_with_json(&job->body, json_incref(results));
    }
    json_decref(results);
}

/* By the first word of the target. One that finds nothing leaves the answer as it is. */
static const struct {
    const char *prefix;
    void (*read)(QueryJob *job, const char *rest);
} readers[] = {
    {"results ", read_results},
    {"recording ", read_recording},
};

static void on_thread(Task *task) {
    QueryJob *job = (QueryJob *)task;
    answer_with_text(job, 404, "This valley has no such thing.\n");
    for (size_t i = 0; i < COUNT_OF(readers) && !job->reader->stopping; i++) {
        size_t length = strlen(readers[i].prefix);
        if (strncmp(job->query.target, readers[i].prefix, length) == 0)
            readers[i].read(job, job->query.target + length);
    }
}

static void send_answer(Task *task) {
    QueryJob *job = (QueryJob *)task;
    QueryReader *reader = job->reader;
    reader->waiting--;
    if (job->failure.text[0] && !reader->has_failed)
        log_line(LOG_ERROR, "visitors_cannot_be_answered", "visitors cannot be answered: %s",
                 job->failure.text);
    reader->has_failed = job->failure.text[0];
    if (!reader->stopping) {
        job->answer.id = job->query.id;
        job->answer.body = span_of(&job->body);
        Wire wire = mesh_send(reader->mesh, job->gateway, CLUSTER_ANSWER);
        answer_wire(&wire, &job->answer);
    }
    LIST_FREE(&job->body);
    free(job);
}

void query_reader_add(QueryReader *reader, Moderation *moderation, NodeId gateway, Span message) {
    Query query = {0};
    Wire wire = wire_reader(message);
    query_wire(&wire, &query);
    if (!wire_done(&wire) || reader->waiting == QUERIES_WAITING_MAX)
        return;
    QueryJob *job = NEW(QueryJob, 1);
    *job = (QueryJob){{on_thread, send_answer}, reader, gateway, .query = query};
    job->has_code = moderation_takes_code(moderation, query.code, subnet_parse(query.address),
                                          mesh_now(reader->mesh), &job->why);
    reader->waiting++;
    worker_add(reader->worker, &job->task);
}
