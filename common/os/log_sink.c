#include "common/os/log_sink.h"

#include "common/os/clock.h"
#include "common/os/worker.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    int stream;
    bool threaded, is_file;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Bytes waiting, writing;
} Sink;

static Sink *sink_of(int stream) {
    static Sink sinks[] = {
        {STDOUT_FILENO, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER},
        {STDERR_FILENO, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER},
    };
    return &sinks[stream == STDERR_FILENO];
}

static void write_whole(int stream, const uint8_t *data, size_t size) {
    while (size > 0) {
        ssize_t written = write(stream, data, size);
        if (written > 0) {
            data += written;
            size -= (size_t)written;
        } else if (written < 0 && errno == EAGAIN) {
            poll(&(struct pollfd){.fd = stream, .events = POLLOUT}, 1, -1);
        } else if (written == 0 || errno != EINTR) {
            return; /* there is nowhere left to complain */
        }
    }
}

/* Each line goes in one write, so that those of processes which share a pipe do not mix. */
static void write_lines(int stream, Span rest) {
    while (rest.size > 0) {
        const uint8_t *end = memrchr(rest.data, '\n', MIN(rest.size, PIPE_BUF));
        size_t size = end ? (size_t)(end + 1 - rest.data) : rest.size;
        write_whole(stream, rest.data, size);
        rest = (Span){rest.data + size, rest.size - size};
    }
}

static void *keep_writing(void *context) {
    Sink *sink = context;
    pthread_mutex_lock(&sink->lock);
    while (sink->threaded) {
        if (sink->waiting.count == 0) {
            pthread_cond_wait(&sink->changed, &sink->lock);
            continue;
        }
        SWAP(sink->waiting, sink->writing);
        pthread_mutex_unlock(&sink->lock);
        write_lines(sink->stream, span_of(&sink->writing));
        pthread_mutex_lock(&sink->lock);
        sink->writing.count = 0;
        pthread_cond_broadcast(&sink->changed);
    }
    pthread_mutex_unlock(&sink->lock);
    return NULL;
}

/* The thread blocks every signal. So SIGTTOU cannot stop a server that is in the background. */
void log_sink_start(int stream) {
    Sink *sink = sink_of(stream);
    if (sink->threaded)
        return;
    struct stat status;
    sink->is_file = fstat(stream, &status) == 0 && S_ISREG(status.st_mode);
    sink->threaded = true;
    pthread_detach(thread_start(keep_writing, sink));
}

static bool is_idle(const Sink *sink) {
    return sink->waiting.count + sink->writing.count == 0;
}

/* With the lock held. */
static void await_idle(Sink *sink, unsigned patience_ms) {
    Micros until = clock_now() + MILLISECONDS(patience_ms);
    struct timespec deadline = {(time_t)(until / SECONDS(1)), (long)(until % SECONDS(1) * 1000)};
    int error = 0;
    while (!error && !is_idle(sink))
        error = pthread_cond_clockwait(&sink->changed, &sink->lock, CLOCK_MONOTONIC, &deadline);
}

bool log_sink_write(int stream, const char *lines, bool vital) {
    Sink *sink = sink_of(stream);
    if (!sink->threaded) {
        write_lines(stream, span_of_text(lines));
        return true;
    }
    pthread_mutex_lock(&sink->lock);
    bool keeping_up = is_idle(sink), fits = vital || sink->waiting.count < LOG_SINK_BYTES;
    if (fits) {
        bytes_append(&sink->waiting, lines, strlen(lines));
        pthread_cond_broadcast(&sink->changed);
    }
    if (sink->is_file && keeping_up)
        await_idle(sink, LOG_SINK_FILE_MS);
    pthread_mutex_unlock(&sink->lock);
    return fits;
}

void log_sink_flush(int stream) {
    Sink *sink = sink_of(stream);
    pthread_mutex_lock(&sink->lock);
    await_idle(sink, LOG_SINK_FLUSH_MS);
    pthread_mutex_unlock(&sink->lock);
}
