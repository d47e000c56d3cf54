#include "shard/disk_io/io_worker.h"

#include "common/os/clock.h"
#include "common/os/log.h"
#include "shard/disk_io/autosave.h"
#include "shard/disk_io/backup_schedule.h"
#include "shard/disk_io/backup_sender.h"
#include "shard/disk_io/disk_job.h"
#include "shard/disk_io/journal_thread.h"
#include "shard/lead/admin_commands.h"

#define NOT_YET_SAVED "That is in force, but not yet saved: %s."

enum { CHANGE_POLL_MS = 10, AUTOSAVE_POLL_MS = 1000, STOP_WAIT_S = 2 * DISK_STALL_S };

typedef struct Job Job;
struct Job {
    Task task;
    IoWorker *worker;
    bool (*work)(Job *job); /* on a worker's thread */
    bool succeeded;
    Error error;
    bool changes_scores;
    Results results; /* after that */

    /* Of the core's. */
    DiskJob disk_job;
    uint64_t journal_mark; /* what was appended before it */

    /* Of the rest. */
    Unsaved unsaved;
    IoJob io_job;
    HttpDeferred *deferred; /* or null */
    bool confirms;
    bool needs_journal; /* the change is in a frame that is not known to be written */
};

struct IoWorker {
    StoredState stored;
    Node *node;
    Lead *lead; /* the node's, once it has been given the results */
    bool alone; /* it is no candidate */
    HeldAnswers held;
    JournalThread *journal;
    Worker *files, *scores;
    BackupSender backups;
    BackupSchedule schedule;
    DayRecorder recorder;
    unsigned io_jobs, changes;
    LIST(Job) unplayed; /* changes that wait for the lead */
    LIST(HttpDeferred *) awaiting_stop;
    uv_timer_t poll_timer;
    Autosave autosave;
    uv_timer_t trouble_timer; /* tells of trouble with appends; the core cannot be called at once */
    bool lagged, append_failed;
    bool journal_behind; /* as of the latest append */
    Error append_failure;
};

static bool await_journal(Job *job) {
    journal_thread_await(job->worker->journal, job->journal_mark);
    return true;
}

static bool run_disk_job(Job *job) {
    if (!disk_job_is_on_scores(&job->disk_job))
        await_journal(job);
    return disk_job_run(&job->disk_job, &job->worker->stored, &job->error);
}

static bool run_io_job(Job *job) {
    unsaved_write(&job->unsaved, job->worker->stored.store, &job->error);
    if (job->confirms && !job->unsaved.moderation_saved)
        return FAIL(&job->error, NOT_YET_SAVED, job->error.text);
    return !job->io_job.work || job->io_job.work(&job->io_job, &job->error);
}

/* Closing writes SQLite's log into the database, which can hang like any other write. */
static bool close_store(Job *job) {
    if (!score_store_close(job->worker->stored.store, &job->error))
        log_line(LOG_WARNING, "the_score_log_was_not_emptied",
                 "the latest days and bans may be only in " SCORES_LOG_FILE
                 ", so keep it with " SCORES_FILE "; it could not be emptied into %s",
                 job->error.text);
    job->worker->stored.store = NULL;
    return true;
}

static Replicator *replicator_of(const IoWorker *worker) {
    return worker->lead ? &worker->lead->replicator : NULL;
}

static void hold_answer(IoWorker *worker, Job *job) {
    HeldAnswer answer = {job->deferred, job->io_job.csv ? "text/csv; charset=utf-8" : JSON_TYPE,
                         .late = worker->alone   ? LATE_ANYWAY
                                 : job->confirms ? LATE_UNCONFIRMED
                                                 : LATE_REFUSED};
    SWAP(answer.body, job->io_job.answer);
    held_answers_add(&worker->held, replicator_of(worker), answer);
}

static void send_answer(IoWorker *worker, Job *job) {
    IoJob *io_job = &job->io_job;
    if (job->succeeded && io_job->audit.action[0])
        audit_record(&worker->stored.moderation, &io_job->audit);
    if (job->succeeded && job->needs_journal)
        job->succeeded = FAIL(&job->error, NOT_YET_SAVED,
                              "the disk has not taken the journal, so a restart may undo it");
    if (!job->succeeded)
        respond_with_error(job->deferred, io_job->refusal ? io_job->refusal : 500, job->error.text);
    else if (io_job->backup)
        backup_sender_add(&worker->backups, io_job->backup, job->deferred);
    else
        hold_answer(worker, job);
    LIST_FREE(&io_job->answer);
    --*(job->confirms ? &worker->changes : &worker->io_jobs);
}

