#include "tests/support/faults/fake_disk.h"

#include <stdio.h>

static void forget(DiskJobs *jobs) {
    LIST_EACH (job, jobs)
        LIST_FREE(&job->file.bytes);
    LIST_FREE(jobs);
}

static void forget_jobs(FakeDisk *disk) {
    forget(&disk->jobs);
    forget(&disk->appends);
    disk->append_bytes = 0;
}

void fake_disk_free(FakeDisk *disk) {
    forget_jobs(disk);
    LIST_EACH (file, &disk->files)
        LIST_FREE(&file->bytes);
    LIST_EACH (day, &disk->days)
        LIST_FREE(&day->scores);
    LIST_FREE(&disk->files);
    LIST_FREE(&disk->days);
    LIST_FREE(&disk->copy);
}

void fake_disk_copy(FakeDisk *disk, const FakeDisk *from) {
    fake_disk_free(disk);
    LIST_EACH (file, &from->files) {
        FakeFile copy = *file;
        copy.bytes = (Bytes){0};
        LIST_COPY(&copy.bytes, &file->bytes);
        *LIST_PUSH(&disk->files) = copy;
    }
    LIST_EACH (day, &from->days) {
        DayScores copy = *day;
        copy.scores = (Scores){0};
        LIST_COPY(&copy.scores, &day->scores);
        *LIST_PUSH(&disk->days) = copy;
    }
}

FakeFile *fake_disk_file(const FakeDisk *disk, const char *name) {
    LIST_EACH (file, &disk->files) {
        if (strcmp(file->name, name) == 0)
            return file;
    }
    return NULL;
}

static FileEntry entry_of(const FakeFile *file) {
    FileEntry entry = {.size = file->bytes.count};
    text_copy(entry.name, sizeof entry.name, file->name);
    return entry;
}

FakeFile *fake_disk_newest(const FakeDisk *disk, FileKind kind, unsigned age) {
    for (size_t i = disk->files.count; i-- > 0;) {
        FileEntry entry = entry_of(&disk->files.items[i]);
        StoredFile file;
        if (stored_file_parse(&entry, &file) &&
            (file.kind == FILE_JOURNAL) == (kind == FILE_JOURNAL) && age-- == 0)
            return &disk->files.items[i];
    }
    return NULL;
}

DayScores *fake_disk_day(const FakeDisk *disk, uint64_t run_id, uint32_t day) {
    LIST_EACH (stored, &disk->days) {
        if (stored->run_id == run_id && stored->day == day)
            return stored;
    }
    return NULL;
}

uint32_t fake_disk_last_day(const FakeDisk *disk) {
    uint32_t last = 0;
    LIST_EACH (stored, &disk->days)
        last = MAX(last, stored->day);
    return last;
}

uint64_t fake_disk_bytes(const FakeDisk *disk) {
    uint64_t bytes = 0;
    LIST_EACH (file, &disk->files)
        bytes += file->bytes.count;
    return bytes;
}

static const char *list_files(void *context, FileEntries *entries) {
    const FakeDisk *disk = context;
    entries->count = 0;
    for (size_t i = disk->files.count; i-- > 0;)
        *LIST_PUSH(entries) = entry_of(&disk->files.items[i]);
    return NULL;
}

static const char *read_file(void *disk, const char *name, Bytes *bytes) {
    const FakeFile *file = fake_disk_file(disk, name);
    if (!file)
        return "No such file or directory";
    LIST_COPY(bytes, &file->bytes);
    return NULL;
}

StorageReader fake_disk_storage_reader(FakeDisk *disk) {
    return (StorageReader){disk, list_files, read_file};
}

static void remove_file(FakeDisk *disk, FakeFile *file) {
    LIST_FREE(&file->bytes);
    LIST_REMOVE(&disk->files, (size_t)(file - disk->files.items));
}

