/* channel.h: the bytes of one nng stream, from the libuv thread.
 * nng's own threads only mark an operation done and wake the loop. Its message sockets are not
 * used, because a peer that dies in mid-message can hang them for good. */
#pragma once

#include "proto/base/memory.h"

#include <nng/nng.h>
#include <stdatomic.h>
#include <uv.h>

/* One thing at a time that nng has been asked to do. It must not move once opened. */
typedef struct {
    nng_aio *aio;
    uv_async_t *wake;
    atomic_bool done;
    bool pending;
} Operation;

void operation_open(Operation *operation, uv_async_t *wake);
void operation_close(Operation *operation);
/* Marks it pending, and gives the aio to hand to nng. */
nng_aio *operation_start(Operation *operation);
/* True once for each start. */
bool operation_finished(Operation *operation);

typedef struct {
    nng_stream *stream;
    Operation send, receive;
    nng_aio *attempt; /* a send that nobody is woken for */
    Bytes sending, received;
    size_t sent;      /* of `sending` */
    bool send_failed; /* receiving will too, once it has had all that did arrive */
} Channel;

/* Takes the stream. The channel must be zeroed, and must not move afterwards. */
void channel_open(Channel *channel, nng_stream *stream, uv_async_t *wake);
void channel_close(Channel *channel);

/* Carries the last send on, and says whether another may start. Call it after each wake. */
bool channel_flush(Channel *channel);
/* No wake follows if the socket takes it all at once. */
void channel_send(Channel *channel, Span bytes);

/* Gives what has arrived, which lasts until the next call. After false, more is on its way unless
 * `*failure` says why not. */
bool channel_receive(Channel *channel, Span *bytes, const char **failure);
