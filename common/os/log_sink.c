#include "common/os/log_sink.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static struct {
    bool threaded;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Bytes waiting, writing;
} sink = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static void write_whole(const uint8_t *data, size_t size) {
    while (size > 0) {
        ssize_t written = write(STDERR_FILENO, data, size);
        if (written > 0) {
            data += written;
            size -= (size_t)written;
        } else if (written < 0 && errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, -1);
        } else if (written == 0 || errno != EINTR) {
            return; /* there is nowhere left to complain */
        }
    }
}

/* One write each, so that the lines of processes which share a pipe do not mix. */
static void write_lines(Span rest) {
    for (const uint8_t *end; rest.size > 0 && (end = memchr(rest.data, '\n', rest.size));) {
        size_t size = (size_t)(end + 1 - rest.data);
        write_whole(rest.data, size);
        rest = (Span){end + 1, rest.size - size};
    }
}

static void *keep_writing(void *unused) {
    pthread_mutex_lock(&sink.lock);
    while (sink.threaded) {
        if (sink.waiting.count == 0) {
            pthread_cond_wait(&sink.changed, &sink.lock);
            continue;
        }
        SWAP(sink.waiting, sink.writing);
        pthread_mutex_unlock(&sink.lock);
        write_lines(span_of(&sink.writing));
        pthread_mutex_lock(&sink.lock);
        sink.writing.count = 0;
        pthread_cond_broadcast(&sink.changed);
    }
    pthread_mutex_unlock(&sink.lock);
    return unused;
}

void log_sink_start(void) {
    struct stat status;
    if (fstat(STDERR_FILENO, &status) != 0 || S_ISREG(status.st_mode))
        return;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    sink.threaded = true;
    pthread_t writer;
    REQUIRE(pthread_create(&writer, NULL, keep_writing, NULL) == 0);
    pthread_detach(writer);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

bool log_sink_write(const char *line, bool vital) {
    if (!sink.threaded) {
        write_whole((const uint8_t *)line, strlen(line));
        return true;
    }
    pthread_mutex_lock(&sink.lock);
    bool fits = vital || sink.waiting.count < LOG_SINK_BYTES;
    if (fits) {
        bytes_append(&sink.waiting, line, strlen(line));
        pthread_cond_broadcast(&sink.changed);
    }
    pthread_mutex_unlock(&sink.lock);
    return fits;
}

void log_sink_flush(void) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += LOG_SINK_FLUSH_S;
    pthread_mutex_lock(&sink.lock);
    int error = 0;
    while (!error && sink.waiting.count + sink.writing.count > 0)
        error = pthread_cond_timedwait(&sink.changed, &sink.lock, &deadline);
    pthread_mutex_unlock(&sink.lock);
}
