#include "shard/disk_io/backup_schedule.h"

#include "common/os/clock.h"
#include "common/os/log.h"
#include "common/text/megabytes.h"
#include "shard/lead/lead_state.h"

#define RETRY_GAP SECONDS(60)
/* What a backup may take before it is late, if that is more than the time between them. */
#define LATENESS_LEAST SECONDS(5)

static uint64_t unix_now_s(void) {
    return clock_read_ns(CLOCK_REALTIME) / 1000000000;
}

static void plan_next(BackupSchedule *schedule, uint64_t last_unix_s) {
    Micros every = schedule->lead->config.backups.every;
    uint64_t now_s = unix_now_s();
    Micros age = SECONDS(now_s - MIN(last_unix_s, now_s));
    schedule->due_at = clock_now() + every - MIN(age, every);
    schedule->late_at = schedule->due_at + MAX(every, LATENESS_LEAST);
    schedule->lead->stats.backups.last_unix_s = last_unix_s;
}

static void find_newest(Task *task) {
    BackupSchedule *schedule = (BackupSchedule *)task;
    schedule->unix_s = backup_folder_newest(&schedule->folder);
}

static void on_found(Task *task) {
    BackupSchedule *schedule = (BackupSchedule *)task;
    schedule->busy = false;
    if (schedule->lead)
        plan_next(schedule, schedule->unix_s);
}

static void write_backup(Task *task) {
    BackupSchedule *schedule = (BackupSchedule *)task;
    Backup *backup = schedule->backup;
    schedule->size = backup_size(backup);
    schedule->succeeded =
        backup_check_scores(backup, &schedule->stopped, &schedule->error) &&
        backup_folder_add(&schedule->folder, backup, schedule->unix_s, &schedule->error);
    backup_close(backup);
}

static void note_failure(BackupSchedule *schedule, const char *why) {
    ClusterStats *stats = &schedule->lead->stats;
    log_line(LOG_ERROR, "backup_failed", "a backup to %s failed: %s", schedule->folder.path, why);
    if (!stats->backups.failing)
        cluster_stats_note(stats, INCIDENT_BACKUP_FAILED, 0);
    stats->backups.failing = true;
    stats->backups.failures++;
    schedule->due_at = clock_now() + MIN(schedule->lead->config.backups.every, RETRY_GAP);
}

static void note_success(BackupSchedule *schedule) {
    ClusterStats *stats = &schedule->lead->stats;
    log_line(LOG_INFO, "backup_written", "backed up %.1f MB to %s",
             megabytes_shown((double)schedule->size), schedule->folder.path);
    if (stats->backups.failing || stats->backups.late)
        cluster_stats_note(stats, INCIDENT_BACKING_UP_AGAIN, 0);
    stats->backups.failing = stats->backups.late = false;
    stats->backups.written++;
    plan_next(schedule, schedule->unix_s);
}

static void on_written(Task *task) {
    BackupSchedule *schedule = (BackupSchedule *)task;
    schedule->busy = false;
    if (schedule->lead && schedule->succeeded)
        note_success(schedule);
    else if (schedule->lead)
        note_failure(schedule, schedule->error.text);
}

void backup_schedule_write(BackupSchedule *schedule, Backup *backup, const Error *error) {
    schedule->backup = backup;
    schedule->unix_s = unix_now_s();
    schedule->task = (Task){write_backup, on_written};
    if (backup) {
        worker_add(schedule->worker, &schedule->task);
        return;
    }
    schedule->succeeded = false;
    schedule->error = *error;
    on_written(&schedule->task);
}

static void begin(BackupSchedule *schedule, Lead *lead) {
    const BackupPlan *plan = &lead->config.backups;
    schedule->lead = lead;
    schedule->folder = (BackupFolder){plan->directory, plan->keep, lead->setup.run_id};
    plan_next(schedule, 0);
    schedule->busy = true;
    schedule->task = (Task){find_newest, on_found};
    worker_add(schedule->worker, &schedule->task);
}

bool backup_schedule_poll(BackupSchedule *schedule, Lead *lead) {
    if (!lead->config.backups.directory || lead->stopping)
        return false;
    if (!schedule->lead)
        begin(schedule, lead);
    Micros now = clock_now();
    if (now >= schedule->late_at && !lead->stats.backups.late) {
        lead->stats.backups.late = true;
        log_line(LOG_ERROR, "backup_late", "a backup to %s is late", schedule->folder.path);
        cluster_stats_note(&lead->stats, INCIDENT_BACKUP_LATE, 0);
    }
    if (schedule->busy || now < schedule->due_at)
        return false;
    if (lead->storage->failing)
        note_failure(schedule, "the valley is not being saved, so it would be out of date");
    else
        schedule->busy = lead->live_at && !lead->storage->has_gap;
    return schedule->busy;
}

void backup_schedule_stop(BackupSchedule *schedule) {
    schedule->stopped = true;
    schedule->lead = NULL;
}
