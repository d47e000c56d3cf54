#include "common/cluster/channel.h"

enum { RECEIVE_MIN = 16384, RECEIVE_MAX = 1 << 20 };

static void on_done(void *context) {
    Operation *operation = context;
    atomic_store(&operation->done, true);
    uv_async_send(operation->wake);
}

void operation_open(Operation *operation, uv_async_t *wake) {
    operation->wake = wake;
    REQUIRE(nng_aio_alloc(&operation->aio, on_done, operation) == 0);
}

void operation_close(Operation *operation) {
    if (!operation->aio)
        return;
    nng_aio_stop(operation->aio);
    nng_aio_free(operation->aio);
    operation->aio = NULL;
}

nng_aio *operation_start(Operation *operation) {
    operation->pending = true;
    return operation->aio;
}

bool operation_finished(Operation *operation) {
    if (!atomic_exchange(&operation->done, false))
        return false;
    operation->pending = false;
    return true;
}

static nng_aio *start_transfer(Operation *operation, uint8_t *data, size_t size) {
    REQUIRE(nng_aio_set_iov(operation->aio, 1, &(nng_iov){data, size}) == 0);
    return operation_start(operation);
}

void channel_open(Channel *channel, nng_stream *stream, uv_async_t *wake) {
    channel->stream = stream;
    operation_open(&channel->send, wake);
    operation_open(&channel->receive, wake);
    REQUIRE(nng_aio_alloc(&channel->attempt, NULL, NULL) == 0);
}

void channel_close(Channel *channel) {
    if (!channel->stream)
        return;
    nng_stream_close(channel->stream);
    operation_close(&channel->send);
    operation_close(&channel->receive);
    nng_aio_free(channel->attempt);
    nng_stream_free(channel->stream);
    LIST_FREE(&channel->sending);
    LIST_FREE(&channel->received);
    channel->stream = NULL;
}

bool channel_flush(Channel *channel) {
    if (!channel->stream)
        return false;
    if (operation_finished(&channel->send)) {
        channel->send_failed = nng_aio_result(channel->send.aio) != 0;
        channel->sent += nng_aio_count(channel->send.aio);
    }
    if (channel->send.pending || channel->send_failed)
        return false;
    size_t unsent = channel->sending.count - channel->sent;
    if (unsent > 0)
        nng_stream_send(
            channel->stream,
            start_transfer(&channel->send, channel->sending.items + channel->sent, unsent));
    return unsent == 0;
}

/* Returns how much the socket took without waiting, which is nearly always all. Being told so by a
 * callback would wake two threads, and cost more than the write. An error is left for the next
 * send to find. */
static size_t send_at_once(Channel *channel, Span bytes) {
    REQUIRE(nng_aio_set_iov(channel->attempt, 1, &(nng_iov){(void *)bytes.data, bytes.size}) == 0);
    nng_stream_send(channel->stream, channel->attempt);
    nng_aio_cancel(channel->attempt);
    nng_aio_wait(channel->attempt);
    return nng_aio_count(channel->attempt);
}

void channel_send(Channel *channel, Span bytes) {
    size_t taken = send_at_once(channel, bytes);
    channel->sent = channel->sending.count = 0;
    bytes_append(&channel->sending, bytes.data + taken, bytes.size - taken);
    channel_flush(channel);
}

bool channel_receive(Channel *channel, Span *bytes, const char **failure) {
    Bytes *received = &channel->received;
    if (operation_finished(&channel->receive)) {
        int error = nng_aio_result(channel->receive.aio);
        if (error) {
            bool closed = error == NNG_ECONNSHUT || error == NNG_ECLOSED;
            *failure = closed ? "the connection closed" : nng_strerror(error);
        }
        received->count = nng_aio_count(channel->receive.aio);
        *bytes = span_of(received);
        return !error;
    }
    if (!channel->receive.pending) {
        /* The buffer grows only for a peer that fills it. */
        LIST_RESERVE(received, MAX(RECEIVE_MIN, MIN(2 * received->count, RECEIVE_MAX)));
        nng_stream_recv(channel->stream,
                        start_transfer(&channel->receive, received->items, received->capacity));
    }
    return false;
}