static void append(FakeDisk *disk, const char *name, Span data, Micros now) {
    FakeFile *file = fake_disk_file(disk, name);
    if (file && disk->drops_appends && rng_below(&disk->rng, 100) == 0)
        return;
    if (now < disk->full_until) {
        disk->append_failed = true;
        disk->refusals++;
        data.size = rng_below(&disk->rng, (uint32_t)data.size);
    }
    if (!file && data.size > 0) {
        file = LIST_PUSH(&disk->files);
        *file = (FakeFile){0};
        text_copy(file->name, sizeof file->name, name);
    }
    if (file)
        bytes_append(&file->bytes, data.data, data.size);
}

static void catch_up(FakeDisk *disk, Micros now) {
    if (now < disk->stalled_until)
        return;
    LIST_EACH (job, &disk->appends)
        append(disk, job->file.name, span_of(&job->file.bytes), now);
    forget(&disk->appends);
    disk->append_bytes = 0;
}

static Micros queue_append(FakeDisk *disk, DiskJob job) {
    if (disk->append_bytes >
        (disk->append_bytes_max ? disk->append_bytes_max : APPEND_QUEUE_BYTES)) {
        disk->append_failed = true;
        disk->refusals++;
        LIST_FREE(&job.file.bytes);
        return 0;
    }
    disk->lagged = true;
    disk->lags++;
    disk->append_bytes += job.file.bytes.count;
    *LIST_PUSH(&disk->appends) = job;
    return disk->appends.count == 1 ? MILLISECONDS(APPEND_WAIT_MS) : 0;
}

static bool is_on_scores(DiskOperation operation) {
    return operation == DISK_SCORES || operation == DISK_COPY_SCORES;
}

/* Scores and files each keep their own order. */
static void queue_job(FakeDisk *disk, DiskJob job, Micros now) {
    job.done_at = now;
    LIST_EACH (earlier, &disk->jobs) {
        if (is_on_scores(earlier->operation) == is_on_scores(job.operation))
            job.done_at = MAX(job.done_at, earlier->done_at);
    }
    Micros longest = now < disk->slow_until ? SECONDS(2) : MILLISECONDS(20);
    job.done_at += rng_below(&disk->rng, (uint32_t)longest);
    if (now < disk->slow_until)
        disk->backlog_until = MAX(disk->backlog_until, job.done_at);
    DiskJob *gap = LIST_PUSH(&disk->jobs);
    for (; gap > disk->jobs.items && gap[-1].done_at > job.done_at; gap--)
        *gap = gap[-1];
    *gap = job;
}

Micros fake_disk_post(FakeDisk *disk, const Node *from, DiskOperation operation, Span effect,
                      Micros now) {
    DiskJob job = {.operation = operation};
    Wire wire = wire_reader(effect);
    wire_text(&wire, job.file.name, sizeof job.file.name);
    REQUIRE(!wire.failed);
    catch_up(disk, now);
    if (operation == DISK_APPEND && now >= disk->stalled_until) {
        append(disk, job.file.name, wire.in, now);
        return 0;
    }
    bytes_append(&job.file.bytes, wire.in.data, wire.in.size);
    if (operation == DISK_APPEND)
        return queue_append(disk, job);
    if (operation == DISK_SAVE)
        checkpoint_finish_file(&job.file.bytes, &node_storage(from)->saving);
    queue_job(disk, job, now);
    return 0;
}

Micros fake_disk_due(const FakeDisk *disk) {
    if (disk->append_failed || disk->lagged)
        return 0;
    Micros free_at = MAX(disk->stalled_until, disk->syncs_stalled_until);
    return disk->jobs.count > 0 ? MAX(disk->jobs.items[0].done_at, free_at) : NEVER;
}

static void copy_days(FakeDisk *disk) {
    disk->copy.count = 0;
    Wire wire = wire_writer(&disk->copy);
    WIRE_LIST(&wire, &disk->days, UINT32_MAX, day_scores_wire);
}

