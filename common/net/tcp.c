#include "common/net/tcp.h"

#include "common/net/refusal.h"
#include "proto/base/prefetch.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <unistd.h>

enum {
    READ_BYTES = 65536,
    DISCARDED_MAX = 4 * READ_BYTES,
    DISCARDED_MIN = 1024 /* for a read */
};

typedef enum { STATE_DIALING, STATE_OPEN, STATE_LINGERING, STATE_GONE } TcpState;

struct Tcp {
    TcpState state;
    int descriptor;
    BatchedSocket batched; /* in use while it has a descriptor; what follows is prefetched */
    Tls *tls;
    const TcpEvents *events; /* null once the owner has closed it */
    void *owner;
    uv_loop_t *loop;
    size_t in_flight; /* the size of `writing`, or of static bytes that libuv has instead */
    Bytes waiting;    /* behind that */
    Bytes writing;    /* which libuv has */
    ReadBatcher *read_batcher;
    const char *why;  /* it closed */
    size_t discarded; /* since the owner closed it */
    bool overflowed;
    int closed_handles;
    void (*gone)(void *context);
    void *gone_context;
    const Endpoint *untried; /* while dialling */
    size_t untried_count;
    int first_error; /* which is the one reported, since the first address is the likeliest */

    uv_tcp_t handle;
    uv_timer_t timer;
    union { /* one at a time */
        uv_connect_t connect;
        uv_write_t write;
        uv_shutdown_t shutdown;
    } request;
};

static _Thread_local char shared_buffer[READ_BYTES];

static uv_stream_t *stream_of(Tcp *tcp) {
    return (uv_stream_t *)&tcp->handle;
}

static void on_handle_closed(uv_handle_t *handle) {
    Tcp *tcp = handle->data;
    if (++tcp->closed_handles < 2)
        return;
    if (tcp->events)
        tcp->events->closed(tcp->owner, tcp->why);
    if (tcp->gone)
        tcp->gone(tcp->gone_context);
    tls_free(tcp->tls);
    LIST_FREE(&tcp->writing);
    LIST_FREE(&tcp->waiting);
    free(tcp);
}

/* The owner hears of it later, from the loop. */
static void drop(Tcp *tcp, const char *why) {
    if (tcp->state == STATE_GONE)
        return;
    tcp_set_reading(tcp, false);
    tcp->state = STATE_GONE;
    tcp->why = why;
    uv_close((uv_handle_t *)&tcp->timer, on_handle_closed);
    if (!uv_is_closing((uv_handle_t *)&tcp->handle)) /* as it is between two addresses */
        uv_close((uv_handle_t *)&tcp->handle, on_handle_closed);
}

/* Drops the connection on an error, and returns whether it is still there. */
static bool check_result(Tcp *tcp, int result) {
    if (result < 0)
        drop(tcp, result == UV_EOF ? "the other end closed the connection" : uv_strerror(result));
    return tcp->state != STATE_GONE;
}

static void give_read_buffer(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer) {
    (void)handle;
    (void)wanted;
    *buffer = (uv_buf_t){.base = shared_buffer, .len = READ_BYTES};
}

static void send_raw(Tcp *tcp, Span bytes);

static void deliver(Tcp *tcp, Span bytes) {
    const char *failure = NULL;
    if (tcp->tls) {
        failure = tls_read(tcp->tls, bytes, &bytes);
        send_raw(tcp, tls_outgoing(tcp->tls));
    }
    if (bytes.size > 0)
        tcp->events->received(tcp->owner, bytes);
    if (failure)
        drop(tcp, failure);
}

/* A peer that goes on flooding after it was refused is left to wait for the alarm. */
static void discard(Tcp *tcp, size_t size) {
    tcp->discarded += MAX(size, DISCARDED_MIN);
    if (tcp->discarded > DISCARDED_MAX)
        tcp_set_reading(tcp, false);
}

/* `size` is of what is in the shared buffer, or an error of libuv's. */
static void handle_read(Tcp *tcp, ssize_t size) {
    /* A peer that has closed only its own half may still want the rest of its answer. */
    if (size == UV_EOF && tcp->state == STATE_LINGERING && tcp_queued(tcp) > 0)
        return;
    if (!check_result(tcp, (int)size) || size == 0)
        return;
    if (tcp->events)
        deliver(tcp, (Span){(const uint8_t *)shared_buffer, (size_t)size});
    else
        discard(tcp, (size_t)size);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    (void)buffer;
    handle_read(stream->data, size);
}

/* The result of a non-blocking call, as libuv would give it. */
static ssize_t as_uv_result(ssize_t size) {
    return size >= 0 ? size : errno == EAGAIN ? 0 : uv_translate_sys_error(errno);
}

