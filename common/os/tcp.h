/* tcp.h: a TCP connection on libuv, with one ordered, capped queue and one alarm.
 * All connections read into one buffer, and a send is one write unless the peer is behind, so an
 * idle connection holds no buffer at all. No event is ever raised from inside a call made here. */
#pragma once

#include "common/os/address.h"

#include <uv.h>

typedef struct Tcp Tcp;

typedef struct {
    void (*received)(void *owner, Span bytes);
    void (*drained)(void *owner); /* optional: what was queued has all been written */
    void (*alarm)(void *owner);
    void (*closed)(void *owner, const char *why); /* the last; the Tcp is gone */
    size_t queue_max;                             /* a peer that is further behind is dropped */
} TcpEvents;

/* What is sent before the connection is made waits in the queue. */
Tcp *tcp_dial(uv_loop_t *loop, const struct sockaddr_storage *to, const TcpEvents *events,
              void *owner);
Tcp *tcp_accept(uv_stream_t *listener, const TcpEvents *events, void *owner);
void tcp_hand_over(Tcp *tcp, const TcpEvents *events, void *owner);

void tcp_send(Tcp *tcp, Span bytes);
size_t tcp_queued(const Tcp *tcp);
/* Replaces any earlier alarm. */
void tcp_set_alarm(Tcp *tcp, uint64_t after_ms);
/* Bounds what the kernel holds for a peer that has stopped reading. */
void tcp_set_send_buffer(Tcp *tcp, int bytes);
void tcp_set_reading(Tcp *tcp, bool reading);
Address tcp_peer(const Tcp *tcp);

/* After either, the Tcp is gone and no event follows. The first lets what was sent arrive, for up
 * to TCP_LINGER_MS. */
enum { TCP_LINGER_MS = 2000 };
void tcp_close(Tcp *tcp);
void tcp_abort(Tcp *tcp);