static void replicate_changes(IoWorker *worker, const Job *job) {
    if (job->succeeded && job->io_job.change.count > 0)
        replicator_scores(replicator_of(worker), span_of(&job->io_job.change));
    Bytes change = unsaved_incidents_change(&job->unsaved);
    if (change.count > 0)
        replicator_scores(replicator_of(worker), span_of(&change));
    LIST_FREE(&change);
}

/* A standby keeps them for the lead that it may become. */
static void take_results(IoWorker *worker, Job *job) {
    day_recorder_wake(&worker->recorder);
    worker->stored.moderation.edition +=
        job->disk_job.replaced_scores; /* the copy's may be older */
    if (worker->lead) {
        lead_show_results(worker->lead, &job->results);
        return;
    }
    SWAP(worker->stored.results, job->results);
    if (job->disk_job.incidents) {
        worker->stored.earlier_incidents = *job->disk_job.incidents;
        worker->autosave.incident_count = job->disk_job.incidents->count;
    }
}

static void note_autosave(IoWorker *worker, const Job *job) {
    if (!autosave_note(&worker->autosave, &job->unsaved, &job->error) && !worker->node)
        log_line(LOG_ERROR, "stopping_with_bans_or_incidents_not",
                 "stopping with bans or incidents not saved: %s", job->error.text);
}

static void answer_stop(IoWorker *worker, bool saved) {
    static const char done[] = "{\"done\": \"The lead has stopped.\", \"saved\": true}\n";
    LIST_EACH (deferred, &worker->awaiting_stop) {
        if (saved)
            http_deferred_respond(*deferred, 200, JSON_TYPE, span_of_text(done));
        else
            respond_with_error(
                *deferred, 500,
                "The lead is stopping, but it has not saved everything; see its log.");
    }
    LIST_FREE(&worker->awaiting_stop);
}

static void finish_job(Task *task) {
    Job *job = (Job *)task;
    IoWorker *worker = job->worker;
    if (job->work == run_io_job)
        note_autosave(worker, job);
    if (worker->lead)
        replicate_changes(worker, job);
    if (worker->node && job->work == run_disk_job)
        node_disk_result(worker->node, job->disk_job.operation, &job->disk_job.bytes,
                         job->succeeded ? NULL : job->error.text);
    if (job->changes_scores && job->succeeded)
        take_results(worker, job);
    if (job->deferred)
        send_answer(worker, job);
    else if (job->io_job.work == io_job_backup)
        backup_schedule_write(&worker->schedule, job->io_job.backup, &job->error);
    if (job->work == close_store)
        answer_stop(worker,
                    worker->autosave.moderation_edition == worker->stored.moderation.edition);
    results_free(&job->results);
    unsaved_free(&job->unsaved);
    disk_job_free(&job->disk_job);
    LIST_FREE(&job->io_job.change);
    free(job);
}

static void on_worker(Task *task) {
    Job *job = (Job *)task;
    job->succeeded = job->work(job) &&
                     (!job->changes_scores ||
                      score_store_results(job->worker->stored.store, &job->results, &job->error));
}

static void add_job(IoWorker *worker, Worker *thread, Job job) {
    job.task = (Task){on_worker, finish_job};
    job.worker = worker;
    Job *queued = NEW(Job, 1);
    *queued = job;
    worker_add(thread, &queued->task);
}

static void on_append_trouble(uv_timer_t *timer) {
    IoWorker *worker = timer->data;
    if (worker->node && worker->append_failed)
        node_disk_result(worker->node, DISK_APPEND, NULL, worker->append_failure.text);
    if (worker->node && worker->lagged)
        node_disk_result(worker->node, DISK_LAG, NULL, NULL);
    worker->append_failed = worker->lagged = false;
}

static void append(IoWorker *worker, const char *name, Span bytes) {
    worker->journal_behind = !journal_thread_append(worker->journal, name, bytes);
    worker->lagged |= worker->journal_behind;
    worker->append_failed |= journal_thread_failed(worker->journal, &worker->append_failure);
    if (worker->lagged || worker->append_failed)
        uv_timer_start(&worker->trouble_timer, on_append_trouble, 0, 0);
}

