#include "shard/data/clerk.h"

#include "common/os/http_promise.h"
#include "common/os/json.h"
#include "shard/data/backup.h"

#include <limits.h>
#include <stdio.h>

typedef struct Job Job;
struct Job {
    Clerk *clerk;
    bool (*work)(Job *job); /* on the worker thread */
    DiskOperation operation;
    char name[FILE_NAME_CAPACITY];
    Bytes bytes;
    HttpPromise *promise; /* of an errand, whose answer goes in `bytes` */
    const char *content_type;
    uint32_t days;
    bool succeeded;
    Problem problem;
    Standings all_time; /* after DISK_SCORES */
};

struct Clerk {
    uv_loop_t *loop;
    Folder folder;
    sqlite3 *store;
    Past past;
    Standings all_time;
    Lead *lead;
    LIST(Job *) jobs; /* the first is under way */
    uv_work_t request;
    unsigned errands;
    uv_timer_t messenger; /* tells of a failed append, since the core cannot be called at once */
    Problem append_failure;
};

static bool note_errno(Problem *problem, const char *name, int error) {
    char words[128];
    return !error || FAIL(problem, "%s: %s", name, strerror_r(error, words, sizeof words));
}

static bool put_scores(Job *job) {
    DayScores day = {0};
    Wire wire = wire_reader(span_of(&job->bytes));
    day_scores_wire(&wire, &day);
    REQUIRE(wire_done(&wire));
    bool put =
        score_store_put(job->clerk->store, &day, &job->problem) &&
        score_store_summary(job->clerk->store, &(uint32_t){0}, &job->all_time, &job->problem);
    LIST_FREE(&day.scores);
    return put;
}

static bool work_on_disk(Job *job) {
    const Folder *folder = &job->clerk->folder;
    switch (job->operation) {
    case DISK_SYNC:
        return note_errno(&job->problem, job->name, folder_sync(folder, job->name));
    case DISK_SAVE:
        return note_errno(&job->problem, job->name,
                          folder_save(folder, job->name, span_of(&job->bytes)));
    case DISK_REMOVE:
        return note_errno(&job->problem, job->name, folder_remove(folder, job->name));
    case DISK_SET_ASIDE:
        return note_errno(&job->problem, job->name, folder_set_aside(folder, job->name));
    default:
        return put_scores(job);
    }
}

static bool read_scores(Job *job) {
    json_t *report = score_store_json(job->clerk->store, job->days, &job->problem);
    if (!report)
        return false;
    char *text = json_line(report);
    bytes_append(&job->bytes, text, strlen(text));
    free(text);
    json_decref(report);
    return true;
}

static bool make_backup(Job *job) {
    return backup_make(&job->clerk->folder, job->clerk->store, &job->bytes, &job->problem);
}

static void conclude(Clerk *clerk, Job *job) {
    if (job->promise) {
        clerk->errands--;
        if (job->succeeded)
            http_keep_promise(job->promise, 200, job->content_type, span_of(&job->bytes));
        else
            http_keep_promise(job->promise, 500, HTTP_PLAIN_TEXT, span_of_text(job->problem.text));
    } else if (clerk->lead) {
        lead_disk_result(clerk->lead, job->operation, job->succeeded ? NULL : job->problem.text);
        if (job->operation == DISK_SCORES && job->succeeded)
            lead_show_all_time(clerk->lead, &job->all_time);
    }
    LIST_FREE(&job->bytes);
    free(job);
}

static void on_worker(uv_work_t *request) {
    Job *job = request->data;
    job->succeeded = job->work(job);
}

static void start_next(Clerk *clerk);

static void on_done(uv_work_t *request, int status) {
    (void)status; /* nothing cancels */
    Job *job = request->data;
    Clerk *clerk = job->clerk;
    LIST_REMOVE(&clerk->jobs, 0);
    conclude(clerk, job);
    if (clerk->jobs.count > 0)
        start_next(clerk);
}

static void start_next(Clerk *clerk) {
    clerk->request.data = clerk->jobs.items[0];
    REQUIRE(uv_queue_work(clerk->loop, &clerk->request, on_worker, on_done) == 0);
}

static void add_job(Clerk *clerk, Job job) {
    job.clerk = clerk;
    Job *queued = NEW(Job, 1);
    *queued = job;
    *LIST_PUSH(&clerk->jobs) = queued;
    if (clerk->jobs.count == 1)
        start_next(clerk);
}

static void on_append_failed(uv_timer_t *timer) {
    Clerk *clerk = timer->data;
    if (clerk->lead)
        lead_disk_result(clerk->lead, DISK_APPEND, clerk->append_failure.text);
}

void clerk_post(Clerk *clerk, DiskOperation operation, Span post) {
    Job job = {.work = work_on_disk, .operation = operation};
    Wire wire = wire_reader(post);
    wire_text(&wire, job.name, sizeof job.name);
    if (operation != DISK_APPEND) {
        bytes_append(&job.bytes, wire.in.data, wire.in.size);
        add_job(clerk, job);
    } else if (!note_errno(&clerk->append_failure, job.name,
                           folder_append(&clerk->folder, job.name, wire.in))) {
        uv_timer_start(&clerk->messenger, on_append_failed, 0, 0);
    }
}

static void add_errand(Clerk *clerk, HttpRequest *request, Job job) {
    if (clerk->errands == ERRANDS_MAX) {
        http_respond_text(request, 503, "The lead is busy with other requests for its data.\n");
        return;
    }
    clerk->errands++;
    job.promise = http_promise(request);
    add_job(clerk, job);
}

void clerk_send_scores(Clerk *clerk, HttpRequest *request, uint32_t days) {
    add_errand(clerk, request,
               (Job){.work = read_scores, .content_type = "application/json", .days = days});
}

void clerk_send_backup(Clerk *clerk, HttpRequest *request) {
    add_errand(clerk, request,
               (Job){.work = make_backup, .content_type = "application/octet-stream"});
}

static bool read_directory(Clerk *clerk, const char *path, LeadConfig *config, Problem *problem) {
    if (!folder_open(&clerk->folder, path, true, problem))
        return false;
    if (!past_open(&clerk->past, folder_shelf(&clerk->folder)) || !past_recover(&clerk->past))
        return FAIL(problem, "in %s, %s", path, clerk->past.error);
    char scores_path[PATH_MAX];
    (void)snprintf(scores_path, sizeof scores_path, "%s/" SCORES_FILE, path);
    clerk->store = score_store_open(scores_path, true, problem);
    config->past = &clerk->past;
    return clerk->store &&
           score_store_summary(clerk->store, &config->days_before, &clerk->all_time, problem);
}

Clerk *clerk_open(uv_loop_t *loop, const char *path, LeadConfig *config, Problem *problem) {
    Clerk *clerk = NEW(Clerk, 1);
    clerk->loop = loop;
    if (!read_directory(clerk, path, config, problem)) {
        clerk_close(clerk);
        return NULL;
    }
    uv_timer_init(loop, &clerk->messenger);
    clerk->messenger.data = clerk;
    return clerk;
}

void clerk_serve(Clerk *clerk, Lead *lead) {
    clerk->lead = lead;
    lead_show_all_time(lead, &clerk->all_time);
}

void clerk_retire(Clerk *clerk) {
    clerk->lead = NULL;
}

void clerk_close(Clerk *clerk) {
    REQUIRE(clerk->jobs.count == 0);
    LIST_FREE(&clerk->jobs);
    past_free(&clerk->past);
    sqlite3_close(clerk->store);
    folder_close(&clerk->folder);
    free(clerk);
}