static bool read_in_batch(void *owner) {
    Tcp *tcp = owner;
    prefetch(tcp->owner, 2 * (size_t)CACHE_LINE_BYTES);
    ssize_t size = recv(tcp->descriptor, shared_buffer, READ_BYTES, 0);
    handle_read(tcp, size == 0 ? UV_EOF : as_uv_result(size));
    return size == READ_BYTES;
}

static bool join_read_batcher(Tcp *tcp) {
    tcp->batched = (BatchedSocket){read_in_batch, tcp, tcp->descriptor};
    if (!tcp->read_batcher || !tcp->events || !read_batcher_join(tcp->read_batcher, &tcp->batched))
        tcp->batched.descriptor = -1;
    return tcp->batched.descriptor >= 0;
}

void tcp_set_reading(Tcp *tcp, bool reading) {
    if (tcp->state == STATE_DIALING || tcp->state == STATE_GONE)
        return;
    uv_read_stop(stream_of(tcp));
    if (tcp->batched.descriptor >= 0)
        read_batcher_leave(tcp->read_batcher, &tcp->batched);
    if (reading && !join_read_batcher(tcp))
        (void)uv_read_start(stream_of(tcp), give_read_buffer, on_read);
}

void tcp_set_read_batcher(Tcp *tcp, ReadBatcher *read_batcher) {
    REQUIRE(!tcp->read_batcher);
    tcp->read_batcher = read_batcher;
    tcp_set_reading(tcp, true);
}

static void write_waiting(Tcp *tcp);

static void on_written(uv_write_t *request, int result) {
    Tcp *tcp = request->handle->data;
    LIST_FREE(&tcp->writing);
    tcp->in_flight = 0;
    if (!check_result(tcp, result))
        return;
    write_waiting(tcp);
    if (tcp_queued(tcp) == 0 && tcp->events && tcp->events->drained)
        tcp->events->drained(tcp->owner);
}

static void start_write(Tcp *tcp, Span bytes) {
    tcp->in_flight = bytes.size;
    uv_buf_t buffer = {.base = (char *)bytes.data, .len = bytes.size};
    check_result(tcp, uv_write(&tcp->request.write, stream_of(tcp), &buffer, 1, on_written));
}

static void write_waiting(Tcp *tcp) {
    if (tcp->state == STATE_DIALING || tcp->in_flight > 0)
        return;
    if (tcp->waiting.count > 0) {
        SWAP(tcp->writing, tcp->waiting);
        start_write(tcp, span_of(&tcp->writing));
    } else if (tcp->state == STATE_LINGERING) {
        /* Closing with input unread would reset the connection, and the peer would lose our output.
         * So close only our half, and read on until it closes its own. */
        check_result(tcp, uv_shutdown(&tcp->request.shutdown, stream_of(tcp), NULL));
        if (uv_timer_get_due_in(&tcp->timer) > TCP_LINGER_MS)
            tcp_set_alarm(tcp, TCP_LINGER_MS);
    }
}

static void send_raw(Tcp *tcp, Span bytes) {
    if (tcp->state == STATE_GONE || bytes.size == 0)
        return;
    if (tcp->state == STATE_OPEN && tcp_queued(tcp) == 0) {
        /* Cheaper than libuv's write, which goes through the file layer. */
        ssize_t written = as_uv_result(send(tcp->descriptor, bytes.data, bytes.size, 0));
        if (!check_result(tcp, (int)written) || (size_t)written == bytes.size)
            return;
        bytes = (Span){bytes.data + written, bytes.size - (size_t)written};
    }
    if (tcp_queued(tcp) + bytes.size > tcp->events->queue_max) {
        tcp->overflowed = true;
        drop(tcp, refusal_info(REFUSAL_SEND_QUEUE)->text);
        return;
    }
    bytes_append(&tcp->waiting, bytes.data, bytes.size);
    write_waiting(tcp);
}

void tcp_send(Tcp *tcp, Span bytes) {
    if (tcp->tls) {
        tls_write(tcp->tls, bytes);
        bytes = tls_outgoing(tcp->tls);
    }
    send_raw(tcp, bytes);
}

void tcp_send_static(Tcp *tcp, Span bytes) {
    REQUIRE(!tcp->tls);
    if (tcp->state == STATE_OPEN && tcp_queued(tcp) == 0 && bytes.size > 0)
        start_write(tcp, bytes);
    else
        send_raw(tcp, bytes);
}

size_t tcp_queued(const Tcp *tcp) {
    return tcp->in_flight + tcp->waiting.count;
}

bool tcp_overflowed(const Tcp *tcp) {
    return tcp->overflowed;
}

uint64_t tcp_now_ms(const Tcp *tcp) {
    return uv_now(tcp->loop);
}