void io_worker_post(IoWorker *worker, DiskOperation operation, Span effect) {
    DiskJob disk_job = {.operation = operation};
    Wire wire = wire_reader(effect);
    wire_text(&wire, disk_job.name, sizeof disk_job.name);
    if (operation == DISK_APPEND) {
        append(worker, disk_job.name, wire.in);
        return;
    }
    bytes_append(&disk_job.bytes, wire.in.data, wire.in.size);
    if (operation == DISK_SAVE)
        disk_job.checkpoint = checkpoint_share(&node_storage(worker->node)->saving);
    add_job(worker, disk_job_is_on_scores(&disk_job) ? worker->scores : worker->files,
            (Job){.work = run_disk_job,
                  .changes_scores = operation == DISK_SCORES,
                  .disk_job = disk_job,
                  .journal_mark = journal_thread_mark(worker->journal)});
}

static const IncidentLog *incidents_of(const IoWorker *worker) {
    return worker->lead ? &worker->lead->stats.incident_log : &worker->stored.earlier_incidents;
}

/* Every job saves what is unsaved first, so that an export or a backup has the latest. */
static void add_io_job(IoWorker *worker, Job job) {
    job.work = run_io_job;
    job.changes_scores |= !worker->lead; /* the blocked words may be new */
    job.io_job.data_dir = &worker->stored.data_dir;
    job.io_job.store = worker->stored.store;
    job.io_job.recorder = &worker->recorder;
    job.io_job.journals_near_cap = worker->lead && worker->lead->storage->files.near_cap;
    job.io_job.valley_file = span_of(&worker->stored.valley_file);
    job.unsaved =
        autosave_copy(&worker->autosave, &worker->stored.moderation, incidents_of(worker));
    add_job(worker, worker->scores, job);
}

static bool has_unsaved(const IoWorker *worker) {
    return autosave_is_behind(&worker->autosave, &worker->stored.moderation, incidents_of(worker));
}

/* One that leaves nothing to store does not wait behind those that do. */
static void confirm(IoWorker *worker, Job *job) {
    job->needs_journal &=
        worker->journal_behind || worker->append_failed || worker->lead->storage->has_gap;
    job->succeeded = !job->io_job.work && !job->io_job.changed_moderation;
    if (job->succeeded)
        send_answer(worker, job);
    else
        add_io_job(worker, *job);
}

static void autosave_if_due(IoWorker *worker, int until_next_ms) {
    if (!has_unsaved(worker))
        return;
    if (worker->unplayed.count == 0 && worker_idle(worker->scores))
        add_io_job(worker, (Job){0});
    autosave_count_delay(&worker->autosave, until_next_ms);
}

static void on_poll_timer(uv_timer_t *timer) {
    IoWorker *worker = timer->data;
    if (worker->lead && admin_settled(worker->lead)) {
        LIST_EACH (job, &worker->unplayed)
            confirm(worker, job);
        worker->unplayed.count = 0;
    }
    int gap_ms = worker->unplayed.count ? CHANGE_POLL_MS : AUTOSAVE_POLL_MS;
    if (worker->lead && backup_schedule_poll(&worker->schedule, worker->lead))
        add_io_job(worker, (Job){.io_job.work = io_job_backup});
    autosave_if_due(worker, gap_ms);
    uv_timer_start(timer, on_poll_timer, gap_ms, 0);
}

void io_worker_show(IoWorker *worker, HttpDeferred *deferred, Bytes json, LateAnswer late) {
    held_answers_add(&worker->held, replicator_of(worker),
                     (HeldAnswer){deferred, JSON_TYPE, json, .late = late});
}

void io_worker_run(IoWorker *worker, HttpRequest *request, IoJob io_job) {
    if (worker->io_jobs + worker->backups.transfers.count >= IO_JOBS_MAX) {
        refuse_request(request, 503, "The lead is busy with other requests for its data.");
        return;
    }
    worker->io_jobs++;
    add_io_job(worker, (Job){.io_job = io_job, .deferred = http_defer(request)});
}

bool io_worker_takes_changes(const IoWorker *worker) {
    return worker->changes < CHANGES_MAX;
}

void io_worker_confirm(IoWorker *worker, HttpRequest *request, IoJob io_job) {
    worker->changes++;
    *LIST_PUSH(&worker->unplayed) = (Job){.changes_scores = io_job.work != NULL,
                                          .io_job = io_job,
                                          .deferred = http_defer(request),
                                          .confirms = true,
                                          .needs_journal = admin_awaits_frame(worker->lead)};
    uv_timer_start(&worker->poll_timer, on_poll_timer, 0, 0);
}