static void replace_days(FakeDisk *disk, Span copy) {
    LIST_EACH (day, &disk->days)
        LIST_FREE(&day->scores);
    Wire wire = wire_reader(copy);
    WIRE_LIST(&wire, &disk->days, UINT32_MAX, day_scores_wire);
}

static void put_scores(FakeDisk *disk, Span bytes) {
    ScoreChange change = {0};
    Wire wire = wire_reader(bytes);
    score_change_wire(&wire, &change);
    REQUIRE(wire_done(&wire));
    DayScores day = change.day;
    if (change.kind == SCORES_REPLACE_ALL)
        replace_days(disk, change.bytes);
    if (change.kind != SCORES_PUT_DAY) {
        LIST_FREE(&day.scores);
        return;
    }
    if (disk->doubles_scores && day.scores.count > 0)
        day.scores.items[0].score *= 2;
    DayScores *stored = fake_disk_day(disk, day.run_id, day.day);
    if (stored)
        LIST_FREE(&stored->scores);
    *(stored ? stored : LIST_PUSH(&disk->days)) = day;
}

static const char *do_job(FakeDisk *disk, DiskJob *job, Micros now) {
    FakeFile *file = fake_disk_file(disk, job->file.name);
    if (now < disk->full_until && (job->operation == DISK_SAVE || job->operation == DISK_SCORES))
        return DISK_FULL;
    if (job->operation == DISK_SCORES) {
        put_scores(disk, span_of(&job->file.bytes));
    } else if (job->operation == DISK_COPY_SCORES) {
        copy_days(disk);
    } else if (job->operation == DISK_SAVE || job->operation == DISK_MEMBERSHIP) {
        REQUIRE(!file || job->operation == DISK_MEMBERSHIP);
        if (file)
            remove_file(disk, file);
        job->file.synced = job->file.bytes.count;
        *LIST_PUSH(&disk->files) = job->file;
        job->file.bytes = (Bytes){0};
    } else if (!file) {
        return job->operation == DISK_REMOVE ? NULL : "No such file or directory";
    } else if (job->operation == DISK_REMOVE) {
        remove_file(disk, file);
    } else if (job->operation == DISK_SYNC) {
        file->synced = file->bytes.count;
    } else {
        (void)snprintf(file->name, sizeof file->name, "%.50s.damaged", job->file.name);
    }
    return NULL;
}

const char *fake_disk_work(FakeDisk *disk, DiskOperation *operation, Micros now) {
    if (disk->append_failed) {
        disk->append_failed = false;
        *operation = DISK_APPEND;
        return DISK_FULL;
    }
    if (disk->lagged) {
        disk->lagged = false;
        *operation = DISK_LAG;
        return NULL;
    }
    catch_up(disk, now);
    DiskJob job = disk->jobs.items[0];
    LIST_REMOVE(&disk->jobs, 0);
    *operation = job.operation;
    const char *error = do_job(disk, &job, now);
    LIST_FREE(&job.file.bytes);
    disk->refusals += error != NULL;
    return error;
}

void fake_disk_abandon(FakeDisk *disk, Micros now) {
    disk->append_failed = disk->lagged = false;
    if (disk->jobs.count > 0 && disk->appends.count == 0 && rng_below(&disk->rng, 2))
        fake_disk_work(disk, &(DiskOperation){0}, now);
    forget_jobs(disk);
}

void fake_disk_lose_power(FakeDisk *disk) {
    for (size_t i = disk->files.count; i-- > 0;) {
        FakeFile *file = &disk->files.items[i];
        uint32_t unsynced = (uint32_t)(file->bytes.count - file->synced);
        size_t kept = file->synced + rng_below(&disk->rng, unsynced + 1);
        unsigned fate = rng_below(&disk->rng, 3);
        if (fate == 0 && file->synced == 0) {
            remove_file(disk, file);
            continue;
        }
        if (fate == 1 && kept < file->bytes.count)
            memset(file->bytes.items + kept, 0, file->bytes.count - kept);
        else
            file->bytes.count = kept;
        file->synced = file->bytes.count;
    }
}
