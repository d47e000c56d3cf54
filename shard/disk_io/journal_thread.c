#include "shard/disk_io/journal_thread.h"

#include "common/os/clock.h"
#include "common/os/worker.h"

#define WAKING_WAIT SECONDS(1)
/* Waiting is counted in slices, so that a process that was frozen does not blame the disk. */
#define WAIT_SLICE MILLISECONDS(20)

/* Appends to one file go in one write, so that a slow disk can catch up. */
typedef struct {
    FileEntries files; /* each with its share of the bytes */
    Bytes bytes;
} Batch;

struct JournalThread {
    DataDir *data_dir;
    pthread_t thread;
    Micros allowance, allowance_at; /* how long the caller may wait, and as of when */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    Batch waiting, writing;
    uint64_t queued, tried; /* bytes, ever */
    Micros time_written;    /* in the batches that are done */
    Micros writing_since;   /* or 0 */
    bool failed, stopping;
    Error failure;
};

static bool write_batch(DataDir *data_dir, Batch *batch, Error *error) {
    bool written = true;
    const uint8_t *data = batch->bytes.items;
    LIST_EACH (file, &batch->files) {
        int code = data_dir_append(data_dir, file->name, (Span){data, file->size});
        written &= data_dir_succeeded(code, file->name, error);
        data += file->size;
    }
    return written;
}

static Micros time_spent_writing(const JournalThread *writer) {
    return writer->time_written + (writer->writing_since ? clock_now() - writer->writing_since : 0);
}

static void *keep_writing(void *context) {
    JournalThread *writer = context;
    pthread_mutex_lock(&writer->lock);
    while (!writer->stopping || writer->tried < writer->queued) {
        if (writer->tried == writer->queued) {
            pthread_cond_wait(&writer->changed, &writer->lock);
            continue;
        }
        SWAP(writer->waiting, writer->writing);
        writer->writing_since = clock_now();
        pthread_mutex_unlock(&writer->lock);
        Error error;
        bool written = write_batch(writer->data_dir, &writer->writing, &error);
        pthread_mutex_lock(&writer->lock);
        writer->time_written = time_spent_writing(writer);
        writer->writing_since = 0;
        if (!written) {
            writer->failed = true;
            writer->failure = error;
        }
        writer->tried += writer->writing.bytes.count;
        writer->writing.files.count = writer->writing.bytes.count = 0;
        pthread_cond_broadcast(&writer->changed);
    }
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

JournalThread *journal_thread_start(DataDir *data_dir) {
    JournalThread *writer = NEW(JournalThread, 1);
    *writer = (JournalThread){.data_dir = data_dir,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .changed = PTHREAD_COND_INITIALIZER};
    writer->thread = thread_start(keep_writing, writer);
    return writer;
}

void journal_thread_free(JournalThread *writer) {
    pthread_mutex_lock(&writer->lock);
    writer->stopping = true;
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    pthread_join(writer->thread, NULL);
    LIST_FREE(&writer->waiting.files);
    LIST_FREE(&writer->waiting.bytes);
    LIST_FREE(&writer->writing.files);
    LIST_FREE(&writer->writing.bytes);
    free(writer);
}

static void add_to_batch(Batch *batch, const char *name, Span bytes) {
    FileEntries *files = &batch->files;
    if (files->count == 0 || strcmp(files->items[files->count - 1].name, name) != 0) {
        FileEntry *file = LIST_PUSH(files);
        *file = (FileEntry){0};
        text_copy(file->name, sizeof file->name, name);
    }
    files->items[files->count - 1].size += bytes.size;
    bytes_append(&batch->bytes, bytes.data, bytes.size);
}

/* Only the time inside a write counts, so that a thread that is slow to wake is not blamed on the
 * disk. */
static void wait_within_allowance(JournalThread *writer) {
    Micros now = clock_now();
    writer->allowance =
        MIN(writer->allowance + (now - writer->allowance_at) / 2, MILLISECONDS(APPEND_WAIT_MS));
    writer->allowance_at = now;
    while (writer->tried < writer->queued && writer->allowance > 0 &&
           clock_now() < now + WAKING_WAIT) {
        Micros slice = MIN(writer->allowance, WAIT_SLICE), until = clock_now() + slice;
        Micros spent_before = time_spent_writing(writer);
        struct timespec deadline = {(time_t)(until / SECONDS(1)),
                                    (long)(until % SECONDS(1) * 1000)};
        pthread_cond_clockwait(&writer->changed, &writer->lock, CLOCK_MONOTONIC, &deadline);
        writer->allowance -= MIN(time_spent_writing(writer) - spent_before, slice);
    }
}

bool journal_thread_append(JournalThread *writer, const char *name, Span bytes) {
    pthread_mutex_lock(&writer->lock);
    uint64_t behind = writer->queued - writer->tried;
    if (behind > APPEND_QUEUE_BYTES) {
        writer->failed = true;
        error_set(&writer->failure, "%s: %d MiB already wait for the disk", name,
                  APPEND_QUEUE_BYTES >> 20);
    } else {
        add_to_batch(&writer->waiting, name, bytes);
        writer->queued += bytes.size;
        pthread_cond_broadcast(&writer->changed);
    }
    if (behind == 0)
        wait_within_allowance(writer);
    bool written = writer->tried == writer->queued;
    pthread_mutex_unlock(&writer->lock);
    return written;
}

bool journal_thread_failed(JournalThread *writer, Error *error) {
    pthread_mutex_lock(&writer->lock);
    bool failed = writer->failed;
    if (failed)
        *error = writer->failure;
    writer->failed = false;
    pthread_mutex_unlock(&writer->lock);
    return failed;
}

uint64_t journal_thread_mark(const JournalThread *writer) {
    return writer->queued;
}

void journal_thread_await(JournalThread *writer, uint64_t mark) {
    pthread_mutex_lock(&writer->lock);
    while (writer->tried < mark)
        pthread_cond_wait(&writer->changed, &writer->lock);
    pthread_mutex_unlock(&writer->lock);
}