void io_worker_confirm_stop(IoWorker *worker, HttpRequest *request) {
    worker->changes++;
    *LIST_PUSH(&worker->awaiting_stop) = http_defer(request);
}

IoWorker *io_worker_open(uv_loop_t *loop, const char *path, const char *valley_file,
                         LeadConfig *config, Error *error) {
    IoWorker *worker = NEW(IoWorker, 1);
    worker->autosave.boot = (int64_t)clock_read_ns(CLOCK_REALTIME);
    if (!stored_state_open(&worker->stored, path, valley_file, config, error)) {
        io_worker_close(worker);
        return NULL;
    }
    worker->autosave.incident_count = worker->stored.earlier_incidents.count;
    worker->journal = journal_thread_start(&worker->stored.data_dir);
    worker->files = worker_start(loop);
    worker->scores = worker_start(loop);
    worker->backups.worker = worker_start(loop);
    worker->schedule.worker = worker_start(loop);
    worker->recorder = (DayRecorder){.data = path,
                                     .every_day = config->record_days,
                                     .cap_bytes = config->recordings_cap_bytes,
                                     .worker = worker_start(loop)};
    uv_timer_init(loop, &worker->trouble_timer);
    uv_timer_init(loop, &worker->poll_timer);
    worker->trouble_timer.data = worker->poll_timer.data = worker;
    return worker;
}

void io_worker_poll(IoWorker *worker) {
    if (worker->node->lead && !worker->lead) {
        worker->lead = worker->node->lead;
        lead_show_results(worker->lead, &worker->stored.results);
    }
    if (worker->lead)
        admin_keep_time(worker->lead, (uint64_t)time(NULL));
    /* At once, since the machine may be lost before the next poll of the timer. */
    if (!worker->alone && has_unsaved(worker) && !worker->autosave.failure.text[0] &&
        worker->unplayed.count == 0 && worker_idle(worker->scores))
        add_io_job(worker, (Job){0});
    held_answers_poll(&worker->held, replicator_of(worker));
}

void io_worker_serve(IoWorker *worker, Node *node) {
    worker->node = node;
    worker->alone = !node->candidate;
    day_recorder_wake(&worker->recorder);
    io_worker_poll(worker);
    uv_timer_start(&worker->poll_timer, on_poll_timer, AUTOSAVE_POLL_MS, 0);
}

/* A call that hangs cannot be taken back. Every file is written so as to outlast a kill. */
static void on_stop_overdue(uv_timer_t *timer) {
    const IoWorker *worker = timer->data;
    if (worker_idle(worker->files) && worker_idle(worker->scores) &&
        worker_idle(worker->backups.worker) && worker_idle(worker->schedule.worker) &&
        worker_idle(worker->recorder.worker))
        return;
    log_line(LOG_ERROR, "giving_up_on_the_disk_which",
             "giving up on the disk, which has not finished in %d s", STOP_WAIT_S);
    exit(EXIT_FAILURE);
}

void io_worker_retire(IoWorker *worker) {
    uv_timer_start(&worker->poll_timer, on_stop_overdue, STOP_WAIT_S * 1000, 1000);
    uv_unref((uv_handle_t *)&worker->poll_timer);
    backup_sender_stop(&worker->backups);
    backup_schedule_stop(&worker->schedule);
    worker->recorder.stopping = true;
    LIST_EACH (job, &worker->unplayed) {
        error_set(&job->error,
                  "The lead stopped before it could confirm that. It may have taken effect.");
        send_answer(worker, job);
    }
    LIST_FREE(&worker->unplayed);
    if (worker->lead && (!worker->lead->stopped || worker->lead->storage->failing))
        answer_stop(worker, false);
    if (worker->node && has_unsaved(worker))
        add_io_job(worker, (Job){0});
    held_answers_poll(&worker->held, replicator_of(worker));
    held_answers_poll(&worker->held, NULL);
    worker->node = NULL;
    worker->lead = NULL;
    add_job(worker, worker->scores, (Job){.work = close_store});
    add_job(worker, worker->files,
            (Job){.work = await_journal, .journal_mark = journal_thread_mark(worker->journal)});
}

void io_worker_close(IoWorker *worker) {
    if (worker->journal) {
        backup_sender_free(&worker->backups);
        worker_free(worker->schedule.worker);
        worker_free(worker->recorder.worker);
        worker_free(worker->scores);
        worker_free(worker->files);
        journal_thread_free(worker->journal);
    }
    stored_state_close(&worker->stored);
    free(worker);
}