static Tcp *create(uv_loop_t *loop, const TcpEvents *events, void *owner) {
    Tcp *tcp = NEW(Tcp, 1);
    REQUIRE(uv_tcp_init(loop, &tcp->handle) == 0);
    uv_timer_init(loop, &tcp->timer);
    tcp->loop = loop;
    tcp->batched.descriptor = -1;
    tcp->handle.data = tcp->timer.data = tcp;
    tcp_set_owner(tcp, events, owner);
    return tcp;
}

static void finish_opening(Tcp *tcp, int result) {
    if (!check_result(tcp, result))
        return;
    tcp->state = STATE_OPEN;
    REQUIRE(uv_fileno((uv_handle_t *)&tcp->handle, &tcp->descriptor) == 0);
    uv_tcp_nodelay(&tcp->handle, 1);
    tcp_set_reading(tcp, true);
    write_waiting(tcp);
}

static void dial_next(Tcp *tcp);

static void on_attempt_closed(uv_handle_t *handle) {
    Tcp *tcp = handle->data;
    if (tcp->state == STATE_GONE) {
        on_handle_closed(handle);
        return;
    }
    REQUIRE(uv_tcp_init(handle->loop, &tcp->handle) == 0);
    tcp->handle.data = tcp;
    dial_next(tcp);
}

static void end_attempt(Tcp *tcp, int result) {
    tcp->first_error = tcp->first_error ? tcp->first_error : result;
    if (result < 0 && tcp->state == STATE_DIALING && tcp->untried_count > 0)
        uv_close((uv_handle_t *)&tcp->handle, on_attempt_closed);
    else
        finish_opening(tcp, result < 0 ? tcp->first_error : 0);
}

static void on_connected(uv_connect_t *request, int result) {
    end_attempt(request->handle->data, result);
}

static void dial_next(Tcp *tcp) {
    tcp->untried_count--;
    int descriptor, result = uv_tcp_connect(&tcp->request.connect, &tcp->handle,
                                            (const struct sockaddr *)tcp->untried++, on_connected);
    if (result < 0)
        end_attempt(tcp, result);
    /* An address that is silent gives way to the next after 3 s, and not two minutes. */
    else if (tcp->untried_count > 0 && uv_fileno((uv_handle_t *)&tcp->handle, &descriptor) == 0)
        (void)setsockopt(descriptor, IPPROTO_TCP, TCP_SYNCNT, &(int){1}, sizeof(int));
}

Tcp *tcp_dial(uv_loop_t *loop, const Endpoints *to, const TcpEvents *events, void *owner) {
    Tcp *tcp = create(loop, events, owner);
    tcp->untried = to->items;
    tcp->untried_count = to->count;
    dial_next(tcp);
    return tcp;
}

Tcp *tcp_adopt(uv_loop_t *loop, int descriptor, const TcpEvents *events, void *owner) {
    Tcp *tcp = create(loop, events, owner);
    int result = uv_tcp_open(&tcp->handle, descriptor);
    if (result < 0)
        close(descriptor);
    finish_opening(tcp, result);
    return tcp;
}

void tcp_secure(Tcp *tcp, Tls *tls) {
    tcp->tls = tls;
    send_raw(tcp, tls_outgoing(tls));
}

void tcp_when_gone(Tcp *tcp, void (*gone)(void *context), void *context) {
    tcp->gone = gone;
    tcp->gone_context = context;
}

bool tcp_is_owned(const Tcp *tcp) {
    return tcp->events != NULL;
}

void tcp_set_owner(Tcp *tcp, const TcpEvents *events, void *owner) {
    tcp->events = events;
    tcp->owner = owner;
}

static void on_alarm(uv_timer_t *timer) {
    Tcp *tcp = timer->data;
    if (tcp->events)
        tcp->events->alarm(tcp->owner);
    else
        tcp_abort(tcp);
}

void tcp_set_alarm(Tcp *tcp, uint64_t after_ms) {
    if (tcp->state != STATE_GONE)
        uv_timer_start(&tcp->timer, on_alarm, after_ms, 0);
}

void tcp_set_send_buffer(Tcp *tcp, int bytes) {
    (void)uv_send_buffer_size((uv_handle_t *)&tcp->handle, &bytes);
}

void tcp_close(Tcp *tcp) {
    tcp_close_within(tcp, TCP_LINGER_MS);
}

void tcp_close_within(Tcp *tcp, uint64_t limit_ms) {
    if (tcp->state != STATE_OPEN) {
        tcp_abort(tcp);
        return;
    }
    tcp->events = NULL;
    tcp->state = STATE_LINGERING;
    tcp_set_alarm(tcp, limit_ms);
    tcp_set_reading(tcp, true);
    write_waiting(tcp);
}

void tcp_abort(Tcp *tcp) {
    tcp->events = NULL;
    drop(tcp, NULL);
}
