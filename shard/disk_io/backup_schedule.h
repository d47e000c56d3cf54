/* backup_schedule.h: the lead's own backups: when each is due, and what is said if one fails or is
 * late. They are written on a thread of their own, so a directory that hangs holds up nothing else.
 * A new lead counts on from the newest that it finds, so restarts cannot crowd out the old ones. */
#pragma once

#include "common/os/worker.h"
#include "shard/lead/lead.h"
#include "shard/storage/backup/backup_folder.h"

typedef struct {
    Task task;
    Worker *worker;
    Lead *lead; /* null until the first poll, and once it has stopped */
    atomic_bool stopped;
    BackupFolder folder;
    bool busy;
    Micros due_at, late_at;

    /* The task's. */
    Backup *backup;
    uint64_t unix_s, size;
    bool succeeded;
    Error error;
} BackupSchedule;

/* Call it often, once there is a lead. True if one is due: open it, and call the next. */
bool backup_schedule_poll(BackupSchedule *schedule, Lead *lead);
/* Writes the backup and closes it. If it is null, the error says why. */
void backup_schedule_write(BackupSchedule *schedule, Backup *backup, const Error *error);
/* Calls the lead no more. */
void backup_schedule_stop(BackupSchedule *schedule);
