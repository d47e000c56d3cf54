/* websocket.h: binary messages over RFC 6455, from the server's end or the client's.
 * A message is one write. What the peer is too slow for waits in one ordered queue with a cap,
 * control frames included. A silent peer is pinged, and dropped if it stays silent. No event is
 * raised from inside a call made here, and any call may be made from inside an event. */
#pragma once

#include "common/os/http_server.h"

enum {
    WEBSOCKET_QUEUE_MAX = 1 << 20,
    WEBSOCKET_HANDSHAKE_MS = 10000,

    WEBSOCKET_NORMAL = 1000,
    WEBSOCKET_GOING_AWAY = 1001,
    WEBSOCKET_UNSUPPORTED = 1003,
};

typedef struct WebSocket WebSocket;

/* Shared by many connections, and must outlive them. */
typedef struct {
    const char *subprotocol;
    size_t message_max;    /* received; at least 125 */
    uint64_t idle_ms;      /* of silence before the peer is dropped; it is pinged at a third */
    int send_buffer_bytes; /* in the kernel; 0 leaves it alone */

    void (*opened)(void *owner); /* a client's handshake is done; a server needs none */
    void (*message)(void *owner, Span message);
    void (*drained)(void *owner);                 /* optional: output is no longer backed up */
    void (*closed)(void *owner, const char *why); /* the last, opened or not; the socket is gone */
} WebSocketConfig;

/* Takes over the request's connection; or answers it with an HTTP error and returns null. */
WebSocket *websocket_accept(HttpRequest *request, const WebSocketConfig *config, void *owner);

/* Send nothing until `opened`. */
WebSocket *websocket_dial(uv_loop_t *loop, const Url *url, const WebSocketConfig *config,
                          void *owner);

void websocket_send(WebSocket *socket, Span message);
bool websocket_backed_up(const WebSocket *socket);

/* A client that stops reading stands in for a stalled player. Its idle time does not run. */
void websocket_set_reading(WebSocket *socket, bool reading);

/* After either, the socket is gone and no event follows. The first sends what is queued and then a
 * close frame; the second just drops the connection. */
void websocket_close(WebSocket *socket, uint16_t code, const char *reason);
void websocket_abort(WebSocket *socket);
